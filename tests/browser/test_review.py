"""The raters' queue, against the real server and worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    assert_accessible,
    assert_fits,
    choose_password,
    create_project,
    exported_rows,
    import_item,
    open_tab,
    press,
)

ANSWERS = [
    ("the bill of rights", 30),
    ("the bill of rigths", 2),
    ("the bill of rihgts", 1),
    ("the blil of rights", 1),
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
    create_project(page, "Civics")
    import_item(page, "item,response\n" + "".join(f"rights,{text}\n" * count for text, count in ANSWERS), responses=51)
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


@pytest.fixture
def queue(overview):
    """On the first task, with no blind checks."""
    choose_checks(overview, twice=0)
    overview.get_by_role("link", name="Rate one at a time").press("Enter")
    expect(overview.locator("#shown-text")).to_have_text("the bill of rights")
    return overview


def add_member(page, username):
    page.get_by_label("Username").fill(username)
    press(page, "Add member")


def test_the_overview_has_a_map_of_the_clusters(overview):
    expect(overview.locator("#map")).to_contain_text("the bill of")
    assert_accessible(overview)


def test_a_tiles_label_breaks_only_between_words(page):
    page.goto("/")
    for text, lines in LABELS.items():
        assert page.evaluate(FIT, text) == "<br>".join(f"\u2068{line}\u2069" for line in lines)


def test_members_that_differ_are_scored_alone_or_split_off_by_keyboard(queue):
    expect(queue.locator(".members mark")).to_have_text(["rigths", "rihgts", "blil"])
    assert_accessible(queue)
    keys(queue, "j", "j", "Space", "j", "a", "p", "1", then="Scored that member alone: 1.")
    expect(queue.get_by_label("the bill of rihgts")).not_to_be_checked()
    keys(queue, "0", then="Scored 32 responses: 0.")
    keys(queue, "u", then="Undone.")
    keys(queue, "k", "Space", "d", then="Split off.")
    keys(queue, "1", then="Scored 32 responses: 1.")
    rows = {row["response"]: row for row in exported_rows(queue)}
    assert rows["the bill of rigths"]["final_score"] == "1"
    assert rows["the bill of rigths"]["source"] == "cluster"
    assert rows["the blil of rights"]["final_score"] == "1"
    assert rows["the blil of rights"]["source"] == "direct"


def test_clusters_are_coded_flagged_and_skipped_by_keyboard_until_none_is_left(queue):
    shown = queue.locator("#shown-text")
    keys(queue, "1", then="Scored 34 responses: 1.")
    expect(shown).to_have_text("gold")
    keys(queue, "o", then="Scored 12 responses: Off topic.")
    expect(shown).to_have_text("taxes & more")
    queue.keyboard.press("f")
    queue.keyboard.type("is 1 fair")
    keys(queue, "Enter", then="Flagged for an owner.")
    expect(queue.locator("#left")).to_contain_text("1 yellow cluster")
    queue.keyboard.press("0")
    expect(shown).to_have_count(0)
    expect(queue.locator("#shown")).to_be_focused()
    queue.keyboard.press("u")
    expect(shown).to_be_visible()
    keys(queue, "s", then="Skipped.")
    gold = next(row for row in exported_rows(queue) if row["response"] == "gold")
    assert gold["final_score"] == ""
    assert gold["code"] == "off_topic"
    assert gold["source"] == "cluster"


def test_a_second_tab_cannot_score_a_task_again(queue):
    stale = queue.context.new_page()
    stale.goto(queue.url)
    expect(stale.locator("#shown-text")).to_have_text("the bill of rights")
    keys(queue, "1", then="Scored 34 responses: 1.")
    stale.keyboard.press("0")
    expect(stale.get_by_role("alert")).to_contain_text("dealt with already")


def test_the_members_page_fits_a_long_username(page):
    create_project(page, "Civics")
    press(page, "Members")
    add_member(page, "short-name")
    add_member(page, "a.rater.whose.username.is.an.address@assessment.example.org")
    page.get_by_label("Remove short-name").click()
    assert_fits(page)


def test_two_raters_get_different_tasks_and_their_disagreement_is_adjudicated(overview, browser, site):
    page = overview
    address = page.url
    choose_checks(page, twice=100)
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link", name="Civics").click()
    press(page, "Members")
    add_member(page, "second-rater")
    link = page.locator("#new-link").inner_text()
    with browser.new_context(base_url=site.url) as context:
        other = context.new_page()
        choose_password(other, link, "plums in the icebox")
        other.goto(address)
        page.goto(address)
        for rater, text in ((page, "the bill of rights"), (other, "gold")):
            press(rater, "Rate one at a time")
            expect(rater.locator("#shown-text")).to_have_text(text)

        keys(page, "1", then="Scored 34 responses: 1.")
        keys(other, "0", then="Scored 12 responses: 0.")
        expect(other.locator("#shown-text")).to_have_text("the bill of rights")
        keys(other, "0", then="Scored 1 response: 0.")

    press(page, "Stop")
    press(page, "Quality", exact=True)
    expect(page.locator("#double-scoring")).to_contain_text("0 of 1 decision")
    assert_accessible(page)
    press(page, "Adjudicate")
    expect(page.locator("#task")).to_contain_text("admin gave 1, and second-rater gave 0 without seeing that score")
    page.keyboard.press("1")
    expect(page.locator("#task")).to_contain_text("Nothing is waiting for you")
    press(page, "Stop")
    expect(page.locator("#raters tbody tr").first).to_contain_text("1 of 1")
