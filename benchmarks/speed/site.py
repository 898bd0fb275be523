"""A user of the application, with a project that has an item for each sample. It needs Django set up."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

import click
from django.test import Client
from django.urls import reverse

from api.tokens import create_token
from benchmarks.speed.samples import Sample
from scoring.jobs.runner import run_job
from scoring.models import Job, User

_ITEM_KINDS = {"math": "math", "prose": "math", "highlights": "highlight", "actions": "sequence"}


class Site:
    """Requests pass through all the middleware, but through no socket."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._user = User.objects.create_user(f"owner{User.objects.count()}")
        self._browser = Client(SERVER_NAME="localhost")
        self._browser.force_login(self._user)
        secret = create_token(user=self._user, name="Benchmark")[1]
        self._program = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {secret}"})
        self.project, self.items, self.drafts = self._new_project(samples)
        # What the API stores goes to a project of its own, so that it is as new as it was for the pages.
        self.api_project, self.api_items, api_drafts = self._new_project(samples)
        for draft in api_drafts.values():
            self.post(f"drafts/{draft}/publish/", {"revision": 1})
        self.run_jobs(Job.Kind.SCORE)

    def _new_project(self, samples: Sequence[Sample]) -> tuple[int, dict[str, int], dict[str, int]]:
        project = self.post("projects/", {"name": "Benchmark"})["id"]
        items, drafts = {}, {}
        for sample in samples:
            source = sample.source
            texts = [{"language": tag, "stimulus": text} for tag, text in source.stimuli.items()]
            details = {"key": sample.kind, "kind": _ITEM_KINDS[sample.kind], "max_score": source.max_score}
            details["texts"] = texts or [{"language": "en", "model_answers": source.model_answers}]
            item = items[sample.kind] = self.post(f"projects/{project}/items/", details)["id"]
            draft = {"name": "First", "rubric": json.loads(source.rubric_file.read_text())}
            drafts[sample.kind] = self.post(f"items/{item}/drafts/", draft)["id"]
        return project, items, drafts

    def view(self, name: str, *ids: int, **query: object) -> bytes:
        """Gets a page or a download, by the name of its address."""
        return _content(self._browser.get(reverse(name, args=ids, query=query)), 200)

    def submit(self, name: str, *ids: int, **fields: object) -> None:
        """Sends a page's form, which must be accepted."""
        _content(self._browser.post(reverse(name, args=ids), fields), 302)

    def ask(self, name: str, *ids: int, **fields: object) -> None:
        """Posts as a page's script does."""
        _content(self._browser.post(reverse(name, args=ids), fields), 200)

    def get(self, path: str, **query: str) -> bytes:
        """Gets something from the API."""
        return _content(self._program.get(f"/api/v1/{path}", query), 200)

    def post(self, path: str, body: object = b"", **query: str) -> Any:
        """Posts to the API, and returns its reply."""
        return json.loads(self.deliver(f"{path}?{urlencode(query)}", body))

    def deliver(self, path: str, body: object) -> bytes:
        """Posts to the API. The reply is not parsed, since that would be the caller's work."""
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        return _content(self._program.generic("POST", f"/api/v1/{path}", content, "application/json"), 200, 201, 202)

    def run_jobs(self, kind: str, item: int | None = None) -> None:
        """Does what a worker would with the user's waiting jobs of that kind."""
        jobs = Job.objects.filter(created_by=self._user, kind=kind, **{"item": item} if item else {})
        waiting = list(jobs.filter(state=Job.State.QUEUED).order_by("pk"))
        if item and waiting:  # The page and the API may each have asked for it.
            jobs.filter(pk__in=[job.pk for job in waiting[1:]]).delete()
        for job in waiting[:1] if item else waiting:
            run_job(job.pk)
        if unfinished := jobs.exclude(state=Job.State.DONE).first():
            raise click.ClickException(f"{unfinished} is {unfinished.state}. {unfinished.error}")


def _content(reply: Any, *statuses: int) -> bytes:
    if reply.status_code not in statuses:
        raise click.ClickException(f"{reply.request['PATH_INFO']} gave {reply.status_code}: {reply.content[:400]!r}")
    if reply.streaming:
        return b"%d bytes" % sum(map(len, reply.streaming_content))
    return bytes(reply.content)
