"""Two people go through an invitation, a reset and the deletion of a student."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, choose_password, create_project, import_item, press, preview_file

RESPONSES = """item,student_id,response,name
q,001,my quokka ate 48,Zia Okonkwo
q,1,it is 48,
q,2,no idea,Al Bee
"""


@pytest.fixture
def colleague(browser, site):
    with browser.new_context(base_url=site.url) as context:
        yield context.new_page()


def add_member(page, project, username):
    page.goto(f"{project}members/")
    page.get_by_label("Username").fill(username)
    press(page, "Add member")


def test_a_colleague_joins_by_a_link_is_reset_and_accepts_another_project(page, colleague):
    add_member(page, create_project(page, "First"), "Rob")
    link = page.locator("#new-link").inner_text()
    assert_accessible(page)
    page.reload()
    expect(page.locator("#new-link")).to_have_count(0)
    colleague.goto(link)
    assert_accessible(colleague)
    choose_password(colleague, link, "plums in the icebox")
    expect(colleague.get_by_role("link", name="First")).to_be_visible()

    page.get_by_label("Reset access of Rob").click()
    press(page, "Reset now")
    second_link = page.locator("#new-link").inner_text()
    page.reload()
    colleague.goto(link)
    expect(colleague.get_by_role("heading", level=1)).to_have_text("This link no longer works")
    choose_password(colleague, second_link, "so sweet and so cold")

    second = create_project(page, "Second")
    add_member(page, second, "rob")
    expect(page.get_by_role("row", name="Rob")).to_contain_text("Invited")
    colleague.reload()
    assert_accessible(colleague)
    press(colleague, "Accept")
    expect(colleague).to_have_url(second)


def test_a_student_is_found_under_two_ids_and_deleted_from_a_waiting_file_too(page):
    project = create_project(page, "Forgetting")
    import_item(page, RESPONSES, responses=3)
    page.goto(project)
    preview_file(page, "again.csv", RESPONSES.encode())
    waiting = page.url
    page.goto(f"{project}delete/")
    page.get_by_label("Student id, name or email address").fill("001")
    press(page, "Find their responses")
    expect(page.get_by_label("001", exact=True)).to_be_checked()
    assert_accessible(page)
    page.get_by_label("1", exact=True).check()
    press(page, "Delete the ticked student")
    expect(page.get_by_text("Deleted one student's 2 responses, in 1 item. Discarded 1 waiting file.")).to_be_visible()
    page.goto(waiting)
    expect(page.get_by_text("Your file was not imported.")).to_be_visible()


def test_a_member_s_controls_fit_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    add_member(page, create_project(page, "On a phone"), "a.rather.long.name@example.org")
    card = page.locator(".card:has(.members-list)")
    assert card.evaluate("card => card.scrollWidth - card.clientWidth") == 0
    assert_accessible(page)
