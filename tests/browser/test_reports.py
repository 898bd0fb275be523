"""From the dashboard to a report, a cell's responses, the download and a comparison."""

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, press, publish


def test_read_a_report_open_a_cell_download_and_compare(drafted, tmp_path):
    page = drafted
    publish(page, 1)
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link").nth(1).click()
    press(page, "Too little data to say")
    for chart in ("confusion", "recall", "distribution", "review"):
        expect(page.locator(f"#chart-{chart} .cartesianlayer")).to_be_attached()
    charts = page.locator(".plot").count()
    assert_accessible(page)

    bar = page.locator("#chart-distribution .point").first
    bar.scroll_into_view_if_needed()
    bar.click(force=True)
    press(page, "Open 2 held-out responses")
    expect(page.locator("tbody .response")).to_have_text(["I do not know"] * 2)
    press(page, "Back to the report")
    expect(page.locator("#evidence")).to_contain_text("2 held-out responses have been opened")
    with page.expect_download() as download:
        press(page, "Download the report")
    download.value.save_as(tmp_path / "report.html")

    press(page, "Score a random sample")
    press(page, "Start scoring")
    expect(page.locator("#done")).to_contain_text("11 scored")
    expect(page.get_by_role("button", name="Score 0")).to_have_attribute("aria-keyshortcuts", "0")
    page.keyboard.press("0")
    expect(page.locator("#done")).to_contain_text("12 scored")
    assert_accessible(page)
    press(page, "Back to the report")

    press(page, "Compare…")
    for name in ("Learned (best)", "Learned (paper)", "Character forest"):
        page.get_by_label(name).uncheck()
    page.get_by_label("Rubric in use").check()
    page.get_by_label("The held-out responses").check()
    press(page, "Start the comparison")
    expect(page.locator("#chart-overall .legend")).to_contain_text("Word forest")

    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".plot .cartesianlayer")).to_have_count(charts)
