"""The editor, left open while its sign-in ends and begins again.

The tests of a module share one sign-in, so no other test belongs here.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, sign_in


@pytest.fixture(scope="module")
def expected_errors():
    return "status of 403"


def test_the_editor_catches_up_after_signing_in_again(drafted, site):
    other = drafted.context.new_page()
    other.goto("/")
    press(other, "Sign out")
    drafted.get_by_label("Math rule").last.fill("3*16")
    expect(drafted.locator("#preview-trouble")).to_contain_text("You are signed out")
    expect(drafted.locator("#save-status")).to_have_text("Not saved")

    sign_in(other, "admin", site.password)
    expect(drafted.locator(".echo").last).to_contain_text("Read as 3 * 16")
    expect(drafted.locator("#preview-trouble")).to_be_hidden()
    expect(drafted.locator("#save-status")).to_have_text("Saved")
