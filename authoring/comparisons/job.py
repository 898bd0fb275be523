"""The comparison job. It stores each finished test, so a cancelled one keeps them and a restarted one goes on."""

import hashlib
from collections.abc import Sequence

from authoring.comparisons.plans import ComparedItem, ComparisonPlan, Rated, approach_label, rated_responses
from authoring.engine.comparison.metrics import tally_round
from authoring.engine.comparison.splits import METHODS, learn_and_score, stratified_split
from authoring.learning.request import guidance_of
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.jobs.runner import JobAttempt
from scoring.models import Item, Response
from scoring.reports.fair_sample import fairest_sample
from scoring.reports.sample import rubric_scores

Partition = Response.Partition


def run_comparison(run: JobAttempt) -> None:
    plan = ComparisonPlan.of(run.job)
    run.result = {"items": run.job.result.get("items", {})}
    for place, entry in enumerate(plan.entries):
        item = run.job.item.project.items.get(pk=entry.item)
        try:
            _test_item(run, plan, place, item)
        except InputError as error:
            raise InputError(f"{item}: {error}") from error
        if place + 1 < len(plan.entries):
            run.checkpoint((place + 1) / len(plan.entries))


def _test_item(run: JobAttempt, plan: ComparisonPlan, place: int, item: Item) -> None:
    partition = Partition.DEVELOPMENT if plan.splits else Partition.HELD_OUT
    development = rated_responses(item, Partition.DEVELOPMENT)
    pool = development if plan.splits else rated_responses(item, partition)
    by_version = _version_scores(item, plan.entries[place], pool, partition)
    digest = hashlib.sha256(repr((development, pool)).encode()).hexdigest()
    own = run.result["items"].get(str(item.pk), {})
    if own.get("digest") != digest:
        own = {"digest": digest, "responses": len(pool), "scale": [item.min_score, item.max_score], "rounds": []}
        ratings = fairest_sample(item, partition)
        own["is_biased"] = ratings.is_biased or bool(plan.splits and ratings.set_aside)
        run.result["items"][str(item.pk)] = own
    tests = plan.splits or 1
    for number in range(len(own["rounds"]), tests):
        training, tested = development, pool
        if plan.splits:
            places = stratified_split([each.example.score for each in pool], run.job.seed, number)
            training, tested = ([pool[at] for at in side] for side in places)
        if not tested:
            raise InputError("It no longer has rated responses to test on.")
        examples, questions = ([each.example for each in side] for side in (training, tested))
        scores = []
        for step, name in enumerate(plan.contenders):
            if name in METHODS:
                run.result["stage"] = f"{item}, test {number + 1} of {tests}: {approach_label(name)}"
                run.checkpoint((place + (number + step / len(plan.contenders)) / tests) / len(plan.entries))
                seed = run.job.seed + number
                scores.append(
                    learn_and_score(
                        name, examples, questions, min_score=item.min_score, seed=seed, guidance=guidance_of(item)
                    )
                )
            else:
                scores.append([by_version[name][each.id] for each in tested])
        own["rounds"].append(tally_round([each.score for each in questions], scores))
        if not plan.splits:
            _record_trials(run, plan, item)


def _version_scores(
    item: Item, entry: ComparedItem, pool: Sequence[Rated], partition: str
) -> dict[str, dict[int, Score | None]]:
    ids, scores = [each.id for each in pool], {}
    for name, number in entry.versions.items():
        marked = rubric_scores(item, item.versions.get(number=number), partition, ids)
        scores[name] = {pk: own.score for pk, own in zip(ids, marked, strict=True)}
    return scores


def _record_trials(run: JobAttempt, plan: ComparisonPlan, item: Item) -> None:
    with run.committing():
        for name in plan.contenders:
            if name in METHODS:
                item.held_out_trials.get_or_create(name=f"{METHODS[name]}, in comparison {run.job.pk}")
