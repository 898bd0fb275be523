"""Nothing gets round a blind check, a dispute or a ruling: not another route, a revision, a deletion or an import."""

import pytest

from clustering.models import Check, ReviewPlan
from clustering.review.error_level import RandomSample
from clustering.review.quality import double_scoring
from clustering.review.queue import next_task
from scoring.engine.errors import InputError
from scoring.models import Rating, Response
from scoring.projects.deletion import delete_student
from scoring.reports.blind import score_blind
from scoring.scores.ratings import HumanScore, rate_response
from scoring.scores.referrals import refer_response
from tests.api.calling import Caller
from tests.clustering.steps import decide, member_of, rate, sample
from tests.support import final, import_csv, run_jobs


def revise(item, keys, _):
    import_csv(item.project, "response_id,response\n" + "".join(f"{key},silver\n" for key in keys), item=item.key)


def delete(item, keys, owner):
    Response.objects.filter(key__in=keys).update(student_id="leaver")
    delete_student(project=item.project, student_id="leaver", user=owner)


def revise_and_delete(item, keys, owner):
    revise(item, keys, owner)
    run_jobs()
    delete(item, keys, owner)


any_removal = pytest.mark.parametrize("remove", [revise, delete, revise_and_delete])


@pytest.mark.parametrize("is_open", [False, True])
def test_a_rater_cannot_score_what_waits_for_their_check(client, unrated, doubled, bob, is_open):
    if is_open:
        next_task(item=unrated, user=bob)
    member = member_of(unrated, "typo0")
    address, seen = member.cluster.get_absolute_url(), {"revision": member.cluster.revision}
    client.force_login(bob)
    assert 'name="human_score"' not in client.get(member.response.get_absolute_url()).text
    for page, fields in [
        (f"/responses/{member.pk}/ratings/", {"human_score": 0}),
        (f"{address}decision/", {"human_score": 0, **seen}),
        (f"{address}members/", {"leaving": member.variant, **seen}),
    ]:
        assert "Do your queue first" in client.post(page, fields, follow=True).text
    for route, body in [
        (f"items/{unrated.pk}/clusters/{member.cluster.number}/decision/", {"score": 0, **seen}),
        (f"responses/{member.pk}/ratings/", {"score": 0}),
    ]:
        assert "Do your queue first" in Caller(bob).send("POST", route, body).text
    assert not Rating.objects.filter(created_by=bob).exists()
    rate(unrated, bob, 0)
    assert double_scoring(unrated) == (0, 1)


def test_a_blind_score_for_a_report_does_not_get_round_the_check(unrated, doubled, bob):
    score_blind(response=member_of(unrated, "typo0").response, user=bob, human_score=HumanScore(0))
    assert final(unrated, "typo0") == (2, "cluster", False)
    score_blind(response=doubled.response, user=bob, human_score=HumanScore(0))
    assert double_scoring(unrated) == (0, 1)
    assert final(unrated, "typo0") == (2, "cluster", True)


def test_the_queue_gives_the_check_before_a_request_in_its_cluster(unrated, doubled, bob, owner):
    refer_response(response=member_of(unrated, "typo0").response, user=owner)
    assert [rate(unrated, bob, 2).kind for _ in range(2)] == ["second", "referral"]


@any_removal
@pytest.mark.parametrize("with_copies", [False, True])
def test_a_dispute_outlasts_its_response(unrated, doubled, ann, bob, owner, remove, with_copies):
    rate(unrated, bob, 0)
    remove(unrated, [f"rights{n}" for n in range(6)] if with_copies else [doubled.response.key], owner)
    with pytest.raises(InputError, match="waits for a ruling"):
        decide(unrated, "typo0", ann, 2)
    run_jobs()
    assert final(unrated, "lights0") == (2, "cluster", True)
    assert double_scoring(unrated) == (0, 1)
    assert [next_task(item=unrated, user=party, adjudicating=True) for party in (ann, bob)] == [None, None]
    assert rate(unrated, owner, 1).kind == "adjudication"
    assert [final(unrated, key)[::2] for key in ("typo0", "typo1", "lights0")] == [(1, False)] * 3


@any_removal
def test_a_ruling_outlasts_its_response(unrated, ann, bob, owner, remove):
    rate(unrated, ann, 2)
    sample(unrated, "typo0", bob, 0)
    rate(unrated, owner, 0)
    remove(unrated, ["typo0"], owner)
    run_jobs()
    assert final(unrated, "typo1")[::2] == (0, False)
    assert Check.objects.ruled().get().response.key == "typo1"
    with pytest.raises(InputError, match="has ruled"):
        decide(unrated, "typo1", ann, 2)


def test_a_ruling_that_is_passed_on_leaves_a_copy_s_own_score(unrated, ann, bob, owner):
    rate(unrated, ann, 2)
    rate_response(response=member_of(unrated, "typo1").response, user=ann, human_score=HumanScore(1))
    sample(unrated, "typo0", bob, 0)
    rate(unrated, owner, 0)
    delete(unrated, ["typo0"], owner)
    assert final(unrated, "typo1") == (1, "direct", False)
    assert Check.objects.ruled().exists()


def test_imported_scores_do_not_reopen_a_ruled_cluster(project, unrated, doubled, bob, owner):
    rate(unrated, bob, 0)
    rate(unrated, owner, 0)
    rows = [f"{key},the bill of rights,2\n" for key in (*(f"rights{n}" for n in range(6)), "late")]
    import_csv(project, "response_id,response,score\n" + "".join(rows), item="civics")
    run_jobs()
    assert final(unrated, doubled.response.key) == (0, "adjudication", False)
    assert final(unrated, "late") == (2, "imported", False)
    assert final(unrated, "typo0") == (0, "cluster", False)
    assert member_of(unrated, "typo0").cluster.colour == "red"


def test_the_sample_asks_for_each_text_once(unrated, doubled, ann, bob):
    for _ in range(3):
        rate(unrated, ann, 2)
    run_jobs()
    ReviewPlan.objects.update(audit_share=0.1)
    texts = []
    while next_task(item=unrated, user=bob):
        texts.append(rate(unrated, bob, 2).response.text)
        run_jobs()
    assert sorted(texts) == sorted(set(unrated.responses.values_list("text", flat=True)))
    assert len(RandomSample.of(unrated, ReviewPlan.of(unrated)).counted) == 5
