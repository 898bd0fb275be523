import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.browser.steps import import_file, open_tab, press

expect.set_options(timeout=40_000)


@pytest.fixture(scope="package")
def browser():
    names = (os.environ.get("MPT_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not installed: put it on the PATH, or name it in MPT_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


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


@pytest.fixture
def site(request):
    """The real server and workers: embedded, unless a test asks for PostgreSQL and Redis."""
    is_embedded = getattr(request, "param", "embedded") == "embedded"
    return request.getfixturevalue("embedded_site" if is_embedded else "services_site")


@pytest.fixture
def staged():
    """The failures that tests bring about on purpose, as the browser logs them."""
    return "status of 409|ERR_INTERNET_DISCONNECTED"


@pytest.fixture
def page(browser, site, staged):
    """Signed in. Any error in a script fails the test, and so does anything that the security policy blocks."""
    errors = []
    with browser.new_context(base_url=site.url, viewport={"width": 1280, "height": 860}) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page = context.new_page()
        page.goto("/")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(site.password)
        page.get_by_role("button", name="Sign in").click()
        yield page
    assert [error for error in errors if not re.search(staged, str(error))] == []


PIZZA_RESPONSES = [
    (r"I did \(\frac{96}{2}+2\times16-32\) and got 48", 2, "en", 12),
    ("sixteen plus sixteen makes 32 so 48", 2, "en", 12),
    ("it is 48", 1, "en", 12),
    ("I do not know", 0, "en", 8),
    ("son 48 porciones", "", "es", 4),
    ("46 or 47 or 49", "", "en", 8),
]


@pytest.fixture
def editor(page):
    """A new draft for an item of its own, on a scale of 0 to 2."""
    page.get_by_label("Name").fill("Pizza")
    press(page, "Create project")
    press(page, "Import responses")
    rows = (f"pizza,{text},{score},{language}\n" * count for text, score, language, count in PIZZA_RESPONSES)
    import_file(page, "item,response,score,language\n" + "".join(rows))
    expect(page.locator(".steps")).to_contain_text("56 responses")
    expect(page.locator("#jobs form")).to_have_count(0)  # The page reloads when clustering ends.
    open_tab(page, "Rubric")
    press(page, "New draft")
    expect(page.locator("#found")).to_contain_text("42 responses")
    return page


@pytest.fixture
def drafted(editor):
    """With a trait for the answer, and one for one of the two methods."""
    editor.get_by_label("Name of the trait").fill("Answer")
    editor.get_by_label("Math rule").fill("48")
    press(editor, "Add a trait")
    editor.keyboard.type("Method")
    editor.get_by_label("Math rule").last.fill("2*16")
    expect(editor.locator("#cell-2-2")).not_to_have_text("0")
    return editor
