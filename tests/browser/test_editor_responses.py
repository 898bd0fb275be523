"""Working from the responses: counts, filters, selections, suggestions, pins and human scores."""

import re

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, draft_own_pizza_item, open_tab, press


def expect_listed(page, count):
    expect(page.locator("#found")).to_contain_text(re.compile(f"^{count} response"))


def select(page, first, last):
    """From the start of one element's text to the end of another's."""
    page.evaluate(
        "([a, b]) => getSelection().setBaseAndExtent(a.firstChild, 0, b.firstChild, b.textContent.length)",
        [first.element_handle(), last.element_handle()],
    )
    press(page, "Make a rule of this")


def test_every_count_lists_its_responses(drafted):
    drafted.get_by_label("Search the responses").fill("know")
    expect_listed(drafted, 6)
    counts = drafted.locator(".trait-1 .tally button:not(.none), #figures .differ button, #count-below")
    assert counts.count() > 12
    for at in range(counts.count()):
        button = counts.nth(at)
        with drafted.expect_response("**/preview/"):
            button.click()
        expect_listed(drafted, re.search(r"\d+", button.inner_text())[0])
    drafted.locator("#clear-filter").click()
    expect(drafted.locator("#clear-filter")).to_be_hidden()


def test_responses_are_filtered_by_language_flag_and_agreement(drafted):
    drafted.get_by_label("In which language").select_option("es")
    expect_listed(drafted, drafted.locator("#cell-none-1").inner_text())
    drafted.get_by_label("In which language").select_option("")
    drafted.get_by_label("With which flag").select_option("guesses")
    expect_listed(drafted, drafted.locator("#cell-none-0").inner_text())
    drafted.get_by_label("Which responses").select_option("above")
    expect(drafted.locator("#responses")).to_contain_text("No response fits")


def test_why_stays_on_one_line_and_clear_of_the_links(drafted):
    drafted.get_by_label("Math rule").last.fill("48")
    drafted.get_by_label("Which responses").select_option("above")  # These have the most links beside "Why?".
    expect(drafted.locator("#responses .sample:not(.disagrees)")).to_have_count(0)
    sample = drafted.locator("#responses .disagrees").first
    for width in range(900, 1300, 20):
        drafted.set_viewport_size({"width": width, "height": 860})
        why = sample.locator("summary").bounding_box()
        links = sample.locator(".acts").bounding_box()
        assert why["height"] <= 24, width
        assert why["x"] + why["width"] <= links["x"], width


def test_a_filter_follows_its_rule_through_edits_and_undo(drafted):
    drafted.locator(".rule .count").last.click()
    drafted.get_by_label("Math rule").last.fill("16+16")
    drafted.keyboard.press("Enter")
    drafted.keyboard.press("Control+z")
    expect(drafted.get_by_label("Math rule").last).to_be_focused()
    expect(drafted.locator("#clear-filter")).to_have_text("With “16+16” ×")
    expect_listed(drafted, drafted.locator(".rule .count").last.inner_text())


def test_rules_and_matches_outline_each_other(drafted):
    drafted.get_by_label("Math rule").last.hover()
    expect(drafted.locator(".sample").first.locator(".outlined")).to_have_text("2×16")
    drafted.locator(".sample mark").first.hover()
    expect(drafted.locator(".rule.outlined input").first).to_have_value("48")
    expect(drafted.locator("#match-tip")).to_have_text('Answer: "48"')
    drafted.get_by_text("Why?").first.click()
    expect(drafted.locator(".sample .tree")).to_contain_text("✓ Has 2 × 16")
    assert_accessible(drafted)


def test_selected_math_becomes_a_rule(drafted):
    formula = drafted.locator(".sample math").first
    select(drafted, formula.locator("mn").nth(1), formula.locator("mn").nth(2))
    expect(drafted.get_by_label("Where the rule goes")).to_have_value("traits.1.positive_evidence.0.equations.0")
    assert_accessible(drafted)
    press(drafted, "Add 96/2", exact=True)
    expect(drafted.locator(".trait-1 .rule").last).to_contain_text("Adds nothing")


