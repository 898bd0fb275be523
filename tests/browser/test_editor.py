import pytest
from playwright.sync_api import expect


@pytest.fixture
def editor(page):
    for name in ("Demo (synthetic)", "Seedlings", "Edit the rubric"):
        page.get_by_role("link", name=name).click()
    page.get_by_role("button", name="New draft").click()
    expect(page.locator(".sample")).to_have_count(20)
    return page


def test_a_rule_is_echoed_hinted_at_and_tried(editor):
    editor.get_by_label("Math rule").fill("6 x")
    editor.keyboard.type(" (14")
    expect(editor.locator(".rule .problem")).to_contain_text("brackets")
    editor.keyboard.type(")")
    expect(editor.locator(".rule .echo")).to_have_text("Read as 6 * 14")
    editor.get_by_label("Try a response").fill("<img src=x onerror=alert(1)")
    expect(editor.locator("#attempt .response")).to_have_text("<img src=x onerror=alert(1)")
    editor.get_by_label("Try a response").fill("six times fifteen is 84")
    expect(editor.locator("#attempt")).to_contain_text("Near miss: wrote 6*15")
    editor.locator(".rule .count").click()
    expect(editor.locator(".sample:has(.match)")).to_have_count(20)


def test_edits_can_be_undone_and_are_saved(editor):
    editor.get_by_label("Math rule").fill("111")
    editor.get_by_text("Feedback to students").click()
    editor.get_by_label("Feedback if missed").fill("Check the total.")
    editor.get_by_label("Remove this trait").click()
    expect(editor.get_by_label("Math rule")).to_have_count(0)
    editor.get_by_role("button", name="Undo").click()
    expect(editor.locator("#save-status")).to_have_text("Saved")
    editor.reload()
    expect(editor.get_by_label("Math rule")).to_have_value("111")
    expect(editor.get_by_label("Feedback if missed")).to_have_value("Check the total.")


def test_the_later_of_two_editors_is_told_and_loses_nothing(editor):
    other = editor.context.new_page()
    other.goto(editor.url)
    editor.get_by_label("Math rule").fill("84")
    expect(editor.locator("#save-status")).to_have_text("Saved")
    other.get_by_label("Math rule").fill("27")
    expect(other.locator("#save-trouble")).to_contain_text("has saved this draft since")
    with other.expect_navigation():
        other.get_by_role("button", name="Keep my changes").click()
    editor.reload()
    expect(other.get_by_label("Math rule")).to_have_value("27")
    expect(editor.get_by_label("Math rule")).to_have_value("84")
