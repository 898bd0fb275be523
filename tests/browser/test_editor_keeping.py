"""The editors change nothing that their author did not, and lose nothing that was typed."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_fits, create_project, import_item, new_draft, open_tab

PHONE = {"width": 375, "height": 667}
OVERLAPS = """(fields) => {
    const boxes = fields.filter((field) => field.checkVisibility({visibilityProperty: true}))
        .map((field) => [field.id, field.getBoundingClientRect()]);
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    return boxes.flatMap(([id, box], at) =>
        boxes.slice(0, at).filter(([, other]) => overlap(box, other)).map(([otherId]) => [id, otherId]));
}"""


def stored_draft(page):
    expect(page.locator("#save-status")).to_have_text("Saved")
    return page.request.get(f"/api/v1/drafts/{page.url.split('/')[-2]}/").json()


def stored_rules(page):
    return stored_draft(page)["rubric"]["traits"][0]["positive_evidence"][0]["equations"][0]


def reload(page):
    expect(page.locator("#save-status")).to_have_text("Saved")
    page.reload()
    expect(page.locator(".rule .tally button").first).to_be_visible()


def compose(page, *stages):
    """Types through an input method, and leaves the composition open on its last stage."""
    session = page.context.new_cdp_session(page)
    for text in stages:
        with page.expect_response("**/preview/"):
            session.send(
                "Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
            )
    return session


@pytest.fixture
def reference_editor(page):
    create_project(page, "Capitals")
    import_item(page, "response,score\nTokyo,1\nKyoto,0\n", responses=2)
    page.goto(page.url + "settings/")
    page.get_by_label("Kind").select_option("short")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Change the kind").click()
    new_draft(page)
    expect(page.locator("#responses")).not_to_be_empty()
    return page


def test_opening_a_draft_changes_no_rule_and_saves_nothing(editor):
    editor.get_by_label("Kind of rule").select_option("phrase")
    editor.get_by_label("Phrase rule").fill("half")
    editor.get_by_label("Kind of rule").select_option("math")
    before = stored_draft(editor)
    reload(editor)
    expect(editor.get_by_label("Math rule")).to_have_value("half")
    assert stored_draft(editor) == before


def test_a_kind_that_was_chosen_outlasts_a_reload_and_more_typing(editor):
    editor.get_by_label("Kind of rule").select_option("phrase")
    editor.get_by_label("Phrase rule").fill("48")
    reload(editor)
    with editor.expect_response("**/preview/"):
        editor.get_by_label("Phrase rule").fill("49")
    assert stored_rules(editor) == [{"phrase": "49"}]


def test_a_phrase_that_is_retyped_as_math_after_a_reload_becomes_math(editor):
    editor.get_by_label("Math rule").fill("three pizzas")
    expect(editor.get_by_label("Phrase rule")).to_be_visible()
    reload(editor)
    editor.get_by_label("Phrase rule").fill("3*16")
    expect(editor.get_by_label("Math rule")).to_be_visible()
    assert stored_rules(editor) == ["3*16"]


def test_a_rules_options_outlast_a_change_of_kind_and_a_loss_is_told(editor):
    editor.get_by_label("Math rule").fill("not sure")
    editor.get_by_label("exact spelling").check()
    editor.get_by_label("denied").check()
    editor.get_by_label("Kind of rule").select_option("regex")
    expect(editor.locator("#said")).to_contain_text("has no “exact spelling” or “denied”")
    assert stored_rules(editor) == [{"regex": "not sure"}]
    editor.get_by_label("Kind of rule").select_option("phrase")
    assert stored_rules(editor) == [{"phrase": "not sure", "exact": True, "negated": True}]


def test_a_denied_rule_stays_denied_when_its_text_makes_it_a_phrase(editor):
    editor.get_by_label("denied").check()
    editor.get_by_label("Math rule").fill("know")
    expect(editor.locator(".echo")).to_contain_text("only a denial, as in not know")
    assert stored_rules(editor) == [{"phrase": "know", "negated": True}]


def test_other_units_are_offered_once_a_value_has_a_unit(editor):
    editor.get_by_label("Kind of rule").select_option("value")
    editor.get_by_label("Value rule").fill("48")
    expect(editor.get_by_label("or other units")).to_be_hidden()
    editor.get_by_label("Unit", exact=True).fill("cm")
    editor.get_by_label("or other units").check()
    editor.get_by_label("Try a response").fill("0.48 m")
    expect(editor.locator("#attempt .score")).to_have_text("1")
    assert stored_rules(editor) == [{"value": "48", "unit": "cm", "convert": True}]


@pytest.mark.usefixtures("late_routes")
def test_a_lost_reply_puts_nobody_in_conflict_with_themselves(editor):
    def lose_the_reply(route):
        route.fetch()
        route.abort("internetdisconnected")

    editor.route("**/api/v1/drafts/*/", lose_the_reply, times=1)
    editor.get_by_label("Math rule").fill("4")
    expect(editor.locator("#save-status")).to_have_text("Not saved")
    editor.get_by_label("Math rule").fill("48")
    assert stored_rules(editor) == ["48"]
    expect(editor.locator("#save-trouble")).to_be_hidden()


def test_a_rule_is_typed_through_an_input_method(editor):
    rule = editor.locator(".rule .line input")
    rule.focus()
    session = compose(editor, "h", "はんぶん", "半分です")
    expect(editor.get_by_label("Kind of rule")).to_have_value("phrase")
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    session.send("Input.insertText", {"text": "半分"})
    expect(rule).to_have_value("半分")
    expect(rule).to_be_focused()
    assert stored_rules(editor) == [{"phrase": "半分"}]
    editor.keyboard.press("Control+z")
    expect(rule).to_have_value("")


def test_a_response_is_tried_through_an_input_method(drafted):
    drafted.get_by_label("Try a response").fill("48")
    compose(drafted, "m", "まい").send("Input.insertText", {"text": "枚"})
    expect(drafted.locator("#attempt .response")).to_have_text("48枚")


def test_a_reference_answer_is_typed_through_an_input_method(reference_editor):
    reference_editor.locator("#add-reference").click()
    compose(reference_editor, "t", "とうきょう").send("Input.insertText", {"text": "東京"})
    assert [answer["response"] for answer in stored_draft(reference_editor)["rubric"]["references"]] == ["東京"]


def test_on_a_phone_no_field_overlaps_another_and_the_figures_leave_room_for_a_response(drafted):
    drafted.get_by_label("Kind of rule").first.select_option("value")
    drafted.get_by_label("Kind of rule").last.select_option("near")
    drafted.set_viewport_size(PHONE)
    expect(drafted.locator(".rule .tally button").first).to_be_visible()
    assert drafted.locator("#rubric :is(input, select, button)").evaluate_all(OVERLAPS) == []
    drafted.locator("#responses article").first.scroll_into_view_if_needed()
    expect(drafted.locator("#responses article").first).to_be_in_viewport(ratio=0.99)
    assert_fits(drafted)
    open_tab(drafted, "Rubric")
    expect(drafted.get_by_role("heading", name="Drafts")).to_be_visible()
    assert_fits(drafted)
