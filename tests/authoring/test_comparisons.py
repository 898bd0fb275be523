import numpy as np
import pytest

from authoring.comparisons import job as comparison_job
from authoring.comparisons.plans import ComparisonPlan, start_comparison
from authoring.comparisons.results import comparison_results
from authoring.engine.comparison.metrics import approach_metrics, item_draws, tally_round
from authoring.engine.comparison.splits import learn_and_score, stratified_split
from authoring.engine.learning.examples import Example
from scoring.engine.errors import InputError
from scoring.jobs.queue import cancel_job
from scoring.jobs.runner import run_job
from scoring.models import Job
from scoring.projects.items import create_item
from scoring.reports.exposure import exposure_of
from scoring.reports.fair_sample import fairest_sample
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import import_csv, publish, rubric, run_jobs, trait


@pytest.fixture
def item(project):
    kinds = ["no idea", "it is 48", "2*16 so 48"]
    rows = [f"{kind}. Bye{'!' * number},{score}" for score, kind in enumerate(kinds) for number in range(20)]
    item = import_csv(project, "response,score\n" + "\n".join(rows), item="q").items[0]
    publish(item, rubric(trait("Answer", ["48"])))
    publish(item)
    return item


def finished(item, owner, contenders, splits):
    job = start_comparison(items=[item], contenders=contenders, user=owner, splits=splits)
    run_jobs()
    job.refresh_from_db()
    return job


def test_splits_are_stratified_seeded_and_differ():
    scores = [0] * 40 + [1] * 8 + [2]
    training, tested = stratified_split(scores, 0, 0)
    assert sorted(training + tested) == list(range(49))
    assert [scores[at] for at in tested] == [0] * 10 + [1] * 2
    assert stratified_split(scores, 0, 0)[1] == tested != stratified_split(scores, 0, 1)[1]


def test_unscored_counts_as_wrong_and_items_count_alike():
    one = item_draws([tally_round([0, 1], [[0, 1], [0, None]]), tally_round([0, 1], [[0, 1], [0, 1]])] * 5, (0, 1), 0)
    other = item_draws([tally_round([0, 1] * 50, [[0, 1] * 50] * 2)], (0, 1), 1)
    first, second = approach_metrics([one, other])
    assert first.metrics["uar"].value == 1
    assert second.metrics["uar"].value == 0.875
    assert second.unscored_share == 0.125
    assert np.allclose([second.leads["uar"].low, second.leads["uar"].high], [-0.2, -0.05])


def test_two_splits_that_happen_to_agree_prove_no_lead():
    human = [0, 1] * 20
    by_one = tally_round(human, [[1, 0] * 3 + human[6:], human[:-4] + [1, 0] * 2])
    lead = approach_metrics([item_draws([by_one, by_one], (0, 1), 0)])[1].leads["uar"]
    assert lead.low < 0 < lead.value < lead.high


def test_a_forest_with_nothing_to_go_by_gives_no_score():
    examples = [Example("same", score) for score in (0, 1) * 6]
    assert learn_and_score("word", examples, examples[:2], min_score=0, seed=0) == [None, None]


def test_versions_and_a_forest_on_held_out_responses(client, item, owner):
    job = finished(item, owner, ["version-1", "in-use", "char"], splits=0)
    results = comparison_results(job)
    assert [line.measured.metrics["uar"].value for line in results.overall[:2]] == pytest.approx([2 / 3, 1])
    assert results.findings[0] == "Rubric in use is ahead of Version 1 by 0.333 in agreement (UAR)."
    assert exposure_of(item, item.version).other_trials == 1
    client.force_login(owner)
    assert results.findings[0] in client.get(f"/comparisons/{job.pk}/?download").text
    assert item.project.events.filter(kind="export", created_by=owner).count() == 1


def test_the_held_out_test_leaves_out_the_ratings_that_the_report_does(item, owner, monkeypatch):
    monkeypatch.setattr("scoring.reports.fair_sample.FEWEST", 10)
    import_csv(item.project, "response\n" + "it is 48\n" * 40, item="q")
    doubtful = item.responses.get(pk=fairest_sample(item, "held_out").unrated[-1])
    rate_response(response=doubtful, user=owner, human_score=HumanScore(0))
    [result] = comparison_results(finished(item, owner, ["version-1", "in-use"], splits=0)).items
    assert result.responses == 15
    assert not result.is_biased
    assert result.lines[1].measured.metrics["uar"].value == 1


@pytest.mark.slow
def test_the_protocol_learns_afresh_and_never_meets_a_held_out_response(item, owner, monkeypatch):
    prepared_searches = []

    def watched(method, training, tested, **options):
        prepared_searches.append(({each.response for each in training}, {each.response for each in tested}))
        return learn_and_score(method, training, tested, **options)

    monkeypatch.setattr(comparison_job, "learn_and_score", watched)
    [result] = comparison_results(finished(item, owner, ["in-use", "paper"], splits=2)).items
    development = set(item.responses.filter(partition="development").values_list("text", flat=True))
    assert [(training | tested, training & tested) for training, tested in prepared_searches] == [
        (development, set())
    ] * 2
    assert prepared_searches[0] != prepared_searches[1]
    assert result.tests == 2
    assert exposure_of(item, item.version).other_trials == 0
    assert result.lines[1].measured.metrics["uar"].value > 0.8


def test_a_stopped_comparison_keeps_its_tests_and_goes_on_from_them(item, owner, monkeypatch):
    job, seeds = start_comparison(items=[item], contenders=["in-use", "word"], user=owner, splits=3), []

    def cancelling(method, training, tested, *, seed, **options):
        seeds.append(seed)
        if seed == 0:
            cancel_job(job)
        return [0] * len(tested)

    monkeypatch.setattr(comparison_job, "learn_and_score", cancelling)
    monkeypatch.setattr("scoring.jobs.runner._REPORT_SECONDS", 0)
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert comparison_results(job).items[0].tests == 1
    Job.objects.filter(pk=job.pk).update(state="queued", cancel_requested=False)
    run_jobs()
    assert seeds == [0, 1, 2]


def test_what_cannot_be_compared_is_refused_or_left_out(item, owner):
    short = create_item(project=item.project, key="short", min_score=0, max_score=1, kind="short")
    job = start_comparison(items=[short, item], contenders=["paper", "char"], user=owner)
    assert job.item == item
    assert ComparisonPlan.of(job).splits == 30
    assert ComparisonPlan.of(job).skipped == ["short: Rubrics and forests are learned for math-plus-text items only."]
    for contenders, message in ((["paper"], "from 2 to"), (["in-use", "version-9"], "no version 9")):
        with pytest.raises(InputError, match=message):
            start_comparison(items=[item], contenders=contenders, user=owner)
