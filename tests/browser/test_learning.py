"""Learning from a draft, against the real server and worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import create_project, import_item, new_draft, open_tab, press

KINDS = ["16 x 2 gives 48,2,1,1", "it is 48,1,0,1", "16 x 2 gives 30,1,1,0", "<b>lots</b>,0,0,0"]


def create_item(page):
    """It has a column of scores for each of two traits."""
    create_project(page, "Learning")
    rows = "".join(f"pizza,{kind}\n" * 16 for kind in KINDS)
    return import_item(page, f"item,response,score,method,answer\n{rows}", responses=64)


def create_item_with_draft(page):
    """The draft has the first of the two traits."""
    url = create_item(page)
    new_draft(page)
    page.get_by_label("Name of the trait").fill("<i>Working</i>")
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "2*16" in answer.request.post_data):
        page.get_by_label("Math rule").fill("2*16")
    return url


@pytest.fixture(scope="module")
def item_url(open_page):
    with open_page() as page:
        return create_item_with_draft(page)


@pytest.fixture
def learn(page, item_url):
    """The item's Learn page."""
    page.goto(item_url)
    open_tab(page, "Learn")
    return page


def start_from_draft(page):
    page.get_by_label("Start from").select_option(label="Draft 1")
    expect(page.get_by_label("method is the score for")).to_have_value("0")


def choose_paper_method(page):
    page.get_by_label("Paper").check()
    page.get_by_text("Advanced").click()


def test_a_column_that_matches_no_trait_of_the_draft_is_offered_as_a_new_trait(learn):
    expect(learn.get_by_label("answer is the score for")).to_have_value("new")
    start_from_draft(learn)
    expect(learn.get_by_label("answer is the score for")).to_have_value("new")


def test_a_trait_with_neither_a_column_nor_a_lock_gets_a_warning(learn):
    start_from_draft(learn)
    learn.get_by_label("method is the score for").select_option("")
    expect(learn.locator("#drift")).to_be_visible()
    learn.get_by_label("Lock the trait <i>Working</i>").check()
    expect(learn.locator("#drift")).to_be_hidden()


def test_the_advanced_fields_show_the_chosen_methods_values(learn):
    choose_paper_method(learn)
    expect(learn.get_by_label("Restarts")).to_have_attribute("placeholder", "5")


def test_a_trait_learned_beside_a_locked_one_is_taken_into_the_draft(page):
    page.goto(create_item_with_draft(page))
    open_tab(page, "Learn")
    start_from_draft(page)
    page.get_by_label("method is the score for").select_option("")
    page.get_by_label("Lock the trait <i>Working</i>").check()
    press(page, "Start learning")
    expect(page.locator("#run-figures")).to_contain_text("The draft had 1 rule")
    expect(page.locator("#run-figures dd").first).to_have_text("1.000")
    expect(page.locator("#run-chart .legend")).to_contain_text("Restart 2")
    expect(page.locator(".differences")).to_contain_text("Trait “answer”")
    press(page, "Take answer")
    expect(page.locator(".differences")).to_contain_text("The two rubrics are the same.")


def test_a_long_run_shows_its_progress_and_keeps_its_best_rubric_when_stopped(learn):
    choose_paper_method(learn)
    learn.get_by_label("Iterations", exact=True).fill("5000000")
    learn.get_by_label("Iterations per temperature").fill("20000")
    learn.get_by_label("Restarts").fill("20")
    press(learn, "Start learning")
    expect(learn.locator("#run-state")).to_have_text("Annealing")
    expect(learn.locator("#run-time")).to_contain_text("left")
    press(learn, "Stop, and keep the best so far")
    expect(learn.get_by_text("This is the best rubric that it had found.")).to_be_visible()


def test_ticked_runs_are_shown_side_by_side(learn):
    for restarts in ("2", "3"):
        choose_paper_method(learn)
        learn.get_by_label("Restarts").fill(restarts)
        press(learn, "Start learning")
        expect(learn.locator("#run-figures")).to_be_visible()
        open_tab(learn, "Learn")
    for box in learn.get_by_label("Compare run").all()[:2]:
        box.check()
    press(learn, "Compare the ticked runs")
    expect(learn.get_by_role("row", name="Restarts")).to_contain_text("2")
    expect(learn.get_by_role("row", name="Restarts")).to_contain_text("3")


def test_all_items_of_a_project_are_learned_at_once(page):
    create_item(page)
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link", name="Learning").click()
    press(page, "Whole test")
    press(page, "Learn from human scores…")
    press(page, "Start learning")
    expect(page.locator("#standings tbody")).to_contain_text("Done")
