"""The whole loop, against the real server and worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import import_file, open_tab, press, publish
from tests.support import rows_of

MATHML = "<math><apply><times/><cn>16</cn><cn>2</cn></apply></math> gives 48"
KINDS = [
    (MATHML, 2, 16),
    ("it is 48", 1, 12),
    ("2 + 16 is 48", 0, 12),
    ("16 x 2 gives 48", "", 4),
    ("<b>lots</b> of pizza", "", 8),
]


def publish_perfect(page, number):
    publish(page, number)
    expect(page.locator("#evaluation dd").first).to_have_text("1.000")


@pytest.mark.parametrize("site", ["embedded", "postgresql and redis"], indirect=True)
def test_import_author_learn_review_export(page):
    page.get_by_label("Name").fill("Pizza pilot")
    press(page, "Create project")
    press(page, "Import responses")
    import_file(
        page, "item,response,score\n" + "".join(f"pizza,{text},{score}\n" * count for text, score, count in KINDS)
    )
    expect(page.locator(".steps")).to_contain_text("52 responses")
    expect(page.locator("#jobs form")).to_have_count(0)  # The page reloads when clustering ends.

    open_tab(page, "Rubric")
    press(page, "New draft")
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
    expect(page.locator("#figures dd").first).to_have_text("1.000")
    sample = page.locator(".sample").first
    expect(sample.locator("math .match")).to_have_text("16×2")
    sample.get_by_text("Why?").click()
    expect(sample.get_by_text("the pattern /gives|makes/")).to_be_visible()
    publish_perfect(page, 1)

    open_tab(page, "Learn")
    page.get_by_label("Paper").check()
    press(page, "Start learning")
    expect(page.get_by_role("button", name="Open as a draft")).to_be_visible()
    expect(page.locator("#run-chart .legend")).to_contain_text("Restart 5")
    press(page, "Open as a draft")
    expect(page.locator("#figures dd").first).to_have_text("1.000")
    publish_perfect(page, 2)

    open_tab(page, "Review")
    for colour, count in (("Green", 32), ("Red", 12), ("Yellow", 8)):
        expect(page.locator(f".total.{colour.lower()}")).to_contain_text(f"{count} responses")
    press(page, "Open the most useful yellow cluster")
    expect(page.locator("tbody tr", has_text="provisional")).to_have_count(8)
    press(page, "Score 2")
    expect(page.locator("tbody tr", has_text="2 Cluster decision")).to_have_count(8)

    open_tab(page, "Export")
    expect(page.locator("#jobs form")).to_have_count(0)
    with page.expect_download() as download:
        press(page, "Download CSV")
    rows = rows_of(download.value.path().read_text(encoding="utf-8"))
    assert [(row["final_score"], row["source"], row["provisional"]) for row in rows[39:45]] == [
        ("0", "imported", "0"), *[("2", "rubric", "0")] * 4, ("2", "cluster", "0"),
    ]  # fmt: skip
    assert all("Scorable Trait" in row["explanation"] for row in rows)
