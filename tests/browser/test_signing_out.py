"""The editor, left open while its sign-in ends and begins again."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press


@pytest.fixture
def staged():
    return "status of 403"


def test_the_editor_catches_up_after_signing_in_again(drafted, site):
    other = drafted.context.new_page()
    other.goto("/")
    press(other, "Sign out")
    drafted.get_by_label("Math rule").last.fill("3*16")
    expect(drafted.locator("#preview-trouble")).to_contain_text("You are signed out")
    expect(drafted.locator("#save-status")).to_have_text("Not saved")

    other.get_by_label("Username").fill("admin")
    other.get_by_label("Password").fill(site.password)
    press(other, "Sign in")
    expect(drafted.locator(".echo").last).to_contain_text("Read as 3 * 16")
    expect(drafted.locator("#preview-trouble")).to_be_hidden()
    expect(drafted.locator("#save-status")).to_have_text("Saved")
