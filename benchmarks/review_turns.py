"""The part of `review_speed turns` that needs Django set up."""

import io
import subprocess
import sys
import time

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from scoring.importing import ImportOptions, import_responses
from scoring.jobs.running import run_job
from scoring.models import Item, User
from scoring.projects import create_project

_READING_SECONDS = 0.5


def prepare() -> User:
    call_command("migrate", verbosity=0)
    return User.objects.create_user("rater")


def clustered_item(user: User, table: str) -> Item:
    project = create_project(name="Benchmark", owner=user)
    options = ImportOptions(item="q", scale=(0, 2))
    import_responses(project=project, user=user, file=io.BytesIO(table.encode()), file_name="q.csv", options=options)
    item = project.items.get()
    run_job(item.jobs.get().pk)
    return item


def time_turns(item: Item, user: User, turns: int) -> list[float]:
    """The seconds from each score to the next task."""
    client, url, times = Client(SERVER_NAME="localhost"), reverse("turn", args=[item.pk]), []
    client.force_login(user)
    # Leaving the block closes the worker's standard input, which stops it.
    with subprocess.Popen([sys.executable, "-m", "mptsite.worker"], stdin=subprocess.PIPE):
        task = client.post(url, {"action": "next"}).json()["task"]
        for turn in range(turns):
            time.sleep(_READING_SECONDS)
            started = time.perf_counter()
            task = client.post(url, {"action": "score", "task": task, "judgement": turn % 3}).json()["task"]
            times.append(time.perf_counter() - started)
    return times
