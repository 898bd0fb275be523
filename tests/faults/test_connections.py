"""Idle connections, and a download that is cut short behind the documented proxy."""

import re
import resource
import shutil
import socket
from contextlib import ExitStack, contextmanager
from http.client import IncompleteRead
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest

from benchmarks.support.many_raters import headers_for
from scoring.models import Response
from tests import servers
from tests.support import import_csv


@contextmanager
def open_files_limited_to(count):
    """A process that is started meanwhile inherits the limit."""
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (count, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def is_healthy(site):
    with urlopen(f"{site.url}/healthz", timeout=20) as reply:
        return reply.status == 200


def test_idle_connections_are_held_and_never_stop_the_server(environment, tmp_path):
    with ExitStack() as stack:
        with open_files_limited_to(1024):  # As most systems have it.
            site = stack.enter_context(servers.studio(tmp_path, "--no-worker", **environment))
        stack.enter_context(open_files_limited_to(4000))

        def connect():
            return stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(site.url).port), timeout=20))

        first, *_ = (connect() for _ in range(1100))
        assert is_healthy(site)
        first.sendall(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        assert first.recv(100).startswith(b"HTTP/1.1 200")
        for _ in range(1100):  # Past what it holds.
            connect().sendall(b"GET /hea")
        assert is_healthy(site)


@contextmanager
def documented_proxy(site, folder):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed.")
    block = re.search(r"```nginx\n(.*?)```", (servers.ROOT / "docs" / "operations.md").read_text(), re.DOTALL)[1]
    port = servers.free_port()
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n"
        f"server {{ listen 127.0.0.1:{port};\n{block.replace('http://127.0.0.1:8000', site.url)} }} }}"
    )
    with servers.running([nginx, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"]):
        servers.wait_until((folder / "pid").exists)
        yield f"http://127.0.0.1:{port}"


def test_an_export_that_is_cut_short_does_not_look_complete_behind_the_proxy(project, owner, environment, tmp_path):
    import_csv(project, "response\n" + f"{'it is 48 ' * 30}\n" * 2000, item="q")
    with (
        servers.studio(tmp_path, "--no-worker", expects_tracebacks=True, **environment) as site,
        documented_proxy(site, tmp_path) as proxy,
    ):
        export = Request(f"{proxy}/projects/{project.pk}/scores.csv", headers=headers_for(owner))
        with urlopen(export) as reply:
            assert reply.read().count(b"\n") == 2001
        Response.objects.filter(pk=Response.objects.latest("pk").pk).update(spans=[1])  # The export fails at this row.
        with urlopen(export) as reply, pytest.raises(IncompleteRead):
            reply.read()
