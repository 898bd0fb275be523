"""Writing and arranging a rubric."""

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, create_project, new_draft, press


def outline(page):
    """Each trait's name, with the rules of each of its groups."""
    return page.locator(".trait").evaluate_all(
        """(traits) => traits.map((trait) => [
            trait.querySelector("input").value,
            ...[...trait.querySelectorAll(".group")].map((group) =>
                [...group.querySelectorAll(".rule .line input")].map((field) => field.value)),
        ])"""
    )


def test_a_rule_shows_its_problem_and_then_how_it_was_read(drafted):
    accuracy = drafted.locator("#figures dd").first.inner_text()
    drafted.keyboard.press("Shift+Enter")
    drafted.keyboard.type("3 x (16")
    expect(drafted.locator(".rule .problem")).to_contain_text("brackets")
    expect(drafted.locator("#figures dd").first).to_have_text(accuracy)
    drafted.keyboard.type(")")
    expect(drafted.locator(".echo").last).to_contain_text("Read as 3 * 16; also accepts 16 × 3 · 3 times 16")
    expect(drafted.locator(".echo").last).to_contain_text("Matches nothing")


def test_a_typed_response_is_tried_and_stays_text(drafted):
    drafted.keyboard.press("Shift+Enter")
    drafted.keyboard.type("3 x 16")
    drafted.get_by_label("Try a response").fill("<img src=x onerror=alert(1)")
    expect(drafted.locator("#attempt .response")).to_have_text("<img src=x onerror=alert(1)")
    drafted.get_by_label("Try a response").fill("three times fifteen is 48")
    expect(drafted.locator("#attempt")).to_contain_text("Near miss: wrote 3*15")
    assert_accessible(drafted)


def test_words_become_a_phrase_unless_math_was_chosen(editor):
    editor.get_by_label("Math rule").press_sequentially("do not know", delay=30)
    expect(editor.get_by_label("Phrase rule")).to_be_focused()
    expect(editor.locator(".rule .count")).to_have_text("6")
    for kind in ("min_words", "math"):
        editor.get_by_label("Kind of rule").select_option(kind)
    press(editor, "Make it a phrase")
    expect(editor.get_by_label("Phrase rule")).to_have_value("do not know")
    editor.keyboard.press("Enter")
    editor.keyboard.insert_text("48 or 49")
    press(editor, "Make a rule of each")
    editor.keyboard.press("Enter")
    editor.keyboard.insert_text("both sides")
    press(editor, "Publish…")
    expect(editor.locator(".tree li li li li")).to_have_text(
        ["the words “do not know”", "48", "49", "the words “both sides”"]
    )


def test_every_kind_of_rule_has_a_form(editor):
    for kind, fields, at_0_and_1 in [
        ("value", {"Value rule": "47.5", "Tolerance": "0.5"}, ["0", "9"]),
        ("near", {"Word or math 1": "not", "Word or math 2": "know", "Within this many words": "1"}, ["6", "0"]),
        ("equivalent", {"Equal to rule": "12*4"}, ["0", "9"]),
        ("min_words", {"Least number of words": "4"}, ["6", "0"]),
        ("regex", {"Regex rule": "^it is"}, ["0", "9"]),
    ]:
        editor.get_by_label("Kind of rule").select_option(kind)
        for label, text in fields.items():
            editor.get_by_label(label, exact=True).fill(text)
        expect(editor.locator(".rule .share:not([data-score='2'])")).to_have_text(at_0_and_1)
    assert_accessible(editor)


def test_a_rubric_can_be_written_before_there_are_responses(page):
    page.goto(create_project(page, "Empty") + "items/new/")
    page.locator("#id_key").fill("later")
    page.locator("main form button").last.click()
    new_draft(page)
    page.get_by_label("Math rule").fill("1/2")
    page.get_by_label("Try a response").fill(r"\frac{1}{2} of it")
    expect(page.locator("#attempt math .match")).to_have_text("12")
    expect(page.locator("#responses")).to_contain_text("no responses yet")
    press(page, "Suggest", exact=True)
    expect(page.locator("#suggestions")).to_contain_text("need development responses")


