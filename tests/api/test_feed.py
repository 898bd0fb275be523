from random import Random

import pytest

from api.models import Change
from clustering.clusters.decisions import decide_cluster, undo_decision
from scoring.imports.undo import undo_import
from scoring.models import Rating, Response
from scoring.projects.deletion import delete_project, delete_student
from scoring.projects.items import create_item
from scoring.projects.members import create_project
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.api.calling import Caller, Follower, error_of
from tests.support import import_csv, publish, rubric, run_jobs, trait


@pytest.fixture
def follower(caller, scored):
    follower = Follower(caller, scored.project)
    assert len(follower.catch_up()) == 52
    return follower


def told(follower):
    return [(each["revision"], each["status"], each["score"]) for each in follower.catch_up()]


def test_it_tells_only_what_changed_and_the_same_cursor_works_twice(follower, scored, owner):
    assert follower.catch_up() == []
    before = dict(follower.query)
    rate_response(response=scored.responses.get(key="r0"), user=owner, human_score=HumanScore(code="off_topic"))
    [change] = follower.catch_up()
    assert change["response_id"] == "r0"
    assert change["score"] is None
    assert change["code"] == "off_topic"
    assert change["source"] == "direct"
    follower.query = before
    assert follower.catch_up() == [change]


def test_it_tells_of_a_score_that_is_withdrawn_superseded_or_deleted(follower, caller, scored, owner):
    first = Response.objects.get(pk=caller.deliver(scored, "a", "<math><mfrac>", student_id="s")["id"])
    assert told(follower) == [(1, "unscored", None)]
    rating = rate_response(response=first, user=owner, human_score=HumanScore(2))
    assert told(follower) == [(1, "scored", 2)]
    undo_rating(rating=rating, user=owner)
    assert told(follower) == [(1, "withdrawn", None)]
    second = caller.deliver(scored, "a", "48")
    assert told(follower) == [(1, "superseded", None), (2, "scored", 1)]
    Response.objects.filter(pk=second["id"]).delete()
    Response.objects.filter(pk=first.pk).update(is_current=True)
    assert told(follower) == [(2, "deleted", None), (1, "unscored", None)]
    first.delete()
    [last] = follower.catch_up()
    assert last["status"] == "deleted"
    assert last["id"] is None
    assert last["student_id"] == ""


def test_it_tells_of_an_import_and_of_its_undo(follower, scored, owner):
    before = dict(follower.scores)
    rows = "response_id,response,score\nnew,48,1\nr0,12,0\nr50,four dozen less none,2"
    batch = import_csv(scored.project, rows, item="q").batch
    assert sorted(told(follower)) == [(1, "scored", 1), (1, "scored", 2), (1, "superseded", None), (2, "scored", 0)]
    undo_import(batch=batch, user=owner)
    assert [status for _, status, _ in told(follower)] == ["deleted", "deleted", "scored", "scored"]
    assert follower.scores == before


def test_a_deleted_student_is_forgotten_and_a_deleted_project_takes_its_feed_and_tokens(
    follower, caller, scored, owner
):
    caller.deliver(scored, "a", "48", student_id="s")
    follower.catch_up()
    delete_student(project=scored.project, student_id="s", user=owner)
    assert not Change.objects.filter(student_id="s").exists()
    assert told(follower) == [(1, "deleted", None)]
    tied = Caller(owner, project=scored.project)
    delete_project(project=scored.project, user=owner)
    assert [each.send("GET", "me/").status_code for each in (tied, caller)] == [401, 200]
    assert not Change.objects.exists()


def test_the_responses_of_a_deleted_item_are_told_of(caller, project):
    item, follower = create_item(project=project, key="gone", min_score=0, max_score=1), Follower(caller, project)
    caller.deliver(item, "a", "48")
    follower.catch_up()
    item.delete()
    assert told(follower) == [(1, "deleted", None)]


def test_a_cursor_of_another_feed_or_from_the_future_is_refused(follower, caller, owner):
    other = create_project(name="Other", owner=owner)
    cursor = follower.query["cursor"]
    for path in (f"projects/{other.pk}/score-changes/?cursor={cursor}", f"{follower.path}?cursor={cursor}0"):
        assert error_of(caller.send("GET", path)) == (422, "refused", "cursor")
    assert Follower(caller, other).catch_up() == []


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_followers_end_with_the_stored_scores_whatever_happens(caller, scored, owner, seed):
    random, texts = Random(seed), ["48", "2*16 and 48", "no idea", "<math><mfrac>"]
    followers = [Follower(caller, scored.project, limit) for limit in (7, 1000)]

    def on_a_cluster(undo):
        cluster = random.choice(scored.clusters.filter(size__gt=0))
        seen = {"cluster": cluster, "revision": cluster.revision, "user": owner}
        if undo and cluster.decision():
            undo_decision(**seen, may_undo_others=True)
        else:
            decide_cluster(**seen, human_score=HumanScore(random.randrange(3)))

    acts = [
        lambda: caller.deliver(scored, f"r{random.randrange(48, 56)}", random.choice(texts)),
        lambda: import_csv(scored.project, f"response_id,response\nr50,{random.choice(texts)}", item="q"),
        lambda: rate_response(
            response=random.choice(scored.current_responses()), user=owner, human_score=HumanScore(0)
        ),
        lambda: undo_rating(rating=random.choice(Rating.objects.exclude(source="cluster")), user=owner),
        lambda: publish(scored, rubric(trait(f"T{random.random()}", [random.choice(["48", "32"])]))),
        lambda: on_a_cluster(undo=False),
        lambda: on_a_cluster(undo=True),
        run_jobs,
    ]
    for act in random.sample(acts * 4, 32):
        act()
        follower = random.choice(followers)
        follower.catch_up()
        assert follower.scores == follower.stored_scores()
