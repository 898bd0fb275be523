"""The raters' queue on a small screen."""

from playwright.sync_api import expect

from tests.browser.steps import open_tab, press


def test_the_score_buttons_do_not_cover_the_response(page, pizza_url):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(pizza_url)
    open_tab(page, "Review")
    press(page, "Rate one at a time")
    expect(page.locator("#shown .response").first).to_be_visible()
    response, buttons = page.locator("#shown").bounding_box(), page.get_by_label("Your decision").bounding_box()
    assert buttons["y"] >= response["y"] + response["height"]
