"""The whole loop, against the real server and worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import create_project, exported_rows, import_item, new_draft, open_tab, press, publish

pytestmark = pytest.mark.parametrize("site", ["embedded", "postgresql and redis"], indirect=True)

MATHML = "<math><apply><times/><cn>16</cn><cn>2</cn></apply></math> gives 48"
KINDS = [
    (MATHML, 2, 16),
    ("it is 48", 1, 12),
    ("2 + 16 is 48", 0, 12),
    ("16 x 2 gives 48", "", 4),
    ("<b>lots</b> of pizza", "", 8),
]


def write_rubric(page):
    page.get_by_label("Name of the trait").fill("Answer")
    page.get_by_label("Math rule").fill("48")
    press(page, "unless (negative evidence)")
    page.keyboard.type("16+2")
    press(page, "Add a trait")
    page.keyboard.type("Method")
    method = page.get_by_role("group", name="Trait 2")
    method.get_by_label("Math rule").fill("2*16")
    method.get_by_role("button", name="and another group").click()
    method.get_by_label("Kind of rule").last.select_option("regex")
    method.get_by_label("Regex rule").fill("gives|makes")


@pytest.fixture(scope="module")
def item_url(open_page):
    """An item whose first version was written by hand."""
    with open_page() as page:
        create_project(page, "Pizza pilot")
        rows = "".join(f"pizza,{text},{score}\n" * count for text, score, count in KINDS)
        url = import_item(page, f"item,response,score\n{rows}", responses=52)
        new_draft(page)
        write_rubric(page)
        expect(page.locator("#figures dd").first).to_have_text("1.000")
        publish(page, 1)
    return url


@pytest.fixture
def item_page(page, item_url):
    page.goto(item_url)
    return page


def test_a_written_rubric_agrees_with_the_held_out_human_scores(item_page):
    expect(item_page.locator("#evaluation dd").first).to_have_text("1.000")


def test_the_editor_marks_a_match_in_mathml_and_explains_the_score(item_page):
    open_tab(item_page, "Rubric")
    item_page.get_by_role("button", name="Edit a copy").last.click()
    response = item_page.locator(".sample:has(math)").first
    expect(response.locator("math .match")).to_have_text("16×2")
    response.get_by_text("Why?").click()
    expect(response.get_by_text("the pattern /gives|makes/")).to_be_visible()


def test_a_learned_rubric_is_opened_as_a_draft_and_published(item_page):
    open_tab(item_page, "Learn")
    item_page.get_by_label("Paper").check()
    press(item_page, "Start learning")
    expect(item_page.get_by_role("button", name="Open as a draft")).to_be_visible()
    expect(item_page.locator("#run-chart .legend")).to_contain_text("Restart 5")
    press(item_page, "Open as a draft")
    expect(item_page.locator("#figures dd").first).to_have_text("1.000")
    publish(item_page, 2)
    expect(item_page.locator("#evaluation dd").first).to_have_text("1.000")


def test_a_decision_on_a_yellow_cluster_reaches_the_export(item_page):
    open_tab(item_page, "Review")
    for colour, count in (("green", 32), ("red", 12), ("yellow", 8)):
        expect(item_page.locator(f".total.{colour}")).to_contain_text(f"{count} responses")
    press(item_page, "Open the most useful yellow cluster")
    expect(item_page.locator("tbody tr", has_text="provisional")).to_have_count(8)
    press(item_page, "Score 2")
    expect(item_page.locator("tbody tr", has_text="2 Cluster decision")).to_have_count(8)
    rows = exported_rows(item_page)[39:45]
    assert [row["final_score"] for row in rows] == ["0", "2", "2", "2", "2", "2"]
    assert [row["source"] for row in rows] == ["imported", "rubric", "rubric", "rubric", "rubric", "cluster"]
    assert {row["provisional"] for row in rows} == {"0"}


def test_every_exported_row_has_an_explanation(item_page):
    rows = exported_rows(item_page)
    assert len(rows) == 52
    for row in rows:
        assert ("Scorable Trait" in row["explanation"]) == (row["final_score"] == row["machine_score"])
        assert row["explanation"]
