from datetime import timedelta
from pathlib import Path
from urllib.request import Request, urlopen

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils import timezone

from authoring.models import Share
from scoring.models import Job, Worker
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


def post_file(site, project, headers, text, item="q"):
    """As a script would, which has it imported within the request."""
    form = {"file": SimpleUploadedFile("a.csv", text.encode()), "item": item, "min_score": 0, "max_score": 2}
    url, content = f"{site.url}/projects/{project.pk}/import/", encode_multipart(BOUNDARY, form)
    with urlopen(Request(url, content, {**headers, "Content-Type": MULTIPART_CONTENT}), timeout=60) as page:
        return page.read().decode()


def wait_for_jobs():
    wait_until(lambda: not Job.objects.filter(state__in=Job.ACTIVE).exists(), 180)
    undone = list(Job.objects.exclude(state="done").values_list("kind", "state", "error"))
    assert undone == [], undone


def let_the_timeout_pass():
    """A timeout short enough to wait for would also take a busy worker for dead."""
    long_ago = timezone.now() - timedelta(hours=1)
    for model in (Job, Share):
        model.objects.update(heartbeat_at=long_ago)
    Worker.objects.update(seen_at=long_ago)


def page_for(user, url="/"):
    client = Client()
    client.force_login(user)
    return client.get(url).text
