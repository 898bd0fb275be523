"""The form of a rule of the kind "Together"."""

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, press


def write_terms(page, *terms):
    page.get_by_label("Kind of rule").select_option("together")
    for number, term in enumerate(terms, 1):
        if number > 2:
            press(page, "+ with")
            expect(page.get_by_label(f"Term {number}")).to_be_focused()
        page.get_by_label(f"Term {number}").fill(term)


def test_terms_and_their_wordings_are_counted_and_saved(editor):
    page = editor
    write_terms(page, "got; makes;", "48", "")
    expect(page.get_by_label("Term 3")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Term 1")).to_have_attribute("aria-invalid", "false")
    press(page, "− with")
    expect(page.locator(".rule").get_by_role("button", name="Found in 18 responses")).to_be_visible()
    page.get_by_label("Term 2").fill(";".join(map(str, range(21))))
    expect(page.locator(".rule")).to_contain_text("at most 20 wordings")
    assert_accessible(page)
    expect(page.locator("#save-status")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_label("Term 1")).to_have_value("got; makes")
    expect(page.get_by_label("Term 2")).to_have_value("48")


def test_terms_come_back_whole_from_other_kinds(editor):
    page = editor
    write_terms(page, "how much; amount", "table salt", "water")
    page.get_by_label("Kind of rule").select_option("near")
    expect(page.get_by_text("has no second wording of a term")).to_be_visible()
    expect(page.get_by_label("Word or math 3")).to_have_value("water")
    for kind in ("phrase", "min_words", "together"):
        page.get_by_label("Kind of rule").select_option(kind)
    expect(page.get_by_label("Term 1")).to_have_value("how much; amount")
    expect(page.get_by_label("Term 2")).to_have_value("table salt")
