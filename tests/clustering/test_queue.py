from datetime import timedelta

import pytest
from django.utils import timezone

from clustering.clusters.decisions import decide_cluster
from clustering.clusters.split_merge import merge_clusters, split_cluster
from clustering.models import Task
from clustering.review.actions import StaleError, flag_task, rearrange_task, score_alone, score_task, skip_task
from clustering.review.queue import next_task, release_tasks
from clustering.review.settings import change_plan, workloads
from clustering.review.undo import undo_task
from scoring.engine.errors import InputError
from scoring.models import Rating
from scoring.projects.members import choose_languages
from scoring.scores.history import history_of
from scoring.scores.ratings import HumanScore
from scoring.scores.referrals import refer_response
from tests.clustering.answers import ENDINGS, IDEAS, OPENINGS
from tests.clustering.steps import member_of, rate
from tests.support import final, import_csv, run_jobs


def test_the_queue_moves_on_with_no_worker(unrated, ann):
    served = [rate(unrated, ann, 1).response.text for _ in range(4)]
    assert served[0] == "the bill of rights"
    assert len(set(served)) == 4
    assert next_task(item=unrated, user=ann) is None
    assert final(unrated, "lights0") == (1, "cluster", False)


def test_a_rater_gets_their_languages_only(unrated, ann):
    choose_languages(membership=ann.memberships.get(), written="French, de")
    assert rate(unrated, ann, 1).response.language == "fr-CA"
    assert next_task(item=unrated, user=ann) is None


def test_a_lease_keeps_others_off_until_it_expires(unrated, ann, bob):
    held = next_task(item=unrated, user=ann)
    assert next_task(item=unrated, user=ann) == held
    assert next_task(item=unrated, user=bob).cluster != held.cluster
    with pytest.raises(InputError, match="ann is rating"):
        decide_cluster(cluster=held.cluster, revision=0, user=bob, human_score=HumanScore(0))
    Task.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    release_tasks(item=unrated, user=bob)
    assert rate(unrated, bob, 2).cluster == held.cluster
    with pytest.raises(StaleError):
        score_task(task=held, human_score=HumanScore(0))
    assert final(unrated, "rights0")[0] == 2


def test_an_expired_lease_that_nobody_took_still_counts(unrated, ann):
    task = next_task(item=unrated, user=ann)
    Task.objects.update(expires_at=timezone.now() - timedelta(hours=1))
    score_task(task=task, human_score=HumanScore(2))
    assert final(unrated, "rights0")[0] == 2


def test_a_repeated_submission_changes_nothing(client, unrated, ann, bob):
    def turn(action, **fields):
        return client.post(f"/items/{unrated.pk}/queue/turn/", {"action": action, **fields}).json()

    client.force_login(ann)
    task = turn("next")["task"]
    assert "Choose a score" in turn("score", task=task, human_score=7)["problem"]
    first, again = (turn("score", task=task, human_score=score) for score in (2, 0))
    assert first["said"] == "Scored 9 responses: 2."
    assert first["task"] == again["task"]
    assert Rating.objects.count() == 1
    assert "your score of 2 is saved" in again["warning"]
    assert [bool(turn("undo", task=task)["warning"]) for _ in range(2)] == [False, True]
    theirs = next_task(item=unrated, user=bob)
    assert "not yours" in turn("score", task=theirs.pk, human_score=1)["warning"]
    assert not Rating.objects.active().exists()


def test_a_skipped_cluster_goes_to_others_and_can_be_brought_back(unrated, ann, bob):
    skipped = next_task(item=unrated, user=ann)
    skip_task(task=skipped)
    assert next_task(item=unrated, user=ann).cluster != skipped.cluster
    assert next_task(item=unrated, user=bob).cluster == skipped.cluster
    release_tasks(item=unrated, user=bob)
    release_tasks(item=unrated, user=ann, skipped_too=True)
    assert next_task(item=unrated, user=ann).cluster == skipped.cluster


def test_a_flag_goes_to_an_owner_whose_score_decides_the_cluster(unrated, ann, bob, owner):
    flagged = next_task(item=unrated, user=ann)
    with pytest.raises(InputError, match="note"):
        flag_task(task=flagged, note=" ")
    flag_task(task=flagged, note="Is the name enough?")
    run_jobs()
    assert next_task(item=unrated, user=bob).response != flagged.response
    assert rate(unrated, owner, 2).subject.note == "Is the name enough?"
    assert final(unrated, flagged.response.key) == (2, "adjudication", False)
    assert final(unrated, "typo0") == (2, "cluster", False)


def test_an_authors_request_comes_first(unrated, ann, owner):
    refer_response(response=unrated.responses.get(key="gold2"), user=owner)
    rate(unrated, ann, 1, error_kind="slip")
    assert final(unrated, "gold2") == (1, "direct", False)
    assert history_of(unrated.responses.get(key="gold2"))[0].what == "Direct rating, noted as a slip"


