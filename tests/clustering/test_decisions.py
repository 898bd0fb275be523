import pytest

from clustering.clusters import job
from clustering.clusters.decisions import decide_cluster, next_to_rate, undo_decision
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.scores.ratings import HumanScore
from tests.support import final, import_csv, run_jobs


@pytest.fixture
def cluster(item):
    return item.responses.get(key="r44").member.cluster


def decide(cluster, user, score):
    return decide_cluster(cluster=cluster, revision=cluster.revision, user=user, human_score=HumanScore(score))


def test_a_decision_settles_every_member_at_once_as_one_rating(item, cluster, owner):
    assert cluster.colour == "yellow"
    assert next_to_rate(item) == cluster
    rating = decide(cluster, owner, 1)
    assert {final(item, f"r{n}") for n in range(44, 52)} == {(1, "cluster", False)}
    run_jobs()
    cluster.refresh_from_db()
    assert cluster.colour == "green"
    assert cluster.decision() == rating
    assert next_to_rate(item) is None


def test_a_new_response_joins_a_cluster_and_takes_its_decision(project, item, cluster, owner):
    decide(cluster, owner, 0)
    import_csv(project, "response_id,response\nlate,Four dozen less none!\nodd,purple\n", item="q")
    run_jobs()
    assert final(item, "late") == (0, "cluster", False)
    assert item.responses.get(key="odd").member.cluster.colour == "yellow"


def test_undo_brings_back_what_stood_before(item, cluster, owner):
    before = final(item, "r44")
    decide(cluster, owner, 1)
    decide(cluster, owner, 2)
    for expected in ((1, "cluster", False), before):
        undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=False)
        run_jobs()
        assert final(item, "r44") == expected


def test_a_rater_cannot_undo_anothers_decision(cluster, owner, member):
    decide(cluster, owner, 1)
    with pytest.raises(InputError, match="Only owner"):
        undo_decision(cluster=cluster, revision=1, user=member("rater"), may_undo_others=False)


@pytest.mark.parametrize(
    "second", [{"human_score": "2", "revision": 0}, {"human_score": "7", "revision": 1}, {"human_score": "2"}]
)
def test_a_stale_or_bad_submission_changes_nothing(client, item, cluster, owner, second):
    client.force_login(owner)
    client.post(cluster.get_absolute_url() + "decision/", {"human_score": "1", "revision": 0})
    page = client.post(cluster.get_absolute_url() + "decision/", second, follow=True)
    assert 'class="notice error"' in page.text
    assert cluster.decisions.count() == 1
    assert final(item, "r44")[0] == 1


def test_a_decision_made_during_recolouring_is_not_overwritten(item, cluster, owner, monkeypatch):
    assess = job.assess

    def assess_while_a_rater_decides(*arguments, **options):
        monkeypatch.undo()
        decide(cluster, owner, 1)
        item.jobs.filter(state="queued").delete()
        return assess(*arguments, **options)

    monkeypatch.setattr(job, "assess", assess_while_a_rater_decides)
    start_job(item=item, kind="cluster", user=owner)
    run_jobs()
    cluster.refresh_from_db()
    assert cluster.colour == "green"
