"""The stress test in the editor."""

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, press


def test_gamed_responses_are_pinned_and_hold_once_the_rule_is_mended(editor):
    page = editor
    page.get_by_label("Math rule").fill("48")
    press(page, "Publish…")
    press(page, "Pin examples in the editor")
    expect(page.locator("#stress-results")).to_contain_text("through “Trait 1”: 48")
    assert_accessible(page)
    press(page, "Pin all the examples")
    expect(page.locator("#stress-results article button").first).to_have_text("Pinned at 0")
    page.keyboard.press("Escape")
    expect(page.locator("#pin-badge")).to_contain_text("failing")
    page.get_by_label("Math rule").fill("7*11")
    expect(page.locator("#pin-badge")).to_contain_text("holding")
    press(page, "Stress test")
    expect(page.locator("#stress-results")).to_contain_text("None of")
