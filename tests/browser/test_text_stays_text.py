"""Markup typed into every field is shown as it was typed. The security policy would log any that ran or loaded."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_fits, create_project, download, import_item, new_draft, open_tab, press, publish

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


@pytest.fixture(scope="module")
def urls(open_page):
    """Of a project and its item, with markup in their names, their responses and the published rubric."""
    with open_page() as page:
        project = create_project(page, MARKUP)
        item = import_item(page, table(), responses=240)
        new_draft(page)
        page.get_by_label("Name of the trait").fill(MARKUP[:60])
        page.get_by_label("Math rule").fill("48")
        publish(page, 1)
    return {"project": project, "item": item}


def test_markup_stays_text_in_the_editor(page, urls):
    page.goto(urls["item"])
    open_tab(page, "Rubric")
    press(page, "Edit a copy")
    expect(page.locator("#cell-1-1")).not_to_have_text("0")
    assert_nothing_planted(page)


@pytest.mark.parametrize(
    "address",
    [
        "{project}",
        "{project}log/",
        "{project}delete/",
        "{item}",
        "{item}responses/",
        "{item}clusters/",
        "{item}clusters/1/",
    ],
)
def test_markup_stays_text_in_a_page(page, urls, address):
    page.goto(address.format(**urls))
    expect(page.locator("main")).to_contain_text("<img src=x")
    assert_nothing_planted(page)
    assert_fits(page)


@pytest.mark.parametrize(
    ("address", "chart"),
    [("{item}evaluation/1/?by=country", ".plot .cartesianlayer"), ("{item}languages/?by=country", "#heat-map .hm")],
)
def test_markup_stays_text_in_a_reports_charts_and_download(page, urls, address, chart, tmp_path):
    page.goto(address.format(**urls))
    expect(page.locator(chart).first).to_be_attached()
    expect(page.locator("svg text").filter(has_text="<img").first).to_be_attached()
    assert_nothing_planted(page)
    download(page, "Download the report").save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("<img src=x")
    assert page.locator(PLANTED.rpartition(", script")[0]).count() == 0
