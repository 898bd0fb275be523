"""The parts of `season` that need Django set up."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

import click
from django.db import connection

from benchmarks.support.installs import mpt, wait_until
from mptsite.server.worker import THREADS
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.rubric import Rubric
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_responses
from scoring.jobs.queue import start_job
from scoring.jobs.runner import run_job
from scoring.jobs.workers import Queue, live_workers
from scoring.models import Item, Job, Project, User
from scoring.projects.members import create_project
from scoring.scores.export import export_chunks
from scoring.scores.publish import publish_rubric


def imported(path: Path) -> Project:
    """Named for the file, and with no job waiting."""
    user = User.objects.get_or_create(username="benchmark")[0]
    project = create_project(name=str(path), owner=user)
    with path.open("rb") as file:
        import_responses(project=project, user=user, file=file, file_name="a", options=ImportOptions(scale=(0, 2)))
    Job.objects.filter(item__project=project).delete()
    return project


def clustered(path: Path) -> Item:
    item = imported(path).items.get()
    start_job(item=item, kind="cluster", user=item.project.memberships.get().user)
    _run_jobs("cluster")
    return item


def time_steps(path: Path, rubric: Rubric) -> None:
    _in_a_process("import", lambda: imported(path))
    project = Project.objects.get(name=path)
    _publish(project, rubric)
    _in_a_process("scoring", lambda: _run_jobs("score"))
    _in_a_process("clustering", lambda: _run_jobs("cluster"))
    _in_a_process("export", lambda: sum(map(len, export_chunks(list(project.items.all()), "csv"))))


def seconds_to_score(path: Path, rubric: Rubric, workers: int) -> float:
    project = imported(path)
    with ExitStack() as stack:
        for _ in range(workers):
            stack.enter_context(mpt("worker", "--only", "everyday"))
        wait_until(lambda: live_workers().filter(queue=Queue.CHUNKS).count() == workers)
        started = time.perf_counter()
        _publish(project, rubric)
        wait_until(project.items.exclude(version=None).exists)
        seconds = time.perf_counter() - started
    Job.objects.filter(item__project=project).delete()
    return seconds


def _publish(project: Project, rubric: Rubric) -> None:
    for item in project.items.all():
        publish_rubric(item=item, rubric=rubric, user=project.memberships.get().user)


def _run_jobs(kind: str) -> None:
    """On as many threads as a worker has, since their memory adds up."""
    waiting = Job.objects.filter(kind=kind, state=Job.State.QUEUED).order_by("pk").values_list("pk", flat=True)
    with ThreadPoolExecutor(THREADS) as pool:
        while ids := list(waiting.all()):  # A long job goes back to the queue if it is not its turn.
            list(pool.map(run_job, ids))
    if unfinished := Job.objects.filter(kind=kind).exclude(state=Job.State.DONE).first():
        raise click.ClickException(f"{unfinished} is {unfinished.state}. {unfinished.error}")


def _in_a_process(name: str, work: Callable[[], object]) -> None:
    """So that each has its own peak. Its processor time has that of the pools that it starts, and its peak does not."""

    def measure() -> None:
        collect_garbage_rarely()  # As a worker does.
        started = time.perf_counter()
        work()
        elapsed, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        pools = resource.getrusage(resource.RUSAGE_CHILDREN)
        processor = time.process_time() + pools.ru_utime + pools.ru_stime
        click.echo(f"  {name}: {elapsed:.1f} s, {processor:.1f} of processor, {peak:.0f} MB")

    connection.close()
    process = get_context("fork").Process(target=measure)
    process.start()
    process.join()
    if process.exitcode:
        raise click.ClickException(f"{name} failed.")
