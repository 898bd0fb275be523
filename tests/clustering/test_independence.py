"""Who gets a check or a dispute, and what stays in the figures."""

import pytest

from clustering.clusters.decisions import undo_decision
from clustering.models import Check, ReviewPlan
from clustering.review.quality import double_scoring, rater_records
from clustering.review.queue import next_task
from clustering.review.undo import undo_task
from scoring.engine.errors import InputError
from scoring.reports.blind import score_blind, undo_blind
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.clustering.steps import decide, member_of, rate, sample
from tests.support import run_jobs

DEPENDENT = "This figure is not independent"


def decide_all(item, user):
    for _ in range(4):
        rate(item, user, 2)
    run_jobs()
    ReviewPlan.objects.update(audit_share=0.1)


def quality(client, item, user):
    client.force_login(user)
    return client.get(f"/items/{item.pk}/quality/")


def test_a_blind_score_cannot_be_taken_back(unrated, doubled, bob):
    second = rate(unrated, bob, 0)
    with pytest.raises(InputError, match="blind check"):
        undo_task(task=second)
    assert double_scoring(unrated) == (0, 1)
    assert Check.objects.open().count() == 1


def test_the_first_rater_cannot_make_a_dispute_vanish(unrated, doubled, ann, bob):
    rate(unrated, bob, 0)
    with pytest.raises(InputError, match="waits for a ruling"):
        undo_task(task=doubled)
    with pytest.raises(InputError, match="waits for a ruling"):
        decide(unrated, "rights0", ann, 0)
    assert Check.objects.open().count() == 1


def test_a_disagreement_still_counts_when_an_owner_undoes_the_decision(unrated, doubled, ann, bob, owner):
    rate(unrated, bob, 0)
    cluster = member_of(unrated, "rights0").cluster
    undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=True)
    assert double_scoring(unrated) == (0, 1)
    assert [record.with_raters for record in rater_records(unrated)] == [(0, 1), (0, 1)]


def test_neither_score_of_a_report_s_blind_pair_can_be_undone(unrated, ann, bob):
    response = unrated.responses.filter(partition="held_out").first()
    first = rate_response(response=response, user=ann, human_score=HumanScore(2))
    second = score_blind(response=response, user=bob, human_score=HumanScore(0))
    with pytest.raises(InputError, match="so it stays"):
        undo_blind(item=unrated, user=bob, rating_id=second.pk)
    with pytest.raises(InputError, match="so it stays"):
        undo_rating(rating=first, user=ann)


def test_the_sample_of_a_rater_s_decisions_goes_to_another_rater(client, unrated, ann, bob, owner):
    decide_all(unrated, ann)
    assert next_task(item=unrated, user=ann) is None
    assert next_task(item=unrated, user=owner) is None
    assert rate(unrated, bob, 2).kind == "audit"
    assert DEPENDENT not in quality(client, unrated, owner).text


def test_a_dispute_over_a_sampled_response_goes_to_neither_party(unrated, ann, bob, owner):
    decide_all(unrated, ann)
    rate(unrated, bob, 0)
    assert [next_task(item=unrated, user=party, adjudicating=True) for party in (ann, bob)] == [None, None]
    assert next_task(item=unrated, user=owner).kind == "adjudication"


def test_an_owner_does_not_rule_on_their_own_decision_while_someone_else_can(unrated, ann, bob, owner):
    decide_all(unrated, owner)
    disputed = rate(unrated, bob, 0).response
    assert next_task(item=unrated, user=owner, adjudicating=True) is None
    with pytest.raises(InputError, match="no part in it"):
        rate_response(response=disputed, user=owner, human_score=HumanScore(2))
    assert next_task(item=unrated, user=ann).kind == "adjudication"


def test_a_teacher_who_works_alone_finishes_and_is_told_that_the_figure_is_not_independent(client, unrated, owner):
    decide_all(unrated, owner)
    assert rate(unrated, owner, 0).kind == "audit"
    assert rate(unrated, owner, 2).kind == "adjudication"
    while next_task(item=unrated, user=owner):
        rate(unrated, owner, 2)
    run_jobs()
    assert not unrated.responses.filter(final__is_provisional=True).exists()
    assert DEPENDENT in quality(client, unrated, owner).text


def test_a_lone_rater_samples_their_own_work_until_an_owner_rates_too(client, unrated, ann, owner):
    decide_all(unrated, ann)
    assert rate(unrated, ann, 2).kind == "audit"
    assert DEPENDENT in quality(client, unrated, ann).text
    assert rate(unrated, owner, 2).kind == "audit"
    assert next_task(item=unrated, user=ann) is None


def test_a_sampled_response_no_longer_counts_as_unread(client, unrated, ann, bob):
    decide_all(unrated, ann)
    assert quality(client, unrated, ann).context["unread"] == 14
    sample(unrated, "typo0", bob, 2)
    assert quality(client, unrated, ann).context["unread"] == 13
