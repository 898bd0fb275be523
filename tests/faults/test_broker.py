"""A broker that is silent or stopped, and workers that share one."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest

from benchmarks.support.many_raters import headers_for
from mptsite.celery import app
from mptsite.server.worker import THREADS
from scoring.jobs.queue import start_job
from scoring.models import Job, Worker
from tests import servers
from tests.faults.steps import STALLING_WORKER, item_of, post_file


@pytest.mark.parametrize("is_listening", [True, False], ids=["silent", "stopped"])
def test_a_broker_that_does_not_answer_holds_up_no_request(project, owner, environment, tmp_path, is_listening):
    headers = headers_for(owner)

    def seconds_to_import(number):
        started = time.monotonic()
        post_file(site, project, headers, "response\nit is 48\n", item=f"q{number}")
        return time.monotonic() - started

    with socket.socket() as broker:
        broker.bind(("127.0.0.1", 0))
        if is_listening:
            broker.listen()
        environment["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{broker.getsockname()[1]}/0"
        with servers.studio(tmp_path, "--no-worker", **environment) as site, ThreadPoolExecutor(10) as pool:
            list(pool.map(seconds_to_import, range(10)))  # More than the server has threads.
            assert min(map(seconds_to_import, range(10, 15))) < 1
            with urlopen(f"{site.url}/healthz", timeout=10) as reply:
                assert reply.status == 200
    assert Job.objects.filter(state="queued").count() == 15


def test_a_busy_worker_leaves_messages_for_an_idle_one(project, owner, start, environment):
    environment["MPT_WORKER_TIMEOUT"] = "900"  # So that no sweep sends a message a second time.
    *others, last = (item_of(project, f"q{number}", size=9) for number in range(THREADS + 1))
    app.control.purge()
    start(STALLING_WORKER, "celery")
    servers.wait_until(Worker.objects.exists)
    time.sleep(0.5)  # A new worker sends the message of each waiting job again.
    for item in others:
        start_job(item=item, kind=Job.Kind.CLUSTER, user=owner)
    servers.wait_until(lambda: Job.objects.filter(error="stalled").count() == THREADS)
    start_job(item=last, kind=Job.Kind.CLUSTER, user=owner)
    start_job(item=last, kind=Job.Kind.SCORE, user=owner, delay=0.1)
    time.sleep(3)  # Longer than a worker waits between its looks for messages.
    with app.connection_for_read() as broker:
        assert broker.SimpleQueue("celery").qsize() == 2
