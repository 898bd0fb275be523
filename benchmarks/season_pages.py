"""Times the list pages of a small and a large project of `season`, in turn, since the machine's speed drifts."""

import resource
import time
from pathlib import Path
from statistics import median

import click
from django.db import transaction
from django.test import Client
from django.urls import reverse

from scoring.models import Project

_VIEWS = 15


class _Viewer:
    def __init__(self, table: Path) -> None:
        self._project, self._client = Project.objects.get(name=table), Client(SERVER_NAME="localhost")
        self._client.force_login(self._project.memberships.get().user)
        item = self._project.items.get(key="large")
        self.urls = {"projects": reverse("projects"), "project": self._project.get_absolute_url()}
        self.urls |= {name: reverse(name, args=[item.pk]) for name in ("item", "responses", "clusters", "rubrics")}
        self.urls["provisional"] = self.urls["responses"] + "?state=provisional&page=3"
        self.urls["fruitless search"] = self.urls["responses"] + "?search=zqzq"

    def milliseconds(self, page: str, query: str = "", **headers: str) -> float:
        started = time.perf_counter()
        if (status := self._client.get(self.urls[page] + query, headers=headers).status_code) != 200:
            raise click.ClickException(f"The {page} page gave {status}.")
        return (time.perf_counter() - started) * 1000

    def after_a_change(self, page: str, query: str = "", **headers: str) -> float:
        """To every item, as when raters are at work on all of them."""
        with transaction.atomic():
            for item in self._project.items.all():
                item.lock()
        return self.milliseconds(page, query, **headers)


def time_pages(small_table: Path, large_table: Path) -> None:
    small, large = _Viewer(small_table), _Viewer(large_table)
    click.echo("Pages, in ms")
    for page in large.urls:
        small.milliseconds(page)
        times = {"the first time": large.milliseconds(page)}
        if page in ("project", "item"):
            times["until first counted"] = large.milliseconds(page, "?fresh")
            times["until counted again"] = median(large.after_a_change(page, "?fresh") for _ in range(3))
        if page == "fruitless search":
            times["for the rest"] = median(large.after_a_change(page, hx_request="true") for _ in range(3))
        times["unchanged"] = median(large.milliseconds(page) for _ in range(_VIEWS))
        pairs = [(small.after_a_change(page), large.after_a_change(page)) for _ in range(_VIEWS)]
        baseline, times["changed"] = (median(side) for side in zip(*pairs, strict=True))
        listed = ", ".join(f"{value:.0f} {when}" for when, value in times.items())
        click.echo(
            f"  {page}: {listed}. That is {times['changed'] / baseline:.2f} times the small one's {baseline:.0f}."
        )
    click.echo(f"  At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
