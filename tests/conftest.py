import os

import pytest
from hypothesis import settings

from scoring.engine.cache import collect_garbage_rarely
from scoring.models import Membership, Role, User
from scoring.projects.members import create_project
from tests.pages import PageClient
from tests.snapshots import built_once
from tests.support import import_csv, run_jobs

collect_garbage_rarely()  # Or a sixth of the tests' time goes on it.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")
_WITH_SERVERS = ("tests/browser/", "tests/faults/", "tests/integration/", "tests/api/live/")
collect_ignore = [] if os.environ.get("MPT_TEST_SERVICES") else ["scoring/test_postgres_plans.py"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything that a test can need, so a skip there means that something went unchecked."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that start servers or go through pages or the API, and those that use the database."""
    for item in items:
        if item.nodeid.startswith(_WITH_SERVERS) or {"client", "caller"} & set(item.fixturenames):
            item.add_marker("slow")
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.fixture
def client():
    return PageClient()


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner")


@pytest.fixture
def project(owner):
    """Its raters see everything. `tests/raters` has the default, in which they do not."""
    project = create_project(name="Pilot", owner=owner)
    project.raters_see_all = True
    project.save()
    return project


@pytest.fixture
def member(project):
    def add(role, username=None):
        user = User.objects.create_user(username or role)
        Membership.objects.create(project=project, user=user, role=Role(role))
        return user

    return add


@pytest.fixture
def item(project, request):
    """On a scale of 0 to 2: forty scored responses of three kinds, and twelve unscored of two."""
    kinds = [("2 x 16 = 32 so 48", 2, 16), ("it is 48", 1, 12), ("I do not know", 0, 12)]
    kinds += [("2*16=32 so 48", "", 4), ("four dozen less none", "", 8)]
    rows = [f"{text},{score}" for text, score, count in kinds for _ in range(count)]
    lines = "\n".join(f"r{n},{row}" for n, row in enumerate(rows))

    def build():
        import_csv(project, "response_id,response,score\n" + lines, item="q")
        run_jobs()

    built_once(request, build)
    return project.items.get()
