"""The part of `review_speed turns` that needs Django set up."""

import io
import subprocess
import sys
import time
from itertools import product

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


def time_turns(items: list[Item], user: User, turns: int) -> list[list[float]]:
    """For each item, the seconds from each score to the next task. They alternate, to meet the same conditions."""
    client, urls = Client(SERVER_NAME="localhost"), [reverse("turn", args=[item.pk]) for item in items]
    client.force_login(user)
    times: dict[str, list[float]] = {url: [] for url in urls}
    # Leaving the block closes the worker's standard input, which stops it.
    with subprocess.Popen([sys.executable, "-m", "mptsite.worker"], stdin=subprocess.PIPE):
        tasks = {url: client.post(url, {"action": "next"}).json()["task"] for url in urls}
        for turn, url in product(range(turns), urls):
            time.sleep(_READING_SECONDS)
            started = time.perf_counter()
            tasks[url] = client.post(url, {"action": "score", "task": tasks[url], "judgement": turn % 3}).json()["task"]
            times[url].append(time.perf_counter() - started)
    return list(times.values())
