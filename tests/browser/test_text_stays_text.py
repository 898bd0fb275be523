"""Markup typed into every field is shown as it was typed. The security policy would log any that ran or loaded."""

import csv
import io

from playwright.sync_api import expect

from tests.browser.steps import assert_fits, import_file, open_tab, press, publish

MARKUP = '<img src=x onerror="alert(1)"><a href="//x.invalid" id="planted">x</a></script>'
MATHML = (
    '<math href="//x.invalid" id="planted" onclick="alert(1)"><mn>48</mn><mtext><img src="x"/></mtext>'
    '<annotation-xml encoding="text/html"><script>alert(1)</script></annotation-xml></math>'
)
PLANTED = '#planted, img[src="x"], [href^="//x.invalid"], [onclick], [onerror], script:not([src], [type$="json"])'


def table():
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["item", "response_id", "response", "score", "country"])
    texts = [f"it is 48 {MARKUP}", MATHML, f"{MARKUP} no idea"]
    writer.writerows([MARKUP, f"{n}{MARKUP}", texts[n % 3], int(n % 3 < 2), f"{n % 2}<img src=x>"] for n in range(240))
    return file.getvalue()


def assert_nothing_planted(page):
    page.wait_for_load_state("networkidle")
    assert page.locator(PLANTED).count() == 0, page.url


def test_markup_in_names_responses_and_notes_stays_text_in_pages_charts_and_reports(page, tmp_path):
    page.get_by_label("Name").fill(MARKUP)
    press(page, "Create project")
    project = page.url
    press(page, "Import responses")
    import_file(page, table())
    expect(page.locator(".steps")).to_contain_text("240 responses")
    expect(page.locator("#jobs form")).to_have_count(0)
    open_tab(page, "Rubric")
    press(page, "New draft")
    page.get_by_label("Name of the trait").fill(MARKUP[:60])
    page.get_by_label("Math rule").fill("48")
    expect(page.locator("#cell-1-1")).not_to_have_text("0")
    assert_nothing_planted(page)
    publish(page, 1)
    item = page.url

    for url in (
        project,
        f"{project}log/",
        f"{project}delete/",
        item,
        f"{item}responses/",
        f"{item}clusters/",
        f"{item}clusters/1/",
    ):
        page.goto(url)
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert_nothing_planted(page)
        assert_fits(page)
    for url, chart, download in (
        (f"{item}evaluation/1/?by=country", ".plot .cartesianlayer", "Download the report"),
        (f"{item}languages/?by=country", "#heat-map .hm", "Download the report"),
    ):
        page.goto(url)
        expect(page.locator(chart).first).to_be_attached()
        expect(page.locator("svg text").filter(has_text="<img").first).to_be_attached()
        assert_nothing_planted(page)
        with page.expect_download() as saved:
            press(page, download)
        saved.value.save_as(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("h1")).to_contain_text("<img src=x")
        assert page.locator(PLANTED.rpartition(", script")[0]).count() == 0
