"""Only a browser enforces the security policy, which must let a form lead to the provider."""

import re

import pytest
from playwright.sync_api import expect

from tests import servers
from tests.browser.steps import assert_accessible, create_project, press
from tests.signing_in import provider_environment, running_provider


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with (
        running_provider() as issuer,
        servers.studio(tmp_path_factory.mktemp("site"), "--no-worker", **provider_environment(issuer)) as studio,
    ):
        yield studio


def test_someone_from_a_pasted_list_joins_through_the_provider(page):
    # The provider's own page asks for a style sheet from the internet.
    page.route(re.compile("^https://"), lambda route: route.fulfill(body="", content_type="text/css"))
    page.goto(f"{create_project(page, 'Centre')}members/invite/")
    page.get_by_label("People").fill("Ann Lee <ann@x.org>; Bob Ray <bob@x.org>")
    press(page, "Preview")
    assert_accessible(page)
    press(page, "Invite 2 people")
    link = page.locator("#links code").first.inner_text()
    with page.expect_download() as download:
        press(page, "Download as CSV")
    assert link in download.value.path().read_text()

    page.goto(link)
    press(page, "Continue with Hill School")
    page.get_by_placeholder("sub").fill("ann")
    press(page, "Authorize")
    expect(page.get_by_role("link", name="Centre")).to_be_visible()
    expect(page.get_by_role("banner")).to_contain_text("ann@x.org")
