"""A scoring season: growth to a million responses, a second worker, and many raters at once. For Linux."""

import csv
import resource
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

import click

from authoring.engine.learner import learn
from authoring.engine.settings import PRESETS
from benchmarks.data import data_option, load_items
from benchmarks.installs import install, mpt, wait_until
from benchmarks.review_speed import many_responses
from scoring.engine.rubric import Rubric

if TYPE_CHECKING:
    from scoring.models import Project

_ITEMS = 10
"""Beside the large one."""


@click.group(help=__doc__)
def main() -> None:
    pass


def _rubric(data: Path) -> Rubric:
    return learn(max(load_items(data, "map").values(), key=len), PRESETS["best"], seed=0).rubric


def _write_table(data: Path, path: str, large: int, others: int) -> None:
    """The large item's texts are mostly distinct. Each of the others repeats one real item's. 1% have a score."""
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["item", "response_id", "response", "score"])
        rows = csv.reader(many_responses(data, "map", large).splitlines(keepends=True))
        writer.writerows(["large", at, *row] for at, row in enumerate(islice(rows, 1, None)))
        for key, examples in islice(load_items(data, "map").items(), _ITEMS):
            own = enumerate(islice(cycle(examples), others // _ITEMS))
            writer.writerows([key, at, each.response, "" if at % 100 else each.score] for at, each in own)


def _import(path: str) -> "Project":
    from scoring.importing import ImportOptions, import_responses
    from scoring.models import Job, User
    from scoring.projects import create_project

    user = User.objects.get_or_create(username="benchmark")[0]
    project = create_project(name=path, owner=user)
    with Path(path).open("rb") as file:
        import_responses(project=project, user=user, file=file, file_name="a", options=ImportOptions(scale=(0, 2)))
    Job.objects.filter(item__project=project).delete()
    return project


def _publish(project: "Project", rubric: Rubric) -> None:
    from scoring.publishing import publish_rubric

    for item in project.items.all():
        publish_rubric(item=item, rubric=rubric, user=project.memberships.get().user)


def _run_jobs(kind: str) -> None:
    from scoring.jobs.running import run_job
    from scoring.models import Job

    for job in Job.objects.filter(kind=kind, state=Job.State.QUEUED).order_by("pk"):
        run_job(job.pk)
    if failed := Job.objects.filter(state=Job.State.FAILED).first():
        raise click.ClickException(f"{failed}: {failed.error}")


def _in_a_process(name: str, work: Callable[[], object]) -> None:
    """So that each has its own peak."""
    from django.db import connection

    def measure() -> None:
        started = time.perf_counter()
        work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        click.echo(
            f"  {name}: {time.perf_counter() - started:.1f} s, {time.process_time():.1f} of processor, {peak:.0f} MB"
        )

    connection.close()
    process = get_context("fork").Process(target=measure)
    process.start()
    process.join()
    if process.exitcode:
        raise click.ClickException(f"{name} failed.")


def _time_pages(project: "Project") -> None:
    from django.db import transaction
    from django.test import Client
    from django.urls import reverse

    client, item = Client(SERVER_NAME="localhost"), project.items.get(key="large")
    client.force_login(project.memberships.get().user)
    urls = {"projects": reverse("projects"), "project": project.get_absolute_url()}
    urls |= {name: reverse(name, args=[item.pk]) for name in ("item", "responses", "clusters", "rubrics")}
    urls["provisional"] = urls["responses"] + "?state=provisional&page=3"

    def milliseconds(url: str) -> float:
        started = time.perf_counter()
        if (status := client.get(url).status_code) != 200:
            raise click.ClickException(f"{url} gave {status}.")
        return (time.perf_counter() - started) * 1000

    for name, url in urls.items():
        first, again = milliseconds(url), median(milliseconds(url) for _ in range(9))
        with transaction.atomic():
            item.lock()
        click.echo(f"  {name} page: {again:.0f} ms; {milliseconds(url):.0f} after a change; {first:.0f} the first time")


@main.command()
@data_option
@click.option("--rows", "sizes", multiple=True, type=int, default=[10_000, 100_000, 1_000_000], show_default=True)
def growth(data: Path, sizes: list[int]) -> None:
    """A project of each size, with a tenth of it in one item."""
    with get_context("spawn").Pool(1) as pool:  # The learner's memory would count in every step.
        rubric = Rubric.model_validate(pool.apply(_rubric_data, [data]))
    with install():
        from scoring.exporting import export_chunks
        from scoring.models import Project

        def steps(size: int, path: str) -> None:
            _in_a_process("writing the file", lambda: _write_table(data, path, size // 10, size - size // 10))
            _in_a_process("import", lambda: _import(path))
            project = Project.objects.get(name=path)
            _publish(project, rubric)
            _in_a_process("scoring", lambda: _run_jobs("score"))
            _in_a_process("clustering", lambda: _run_jobs("cluster"))
            _in_a_process("export", lambda: sum(map(len, export_chunks(list(project.items.all()), "csv"))))
            _in_a_process("all pages", lambda: _time_pages(project))

        for size in sizes:
            click.echo(f"{size:,} responses")
            with NamedTemporaryFile() as table:
                steps(size, table.name)


def _rubric_data(data: Path) -> object:
    return _rubric(data).to_data()


@main.command()
@data_option
@click.option("--rows", default=100_000, show_default=True)
def workers(data: Path, rows: int) -> None:
    """From publishing to the version's being in use, with one new worker process and with two."""
    rubric, seconds = _rubric(data), {}
    with install(), NamedTemporaryFile() as table:
        from scoring.jobs.workers import Queue, live_workers
        from scoring.models import Job

        _write_table(data, table.name, rows, 0)
        for count in (1, 2):
            project = _import(table.name)
            with ExitStack() as stack:
                for _ in range(count):
                    stack.enter_context(mpt("worker", "--only", "everyday"))
                wait_until(lambda count=count: live_workers().filter(queue=Queue.CHUNKS).count() == count)  # type: ignore[misc]
                started = time.perf_counter()
                _publish(project, rubric)
                wait_until(project.items.exclude(version=None).exists)
                seconds[count] = time.perf_counter() - started
            Job.objects.filter(item__project=project).delete()
            click.echo(f"{count}: {seconds[count]:.1f} s, {seconds[1] / seconds[count]:.2f} times as fast as one")


@main.command()
@data_option
@click.option("--raters", default=20, show_default=True)
@click.option("--turns", default=25, show_default=True)
@click.option("--reading-seconds", default=2.0, show_default=True)
def raters(data: Path, raters: int, turns: int, reading_seconds: float) -> None:
    """On one item of 5,000 responses, through `mpt serve`, while its worker recolours."""
    with install(), NamedTemporaryFile() as table:
        from benchmarks.crowd import rate_at_once
        from scoring.jobs.queue import start_job

        _write_table(data, table.name, 5000, 0)
        item = _import(table.name).items.get()
        start_job(item=item, kind="cluster", user=item.project.memberships.get().user)
        _run_jobs("cluster")
        with mpt("serve", "--port", "0") as server:
            address = next(iter(server.stdout or ())).split()[-1].rstrip("/")
            outcome = rate_at_once([address], item, raters=raters, turns=turns, reading_seconds=reading_seconds)
        times = [each * 1000 for each in outcome.seconds]
        click.echo(
            f"{len(times)} turns: median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms. "
            f"{outcome.refused} refused, {outcome.lost} lost, {outcome.doubled} doubled."
        )


if __name__ == "__main__":
    main()
