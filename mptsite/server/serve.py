"""Runs a whole install on one computer: database, web server and Celery workers."""

import gc
import json
import os
import socket
import time
from threading import Thread
from typing import Any

import click
import waitress
from django.conf import settings
from django.db import connection
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from api.errors import error_body
from api.middleware import ROOT
from mptsite.datadir import FIRST_PASSWORD, kept_secret
from mptsite.demo.loading import load_demo
from mptsite.server.connections import close_longest_idle, make_room_for_connections
from mptsite.server.migrate import upgraded_database
from mptsite.server.supervisor import LANES, declare_queues, running_workers, stop_signal
from mptsite.wsgi import application
from scoring.accounts.second_factors import accounts_with_unreadable_keys, encrypt_with_present_key
from scoring.engine.errors import InputError
from scoring.jobs.workers import live_workers
from scoring.models import User

HOST = "127.0.0.1"
FIRST_USER = "admin"
_FORM_OVERHEAD_BYTES = 10_000_000
_WORKERS_START_SECONDS = 20


def run_install(*, port: int, with_demo: bool, host: str = HOST, with_workers: bool = True) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    stop = stop_signal()
    listener = _listen(host, port)
    with upgraded_database():
        user, password = _first_user()
        _check_second_factors()
        declare_queues()
        if with_demo:
            click.echo("Loading the demo.", err=True)
            load_demo(owner=user)

    reverse("projects")  # It imports every view, for which the first visitors would otherwise all wait.
    gc.freeze()  # Or the first collection would stop everyone while it went through all that has been loaded.
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        max_request_body_size=settings.MPT_MAX_UPLOAD_BYTES + _FORM_OVERHEAD_BYTES,
        connection_limit=make_room_for_connections(),
        asyncore_use_poll=True,  # `select` takes no more than 1,024 files.
        **_proxy(),
    )
    server.channel_class = Channel
    Thread(target=server.run, daemon=True).start()
    with running_workers(list(LANES) if with_workers else []) as workers:
        # The first page should not say that no worker is alive.
        started = live_workers().filter(seen_at__gte=timezone.now()).values("name").distinct()
        deadline = time.monotonic() + _WORKERS_START_SECONDS
        while started.count() < len(workers.processes) and time.monotonic() < deadline and not stop.wait(0.1):
            pass
        connection.close()
        sign_in = f"password {password}" if user.check_password(password) else "its password"
        if not settings.MPT_LOCAL_SIGN_IN:
            sign_in = f"single sign-on. If it is not linked yet, `mpt reset {user.username}` prints a link."
        address = f"[{host}]" if ":" in host else host
        click.echo(f"MPT Studio is running at http://{address}:{listener.getsockname()[1]}/")
        click.echo(f"Sign in as {user.username} with {sign_in}")
        click.echo(f"Data is kept in {settings.DATA_DIR}. Press Ctrl-C to stop.")
        workers.watch(stop)
        server.task_dispatcher.shutdown()
    click.echo("Stopped.", err=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "the address is not known"
        where, options = ("", "--port") if host == HOST else (f" on {host}", "--host or --port")
        raise InputError(f"Port {port} cannot be used{where} ({reason}). Choose another with {options}.") from error


def _proxy() -> dict[str, Any]:
    """Sign-in attempts are counted by the visitor's address, which only the proxy knows."""
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    proxy = settings.MPT_TRUSTED_PROXY
    return {"trusted_proxy": proxy, "trusted_proxy_headers": headers} if proxy else {}


def _first_user() -> tuple[User, str]:
    password = kept_secret(FIRST_PASSWORD, random_bytes=12)
    user = User.objects.order_by("pk").first() or User.objects.create_superuser(FIRST_USER, password=password)
    return user, password


def _check_second_factors() -> None:
    # Only when asked. Otherwise one start with a mistaken MPT_SECRET_KEY would tie them all to that key.
    if settings.MPT_OLD_SECRET_KEY:
        encrypt_with_present_key()
    if locked_out := accounts_with_unreadable_keys().count():
        click.echo(
            f"{locked_out} account{pluralize(locked_out)} cannot sign in, because the secret key has changed since "
            "their second factors were stored. Start once with the earlier key as MPT_OLD_SECRET_KEY. "
            "If that key is lost, run `mpt recover`.",
            err=True,
        )


class _Refusal(ErrorTask):  # type: ignore[misc]
    def execute(self) -> None:
        if not getattr(self.request, "path", "").startswith(ROOT):
            super().execute()
            return
        error = self.request.error
        body = json.dumps(error_body(error.code, [("", f"{error.reason}: {error.body}.")])).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body)


class Channel(HTTPChannel):  # type: ignore[misc]
    """One connection. Under the API's address, what waitress itself refuses has the API's one error shape."""

    error_task_class = _Refusal

    def __init__(self, server: Any, *arguments: Any, **options: Any) -> None:
        close_longest_idle(server.active_channels.values(), server.adj.connection_limit)
        super().__init__(server, *arguments, **options)
