"""What the scoring API sustains on `map`, one response at a time and in batches, beside the bare scorer."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import django

from authoring.engine.learning.examples import Example
from authoring.engine.learning.settings import PRESETS
from benchmarks.support.data import data_option, load_items, split
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Scorer

_WAYS = ((1, 1), (1, 4), (100, 1), (1000, 1))
"""Responses in a post, and callers at once."""
_SINGLES = 300


class Server(NamedTuple):
    port: int
    pid: int
    token: str

    def seconds(self) -> float:
        """Of processor time so far. It needs Linux."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def post_all(self, path: str, bodies: list[bytes]) -> list[float]:
        """On one connection. Gives how long each took."""
        headers, waits = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}, []
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            for body in bodies:
                start = time.perf_counter()
                connection.request("POST", f"/api/v1/{path}", body, headers)
                reply = connection.getresponse()
                content = reply.read()
                waits.append(time.perf_counter() - start)
                assert b'"outcome":"created"' in content, content[:300]
        return waits


def _prepare(rubric: Rubric, held: int) -> tuple[int, int, str]:
    """The ids of a project and of its item, which has this rubric and so many responses, and a token."""
    django.setup()
    from django.core.management import call_command

    from api.tokens import create_token
    from scoring.db.bulk import batched
    from scoring.jobs.runner import run_job
    from scoring.models import User
    from scoring.projects.items import create_item
    from scoring.projects.members import create_project
    from scoring.scores.delivery import Posted, deliver_responses
    from scoring.scores.publish import publish_rubric

    call_command("migrate", verbosity=0)
    user = User.objects.get_or_create(username="benchmark")[0]
    project = create_project(name="Benchmark", owner=user)
    item = create_item(project=project, key="item", min_score=0, max_score=2)
    publish_rubric(item=item, rubric=rubric, user=user)
    run_job(item.jobs.get().pk)
    for numbers in batched(range(held)):
        deliver_responses(user=user, posted=[Posted(item, f"earlier-{n}", f"it is {n % 50}") for n in numbers])
    return project.pk, item.pk, create_token(user=user, name="Benchmark", scope="deliver")[1]


@contextmanager
def _serving(token: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "mptsite", "serve", "--port", "0", "--no-worker"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield Server(int(process.stdout.readline().rpartition(":")[2].strip("/\n")), process.pid, token)
        finally:
            process.send_signal(signal.SIGINT)


def _bare_seconds(scorer: Scorer, examples: list[Example]) -> float:
    start = time.process_time()
    for result in scorer.score_many((example.response, example.language) for example in examples):
        assert result.explanation_text
    return time.process_time() - start


def _bodies(examples: list[Example], size: int, name: str) -> list[bytes]:
    rows = [{"response_id": f"{name}-{n}", "text": example.response} for n, example in enumerate(examples)]
    if size == 1:
        return [json.dumps(row).encode() for row in rows]
    batches = ([row | {"item": "item"} for row in rows[at : at + size]] for at in range(0, len(rows), size))
    return [json.dumps({"responses": batch}).encode() for batch in batches]


@click.command(help=__doc__)
@data_option
@click.option("--runs", default=3, show_default=True)
@click.option("--held", default=0, show_default=True, help="Responses that the item has already.")
def main(data: Path, runs: int, held: int) -> None:
    from authoring.engine.learner import learn

    examples = max(load_items(data, "map").values(), key=len)[:3000]
    rubric = learn(split(examples, seed=0)[0], PRESETS["paper"]).rubric
    collect_garbage_rarely()
    with TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="mptsite.settings", MPT_DATA_DIR=folder)
        os.environ["MPT_API_REQUESTS_PER_MINUTE"] = "1000000"  # It is counted as ever, and never reached.
        project, item, token = _prepare(rubric, held)
        with _serving(token) as server:
            # Both sides have read every text before, since one server cannot meet a text afresh in each run.
            scorer = Scorer(rubric)
            _bare_seconds(scorer, examples)
            server.post_all(f"projects/{project}/responses/", _bodies(examples, 1000, "first"))
            click.echo(f"{sum(1 for _ in rubric.rules())} rules, median of {runs} runs")
            for size, callers in _WAYS:
                own = examples[:_SINGLES] if size == 1 else examples
                path = f"items/{item}/responses/" if size == 1 else f"projects/{project}/responses/"
                costs, ratios, rates, waits = [], [], [], []
                for run in range(runs):
                    bodies = _bodies(own, size, f"{size}-{callers}-{run}")
                    bare = _bare_seconds(scorer, examples) / len(examples)
                    used, start = server.seconds(), time.perf_counter()
                    with ThreadPoolExecutor(callers) as pool:
                        shares = [bodies[at::callers] for at in range(callers)]
                        waits += [wait for each in pool.map(server.post_all, [path] * callers, shares) for wait in each]
                    rates.append(len(own) / (time.perf_counter() - start))
                    costs.append((server.seconds() - used) / len(own))
                    ratios.append(costs[-1] / bare)
                click.echo(
                    f"{size:>4} a post, {callers} at once: {median(costs) * 1e3:.2f} ms a response, "
                    f"{median(ratios):.1f} times the scorer ({min(ratios):.1f} to {max(ratios):.1f}); by the clock "
                    f"{median(rates):,.0f} a second, a post in {median(waits) * 1e3:.0f} ms "
                    f"(95%: {quantiles(waits, n=20)[-1] * 1e3:.0f})"
                )


if __name__ == "__main__":
    main()
