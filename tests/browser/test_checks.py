"""Two raters and an owner check each other's work, against the real server and worker."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, choose_password, create_project, import_item, open_tab, press

ANSWERS = {"the bill of rights": 12, "the bill of rigths": 3, "gold": 6, "taxes": 2}


@pytest.fixture(scope="module")
def expected_errors():
    return "ERR_FAILED"


def review(page, *, twice):
    """Makes an item with no random sample, and gives the address of its Review tab."""
    create_project(page, "Civics")
    rows = "".join(f"rights,{text}\n" * count for text, count in ANSWERS.items())
    import_item(page, f"item,response\n{rows}", responses=23)
    open_tab(page, "Review")
    press(page, "Error level and checks")
    page.get_by_label("Decisions scored twice").fill(str(twice))
    page.get_by_label("random sample").fill("0")
    press(page, "Save")
    return page.url


@pytest.fixture
def team(page, browser, site):
    """The owner's page and two raters', on the Review tab of an item whose decisions are all scored twice."""
    address = review(page, twice=100)
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link", name="Civics").click()
    press(page, "Members")
    with ExitStack() as stack:
        pages = [page]
        for name in ("first-checker", "second-checker"):
            page.get_by_label("Username").fill(name)
            press(page, "Add member")
            expect(page.locator("main")).to_contain_text(name)
            pages.append(stack.enter_context(browser.new_context(base_url=site.url)).new_page())
            choose_password(pages[-1], page.locator("#new-link").inner_text(), "plums in the icebox")
        press(page, "Raters", exact=True)
        press(page, "Standard, and what raters see")
        page.get_by_label("Show raters students' ids").check()
        press(page, "Save")
        expect(page.locator("main")).to_contain_text("The standard is saved")
        for person in pages:
            person.goto(address)
        yield pages


def start_rating(page, text):
    press(page, "Rate one at a time")
    expect(page.locator("#shown-text")).to_have_text(text)


def score(page, key):
    page.keyboard.press(key)
    expect(page.locator("#said")).to_contain_text("Scored")


def test_a_check_is_blind_and_its_ruling_is_final(team):
    owner, first, second = team
    address = owner.url
    start_rating(first, "the bill of rights")
    score(first, "1")
    press(first, "Stop")

    second.reload()
    expect(second.locator("#hidden-scores")).to_be_visible()
    expect(second.locator("main")).not_to_contain_text("the bill of rights")
    second.goto(f"{address}1/")
    expect(second.locator("main .score")).to_have_count(0)
    assert_accessible(second)
    open_tab(second, "Responses")
    expect(second.locator("tbody tr").first).to_contain_text("Hidden from you")
    open_tab(second, "Review")
    start_rating(second, "the bill of rights")
    score(second, "0")
    second.keyboard.press("u")
    expect(second.get_by_role("alert")).to_contain_text("It was a blind check")

    press(owner, "Quality", exact=True)
    owner.get_by_role("row").filter(has_text="without seeing that score").get_by_role("link").click()
    press(owner, "Score 0")
    expect(owner.locator("main")).to_contain_text("Your ruling is final")
    assert_accessible(owner)

    first.goto(f"{address}1/")
    expect(first.locator("main")).to_contain_text("admin has ruled on this score")
    expect(first.get_by_role("button", name="Score 1")).to_have_count(0)


@pytest.mark.usefixtures("late_routes")
def test_undo_pressed_during_a_save_undoes_that_save(page):
    review(page, twice=0)
    start_rating(page, "the bill of rights")
    held = []
    page.route("**/turn/", lambda route: held.append(route), times=1)
    with page.expect_request("**/turn/"):
        page.keyboard.press("1")
    page.keyboard.press("u")
    held[0].continue_()
    expect(page.locator("#said")).to_have_text("Undone.")
    expect(page.locator("#shown-text")).to_have_text("the bill of rights")


@pytest.mark.parametrize(
    ("key", "told", "shown"), [("1", "your score of 1 is saved", "taxes"), ("u", "Undone.", "gold")]
)
@pytest.mark.usefixtures("late_routes")
def test_the_page_catches_up_after_a_lost_reply(page, key, told, shown):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    review(page, twice=0)
    start_rating(page, "the bill of rights")
    score(page, "1")
    expect(page.locator("#shown-text")).to_have_text("gold")
    page.route("**/turn/", lose_the_reply, times=1)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("Try again")
    page.keyboard.press(key)
    expect(page.locator("main")).to_contain_text(told)
    expect(page.locator("#shown-text")).to_have_text(shown)
