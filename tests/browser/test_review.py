"""The raters' queue, against the real server and worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, assert_fits, import_file, open_tab, press
from tests.support import rows_of

ANSWERS = [
    ("the bill of rights", 30),
    ("the bill of rigths", 2),
    ("the bill of lights", 1),
    ("the pill of rights", 1),
    ("gold", 12),
    ("<b>taxes</b> &amp; more", 4),
    ("46", 1),
]
LABELS = {
    "the old stone bridge": ["the old", "stone…"],
    "independence": [],
    "1234567 桥": ["1234567", "桥"],
    "สะพานหินเก่า": ["สะพานหิน", "เก่า"],
    "&lt;b&gt; &amp;lt;": ["&lt;b&gt;", "&amp;lt;"],
}
FIT = """async (text) => {
    // Seven letters across and two lines down, whatever fonts there are.
    CanvasRenderingContext2D.prototype.measureText = (line) => ({ width: 10 * line.replace(/\\p{M}/gu, "").length });
    const { fitted } = await import("/static/js/review/tile-labels.js");
    return fitted(text, { width: 78, height: 40 }, { size: 12, family: "serif" });
}"""


@pytest.fixture
def overview(page):
    """Of an unrated item on a scale of 0 to 1, with four clusters."""
    page.get_by_label("Name").fill("Civics")
    press(page, "Create project")
    press(page, "Import responses")
    import_file(page, "item,response\n" + "".join(f"rights,{text}\n" * count for text, count in ANSWERS))
    expect(page.locator(".steps")).to_contain_text("51 responses")
    expect(page.locator("#jobs form")).to_have_count(0)  # The page reloads when clustering ends.
    open_tab(page, "Review")
    return page


def choose_checks(page, *, twice):
    press(page, "Error level and checks")
    page.get_by_label("Decisions scored twice").fill(str(twice))
    page.get_by_label("random sample").fill("0")
    press(page, "Save")


def keys(page, *names, then):
    for name in names:
        page.keyboard.press(name)
    expect(page.locator("#said")).to_have_text(then)


def test_review_by_keyboard_alone(overview):
    page = overview
    choose_checks(page, twice=0)
    expect(page.locator("#map")).to_contain_text("the bill of")
    assert_accessible(page)
    for text, lines in LABELS.items():
        assert page.evaluate(FIT, text) == "<br>".join(f"\u2068{line}\u2069" for line in lines)
    page.get_by_role("link", name="Start rating").press("Enter")
    shown = page.locator("#shown-text")
    expect(shown).to_have_text("the bill of rights")
    expect(page.locator(".members mark")).to_have_text(["rigths", "lights", "pill"])
    assert_accessible(page)

    keys(page, "j", "j", "Space", "j", "a", "p", "1", then="Scored that member alone: 1.")
    expect(page.get_by_label("the bill of lights")).not_to_be_checked()
    keys(page, "0", then="Scored 32 responses: 0.")
    keys(page, "u", then="Undone.")
    keys(page, "k", "Space", "d", then="Split off.")
    keys(page, "1", then="Scored 32 responses: 1.")
    expect(shown).to_have_text("gold")
    keys(page, "o", then="Scored 12 responses: Off topic.")
    expect(shown).to_have_text("taxes & more")
    page.keyboard.press("f")
    page.keyboard.type("is 1 fair")
    keys(page, "Enter", then="Flagged for an owner.")
    for left in (2, 1):
        expect(page.locator("#left")).to_contain_text(f"{left} yellow cluster")
        page.keyboard.press("0")
    expect(shown).to_have_count(0)
    expect(page.locator("#shown")).to_be_focused()
    page.keyboard.press("u")
    expect(shown).to_be_visible()
    keys(page, "s", then="Skipped.")

    open_tab(page, "Export")
    expect(page.locator("#jobs form")).to_have_count(0)
    with page.expect_download() as download:
        press(page, "Download CSV")
    rows = rows_of(download.value.path().read_text(encoding="utf-8"))
    finals = {row["response"]: (row["final_score"] or row["code"], row["source"]) for row in rows}
    assert [finals[text] for text in ("the bill of rigths", "the pill of rights", "gold")] == [
        ("1", "cluster"), ("1", "direct"), ("off_topic", "cluster"),
    ]  # fmt: skip


def test_review_by_two_raters_at_once(overview, browser, site):
    page, address = overview, overview.url
    choose_checks(page, twice=100)
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link", name="Civics").click()
    press(page, "Members")
    page.get_by_label("Username").fill("second-rater")
    press(page, "Add member")
    password = page.locator("#new-password").inner_text()
    page.get_by_label("Username").fill("a.rater.whose.username.is.an.address@assessment.example.org")
    press(page, "Add member")
    page.get_by_label("Remove second-rater").click()
    assert_fits(page)
    with browser.new_context(base_url=site.url) as context:
        other = context.new_page()
        other.goto(address)
        other.get_by_label("Username").fill("second-rater")
        other.get_by_label("Password").fill(password)
        press(other, "Sign in")
        page.goto(address)
        for rater, text in ((page, "the bill of rights"), (other, "gold")):
            press(rater, "Start rating")
            expect(rater.locator("#shown-text")).to_have_text(text)

        stale = page.context.new_page()
        stale.goto(page.url)
        expect(stale.locator("#shown-text")).to_have_text("the bill of rights")
        keys(page, "1", then="Scored 34 responses: 1.")
        stale.keyboard.press("0")
        expect(stale.get_by_role("alert")).to_contain_text("dealt with already")

        keys(other, "0", then="Scored 12 responses: 0.")
        expect(other.locator("#shown-text")).to_have_text("the bill of rights")
        keys(other, "0", then="Scored 1 response: 0.")

    press(page, "Stop")
    press(page, "Quality", exact=True)
    expect(page.locator("#double-scoring")).to_contain_text("0 of 1 decision")
    assert_accessible(page)
    press(page, "Adjudicate")
    expect(page.locator("#task")).to_contain_text("admin gave 1, and second-rater gave 0 blind")
    page.keyboard.press("1")
    expect(page.locator("#task")).to_contain_text("Nothing is waiting for you")
    press(page, "Stop")
    expect(page.locator("#raters tbody tr").first).to_contain_text("1 of 1")
