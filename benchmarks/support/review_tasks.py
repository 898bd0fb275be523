"""The parts of `review_speed turns` and `review_export` that need Django set up."""

import io
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import product

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from clustering.models import ReviewPlan
from clustering.review.actions import score_task
from clustering.review.queue import next_task
from scoring.engine.points import Score
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_responses
from scoring.jobs.runner import run_job
from scoring.models import Item, Job, User
from scoring.projects.members import create_project
from scoring.scores.export import export_rows
from scoring.scores.ratings import HumanScore

_READING_SECONDS = 0.5


def prepare() -> User:
    call_command("migrate", verbosity=0)
    return User.objects.create_user("rater")


def clustered_item(user: User, table: str, max_score: Score = 2) -> Item:
    project = create_project(name="Benchmark", owner=user)
    options = ImportOptions(item="q", scale=(0, max_score))
    import_responses(project=project, user=user, file=io.BytesIO(table.encode()), file_name="q.csv", options=options)
    item = project.items.get()
    run_job(item.jobs.get().pk)
    return item


def right_in_exports(
    item: Item, user: User, scores: Sequence[Score], budgets: Sequence[int], *, with_sample: bool
) -> Iterator[int]:
    """After each number of turns. A response's id is its place in `scores`."""
    if not with_sample:
        ReviewPlan.objects.filter(item=item).update(audit_share=0)
    for turn in range(1, max(budgets) + 1):
        if task := next_task(item=item, user=user):
            score_task(task=task, human_score=HumanScore(scores[int(task.response.key)]))
        for job in item.jobs.filter(state=Job.State.QUEUED):
            run_job(job.pk)
        if turn in budgets:
            header, *rows = export_rows([item])
            yield sum(row[header.index("final_score")] == score for row, score in zip(rows, scores, strict=True))


def time_tasks(items: list[Item], user: User, turns: int) -> list[list[float]]:
    """For each item, the seconds from each score to the next task. They alternate, to meet the same conditions."""
    client, urls = Client(SERVER_NAME="localhost"), [reverse("turn", args=[item.pk]) for item in items]
    client.force_login(user)
    times: dict[str, list[float]] = {url: [] for url in urls}
    # Leaving the block closes the worker's standard input, which stops it.
    with subprocess.Popen([sys.executable, "-m", "mptsite.server.worker"], stdin=subprocess.PIPE):
        tasks = {url: client.post(url, {"action": "next"}).json()["task"] for url in urls}
        for turn, url in product(range(turns), urls):
            time.sleep(_READING_SECONDS)
            started = time.perf_counter()
            tasks[url] = client.post(url, {"action": "score", "task": tasks[url], "human_score": turn % 3}).json()[
                "task"
            ]
            times[url].append(time.perf_counter() - started)
    return list(times.values())
