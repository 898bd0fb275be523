"""Keeps worker processes running until the command is stopped."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event

import click
from django.conf import settings
from sqlalchemy import create_engine, text
from sqlalchemy.exc import OperationalError

from mptsite.celery import app
from scoring.jobs.workers import Queue

LANES = {"everyday": (Queue.EVERYDAY, Queue.CHUNKS), "learning": (Queue.LEARNING, Queue.CHUNKS)}
"""Each is a process, so that no number of learning jobs can keep an import or a rater's clusters waiting."""
_EMBEDDED = "sqla+"
_TIDY_SECONDS = 3600


def stop_signal() -> Event:
    """Set by Ctrl-C or SIGTERM."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop


def declare_queues() -> None:
    """The embedded broker makes its tables on first use, and two processes doing so at once would collide."""
    if settings.CELERY_BROKER_URL.startswith(_EMBEDDED):
        with app.connection_for_write() as connection:
            for queue in Queue:
                connection.SimpleQueue(queue.value).close()


class Workers:
    def __init__(self, lanes: Sequence[str]) -> None:
        self.processes = {lane: _start(lane) for lane in lanes}

    def watch(self, stop: Event) -> None:
        tidy_at = 0.0
        while not stop.wait(1):
            for lane, process in self.processes.items():
                if process.poll() is not None:
                    click.echo(f"The {lane} worker stopped, and is being started again.", err=True)
                    self.processes[lane] = _start(lane)
            if time.monotonic() > tidy_at:
                tidy_at = time.monotonic() + _TIDY_SECONDS
                _forget_delivered()


@contextmanager
def running_workers(lanes: Sequence[str]) -> Iterator[Workers]:
    workers = Workers(lanes)
    try:
        yield workers
    finally:
        for process in workers.processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=5)
            process.kill()
            process.wait()


def _start(lane: str) -> subprocess.Popen[bytes]:
    # In a session of its own, so that Ctrl-C reaches the parent alone, which then stops the worker in good order.
    command = [sys.executable, "-P", "-m", "mptsite.server.worker", *LANES[lane]]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


def _forget_delivered() -> None:
    """The embedded broker would keep every message for ever."""
    if settings.CELERY_BROKER_URL.startswith(_EMBEDDED):
        engine = create_engine(settings.CELERY_BROKER_URL.removeprefix(_EMBEDDED))
        with suppress(OperationalError), engine.begin() as broker:  # If it is busy, the next hour will do.
            broker.execute(text("DELETE FROM kombu_message WHERE NOT visible"))
        engine.dispose()
