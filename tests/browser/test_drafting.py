from playwright.sync_api import expect

from tests.browser.steps import create_project, import_item, press


def test_an_author_drafts_a_rubric_and_decides_on_a_wording_by_key(page):
    create_project(page, "Economies")
    import_item(page, "item,response\n" + "economy,It is capitalism\n" * 12, responses=12)
    press(page, "Add model answers")
    page.get_by_label("Model answers (en)").fill("capitalist")
    press(page, "Save item")
    with page.expect_navigation():
        press(page, "Draft from model answers")
    question = "Should “capitalism” count as “capitalist”?"
    for key, text in (("y", "Accepted"), ("u", question), ("n", "Rejected")):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(text)
