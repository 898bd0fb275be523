"""Many raters at once, over HTTP. It needs Django set up on the server's database."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from django.db.models import Count
from django.test import Client
from django.urls import reverse

from clustering.models import Task
from scoring.models import FinalScore, Item, Membership, Rating, Role, User

_CSRF = "c" * 32


class RatersResult(NamedTuple):
    seconds: list[float]
    """From each key to the next task."""
    refusals: list[str]
    """What the rater was told of each score that was not recorded."""
    lost: int
    doubled: int


def headers_for(user: User) -> dict[str, str]:
    client = Client()
    client.force_login(user)
    return {"Cookie": f"sessionid={client.cookies['sessionid'].value}; csrftoken={_CSRF}", "X-CSRFToken": _CSRF}


def rate_at_once(
    servers: list[str], item: Item, *, raters: int, turns: int, reading_seconds: float = 0, in_step: bool = True
) -> RatersResult:
    """Each sends every third score twice, as a nervous finger would. An HTTP error is raised.

    Raters who are `in_step` all start at once and read for the same time. Others start at any moment of a first
    reading, and take from half to one and a half times as long over each.
    """
    users = [User.objects.create_user(f"rater-{item.pk}-{number}") for number in range(raters)]
    Membership.objects.bulk_create(Membership(project=item.project, user=user, role=Role.RATER) for user in users)
    urls = cycle(server + reverse("turn", args=[item.pk]) for server in servers)
    given, seconds, refusals = {}, [], []

    def work(headers: dict[str, str], url: str, number: int) -> None:
        def post(**data: object) -> Any:
            with urlopen(Request(url, urlencode(data).encode(), headers), timeout=120) as reply:
                return json.load(reply)

        random = Random(number)
        time.sleep(0 if in_step else reading_seconds * random.random())
        task = post(action="next")["task"]
        for turn in range(turns):
            if not task:
                break
            time.sleep(reading_seconds * (1 if in_step else random.uniform(0.5, 1.5)))
            score, started = item.scale[task % len(item.scale)], time.perf_counter()
            reply = post(action="score", task=task, human_score=score)
            seconds.append(time.perf_counter() - started)
            if reply.get("said"):
                given[task] = score
            else:
                refusals.append(reply.get("warning") or reply["problem"])
            if turn % 3 == 0:
                post(action="score", task=task, human_score=score)
            task = reply.get("task")
        post(action="release")

    with ThreadPoolExecutor(raters) as pool:
        list(pool.map(work, [headers_for(user) for user in users], urls, range(raters)))

    return RatersResult(seconds, refusals, _lost(item, given), _doubled(item, users))


def _lost(item: Item, given: dict[int, int]) -> int:
    """Scores that were acknowledged and are not stored, and decisions that are final for no response."""
    stored = set(item.tasks.values_list("pk", "ratings__score"))
    overruled = item.tasks.filter(kind=Task.Kind.ADJUDICATION, subject__cluster__isnull=False).values(
        "subject__cluster"
    )
    deciding = item.tasks.filter(kind=Task.Kind.CLUSTER, outcome=Task.Outcome.SCORED).exclude(cluster__in=overruled)
    effective = FinalScore.objects.filter(response__item=item).exclude(rating=None).values("rating")
    return len(given.items() - stored) + deciding.exclude(ratings__in=effective).count()


def _doubled(item: Item, users: list[User]) -> int:
    """An adjudication rightly gives two ratings: one of the response, and one of its cluster."""
    plain = item.tasks.exclude(kind=Task.Kind.ADJUDICATION).annotate(times=Count("ratings"))
    deciding = item.tasks.filter(kind=Task.Kind.CLUSTER, outcome=Task.Outcome.SCORED).values("cluster")
    stray = Rating.objects.filter(created_by__in=users).exclude(pk__in=Task.ratings.through.objects.values("rating"))
    twice = (plain, deciding.annotate(times=Count("pk")))
    return sum(rows.filter(times__gt=1).count() for rows in twice) + stray.count()
