import pytest
from playwright.sync_api import expect


@pytest.mark.usefixtures("late_routes")
def test_a_double_click_sends_a_form_once(page):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto("/")
    page.get_by_label("Name").fill("Clicked twice")
    # A reply with no content leaves the page where it is, as a slow server would.
    page.route("/", lambda route: route.fulfill(status=204), times=2)
    button = page.get_by_role("button", name="Create")
    button.dblclick(delay=100)
    page.wait_for_timeout(300)
    assert len(posts) == 1
    page.unroute("/")
    button.click()
    expect(page.get_by_role("heading", name="Clicked twice")).to_be_visible()
