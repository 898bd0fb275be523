"""One Celery worker, for the queues named as arguments. It stops when its standard input closes, as its parent ends."""

import os
import sys
import time
import warnings
from contextlib import suppress
from threading import Thread

import django
from celery.exceptions import SecurityWarning
from django.conf import settings

from mptsite.celery import app

THREADS = settings.MPT_WORKER_THREADS


def wait_until_closed(pipe: int) -> None:
    """Returns once the process at the pipe's other end has closed it, or has ended."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        # There, a read that waits holds a lock on the pipe, and SciPy's libraries wait for that lock as they load.
        with suppress(BrokenPipeError):
            while True:
                _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))
                time.sleep(0.2)
    else:
        os.read(pipe, 1)  # Unbuffered, since Python aborts if it must exit while a thread holds the buffer.


def _stop_with_server() -> None:
    from scoring.jobs.runner import release_claims  # Needs Django set up.
    from scoring.jobs.workers import report_gone

    wait_until_closed(sys.stdin.fileno())
    try:
        release_claims()
        report_gone()
    finally:
        os._exit(0)  # Celery's own shutdown would wait for a learning run to end.


if __name__ == "__main__":
    # Celery's advice to pass --uid cannot be followed here: this worker runs as whoever started the server.
    warnings.simplefilter("ignore", SecurityWarning)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every page's code, which a worker never runs.
    django.setup()
    Thread(target=_stop_with_server, daemon=True).start()
    options = [
        "--pool=threads",
        f"--concurrency={THREADS}",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
        *(["--queues", ",".join(sys.argv[1:])] if sys.argv[1:] else []),
    ]
    app.worker_main(["--quiet", "worker", *options])
