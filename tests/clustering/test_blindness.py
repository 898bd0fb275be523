"""No page shows a score to someone who is to give it blind. tests/api/test_hidden_scores.py has the API."""

import pytest

from clustering.clusters.split_merge import split_cluster
from clustering.models import Cluster, ReviewPlan
from clustering.review.actions import score_task
from clustering.review.queue import NextTask, lease, next_task, release_tasks
from scoring.models import Response
from scoring.scores.ratings import HumanScore
from tests.api.calling import Caller
from tests.clustering.steps import decide, member_of, rate, sample
from tests.support import import_csv, publish, run_jobs

SCORE = '<span class="score">2</span>'


def routes_that_tell(client, item, user):
    """The names of the pages from which the user can learn that the largest cluster has the score 2."""
    client.force_login(user)
    base, member = f"/items/{item.pk}/", member_of(item, "typo0")
    guessed = member_of(item, "longer0").cluster
    overview = client.get(f"{base}clusters/").context
    told = {
        "list": SCORE in client.get(f"{base}responses/").text,
        "score filter": "rigths" in client.get(f"{base}responses/?score=2").text,
        "response": SCORE in client.get(member.response.get_absolute_url()).text,
        "representative": SCORE in client.get(member.cluster.representative.get_absolute_url()).text,
        "cluster": SCORE in client.get(member.cluster.get_absolute_url()).text,
        "clusters": member.cluster in overview["page"],
        "map": member.cluster.number in [tile["number"] for tile in overview["map"]["tiles"]],
        "colour count": overview["overall"]["green"].responses >= 9,
        "colour filter": member.cluster in client.get(f"{base}clusters/?colour=green").context["page"],
        "guess": SCORE in client.get(guessed.get_absolute_url()).text,
        "guess in the map": 2 in [tile["score"] for tile in overview["map"]["tiles"]],
        "guess filter": guessed in client.get(f"{base}clusters/?score=2").context["page"],
        "guess in the API": Caller(user).get(f"items/{item.pk}/clusters/{guessed.number}/")["score"] == 2,
        "score count": dict(client.get(base).context["finals"].by_score)[2] > 0,
    }
    return {name for name, tells in told.items() if tells}


def test_a_second_rater_is_shown_the_first_score_only_after_giving_their_own(client, unrated, doubled, ann, bob):
    run_jobs()
    assert len(routes_that_tell(client, unrated, ann)) == 14
    assert routes_that_tell(client, unrated, bob) == set()
    task = next_task(item=unrated, user=bob)
    assert routes_that_tell(client, unrated, bob) == set()
    score_task(task=task, human_score=HumanScore(2))
    assert len(routes_that_tell(client, unrated, bob)) == 14


def test_putting_a_sampled_response_down_does_not_show_its_score(client, unrated, ann, bob):
    rate(unrated, ann, 2)
    run_jobs()
    drawn = member_of(unrated, "typo0").pk
    ReviewPlan.objects.update(sample=[drawn])  # Which copy the job draws depends on the ids.
    lease(unrated, bob, NextTask("audit", drawn))
    assert routes_that_tell(client, unrated, bob) == set()
    release_tasks(item=unrated, user=bob)
    assert routes_that_tell(client, unrated, bob) == set()


def test_an_owner_is_not_shown_the_score_of_a_check_that_they_have_open(client, unrated, doubled, owner):
    run_jobs()
    assert len(routes_that_tell(client, unrated, owner)) == 14
    assert next_task(item=unrated, user=owner).kind == "second"
    assert routes_that_tell(client, unrated, owner) == {"guess in the API"}  # It serves an owner's programs.


def test_other_pages_do_not_quote_a_hidden_score(client, unrated, ann, bob, member):
    ReviewPlan.objects.update(second_share=1)
    decided = rate(unrated, ann, 2, error_kind="slip").cluster
    sample(unrated, "typo0", member("rater", "cy"), 0)
    neighbour = member_of(unrated, "longer0").cluster
    Cluster.objects.filter(pk=neighbour.pk).update(witness=decided.number)
    pages = (f"/items/{unrated.pk}/quality/", neighbour.get_absolute_url())
    for user, is_told in ((ann, True), (bob, False)):
        client.force_login(user)
        assert [SCORE in client.get(page).text for page in pages] == [is_told, is_told]
    assert next_task(item=unrated, user=bob).kind == "second"


def test_the_history_of_a_former_member_does_not_tell(client, unrated, doubled, ann, bob):
    former = member_of(unrated, "typo0")
    split_cluster(cluster=former.cluster, revision=former.cluster.revision, user=ann, variants=[former.variant])
    for user, is_told in ((ann, True), (bob, False)):
        client.force_login(user)
        assert ("was given 2" in client.get(former.response.get_absolute_url()).text) == is_told


def test_the_rubric_does_not_give_a_sampled_score_away(client, project, item, ann):
    publish(item)
    import_csv(project, "response\n" + "2*16=32 so 48\n" * 40, item="q")
    run_jobs()
    response = item.responses.filter(final__source="rubric", text__startswith="2*16", partition="held_out").last()
    client.force_login(ann)
    batch = client.get(f"/items/{item.pk}/drift/").context["batches"].later[0]
    lists = [
        f"/items/{item.pk}/evaluation/1/responses/?machine=2",
        f"/items/{item.pk}/drift/?batch={batch.key}&share={batch.drift.shares[0].key}",
    ]
    assert [client.get(page).status_code for page in lists] == [200, 200]
    assert "of the rubric gives 2" in client.get(response.get_absolute_url()).text

    lease(item, ann, NextTask("audit", response.pk))
    assert [client.get(page).status_code for page in lists] == [403, 403]
    assert "of the rubric gives" not in client.get(response.get_absolute_url()).text
    assert "<mark" not in client.get(f"/items/{item.pk}/responses/?search=2*16").text


@pytest.mark.parametrize("page", ["/items/{item}/responses/?search=dozen", "/responses/{response}/"])
def test_an_author_is_shown_no_score_that_was_given_to_a_held_out_response(client, item, owner, member, page):
    cluster = member_of(item, "r44").cluster
    Response.objects.filter(pk=cluster.representative_id).update(partition="held_out")
    decide(item, "r44", owner, 2)
    response = item.responses.filter(member__cluster=cluster, partition="development").first()
    client.force_login(member("author"))
    text = client.get(page.format(item=item.pk, response=response.pk)).text
    assert "four dozen" in text
    assert SCORE not in text