def test_reclustering_keeps_decisions_and_exclusions(project, unrated, ann, owner):
    decided = rate(unrated, ann, 2, unticked=[member_of(unrated, "lights0").variant]).cluster
    import_csv(project, "response_id,response\nlate,The Bill of Rihts!\nlater,the bill of right\n", item="civics")
    before = member_of(unrated, "gold0").cluster.number
    change_plan(item=unrated, user=owner, error_level=0.2, tolerance=0.3, second_share=0, audit_share=0)
    run_jobs()
    apart = member_of(unrated, "lights0").cluster
    assert apart.colour == "yellow"
    assert apart.reason == "set_apart"
    assert member_of(unrated, "late").cluster == apart
    assert final(unrated, "lights0")[1:] == ("inferred", True)
    assert {final(unrated, key) for key in ("rights0", "typo1", "later", "longer0")} == {(2, "cluster", False)}
    assert member_of(unrated, "longer0").cluster == decided
    assert member_of(unrated, "gold0").cluster.number == before


def test_undo_takes_back_the_score_the_split_and_the_merge(unrated, ann):
    homes = {key: member_of(unrated, key).cluster for key in ("rights0", "lights0", "longer0")}
    assert homes["rights0"].similar == [homes["longer0"].number]
    task = rate(unrated, ann, 2, unticked=[member_of(unrated, "lights0").variant], merged=homes["rights0"].similar)
    assert [final(unrated, key)[0] for key in homes] == [2, None, 2]
    undo_task(task=task)
    run_jobs()
    assert {key: member_of(unrated, key).cluster for key in homes} == homes
    assert {final(unrated, key) for key in homes} == {(None, "none", True)}
    assert next_task(item=unrated, user=ann).cluster == task.cluster


@pytest.mark.parametrize(("key", "source"), [("lights0", "direct"), ("typo1", "cluster")])
def test_a_member_is_scored_alone_with_its_copies(unrated, ann, key, source):
    first = next_task(item=unrated, user=ann)
    score_alone(task=first, variant=member_of(unrated, key).variant, human_score=HumanScore(1))
    assert rate(unrated, ann, 2).cluster == first.cluster
    assert final(unrated, key) == (1, source, False)
    assert final(unrated, "rights0")[0] == 2


def test_a_member_split_from_a_decided_cluster_loses_its_score_and_gets_it_back_by_a_merge(unrated, ann):
    cluster = rate(unrated, ann, 2).cluster
    [apart] = split_cluster(cluster=cluster, revision=1, user=ann, variants=[member_of(unrated, "typo0").variant])
    assert final(unrated, "typo0") == (None, "none", True)
    events = history_of(unrated.responses.get(key="typo0"))
    assert [(event.by, event.what) for event in events] == [
        (ann, "Taken out of the cluster that was given 2"), (ann, "Cluster decision"),
    ]  # fmt: skip
    with pytest.raises(InputError, match="has a decision"):
        merge_clusters(cluster=apart, revision=apart.revision, user=ann, numbers=[cluster.number])
    merge_clusters(cluster=cluster, revision=cluster.revision, user=ann, numbers=[apart.number])
    assert final(unrated, "typo0") == (2, "cluster", False)


def test_what_cannot_be_split_or_merged_is_refused(project, unrated, ann):
    import_csv(project, "response_id,response\nnegated,not the bill of rights\n", item="civics")
    run_jobs()
    task = next_task(item=unrated, user=ann)
    for changes, message in [
        ({"merged": [member_of(unrated, "negated").cluster.number]}, "stays apart"),
        ({"merged": [member_of(unrated, "droits0").cluster.number]}, "stays apart"),
        ({"merged": [task.cluster.number]}, "no other cluster"),
        ({"unticked": [member_of(unrated, "rights0").variant]}, "representative cannot leave"),
        ({"unticked": [member_of(unrated, "gold0").variant]}, "no longer in"),
        ({}, "first"),
    ]:
        with pytest.raises(InputError, match=message):
            rearrange_task(task=task, **changes)
    assert next_task(item=unrated, user=ann) == task


def test_the_work_shown_for_each_error_level_is_the_work_that_it_brings(project, owner):
    texts = [(f"{start} {idea} {end}", score) for idea, score in IDEAS.items() for start in OPENINGS for end in ENDINGS]
    rows = (f"{text},{'' if at % 7 else score}" for at, (text, score) in enumerate(texts))
    import_csv(project, "response,score\n" + "\n".join(rows), item="plants")
    run_jobs()
    item = project.items.get()
    strict, *_, lax = workloads(item)
    assert strict.responses > lax.responses
    for load in (strict, lax):
        change_plan(item=item, user=owner, error_level=load.error_level, tolerance=0.15, second_share=0, audit_share=0)
        run_jobs()
        assert item.responses.filter(final__is_provisional=True).count() == load.responses
