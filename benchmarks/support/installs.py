"""A throwaway install for a benchmark, and real processes on it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command


@contextmanager
def install(model: str = "none") -> Iterator[Path]:
    """On SQLite in a temporary folder or, with DATABASE_URL and CELERY_BROKER_URL, on those. Give it empty ones."""
    with TemporaryDirectory() as folder:
        os.environ.update(MPT_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="mptsite.settings", MPT_EMBEDDING_MODEL=model)
        django.setup()
        call_command("migrate", verbosity=0)
        from mptsite.server.supervisor import declare_queues

        declare_queues()
        yield Path(folder)


@contextmanager
def mpt(*arguments: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen([sys.executable, "-m", "mptsite", *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.1)
