"""Clusters from before words of substance kept responses apart."""

from unittest.mock import patch

import pytest

from clustering.clusters.decisions import decide_cluster
from clustering.clusters.split_merge import merge_clusters
from clustering.models import ReviewPlan
from clustering.review.queue import next_task
from scoring.models import Job
from scoring.scores.ratings import HumanScore
from scoring.signals import worker_started
from tests.clustering.steps import member_of, rate
from tests.support import final, import_csv, run_jobs

ROWS = """response_id,response
a0,shape A is bigger
a1,shape A is bigger
b,shape B is bigger
up0,the temperature of the water rises
up1,the temperature of the water rises
down,the temperature of the water falls
gold0,a bar of yellow gold
gold1,a bar of yellow gold
typo,a bar of yelow gold
merged,an ingot
"""


@pytest.fixture
def upgraded(project, ann):
    with patch("clustering.engine.grouping.says_the_same", return_value=True):
        import_csv(project, ROWS, item="q", scale=(0, 1))
        run_jobs()
    item = project.items.get()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    gold, ingot = (member_of(item, key).cluster for key in ("gold0", "merged"))
    merge_clusters(cluster=gold, revision=gold.revision, user=ann, numbers=[ingot.number])
    for key in ("a0", "gold0"):
        cluster = member_of(item, key).cluster
        decide_cluster(cluster=cluster, revision=cluster.revision, user=ann, human_score=HumanScore(1))
    run_jobs()
    assert final(item, "b") == (1, "cluster", False)
    assert member_of(item, "up0").cluster == member_of(item, "down").cluster
    ReviewPlan.objects.update(basis="")
    worker_started.send(None)
    run_jobs()
    return item


def test_an_undecided_cluster_is_formed_again(upgraded):
    assert member_of(upgraded, "up0").cluster != member_of(upgraded, "down").cluster


def test_a_decided_cluster_of_misspellings_and_merges_stays_settled(upgraded):
    assert {final(upgraded, key) for key in ("gold0", "typo", "merged")} == {(1, "cluster", False)}


def test_a_decided_cluster_with_a_contrast_keeps_its_decision_and_returns_to_the_queue(upgraded, ann):
    cluster = member_of(upgraded, "b").cluster
    assert cluster.colour == "yellow"
    assert "a word that may matter" in cluster.request
    assert final(upgraded, "b") == (1, "cluster", True)
    assert next_task(item=upgraded, user=ann).cluster == cluster


def test_it_is_asked_about_only_once(upgraded, ann):
    rate(upgraded, ann, 1)
    run_jobs()
    jobs = Job.objects.count()
    worker_started.send(None)
    assert Job.objects.count() == jobs
    assert final(upgraded, "b") == (1, "cluster", False)
