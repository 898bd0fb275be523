"""A full disk is called by its name: on pages, in jobs and to a monitor."""

import errno
import shutil
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection

from api.tokens import create_token
from scoring.db.space import DISK_IS_FULL, is_from_full_disk
from scoring.jobs.queue import start_job
from scoring.jobs.runner import run_job
from scoring.models import Job, Project
from tests.pages import PageClient


def fill_the_disk(*_, **__):
    """Gets the database's own error."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
        with no_more_pages(cursor):
            cursor.execute("CREATE TABLE filler AS SELECT zeroblob(100000000)")


@contextmanager
def no_more_pages(cursor):
    (before,) = cursor.execute("PRAGMA max_page_count").fetchone()
    cursor.execute("PRAGMA max_page_count = 1")  # SQLite takes it to mean the present size.
    try:
        yield
    finally:
        cursor.execute(f"PRAGMA max_page_count = {before}")


def test_a_job_says_that_the_disk_is_full(transactional_db, item, owner, settings, monkeypatch):
    monkeypatch.setattr(settings.MPT_JOB_HANDLERS["cluster"], fill_the_disk)
    job = start_job(item=item, kind=Job.Kind.CLUSTER, user=owner)
    run_job(job.pk)
    job.refresh_from_db()
    assert job.error == DISK_IS_FULL


@pytest.mark.parametrize("accept", ["text/html", "*/*"])
def test_a_request_says_that_the_disk_is_full(transactional_db, owner, monkeypatch, accept):
    monkeypatch.setattr(Project, "save", fill_the_disk)
    client = PageClient(raise_request_exception=False)
    client.force_login(owner)
    reply = client.post("/", {"name": "Spring"}, headers={"Accept": accept})
    assert reply.status_code == 503
    assert "disk is full" in reply.text


def test_other_errors_are_not_put_down_to_the_disk():
    assert is_from_full_disk(OSError(errno.EDQUOT, "Disk quota exceeded"))
    assert not is_from_full_disk(OSError(errno.EACCES, "Permission denied"))
    assert not is_from_full_disk(OperationalError("database is locked"))


def test_the_monitor_and_every_page_are_told_of_a_full_disk(client, owner, monkeypatch):
    client.force_login(owner)
    assert client.get("/healthz").json() == {"status": "ok"}
    assert "disk is full" not in client.get("/").text
    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    reply = client.get("/healthz")
    assert reply.status_code == 503
    assert reply.json() == {"status": "disk full"}
    assert "disk is full" in client.get("/").text


def test_the_monitor_is_told_of_a_database_that_does_not_answer(client, db):
    def fail(*_):
        raise OperationalError("the connection is closed")

    with connection.execute_wrapper(fail):
        reply = client.get("/healthz")
    assert reply.status_code == 503
    assert reply.json() == {"status": "database unavailable"}


def test_the_api_says_that_the_disk_is_full(transactional_db, client, owner, monkeypatch):
    _, secret = create_token(user=owner, name="Tests")
    monkeypatch.setattr(Project, "save", fill_the_disk)
    headers = {"Authorization": f"Bearer {secret}"}
    reply = client.post("/api/v1/projects/", {"name": "Spring"}, "application/json", headers=headers)
    assert reply.status_code == 503
    assert reply.json()["detail"] == DISK_IS_FULL
