"""API tokens, and the reference page on which they can be tried."""

from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, press


def make_token(page, name):
    page.goto("/")
    press(page, "API tokens")
    page.get_by_label("Name").fill(name)
    press(page, "Make token")
    return page.locator("#new-token").inner_text()


def status_with(page, secret):
    return page.request.get("/api/v1/me/", headers={"Authorization": f"Bearer {secret}"}).status


def test_a_token_is_tried_on_the_reference_page_with_no_request_to_another_origin(page, site):
    elsewhere = []
    page.on("request", lambda request: request.url.startswith((site.url, "data:")) or elsewhere.append(request.url))
    secret = make_token(page, "Delivery")
    assert_accessible(page)
    press(page, "API reference")
    press(page, "Authorize", exact=True)
    bearer = page.locator(".auth-container", has_text="Bearer")
    bearer.locator("input").fill(secret)
    bearer.locator("button.authorize").click()
    bearer.locator("button.btn-done").click()
    page.get_by_text("Check a token").click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text('"name": "Delivery"')
    assert elsewhere == []


def test_a_revoked_token_is_refused(page):
    secret = make_token(page, "Retired")
    assert status_with(page, secret) == 200
    page.goto("/tokens/")
    page.get_by_label("Revoke Retired").click()
    press(page, "Revoke for good")
    expect(page.get_by_role("row", name="Retired")).to_contain_text("revoked")
    assert status_with(page, secret) == 401
