"""What the scoring API sustains on `map` over HTTP, one response at a time and in batches. For Linux."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

from benchmarks.support.data import data_option, load_items
from benchmarks.support.installs import wait_until
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.tables.writing import csv_chunks

_WAYS = ((1, 1, 100), (1, 4, 80), (100, 1, 300), (1000, 1, 1000))
"""Responses in a post, callers at once, and responses in a run."""
_RUNS = 3
_TAUGHT = 400
_HERE = Path(__file__).resolve().parent.parent
_MAKE_TOKEN = (
    "import django; django.setup(); from api.tokens import create_token; from scoring.models import User; "
    "print(create_token(user=User.objects.earliest('pk'), name='Benchmark')[1])"
)


class Timing(NamedTuple):
    """For one response."""

    seconds: float
    """Of the web process's processor time."""
    by_clock: float


class Server:
    """One `mpt serve`, with an item that has a rubric in use."""

    def __init__(self, port: int, pid: int, token: str, rubric: object) -> None:
        self._port, self._pid, self._token = port, pid, token
        self._project = self._call("POST", "projects/", {"name": "Benchmark"})["id"]
        self._item = self._call("POST", f"projects/{self._project}/items/", {"key": "item", "max_score": 2})["id"]
        draft = self._call("POST", f"items/{self._item}/drafts/", {"name": "First", "rubric": rubric})
        self._call("POST", f"drafts/{draft['id']}/publish/", {"revision": draft["revision"]})
        wait_until(lambda: self._call("GET", f"items/{self._item}/")["rubric_version"])

    def time(self, rows: Sequence[dict[str, str]], size: int, callers: int) -> Timing:
        """Posts the responses, so many at a time."""
        path, bodies = f"items/{self._item}/responses/", list[object](rows)
        if size > 1:
            path, named = f"projects/{self._project}/responses/", [row | {"item": "item"} for row in rows]
            bodies = [{"responses": named[start : start + size]} for start in range(0, len(rows), size)]
        used, started = self._seconds(), time.perf_counter()
        with ThreadPoolExecutor(callers) as pool:
            list(pool.map(lambda caller: self._send("POST", path, bodies[caller::callers]), range(callers)))
        return Timing((self._seconds() - used) / len(rows), (time.perf_counter() - started) / len(rows))

    def _seconds(self) -> float:
        fields = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def _call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self._send(method, path, [body]))

    def _send(self, method: str, path: str, bodies: Sequence[object]) -> bytes:
        """On one connection. Gives the last reply."""
        headers, content = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}, b""
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            for body in bodies:
                connection.request(method, f"/api/v1/{path}", json.dumps(body).encode() if body else None, headers)
                reply = connection.getresponse()
                content = reply.read()
                if reply.status >= 300:
                    raise click.ClickException(f"{path} gave {reply.status}: {content[:300]!r}")
        return content


def _python(checkout: Path, folder: str) -> dict[str, Any]:
    """The options that run a process on that checkout's code."""
    settings = {
        "PYTHONPATH": str(checkout),
        "DJANGO_SETTINGS_MODULE": "mptsite.settings",
        "MPT_DATA_DIR": folder,
        "MPT_EMBEDDING_MODEL": "none",
        "MPT_API_REQUESTS_PER_MINUTE": "1000000",  # They are counted as ever, and the limit is never reached.
        "MPT_API_CLUSTER_DELAY_SECONDS": "3600",
    }
    return {"cwd": checkout, "env": os.environ | settings, "text": True}


@contextmanager
def _serving(checkout: Path, rubric: object) -> Iterator[Server]:
    with TemporaryDirectory() as folder:
        options, command = _python(checkout, folder), [sys.executable, "-m", "mptsite", "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
            try:
                port = int(next(iter(process.stdout or ())).rpartition(":")[2].strip("/\n"))
                token = subprocess.check_output([sys.executable, "-c", _MAKE_TOKEN], **options).strip()
                yield Server(port, process.pid, token, rubric)
            finally:
                process.terminate()


def _learned(checkout: Path, rows: Sequence[Sequence[str | float]]) -> Any:
    with TemporaryDirectory() as folder:
        table, rubric = Path(folder, "table.csv"), Path(folder, "rubric.json")
        table.write_text("".join(csv_chunks([["response", "score"], *rows])), encoding="utf-8")
        command = [sys.executable, "-m", "mptsite", "learn", str(table), "-o", str(rubric)]
        subprocess.run(command, check=True, **_python(checkout, folder))
        return json.loads(rubric.read_text(encoding="utf-8"))


def _bare_seconds(scorer: Scorer, rows: Sequence[dict[str, str]]) -> float:
    started = time.process_time()
    for result in scorer.score_many((row["text"], "en") for row in rows):
        assert result.explanation_text
    return (time.process_time() - started) / len(rows)


def _with_range(ratios: Sequence[float]) -> str:
    return f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"


@click.command(help=__doc__)
@data_option
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of an earlier release, which is served too and takes the same posts in turn.",
)
@click.option("--rubric", "rubric_file", type=click.File(encoding="utf-8"), help="In place of one that is learned.")
def main(data: Path, against: Path | None, rubric_file: Any) -> None:
    examples = max(load_items(data, "map").values(), key=len)
    taught = [(example.response, example.score) for example in examples[:_TAUGHT]]
    rubric = json.load(rubric_file) if rubric_file else _learned(against or _HERE, taught)
    scorer = Scorer(parse_rubric(rubric))
    unsent = ({"response_id": str(at), "text": example.response} for at, example in enumerate(examples))
    collect_garbage_rarely()
    with ExitStack() as stack:
        servers = [stack.enter_context(_serving(checkout, rubric)) for checkout in (_HERE, against) if checkout]
        first = list(islice(unsent, _TAUGHT))
        _bare_seconds(scorer, first)
        for server in servers:
            server.time(first[:10], 1, 1)
            server.time(first[10:], _TAUGHT, 1)
        for size, callers, count in _WAYS:
            runs = [list(islice(unsent, count)) for _ in range(_RUNS)]
            timed = [
                (_bare_seconds(scorer, rows), [server.time(rows, size, callers) for server in servers]) for rows in runs
            ]
            ours = [timings[0] for _, timings in timed]
            line = (
                f"{size:>4} a post, {callers} at once: {median(timing.seconds for timing in ours) * 1e3:.2f} ms a "
                f"response, {_with_range([timings[0].seconds / bare for bare, timings in timed])} times the scorer, "
                f"{1 / median(timing.by_clock for timing in ours):,.0f} a second by the clock."
            )
            if against:
                ratios = [earlier.seconds / present.seconds for _, (present, earlier) in timed]
                line += f" The earlier release takes {_with_range(ratios)} times the processor time."
            click.echo(line)


if __name__ == "__main__":
    main()
