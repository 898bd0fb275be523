from clustering.clusters.changing import recolour
from clustering.clusters.decisions import undo_decision
from clustering.review.undo import undo_task
from tests.clustering.steps import decide, member_of, rate, turn
from tests.support import final, run_jobs


def test_a_request_comes_back_when_its_answer_is_undone(unrated, ann, owner):
    cluster = member_of(unrated, "gold0").cluster
    cluster.request = "Is gold enough?"
    recolour(cluster, owner)
    answer = rate(unrated, ann, 1)
    assert member_of(unrated, "gold0").cluster.request == ""

    decide(unrated, "gold0", owner, 2)
    cluster.refresh_from_db()
    undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=False)
    assert member_of(unrated, "gold0").cluster.request == ""

    undo_task(task=answer)
    run_jobs()
    cluster.refresh_from_db()
    assert cluster.request == "Is gold enough?"
    assert cluster.reason == "requested"


def test_a_step_that_cannot_be_undone_does_not_block_earlier_ones(client, unrated, ann, owner):
    first = rate(unrated, ann, 2)
    second = rate(unrated, ann, 2)
    decide(unrated, second.response.key, owner, 0)
    client.force_login(ann)
    refused = turn(client, unrated, "undo", task=second.pk)
    assert "decided again since" in refused["warning"]
    assert refused["undoable"] == first.pk
    assert turn(client, unrated, "undo", task=first.pk)["said"] == "Undone."
    assert final(unrated, first.response.key)[1] != "cluster"
    assert final(unrated, second.response.key) == (0, "cluster", False)