def test_selected_words_are_widened_to_whole_ones_and_go_to_the_chosen_place(drafted):
    drafted.get_by_label("Search the responses").fill("know")
    expect_listed(drafted, 6)
    drafted.locator(".sample .response").first.evaluate(
        "(node) => getSelection().setBaseAndExtent(node.firstChild, 6, node.firstChild, 11)"
    )
    press(drafted, "Make a rule of this")
    expect(drafted.get_by_label("Text to make a rule of")).to_have_value("not know")
    drafted.get_by_label("Where the rule goes").select_option(label="Answer › a new “unless”")
    expect(drafted.locator("#suggestions-list")).to_have_attribute("aria-busy", "false")
    press(drafted, "Add the words “not know”")
    expect(drafted.locator(".evidence.negative").get_by_label("Phrase rule")).to_have_value("not know")


def test_a_suggestion_for_a_group_mends_what_it_says(drafted):
    wrong = drafted.locator("#cell-2-1").inner_text()
    drafted.get_by_role("button", name="Suggest", exact=True).last.click()
    best = drafted.locator("#suggestions li").first
    expect(best).to_contain_text(re.compile(f"{wrong} now right0 now wrong"))
    best.get_by_text("now right").click()
    expect_listed(drafted, wrong)
    expect(drafted.locator(".sample:has([data-rules~=proposal])")).to_have_count(int(wrong))
    assert_accessible(drafted)
    best.get_by_text("Add").click()
    expect(drafted.locator("#figures dd").first).to_have_text("1.000")
    expect(drafted.locator("#suggestions")).to_contain_text("No rule that could be added")


def test_a_suggestion_for_a_response(drafted):
    drafted.get_by_role("button", name="Suggest a fix").first.click()
    drafted.locator("#suggestion-0").click()
    expect(drafted.locator("#suggestions")).to_contain_text("now gives this response its human score")
    press(drafted, "Take it back")
    expect(drafted.locator("#suggestion-0")).to_be_visible()


def test_a_human_score_is_corrected_or_sent_to_the_raters(page):
    draft_own_pizza_item(page)
    wrong = int(page.locator("#cell-2-1").inner_text())
    rescore = page.locator(".disagrees").first.get_by_role("button", name="Human score")
    rescore.click()
    assert_accessible(page)
    press(page, "Score 1")
    expect(page.locator("#cell-2-1")).to_have_text(str(wrong - 1))
    press(page, "Take it back")
    expect(page.locator("#cell-2-1")).to_have_text(str(wrong))

    rescore.click()
    page.get_by_label("ask the raters").fill("<b>Is this enough?</b>")
    press(page, "Send to the raters")
    page.get_by_label("Which responses").select_option("sent")
    expect_listed(page, 1)
    open_tab(page, "Review")
    expect(page.locator("#referrals")).to_contain_text("<b>Is this enough?</b>")
    page.locator("#referrals a").click()
    press(page, "Score 1")
    open_tab(page, "Review")
    expect(page.locator("#referrals")).to_have_count(0)


def test_a_pin_follows_its_trait_and_fails_at_once_and_before_publishing(drafted):
    drafted.locator(".sample").first.get_by_role("button", name="Pin").click()
    assert_accessible(drafted)
    press(drafted, "Pin it")
    expect(drafted.locator("#pin-badge")).to_have_text("✓ 1 pin holding")
    drafted.get_by_text("1 pin holds").click()
    expect(drafted.locator("#pins .chip")).to_have_text(["✓ Answer", "✓ Method"])
    drafted.get_by_label("Remove this trait").last.click()
    expect(drafted.locator("#pins")).to_contain_text("It should score 2, and scores 1.")
    press(drafted, "Undo")
    drafted.get_by_label("Name of the trait").last.fill("Working")
    drafted.keyboard.press("Alt+ArrowUp")
    drafted.get_by_label("Math rule").first.fill("3*16")
    expect(drafted.locator("#pin-badge")).to_have_text("✗ 1 pin failing")
    expect(drafted.locator("#pins")).to_contain_text("It should earn “Working”, and does not.")
    assert_accessible(drafted)

    press(drafted, "Publish…")
    expect(drafted.locator(".failing")).to_contain_text("It should earn “Working”")
    assert_accessible(drafted)
    drafted.get_by_label("Publish although pins fail").check()
    press(drafted, "Back to the editor")
    press(drafted, "Unpin")
    expect(drafted.locator("#pin-badge")).to_be_hidden()
