"""The Celery worker of `mpt serve`. It lives as long as its standard input is open, so it never outlives the server."""

import os
import sys
import warnings
from threading import Thread

import django
from celery.exceptions import SecurityWarning

from mptsite.celery import app

THREADS = 4


def _stop_with_server() -> None:
    from scoring.jobs.running import release_claims  # Needs Django set up.

    sys.stdin.buffer.read()
    try:
        release_claims()
    finally:
        os._exit(0)  # Celery's own shutdown would wait for a learning run to end.


if __name__ == "__main__":
    # Celery's advice to pass --uid cannot be followed here: this worker runs as whoever started the server.
    warnings.simplefilter("ignore", SecurityWarning)
    django.setup()
    Thread(target=_stop_with_server, daemon=True).start()
    options = [
        "--pool=threads",
        f"--concurrency={THREADS}",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
    ]
    app.worker_main(["--quiet", "worker", *options])
