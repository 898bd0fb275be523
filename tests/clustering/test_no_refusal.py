"""What other raters and the clustering job do must not cost a rater the score that they are about to give."""

from types import SimpleNamespace

from django.db import transaction

from clustering.clusters.corrections import separate_decided_members
from clustering.review.actions import score_task
from clustering.review.queue import NextTask, lease, next_task
from scoring.scores.ratings import HumanScore
from tests.clustering.steps import decide, member_of, rate, sample


def test_two_rulings_on_one_cluster_do_not_go_to_two_raters_at_once(unrated, doubled, bob, member):
    rate(unrated, bob, 0)
    copy = next(key for key in ("rights0", "rights1") if key != doubled.response.key)
    sample(unrated, copy, member("rater", "cy"), 1)
    assert unrated.checks.open().count() == 2
    first, second = (next_task(item=unrated, user=member("rater", name)) for name in ("di", "ed"))
    assert (first.kind, second.kind) == ("adjudication", "cluster")
    score_task(task=first, human_score=HumanScore(2))
    score_task(task=second, human_score=HumanScore(1))
    assert not unrated.checks.open().exists()


def test_a_check_in_hand_decides_the_text_that_the_job_has_just_set_apart(unrated, owner, ann, bob):
    decide(unrated, "rights0", ann, 2)
    task = lease(unrated, bob, NextTask("audit", member_of(unrated, "typo1").pk))
    job = SimpleNamespace(item=unrated, created_by=owner)
    separate_decided_members(SimpleNamespace(job=job, checkpoint=lambda _: None, committing=transaction.atomic))
    assert member_of(unrated, "typo1").response.final.source == "none"
    score_task(task=task, human_score=HumanScore(1))
    assert [member_of(unrated, key).response.final.score for key in ("typo0", "typo1", "rights1")] == [1, 1, 2]
