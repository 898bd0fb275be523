"""A check is independent only if its rater could not see the score, and what is hidden cannot be scored."""

import pytest

from clustering.models import Cluster, ReviewPlan
from clustering.review.actions import skip_task
from clustering.review.blind_checks import maybe_ask_second_rater
from clustering.review.queue import next_task
from scoring.imports.undo import undo_import
from scoring.models import Rating
from scoring.projects.members import change_role, choose_languages
from scoring.reports.blind import begin_turn
from scoring.scores.ratings import HumanScore, rate_response
from tests.api.calling import Caller
from tests.clustering.steps import decide, member_of, rate, sample, turn
from tests.support import run_jobs


def browse(client, user, item, route):
    member = member_of(item, "typo0")
    path = route.format(item=item.pk, response=member.pk, cluster=member.cluster.number)
    client.force_login(user)
    reply = client.get(path) if path.startswith("/") else Caller(user).send("GET", path)
    assert reply.status_code == 200


def is_second_independent(item, user):
    check = rate(item, user, 2).subject
    assert check.kind == "second"
    return check.is_independent


@pytest.mark.parametrize(
    "route",
    [
        "/items/{item}/responses/",
        "/items/{item}/clusters/",
        "/items/{item}/clusters/{cluster}/",
        "/responses/{response}/",
        "items/{item}/responses/",
        "items/{item}/clusters/",
        "items/{item}/ratings/",
        "responses/{response}/",
    ],
)
def test_a_score_that_was_on_view_is_not_checked_independently(client, unrated, ann, bob, route):
    rate(unrated, ann, 2)
    browse(client, bob, unrated, route)
    assert not sample(unrated, "typo0", bob, 2).is_independent


def test_a_decision_made_after_the_viewing_is_checked_independently(client, unrated, ann, bob):
    browse(client, bob, unrated, "/items/{item}/clusters/")
    rate(unrated, ann, 2)
    browse(client, bob, unrated, "/items/{item}/")
    browse(client, bob, unrated, "items/{item}/progress/")
    browse(client, bob, unrated, "/items/{item}/queue/")
    browse(client, bob, unrated, "/items/{item}/quality/")
    turn(client, unrated, "next")
    assert sample(unrated, "typo0", bob, 2).is_independent


def test_the_quality_page_is_a_viewing_when_it_quotes_a_score(client, unrated, ann, bob):
    rate(unrated, ann, 2, error_kind="slip")
    browse(client, bob, unrated, "/items/{item}/quality/")
    assert not sample(unrated, "typo0", bob, 2).is_independent


def test_a_computed_score_may_have_been_seen_as_a_guess(client, unrated, ann, bob):
    browse(client, bob, unrated, "/items/{item}/clusters/")
    rate(unrated, ann, 2)
    run_jobs()
    assert not sample(unrated, "longer0", bob, 2).is_independent


def test_a_ruling_shows_its_giver_the_score_of_the_cluster(unrated, ann, bob, member):
    cy = member("rater", "cy")
    rate(unrated, ann, 2)
    sample(unrated, "typo0", bob, 0)
    assert rate(unrated, cy, 0).kind == "adjudication"
    assert not sample(unrated, "lights0", cy, 2).is_independent


def test_a_second_rater_may_browse_since_the_first_score_is_hidden(client, unrated, doubled, bob):
    browse(client, bob, unrated, "/items/{item}/clusters/")
    assert is_second_independent(unrated, bob)


def test_what_was_open_in_another_role_counts_as_seen(unrated, doubled, member):
    developer = member("developer")
    change_role(membership=developer.memberships.get(), role="rater")
    assert not is_second_independent(unrated, developer)


@pytest.mark.parametrize("has_browsed", [False, True])
def test_what_was_open_in_another_language_counts_if_it_was_viewed(client, unrated, doubled, bob, has_browsed):
    choose_languages(membership=bob.memberships.get(), written="fr")
    if has_browsed:
        browse(client, bob, unrated, "/items/{item}/responses/")
    choose_languages(membership=bob.memberships.get(), written="en")
    assert is_second_independent(unrated, bob) != has_browsed


def test_a_viewing_does_not_keep_the_item_of_an_undone_import(client, project, unrated, bob, owner):
    browse(client, bob, unrated, "/items/{item}/clusters/")
    ReviewPlan.objects.all().delete()  # Changed settings would keep it too.
    assert undo_import(batch=project.imports.get(), user=owner) == []


def infer_from(item, key, witness_key):
    witness = member_of(item, witness_key).cluster.number
    Cluster.objects.filter(members=member_of(item, key)).update(colour="green", score=2, witness=witness)


def hide_by_inference(item, ann, bob):
    ReviewPlan.objects.update(second_share=1)
    decide(item, "longer0", ann, 2)
    infer_from(item, "typo0", "longer0")


def hide_by_inference_from_one_response(item, ann, bob):
    ReviewPlan.objects.update(second_share=1)
    response = member_of(item, "longer0").response
    maybe_ask_second_rater(rate_response(response=response, user=ann, human_score=HumanScore(2)))
    infer_from(item, "typo0", "longer0")


def hide_by_ordinary_task(item, ann, bob):
    assert next_task(item=item, user=bob).kind == "cluster"


def hide_by_blind_turn(item, ann, bob):
    begin_turn(member_of(item, "lights0").response, bob)


@pytest.mark.parametrize(
    "hide", [hide_by_inference, hide_by_inference_from_one_response, hide_by_ordinary_task, hide_by_blind_turn]
)
def test_a_hidden_score_is_neither_read_nor_given_outside_the_queue(client, unrated, ann, bob, hide):
    hide(unrated, ann, bob)
    member = member_of(unrated, "typo0")
    caller = Caller(bob)
    cluster_route = f"items/{unrated.pk}/clusters/{member.cluster.number}/"
    seen = {"revision": member.cluster.revision}
    assert caller.get(f"responses/{member.pk}/")["final"] is None
    assert caller.get(cluster_route)["colour"] is None
    client.force_login(bob)
    replies = [
        caller.send("POST", f"responses/{member.pk}/ratings/", {"score": 0}),
        caller.send("POST", f"{cluster_route}decision/", {"score": 0, **seen}),
        client.post(f"/responses/{member.pk}/ratings/", {"human_score": 0}, follow=True),
        client.post(f"/{cluster_route}decision/", {"human_score": 0, **seen}, follow=True),
        client.post(f"/{cluster_route}members/", {"leaving": member.variant, **seen}, follow=True),
    ]
    assert ["Do your queue first" in reply.text for reply in replies] == [True] * 5
    assert not Rating.objects.filter(created_by=bob).exists()


def test_scoring_a_yellow_cluster_does_not_bring_its_hidden_guess_to_light(unrated, doubled, bob):
    run_jobs()
    skip_task(task=next_task(item=unrated, user=bob))
    member = member_of(unrated, "longer0")
    assert member.cluster.score == 2
    caller = Caller(bob)
    route = f"items/{unrated.pk}/clusters/{member.cluster.number}/"
    caller.post(f"{route}decision/", {"score": 0, "revision": member.cluster.revision})
    caller.post(f"{route}undo/", {"revision": caller.get(route)["revision"]})
    run_jobs()
    assert caller.get(route)["score"] is None
    assert caller.get(f"responses/{member.pk}/")["final"] is None