def test_arranging_by_keyboard(drafted):
    keyboard = drafted.keyboard
    keyboard.press("Enter")
    keyboard.type("16+16")
    keyboard.press("Alt+ArrowUp")
    keyboard.press("Control+d")
    assert outline(drafted) == [["Answer", ["48"]], ["Method", ["16+16", "16+16", "2*16"]]]
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        keyboard.press(key)
    expect(drafted.get_by_role("menu")).to_be_visible()
    assert_accessible(drafted)
    for key in ("End", "Enter"):
        keyboard.press(key)
    drafted.get_by_label("Name of the trait").last.press("Alt+ArrowUp")
    assert outline(drafted) == [["Method", ["16+16", "2*16"]], ["Answer", ["48", "16+16"]]]
    for key in ("Control+z", "Control+z", "Control+z", "Control+y"):
        keyboard.press(key)
    assert outline(drafted) == [["Answer", ["48"]], ["Method", ["16+16", "16+16", "2*16"]]]


def test_arranging_by_mouse(drafted):
    drafted.set_viewport_size({"width": 1280, "height": 1200})
    rule, last = drafted.get_by_label("Arrange this rule"), {"x": 200, "y": 40}
    rule.first.drag_to(drafted.locator(".rule").last, target_position=last)
    assert outline(drafted) == [["Answer", []], ["Method", ["2*16", "48"]]]
    drafted.get_by_label("Arrange this trait").last.click()
    drafted.get_by_role("menuitem", name="Duplicate").click()
    drafted.get_by_label("Arrange this evidence").last.click()
    drafted.get_by_role("menuitem", name="Move to Answer › unless").click()
    assert outline(drafted) == [["Answer", [], ["2*16", "48"]], ["Method", ["2*16", "48"]], ["Method 2"]]
    expect(drafted.locator(".evidence.negative")).to_have_count(1)


def test_edits_can_be_undone_and_are_saved(editor):
    editor.get_by_label("Math rule").fill("111")
    editor.get_by_text("Feedback to students").click()
    editor.get_by_label("Feedback if missed").fill("Check the total.")
    editor.get_by_label("Remove this trait").click()
    expect(editor.get_by_label("Math rule")).to_have_count(0)
    press(editor, "Undo")
    expect(editor.locator("#save-status")).to_have_text("Saved")
    editor.reload()
    expect(editor.get_by_label("Math rule")).to_have_value("111")
    expect(editor.get_by_label("Feedback if missed")).to_have_value("Check the total.")


def test_typing_in_one_field_is_one_step_and_a_new_edit_ends_redo(editor):
    rule = editor.get_by_label("Math rule")
    rule.press_sequentially("48")
    press(editor, "Undo")
    expect(rule).to_have_value("")
    expect(editor.locator("#undo")).to_be_disabled()
    press(editor, "Redo")
    expect(rule).to_have_value("48")
    expect(editor.locator("#cell-1-1")).to_have_text("9")
    press(editor, "Undo")
    rule.fill("47")
    expect(editor.locator("#redo")).to_be_disabled()


def test_edits_made_offline_are_saved_when_the_server_is_back(editor):
    editor.context.set_offline(True)
    editor.get_by_label("Math rule").fill("48")
    expect(editor.locator("#save-trouble")).to_contain_text("cannot be reached")
    expect(editor.locator("#preview-trouble")).to_contain_text("out of date")
    editor.context.set_offline(False)
    expect(editor.locator("#save-status")).to_have_text("Saved")
    expect(editor.locator("#cell-1-1")).to_have_text("9")


def test_the_later_of_two_editors_is_told_and_loses_nothing(editor):
    other = editor.context.new_page()
    other.goto(editor.url)
    editor.get_by_label("Math rule").fill("84")
    expect(editor.locator("#save-status")).to_have_text("Saved")
    other.get_by_label("Math rule").fill("27")
    expect(other.locator("#save-trouble")).to_contain_text("You have saved this draft elsewhere")
    with other.expect_navigation():
        press(other, "Keep my changes")
    editor.reload()
    expect(other.get_by_label("Math rule")).to_have_value("27")
    expect(editor.get_by_label("Math rule")).to_have_value("84")
