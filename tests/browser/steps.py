"""Steps that several tests share."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import rows_of

_FIND_SERIOUS_FAULTS = Path(__file__).with_name("serious_faults.js").read_text(encoding="utf-8")
PIZZA_RESPONSES = [
    (r"I did \(\frac{96}{2}+2\times16-32\) and got 48", 2, "en", 12),
    ("sixteen plus sixteen makes 32 so 48", 2, "en", 12),
    ("it is 48", 1, "en", 12),
    ("I do not know", 0, "en", 8),
    ("son 48 porciones", "", "es", 4),
    ("46 or 47 or 49", "", "en", 8),
]


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).or_(page.get_by_role("link", name=name, **options)).click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Item").get_by_role("link", name=name).click()


def sign_in(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()


def sign_in_without_a_page(context, username, password):
    context.request.get("/sign-in/")
    [token] = (cookie["value"] for cookie in context.cookies() if cookie["name"] == "csrftoken")
    form = {"username": username, "password": password, "csrfmiddlewaretoken": token}
    assert context.request.post("/sign-in/", form=form, max_redirects=0).status == 302


def choose_password(page, link, password):
    page.goto(link)
    for field in page.get_by_label("New password").all():
        field.fill(password)
    with page.expect_navigation():
        press(page, "Save and sign in")


def create_project(page, name):
    """Gives the address of the new project."""
    page.goto("/")
    page.get_by_label("Name").fill(name)
    press(page, "Create project")
    return page.url


def preview_file(page, name, content):
    press(page, "Import responses")
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    press(page, "Preview")


def import_item(page, text, *, responses):
    """Imports a file of one item into the open project, waits for its jobs, and gives the item's address."""
    preview_file(page, "responses.csv", text.encode())
    press(page, "Import", exact=True)
    expect(page.locator(".steps")).to_contain_text(f"{responses} responses")
    expect(page.locator("#jobs form")).to_have_count(0)  # The page reloads when clustering ends.
    return page.url


def new_draft(page):
    open_tab(page, "Rubric")
    press(page, "New draft")


def create_pizza_item(page):
    """Gives the address of a math item in a new project, on a scale of 0 to 2."""
    create_project(page, "Pizza")
    rows = (f"pizza,{text},{score},{language}\n" * count for text, score, language, count in PIZZA_RESPONSES)
    return import_item(page, "item,response,score,language\n" + "".join(rows), responses=56)


def new_pizza_draft(page):
    open_tab(page, "Rubric")
    start_pizza_draft(page)


def start_pizza_draft(page):
    """From the item's list of rubrics."""
    press(page, "New draft")
    expect(page.locator("#found")).to_contain_text("42 responses")


def write_two_traits(page):
    """Writes a trait for the pizza item's answer, and one for one of its two methods."""
    page.get_by_label("Name of the trait").fill("Answer")
    page.get_by_label("Math rule").fill("48")
    press(page, "Add a trait")
    page.keyboard.type("Method")
    page.get_by_label("Math rule").last.fill("2*16")
    expect(page.locator("#cell-2-2")).not_to_have_text("0")


def draft_own_pizza_item(page):
    """Leaves the editor open on two traits of a new item, and gives the item's address."""
    url = create_pizza_item(page)
    new_pizza_draft(page)
    write_two_traits(page)
    return url


def download(page, name):
    """Presses a button or link, and gives the file that comes."""
    with page.expect_download() as started:
        press(page, name)
    return started.value


def exported_rows(page):
    open_tab(page, "Export")
    expect(page.locator("#jobs form")).to_have_count(0)
    return rows_of(download(page, "Download CSV").path().read_text(encoding="utf-8"))


def publish(page, number):
    press(page, "Publish…")
    press(page, "Publish and score all responses")
    expect(page.locator(".steps")).to_contain_text(f"Version {number}")
    expect(page.locator("#jobs form")).to_have_count(0)


def assert_accessible(page):
    expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)  # A part is dimmed while it is refreshed.
    if not page.evaluate("Boolean(window.axe)"):
        page.evaluate(Axe().axe_script)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(f"({_FIND_SERIOUS_FAULTS})", scheme == "dark") == [], scheme


def assert_fits(page):
    """Neither the page nor a card has to be scrolled sideways."""
    wider = "all => all.filter(box => box.scrollWidth > box.clientWidth).map(box => box.className)"
    assert page.locator("html, .card").evaluate_all(wider) == [], page.url
