"""Runs a whole install on one computer: database, web server and Celery worker."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from threading import Event, Thread

import click
import waitress
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError

from mptsite.celery import app
from mptsite.datadir import kept_secret
from mptsite.demo.loading import load_demo
from mptsite.wsgi import application
from scoring.engine.errors import InputError
from scoring.models import User

HOST = "127.0.0.1"
FIRST_USER = "admin"
_FORM_OVERHEAD_BYTES = 10_000_000


def serve(*, port: int, with_demo: bool) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    listener = _listen(port)
    try:
        call_command("migrate", verbosity=0)
    except DatabaseError as error:
        raise InputError(f"The database cannot be used: {error}") from error
    user, password = _first_user()
    _declare_queue()
    if with_demo:
        load_demo(owner=user)

    limit = settings.MPT_MAX_UPLOAD_BYTES + _FORM_OVERHEAD_BYTES
    server = waitress.create_server(application, sockets=[listener], threads=8, max_request_body_size=limit)
    Thread(target=server.run, daemon=True).start()
    worker = _start_worker()
    sign_in = f"password {password}" if user.check_password(password) else "the password that you chose"
    click.echo(f"MPT Studio is running at http://{HOST}:{listener.getsockname()[1]}/")
    click.echo(f"Sign in as {user.username} with {sign_in}")
    click.echo(f"Data is kept in {settings.DATA_DIR}. Press Ctrl-C to stop.")

    while not stop.wait(2):
        if worker.poll() is not None:
            click.echo("The worker stopped, and is being started again.", err=True)
            worker = _start_worker()
    server.task_dispatcher.shutdown()
    _stop_worker(worker)
    click.echo("Stopped.", err=True)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from error


def _first_user() -> tuple[User, str]:
    password = kept_secret("first-password", random_bytes=12)
    user = User.objects.order_by("pk").first() or User.objects.create_superuser(FIRST_USER, password=password)
    return user, password


def _declare_queue() -> None:
    """The embedded broker makes its tables on first use, and two processes doing so at once would collide."""
    if settings.CELERY_BROKER_URL.startswith("sqla+"):
        with app.connection_for_write() as connection:
            connection.SimpleQueue(app.conf.task_default_queue).close()


def _start_worker() -> subprocess.Popen[bytes]:
    # In a session of its own, so that Ctrl-C reaches the server alone, which then stops the worker in good order.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "mptsite.worker"], stdin=subprocess.PIPE, start_new_session=True
    )


def _stop_worker(worker: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired):
        worker.communicate(timeout=5)
    worker.kill()
    worker.wait()
