from pathlib import Path

from django.test import Client

from scoring.models import Job
from tests.servers import wait_until
from tests.support import import_csv, run_jobs

STALLING_WORKER = str(Path(__file__).with_name("stalling_worker.py"))


def item_of(project, key, *, size=60, jobs=run_jobs):
    """Two thirds of its responses have a human score."""
    kinds = [("2 x 16 = 32 so 48", 2), ("it is 48", 1), ("I do not know", 0)]
    rows = (f"r{n},{kinds[n % 3][0]}{'!' * (n % 7)},{kinds[n % 3][1] if n % 9 < 6 else ''}\n" for n in range(size))
    import_csv(project, "response_id,response,score\n" + "".join(rows), item=key)
    jobs()
    return project.items.get(key=key)


def wait_for_jobs():
    wait_until(lambda: not Job.objects.filter(state__in=Job.ACTIVE).exists(), 180)
    assert list(Job.objects.exclude(state="done").values_list("kind", "state", "error")) == []


def page_for(user, url="/"):
    client = Client()
    client.force_login(user)
    return client.get(url).text
