import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.browser.steps import create_pizza_item, sign_in_without_a_page, start_pizza_draft, write_two_traits

expect.set_options(timeout=40_000)


@pytest.fixture(scope="package")
def browser():
    # The headless shell comes first, since it builds no window for each test.
    usual = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, (os.environ.get("MPT_CHROMIUM", ""), *usual))), None)
    if not path:
        pytest.skip("Chromium is not installed: put it on the PATH, or name it in MPT_CHROMIUM.")
    with sync_playwright() as playwright:
        # No page needs a graphics card, and imitating one is slow.
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-software-rasterizer"])


@pytest.fixture(scope="package")
def embedded_site(browser, tmp_path_factory):
    with servers.studio(tmp_path_factory.mktemp("site"), "--demo") as studio:
        yield studio


@pytest.fixture(scope="package")
def services_site(browser, tmp_path_factory):
    with (
        servers.postgresql() as database,
        servers.redis() as broker,
        servers.studio(tmp_path_factory.mktemp("site"), DATABASE_URL=database, CELERY_BROKER_URL=broker) as studio,
    ):
        yield studio


@pytest.fixture(scope="module")
def site(request):
    """The real server and workers: embedded, unless a module asks for PostgreSQL and Redis."""
    is_embedded = getattr(request, "param", "embedded") == "embedded"
    return request.getfixturevalue("embedded_site" if is_embedded else "services_site")


@pytest.fixture(scope="module")
def expected_errors():
    """The failures that tests bring about on purpose, as the browser logs them."""
    return "status of 409|ERR_INTERNET_DISCONNECTED"


@pytest.fixture(scope="module")
def open_page(browser, site, expected_errors):
    """Opens a signed-in page, as a context manager. A module's own fixtures use it to set up what its tests share.

    Any error in a script is a failure, and so is anything that the security policy blocks.
    """
    with browser.new_context(base_url=site.url) as context:
        sign_in_without_a_page(context, "admin", site.password)
        cookies = context.storage_state()

    @contextmanager
    def opened():
        errors = []
        viewport = {"width": 1280, "height": 860}
        with browser.new_context(base_url=site.url, viewport=viewport, storage_state=cookies) as context:
            context.on("weberror", lambda error: errors.append(error.error))
            context.on("console", lambda line: line.type == "error" and errors.append(line.text))
            yield context.new_page()
        assert [error for error in errors if not re.search(expected_errors, str(error))] == []

    return opened


@pytest.fixture
def page(open_page):
    """A blank page of the test's own, signed in."""
    with open_page() as page:
        yield page


@pytest.fixture
def late_routes(page):
    """For a test that adds a route to a loaded page. A first route takes hold late, so a request could slip past it."""
    page.route("**/no-such-address", lambda route: route.fallback())


@pytest.fixture(scope="module")
def pizza_url(open_page):
    """An item that a module's tests share. One that publishes or changes a human score makes its own."""
    with open_page() as page:
        return create_pizza_item(page)


@pytest.fixture
def editor(page, pizza_url):
    """A new draft of the test's own, on a scale of 0 to 2."""
    page.goto(f"{pizza_url}rubrics/")
    start_pizza_draft(page)
    return page


@pytest.fixture
def drafted(editor):
    """With a trait for the answer, and one for one of the two methods."""
    write_two_traits(editor)
    return editor
