from playwright.sync_api import expect

from tests.browser.steps import assert_accessible, press


def test_a_token_is_made_tried_on_the_reference_page_and_revoked(page, site):
    elsewhere = []
    page.on("request", lambda request: request.url.startswith((site.url, "data:")) or elsewhere.append(request.url))
    press(page, "API tokens")
    page.get_by_label("Name").fill("Delivery")
    press(page, "Make token")
    secret = page.locator("#new-token").inner_text()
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

    page.goto("/tokens/")
    page.get_by_label("Revoke Delivery").click()
    press(page, "Revoke for good")
    expect(page.get_by_role("row", name="Delivery")).to_contain_text("revoked")
    assert page.request.get("/api/v1/me/", headers={"Authorization": f"Bearer {secret}"}).status == 401
