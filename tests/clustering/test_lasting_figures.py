"""What a blind check found stays in the figures when its response goes, and is never put on another text."""

import pytest

from clustering.clusters.decisions import undo_decision
from clustering.models import Check, ReviewPlan
from clustering.review.error_level import RandomSample
from clustering.review.quality import double_scoring, rater_records
from clustering.review.queue import next_task
from scoring.engine.errors import InputError
from scoring.imports.undo import undo_import
from scoring.models import Rating
from tests.clustering.steps import decide, member_of, rate, sample
from tests.clustering.test_lasting_checks import any_removal, delete
from tests.support import final, run_jobs

COPIES = [f"rights{number}" for number in range(6)]
CLUSTER = [*COPIES, "typo0", "typo1", "lights0"]


def figures(item):
    records = {record.rater.username: (record.with_raters, record.upheld) for record in rater_records(item)}
    return double_scoring(item), records["ann"], records["bob"]


@any_removal
@pytest.mark.parametrize("keys", [COPIES, CLUSTER])
@pytest.mark.parametrize("blind_score", [0, 2])
def test_a_second_rating_stays_in_the_figures(unrated, doubled, bob, owner, remove, keys, blind_score):
    if rate(unrated, bob, blind_score).subject.is_disputed:
        rate(unrated, owner, 0)
    before = figures(unrated)
    remove(unrated, keys, owner)
    run_jobs()
    assert figures(unrated) == before


def test_a_disagreement_outlasts_the_undone_decision_that_it_was_with(unrated, doubled, bob, owner):
    rate(unrated, bob, 0)
    cluster = member_of(unrated, "typo0").cluster
    undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=True)
    delete(unrated, COPIES[:3], owner)
    delete(unrated, CLUSTER, owner)
    assert double_scoring(unrated) == (0, 1)


def test_a_sampled_error_stays_in_the_figures(client, unrated, ann, bob, owner):
    rate(unrated, ann, 2)
    sample(unrated, "lights0", bob, 0)
    rate(unrated, owner, 0)
    delete(unrated, ["lights0"], owner)
    assert RandomSample.of(unrated, ReviewPlan.of(unrated)).wrong.hits == 1
    assert not Rating.objects.filter(created_by__in=[bob, owner]).exists()
    client.force_login(owner)
    assert 'class="big"' in client.get(f"/items/{unrated.pk}/quality/").text


def test_an_import_with_a_checked_response_cannot_be_undone(project, unrated, doubled, bob, owner):
    rate(unrated, bob, 0)
    with pytest.raises(InputError, match="would be lost"):
        undo_import(batch=project.imports.get(), user=owner)
    assert double_scoring(unrated) == (0, 1)


@any_removal
@pytest.mark.parametrize("is_ruled", [False, True])
def test_no_score_passes_to_a_text_that_nobody_read(client, unrated, doubled, ann, bob, owner, remove, is_ruled):
    rate(unrated, bob, 0)
    if is_ruled:
        rate(unrated, owner, 1)
    remove(unrated, COPIES, owner)
    run_jobs()
    representative = Check.objects.standing().get().response
    assert representative.key not in COPIES
    assert not representative.ratings.exclude(source="cluster").exists()
    assert final(unrated, representative.key) == ((1, "cluster", False) if is_ruled else (2, "cluster", True))
    client.force_login(owner)
    assert "has since been revised or deleted" in client.get(representative.get_absolute_url()).text
    for party in (ann, bob):
        with pytest.raises(InputError, match="rul"):
            decide(unrated, "typo0", party, 2)


def test_a_ruling_that_has_been_passed_on_can_be_undone_and_given_again(unrated, doubled, bob, owner):
    rate(unrated, bob, 0)
    rate(unrated, owner, 1)
    delete(unrated, COPIES, owner)
    cluster = member_of(unrated, "typo0").cluster
    undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=True)
    assert final(unrated, "lights0") == (2, "cluster", True)
    assert next_task(item=unrated, user=owner).kind == "adjudication"
