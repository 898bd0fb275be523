"""Findings across the languages of the demo's highlighting item."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, open_tab, press, publish


@pytest.fixture
def findings(page):
    """The list on the item's Languages page."""
    page.goto("/")
    press(page, "Demo (synthetic)")
    press(page, "Findings", exact=True)
    page.get_by_role("link", name="Beehives").first.click()
    return page.locator("#findings li")


def test_a_repeated_piece_and_a_differing_frequency_are_found(findings):
    expect(findings.filter(has_text="Repeated piece")).to_contain_text("2 times in the stimulus in Spanish")
    expect(findings.filter(has_text="Frequency differs").first).to_contain_text("more frequent in Spanish")


def test_the_links_are_charted_and_shown_in_each_stimulus(page, findings):
    expect(page.locator("#heat-map .hm")).to_be_visible()
    expect(page.locator("#stimuli .passage:has(mark):not(.key)")).to_have_count(5)
    assert_accessible(page)


def test_widening_a_narrow_rubric_raises_scores_and_resolves_its_finding(page, findings):
    findings.filter(has_text="too narrow").get_by_role("link").click()
    finding = page.url
    press(page, "Widen the maximum")
    raised = page.locator("#notes tbody td:nth-child(3)").all_inner_texts()
    assert len(raised) == 5
    assert all(int(count) > 10 for count in raised)
    press(page, "Open the draft")
    publish(page, 2)
    open_tab(page, "Responses")
    page.get_by_label("Search").fill("than country bees")
    page.get_by_label("Source").select_option("rubric")
    page.get_by_label("Score").select_option("2")
    press(page, "Filter")
    expect(page.get_by_role("row").nth(5)).to_contain_text("City bees")

    page.goto(finding)
    page.get_by_label("Cause").select_option(label="Rubric too narrow")
    press(page, "Save and resolve")
    open_tab(page, "Languages")
    expect(findings.filter(has_text="Resolved")).to_contain_text("No longer found")


def test_a_rater_sees_the_pieces_in_the_language_of_the_response(page, findings):
    open_tab(page, "Review")
    press(page, "Rate one at a time")
    language = page.locator("#shown-text .response").get_attribute("lang")
    expect(page.locator("[data-edition]:visible")).to_have_attribute("data-edition", language.partition("-")[0])
