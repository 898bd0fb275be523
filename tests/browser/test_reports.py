"""From the dashboard to a report, a cell's responses, the download and a comparison."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, download, draft_own_pizza_item, press, publish


@pytest.fixture(scope="module")
def published_url(open_page):
    with open_page() as page:
        url = draft_own_pizza_item(page)
        publish(page, 1)
    return url


def open_report(page):
    """Goes from the item to its report by way of the project's dashboard."""
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link").nth(1).click()
    press(page, "Too little data to say")


@pytest.fixture
def report(page, published_url):
    page.goto(published_url)
    open_report(page)
    return page


def test_the_report_draws_its_charts(report):
    for chart in ("confusion", "recall", "distribution", "review"):
        expect(report.locator(f"#chart-{chart} .cartesianlayer")).to_be_attached()
    assert_accessible(report)


def test_a_bar_opens_its_held_out_responses_and_the_report_says_so(report):
    bar = report.locator("#chart-distribution .point").first
    bar.scroll_into_view_if_needed()
    bar.click(force=True)
    press(report, "Open 2 held-out responses")
    expect(report.locator("tbody .response")).to_have_text(["I do not know"] * 2)
    press(report, "Back to the report")
    expect(report.locator("#evidence")).to_contain_text("2 held-out responses have been opened")


def test_the_downloaded_report_draws_its_charts_offline(report, tmp_path):
    expect(report.locator("#chart-confusion .cartesianlayer")).to_be_attached()
    charts = report.locator(".plot").count()
    download(report, "Download the report").save_as(tmp_path / "report.html")
    report.context.set_offline(True)
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator(".plot .cartesianlayer")).to_have_count(charts)


def test_a_random_sample_is_scored_with_the_number_keys(page):
    draft_own_pizza_item(page)
    publish(page, 1)
    open_report(page)
    press(page, "Score a random sample")
    press(page, "Start scoring")
    expect(page.locator("#done")).to_contain_text("11 scored")
    expect(page.get_by_role("button", name="Score 0")).to_have_attribute("aria-keyshortcuts", "0")
    page.keyboard.press("0")
    expect(page.locator("#done")).to_contain_text("12 scored")
    assert_accessible(page)
    press(page, "Back to the report")
    expect(page.locator("#evidence")).to_be_visible()


def test_a_comparison_is_started_from_the_report_and_charted(report):
    press(report, "Compare…")
    for name in ("Learned (best)", "Learned (paper)", "Character forest"):
        report.get_by_label(name).uncheck()
    report.get_by_label("Rubric in use").check()
    report.get_by_label("The held-out responses").check()
    press(report, "Start the comparison")
    expect(report.locator("#chart-overall .legend")).to_contain_text("Word forest")
