"""Races between real connections and processes, on whatever database the environment names. A test runs this."""

import multiprocessing
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier, Event

import django

django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402

from scoring.models import User  # noqa: E402
from scoring.projects.items import create_item  # noqa: E402
from scoring.projects.members import create_project  # noqa: E402
from scoring.scores.ratings import HumanScore, rate_response  # noqa: E402
from tests.api.calling import Caller, Follower  # noqa: E402
from tests.support import publish, run_jobs  # noqa: E402


def at_once(*tasks):
    start = Barrier(len(tasks))

    def run(task):
        start.wait()
        try:
            return task()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))


def equal_posts_store_one_response(owner, items):
    callers = [Caller(owner) for _ in range(4)]
    for text, stored in (("48", "created"), ("2*16 so 48", "revised")):
        answers = at_once(*(lambda own=own, text=text: own.deliver(items[0], "same", text) for own in callers))
        assert Counter(each["outcome"] for each in answers) == {stored: 1, "unchanged": 3}
        assert len({(each["id"], each["score"]) for each in answers}) == 1
    assert items[0].responses.count() == 2
    assert items[0].jobs.filter(state="queued").count() == 1


def a_slow_transaction_is_not_missed(owner, items):
    """It changes a score first and commits last, after the reader has gone past a later change."""
    caller, changed, read = Caller(owner), Event(), Event()
    caller.deliver(items[0], "slow", "48")
    follower = Follower(caller, items[0].project)
    follower.catch_up()

    def slow():
        with transaction.atomic():
            rate_response(response=items[0].responses.get(key="slow"), user=owner, human_score=HumanScore(2))
            changed.set()
            assert read.wait(30)

    def quick():
        assert changed.wait(30)
        caller.deliver(items[1], "quick", "48")
        assert [each["response_id"] for each in follower.catch_up()] == ["quick"]
        read.set()

    at_once(slow, quick)
    assert [(each["response_id"], each["score"]) for each in follower.catch_up()] == [("slow", 2)]


def followers_keep_up_with_many_writers(owner, items):
    project, finished = items[0].project, []
    followers = [Follower(Caller(owner), project, limit) for limit in (3, 100)]

    def write(seed):
        random, caller = Random(seed), Caller(owner)
        try:
            for _ in range(10):
                # In any order of items, which would deadlock if they were locked in that order.
                rows = [
                    {"item": item.key, "response_id": f"k{random.randrange(6)}", "text": random.choice(["48", "2*16"])}
                    for item in random.sample(items, 2)
                ]
                first = caller.post(f"projects/{project.pk}/responses/", {"responses": rows})["results"][0]
                assert caller.send("POST", f"responses/{first['id']}/ratings/", {"score": seed}).status_code in (
                    201,
                    409,
                )
        finally:
            finished.append(seed)

    def repeat(work):
        while len(finished) < 3:
            work()
            time.sleep(0.05)

    writers = [lambda seed=seed: write(seed) for seed in range(3)]
    at_once(*writers, *(lambda work=work: repeat(work) for work in [run_jobs, *(each.catch_up for each in followers)]))
    for follower in followers:
        follower.catch_up()
        assert follower.scores == follower.stored_scores()


def _ask_often(user_id):
    caller = Caller(User.objects.get(pk=user_id))
    return [caller.send("GET", "me/").status_code for _ in range(20)]


def processes_share_one_limit():
    settings.MPT_API_REQUESTS_PER_MINUTE = 25
    user = User.objects.create_user("busy")
    connection.close()
    with multiprocessing.get_context("fork").Pool(3) as pool:
        statuses = Counter(status for own in pool.map(_ask_often, [user.pk] * 3) for status in own)
    assert statuses == {200: 25, 429: 35}, statuses


def main():
    call_command("migrate", verbosity=0)
    processes_share_one_limit()
    settings.MPT_API_REQUESTS_PER_MINUTE = 0
    owner = User.objects.create_user("owner")
    project = create_project(name="Races", owner=owner)
    items = [create_item(project=project, key=key, min_score=0, max_score=2) for key in "abc"]
    for item in items:
        publish(item)
    equal_posts_store_one_response(owner, items)
    if connection.vendor == "postgresql":  # SQLite has one writer at a time.
        a_slow_transaction_is_not_missed(owner, items)
    followers_keep_up_with_many_writers(owner, items)
    print("All races ended well.")


if __name__ == "__main__":
    main()
