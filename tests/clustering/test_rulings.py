"""A ruling is final, on every page and route, and holds for exact copies."""

import pytest

from clustering.clusters.decisions import undo_decision
from clustering.clusters.split_merge import split_cluster
from clustering.models import Check, Cluster
from clustering.review.actions import flag_task
from clustering.review.quality import rater_records
from clustering.review.queue import next_task
from clustering.review.undo import undo_task
from scoring.engine.errors import InputError
from scoring.models import Rating
from scoring.reports.blind import score_blind
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from scoring.scores.referrals import refer_response
from tests.api.calling import Caller
from tests.clustering.steps import decide, member_of, rate, sample
from tests.support import final, import_csv, run_jobs


@pytest.fixture
def ruled(unrated, doubled, bob, owner):
    """The owner has overturned Ann's 2 with a 0."""
    rate(unrated, bob, 0)
    return rate(unrated, owner, 0)


def scores(item):
    return {final(item, key)[0] for key in ("rights0", "rights5", "typo0", "lights0")}


def test_the_rater_who_lost_cannot_reverse_a_ruling_by_any_route(client, unrated, ruled, ann):
    cluster = member_of(unrated, "typo0").cluster
    address, seen = cluster.get_absolute_url(), {"revision": cluster.revision}
    client.force_login(ann)
    for page, fields in [
        (f"{address}decision/", {"human_score": 2, **seen}),
        (f"{address}decision/", {"undo": "", **seen}),
        (f"{address}members/", {"leaving": member_of(unrated, "typo0").variant, **seen}),
        (f"/responses/{member_of(unrated, 'rights5').pk}/ratings/", {"human_score": 2}),
        (f"/responses/{member_of(unrated, 'typo0').pk}/ratings/", {"human_score": 2}),
    ]:
        assert 'class="notice error' in client.post(page, fields, follow=True).text
    for route, body in [
        (f"items/{unrated.pk}/clusters/{cluster.number}/decision/", {"score": 2, **seen}),
        (f"responses/{member_of(unrated, 'rights5').pk}/ratings/", {"score": 2}),
    ]:
        assert "has ruled" in Caller(ann).send("POST", route, body).text
    score_blind(response=member_of(unrated, "typo0").response, user=ann, human_score=HumanScore(2))
    assert scores(unrated) == {0}


def test_an_author_s_correction_does_not_reverse_a_ruling(unrated, ruled, member):
    copy = unrated.responses.filter(text="the bill of rights", partition="development").last()
    reply = Caller(member("author")).send("POST", f"responses/{copy.pk}/correction/", {"score": 2})
    assert "has ruled" in reply.text


def test_requests_about_a_ruled_cluster_go_to_someone_who_may_change_it(unrated, ruled, ann, owner):
    cluster = member_of(unrated, "typo0").cluster
    refer_response(response=member_of(unrated, "typo0").response, user=owner)
    Cluster.objects.filter(pk=cluster.pk).update(request="Look again.")
    run_jobs()
    assert next_task(item=unrated, user=ann).response.member.cluster != cluster
    assert [rate(unrated, owner, 0).response.member.cluster for _ in range(2)] == [cluster, cluster]


def test_the_adjudicator_s_new_score_is_a_new_ruling(unrated, ruled, owner):
    decide(unrated, "typo0", owner, 1)
    assert scores(unrated) == {1}
    assert Check.objects.get().ruled_points == 1
    with pytest.raises(InputError, match="changed since"):
        undo_task(task=ruled)


@pytest.mark.parametrize("page", ["response", "cluster"])
def test_a_ruling_is_undone_whole(unrated, ruled, owner, page):
    cluster = member_of(unrated, "typo0").cluster
    if page == "response":
        undo_rating(rating=Check.objects.get().ruling, user=owner)
    else:
        undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=True)
    assert scores(unrated) == {2}
    assert final(unrated, "typo0") == (2, "cluster", True)
    assert Check.objects.open().count() == 1


def test_a_ruling_counts_as_one_score(unrated, ruled):
    assert [(record.rater.username, record.ratings) for record in rater_records(unrated)][-1] == ("owner", 1)


def test_an_owner_who_scores_a_disputed_response_on_its_page_settles_the_dispute(client, unrated, doubled, bob, owner):
    rate(unrated, bob, 0)
    client.force_login(owner)
    assert "Give the ruling" in client.get(doubled.response.get_absolute_url()).text
    client.post(f"/responses/{doubled.response_id}/ratings/", {"human_score": 1})
    assert not Check.objects.open().exists()
    assert final(unrated, "typo0") == (1, "cluster", False)


def test_only_an_owner_closes_a_flag_and_its_note_stays(client, unrated, ann, bob, owner):
    flagged = next_task(item=unrated, user=ann)
    flag_task(task=flagged, note="Is the name enough?")
    with pytest.raises(InputError, match="only an owner"):
        decide(unrated, "typo0", bob, 0)
    decide(unrated, "typo0", owner, 2)
    assert not Check.objects.open().exists()
    client.force_login(ann)
    for page in (flagged.cluster, flagged.response):
        assert "Is the name enough?" in client.get(page.get_absolute_url()).text


def test_a_ruling_on_a_sampled_member_goes_to_its_copies_alone(project, unrated, ann, bob, owner):
    rate(unrated, ann, 2)
    sample(unrated, "typo0", bob, 0)
    ruling = rate(unrated, owner, 0)
    import_csv(project, "response_id,response\nlate,the bill of rigths\n", item="civics")
    run_jobs()
    assert {final(unrated, key) for key in ("typo1", "late")} == {(0, "cluster", False)}
    assert final(unrated, "lights0") == (2, "cluster", False)
    undo_task(task=ruling)
    assert {final(unrated, key) for key in ("typo0", "typo1", "late")} == {(2, "cluster", True)}


def test_a_text_is_ruled_on_once(unrated, ruled, member):
    check = sample(unrated, "rights5", member("rater", "cy"), 2)
    assert check.is_disputed
    assert not Check.objects.open().exists()
    assert final(unrated, "rights5") == (0, "cluster", False)


def test_a_member_of_a_cluster_with_no_question_is_still_scored_singly(unrated, doubled, bob):
    rate(unrated, bob, 2)
    rating = rate_response(response=member_of(unrated, "typo0").response, user=bob, human_score=HumanScore(0))
    assert rating.source == Rating.Source.DIRECT
    cluster = member_of(unrated, "typo0").cluster
    assert split_cluster(
        cluster=cluster, revision=cluster.revision, user=bob, variants=[member_of(unrated, "lights0").variant]
    )
