import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import servers

expect.set_options(timeout=40_000)


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("MPT_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not installed: put it on the PATH, or name it in MPT_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def site(request, browser, tmp_path_factory):
    """The real server and worker: embedded, unless a test asks for PostgreSQL and Redis."""
    with ExitStack() as stack:
        environment = {}
        if getattr(request, "param", "embedded") != "embedded":
            environment["DATABASE_URL"] = stack.enter_context(servers.postgresql())
            environment["CELERY_BROKER_URL"] = stack.enter_context(servers.redis())
        yield stack.enter_context(servers.studio(tmp_path_factory.mktemp("site"), "--demo", **environment))


@pytest.fixture
def page(browser, site):
    """Signed in. Any error in a script fails the test, and so does anything that the security policy blocks."""
    errors = []
    with browser.new_context(base_url=site.url, viewport={"width": 1280, "height": 860}) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda line: line.type == "error" and "409" not in line.text and errors.append(line.text))
        page = context.new_page()
        page.goto("/")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(site.password)
        page.get_by_role("button", name="Sign in").click()
        yield page
    assert errors == []
