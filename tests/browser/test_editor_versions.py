"""Publishing, and what can be done with versions."""

from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, download, draft_own_pizza_item, open_tab, press, publish


class TwoVersions(NamedTuple):
    url: str
    mended: str
    """How many scores the second version mends."""


def add_second_method(page):
    page.get_by_label("Math rule").last.press("Enter")
    page.keyboard.type("16+16")


def publish_two_versions(page):
    """The second accepts one more method than the first."""
    url = draft_own_pizza_item(page)
    mended = page.locator("#cell-2-1").inner_text()
    publish(page, 1)
    open_tab(page, "Rubric")
    press(page, "Edit a copy")
    add_second_method(page)
    publish(page, 2)
    return TwoVersions(url, mended)


@pytest.fixture(scope="module")
def two_versions(open_page):
    with open_page() as page:
        return publish_two_versions(page)


def test_publishing_shows_first_which_rules_and_scores_will_change(page):
    draft_own_pizza_item(page)
    wrong = page.locator("#cell-2-1").inner_text()
    publish(page, 1)
    open_tab(page, "Rubric")
    press(page, "Edit a copy")
    add_second_method(page)
    press(page, "Publish…")
    expect(page.locator(".differences")).to_contain_text("+ Added Rule: 16 + 16")
    press(page, f"{wrong} from 1 to 2")
    expect(page.locator("#changes article")).to_have_count(int(wrong))
    expect(page.locator("#changes article").first).to_contain_text("now earns “Method”, with “sixteen plus sixteen”")
    assert_accessible(page)
    press(page, "Back to the editor")
    expect(page.get_by_label("Math rule").last).to_have_value("16+16")


def test_the_scoring_guide_has_the_rules_and_examples_and_prints(page, two_versions):
    page.goto(two_versions.url)
    press(page, "Scoring guide")
    expect(page.locator(".guide")).to_contain_text("2 × 16, or 16 + 16")
    expect(page.locator("section", has_text="Responses that score 1")).to_contain_text("it is 48")
    assert_accessible(page)
    assert page.pdf().startswith(b"%PDF")


def test_a_diff_of_two_versions_counts_the_scores_that_are_now_wrong(page, two_versions):
    page.goto(two_versions.url)
    open_tab(page, "Rubric")
    assert_accessible(page)
    press(page, "Changes")
    page.get_by_label("From").select_option("v2")
    page.get_by_label("To", exact=False).last.select_option("v1")
    press(page, "Compare")
    expect(page.locator("#changes")).to_contain_text(f"{two_versions.mended} now wrong")
    assert_accessible(page)


def test_an_earlier_version_is_restored_as_a_new_one(page):
    publish_two_versions(page)
    open_tab(page, "Rubric")
    press(page, "Restore…")
    expect(page.locator(".differences")).to_contain_text("− Removed Rule: 16 + 16")
    press(page, "Publish and score all responses")
    open_tab(page, "Rubric")
    newest = page.locator("tr", has_text="3").filter(has_text="Download").first
    expect(newest).to_contain_text("Restored from version 1")


def test_a_downloaded_rubric_opens_as_a_draft(drafted):
    file = download(drafted, "Download")
    open_tab(drafted, "Rubric")
    drafted.get_by_label("Rubric file").set_input_files(file.path())
    press(drafted, "Open as a draft")
    expect(drafted.get_by_label("Math rule").last).to_have_value("2*16")


def test_a_draft_is_copied_to_an_item_of_another_project(drafted):
    open_tab(drafted, "Rubric")
    drafted.get_by_role("link", name="Copy to an item").first.click()
    target = drafted.get_by_role("option", name="Seedlings").get_attribute("value")
    drafted.get_by_label("To the item").select_option(target)
    assert_accessible(drafted)
    press(drafted, "Copy and open it")
    expect(drafted.get_by_role("navigation", name="Breadcrumbs")).to_contain_text("Demo")
    expect(drafted.get_by_label("Math rule").last).to_have_value("2*16")
