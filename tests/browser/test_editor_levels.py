"""Levels, parts and forms in the editor."""

from playwright.sync_api import expect

from tests.browser.steps import press


def test_levels_follow_their_traits_through_renaming_deleting_and_undo(drafted):
    press(drafted, "Score by levels")
    top, lower = (drafted.get_by_role("group", name=f"Level {number}") for number in (1, 2))
    lower.get_by_label("Answer").check()
    expect(drafted.get_by_label("Points")).to_have_count(0)
    drafted.get_by_label("Name of the trait").first.fill("Total")
    expect(lower.get_by_label("Total")).to_be_checked()
    expect(lower.locator(".count")).not_to_have_text("0")
    drafted.get_by_label("Try a response").fill("2*16")
    drafted.locator("#pin-attempt").click()
    press(drafted, "Pin it")
    expect(drafted.locator("#pin-badge")).to_contain_text("1 pin holding")
    drafted.get_by_label("Remove this trait").first.click()
    expect(lower).to_contain_text("Choose its traits")
    expect(drafted.locator("#pin-badge")).to_contain_text("1 pin failing")
    drafted.locator("#undo").click()
    expect(top.get_by_label("Total")).to_be_checked()
    expect(drafted.locator("#pin-badge")).to_contain_text("1 pin holding")


def test_a_rule_is_given_a_part_a_form_and_an_earlier_answer(editor):
    expect(editor.get_by_label("Part of the response")).to_have_count(0)
    editor.get_by_label("Math rule").fill("1-")
    press(editor, "more", exact=True)
    editor.keyboard.type("b")
    editor.get_by_label("Form of the answer").select_option("lowest_terms")
    editor.get_by_label("Insert a column").select_option("part a")
    expect(editor.get_by_label("Value rule")).to_have_value("1-[[part a]]")
    for answer, score in (("3/4", "1"), ("6/8", "0")):
        editor.get_by_label("Try a response").fill(f"(a) 1/4 (b) {answer}")
        expect(editor.locator("#attempt .score")).to_have_text(score)
