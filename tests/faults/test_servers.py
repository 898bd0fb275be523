import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from urllib.error import URLError

import pytest
from django.utils import timezone

from benchmarks.support.many_raters import headers_for, rate_at_once
from clustering.models import Member
from scoring.imports.undo import finish_interrupted_undos
from scoring.jobs.queue import why_waiting
from scoring.models import Job, Response, Staging
from tests import servers
from tests.faults.steps import let_the_timeout_pass, post_file, wait_for_jobs
from tests.support import import_csv, run_jobs


def table(size):
    return "response_id,response\n" + "".join(f"r{n},it is {n % 500} I think\n" for n in range(size))


def test_twenty_raters_at_once_on_two_web_processes(project, owner, environment, tmp_path_factory):
    import_csv(project, table(150), item="q", scale=(0, 2))
    run_jobs()
    with (
        servers.studio(tmp_path_factory.mktemp("one"), **environment) as one,
        servers.studio(tmp_path_factory.mktemp("two"), "--no-worker", **environment) as two,
    ):
        outcome = rate_at_once([one.url, two.url], project.items.get(), raters=20, turns=3)
        wait_for_jobs()
    assert len(outcome.seconds) == 60
    assert outcome.refusals == []
    assert outcome.lost == 0
    assert outcome.doubled == 0


def test_a_server_killed_in_an_import_leaves_nothing_of_it(project, owner, environment, tmp_path):
    large = table(15_000)
    with servers.studio(tmp_path, "--no-worker", **environment) as site, ThreadPoolExecutor() as pool:
        headers = headers_for(owner)
        assert "Imported" in post_file(site, project, headers, table(10))
        posting = pool.submit(post_file, site, project, headers, large)
        servers.wait_until(lambda: Response.objects.count() > 10 or posting.done())
        site.process.kill()
        with pytest.raises((URLError, ConnectionError)):
            posting.result()
    Staging.objects.update(touched_at=timezone.now() - timedelta(minutes=3))
    finish_interrupted_undos()
    assert project.items.get().responses.count() == 10
    assert project.imports.filter(undone_at=None).count() == 1
    assert import_csv(project, table(30), item="q").batch.added == 20


def test_work_is_accepted_while_redis_is_down_and_done_when_it_is_back(project, owner, environment, tmp_path):
    port, headers = servers.free_port(), headers_for(owner)
    environment["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{port}/0"
    with ExitStack() as first:
        first.enter_context(servers.redis(port))
        with servers.studio(tmp_path, expects_tracebacks=True, **environment) as site:
            post_file(site, project, headers, table(10))
            wait_for_jobs()
            first.close()
            started = time.monotonic()
            assert "Imported" in post_file(site, project, headers, table(30))
            assert time.monotonic() - started < 15
            waiting = Job.objects.get(state="queued")
            waiting.created_at -= timedelta(minutes=1)
            servers.wait_until(lambda: "check its broker" in why_waiting(waiting))
            with servers.redis(port):
                let_the_timeout_pass()
                wait_for_jobs()
    assert Member.objects.count() == 30
    assert set(Job.objects.values_list("attempt", flat=True)) == {1}
