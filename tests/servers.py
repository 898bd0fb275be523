"""Starts real servers on loopback for the tests that need them."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Studio(NamedTuple):
    url: str
    password: str
    process: subprocess.Popen


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.1)
    return outcome


def clean_environment(**more):
    return {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"} | more


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)  # Nothing, if a test has ended it.
        try:
            process.wait(20)
        finally:
            process.kill()


@contextmanager
def studio(folder, *arguments, expects_tracebacks=False, **environment):
    """`mpt serve` with its worker. `folder` is its working directory, and holds its data and its log."""
    command = [sys.executable, "-P", "-m", "mptsite", "serve", "--port", "0", "--data-dir", "data", *arguments]
    log = folder / "serve.log"
    environment = clean_environment(**{"PYTHONPATH": str(ROOT), **environment})
    with (
        log.open("w") as output,
        running(command, cwd=folder, env=environment, stdout=output, stderr=output) as process,
    ):
        wait_until(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None, 180)
        greeting = re.search(r"(http://127\.0\.0\.1:\d+)/\nSign in as \S+ with (?:password (\S+))?", log.read_text())
        assert greeting, log.read_text()
        yield Studio(*greeting.groups(), process)
    assert expects_tracebacks or "Traceback" not in log.read_text(), log.read_text()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _answers(command):
    return subprocess.run(command, capture_output=True).returncode == 0


@contextmanager
def redis(port=None):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed: redis-server is not on the PATH.")
    port = str(port or free_port())
    with running(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], stdout=subprocess.DEVNULL):
        wait_until(lambda: _answers(["redis-cli", "-h", "127.0.0.1", "-p", port, "ping"]))
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def postgresql():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb or not (programs := Path(initdb).resolve().parent).joinpath("postgres").exists():
        pytest.skip("PostgreSQL is not installed: initdb was not found.")
    port = str(free_port())
    with TemporaryDirectory() as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        subprocess.run(
            [initdb, "-D", folder, "-U", "mpt", "-A", "trust", "-E", "UTF8", "--no-sync"], check=True, **options
        )
        with running([programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"], **options):
            wait_until(lambda: _answers([programs / "pg_isready", "-h", "127.0.0.1", "-p", port]))
            yield f"postgres://mpt@127.0.0.1:{port}/postgres"
