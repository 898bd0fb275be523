"""Steps that several journeys share."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).or_(page.get_by_role("link", name=name, **options)).click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Item").get_by_role("link", name=name).click()


def preview_file(page, text):
    file = {"name": "pizza.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    press(page, "Preview")


def import_file(page, text):
    preview_file(page, text)
    press(page, "Import", exact=True)


def publish(page, number):
    press(page, "Publish…")
    press(page, "Publish and score all responses")
    expect(page.locator(".steps")).to_contain_text(f"Version {number}")
    expect(page.locator("#jobs form")).to_have_count(0)


def assert_accessible(page):
    expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)  # A part is dimmed while it is refreshed.
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        serious = [
            (found["id"], found["nodes"][0]["html"], found["nodes"][0]["failureSummary"])
            for found in Axe().run(page).response["violations"]
            if found["impact"] in ("serious", "critical")
        ]
        assert serious == [], scheme


def assert_fits(page):
    """Neither the page nor a card has to be scrolled sideways."""
    wider = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.className)"
    assert page.locator("html, .card").evaluate_all(wider) == [], page.url
