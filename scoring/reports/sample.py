"""An item's held-out responses with any version's scores, as cases to evaluate that version on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scoring.db.bulk import batched
from scoring.engine.evaluation.cases import LANGUAGE, Case, trait_scores, with_trait
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from scoring.engine.second_opinion import SecondOpinion
from scoring.engine.tables.cells import column_key
from scoring.models import Item, Job, Response, RubricVersion
from scoring.reports.cache import cached, scores_stamp
from scoring.reports.fair_sample import FairSample, fairest_sample
from scoring.reports.human_scores import individual_scores
from scoring.scores.machine import results_of, scorer_of
from scoring.scores.question_columns import columns_of_question
from scoring.scores.second_opinion import opinion_model_of

Partition = Response.Partition
_TRAIT = "trait:"


class RubricScore(NamedTuple):
    score: Score | None
    flag: str
    traits: Mapping[str, int]


def stored_rubric_scores(version: RubricVersion, partition: str) -> dict[int, RubricScore]:
    stored = version.machine_scores.filter(response__is_current=True, response__partition=partition)
    return {pk: RubricScore(*rest) for pk, *rest in stored.values_list("response", *RubricScore._fields)}


def rubric_scores(item: Item, version: RubricVersion, partition: str, ids: Sequence[int]) -> list[RubricScore]:
    """Scores that are not stored are worked out here. Only the scoring job stores any."""
    known = stored_rubric_scores(version, partition)
    if missing := [pk for pk in ids if pk not in known]:
        known |= _score(item, version, missing)
    return [known[pk] for pk in ids]


def _score(item: Item, version: RubricVersion, ids: Sequence[int]) -> dict[int, RubricScore]:
    responses = [response for own in batched(ids) for response in item.responses.filter(pk__in=own)]
    results = results_of(scorer_of(version), responses)
    return {
        response.pk: RubricScore(result.score, result.flag, result.traits)
        for response, result in zip(responses, results, strict=True)
    }


class _Row(NamedTuple):
    pk: int
    key: str
    language: str
    attributes: dict[str, str]


class HeldOutSample(NamedTuple):
    cases: list[Case]
    keys: list[str]
    """The id of each in imported files."""
    ratings: FairSample


def held_out_sample(item: Item, version: RubricVersion, subgroups: Sequence[str] = ()) -> HeldOutSample:
    ratings = fairest_sample(item, Partition.HELD_OUT)
    responses = item.responses.filter(partition=Partition.HELD_OUT)
    by_id = {row[0]: _Row(*row) for row in responses.values_list(*_Row._fields)}
    rows, marked = [by_id[pk] for pk in ratings.order], rubric_scores(item, version, Partition.HELD_OUT, ratings.order)
    cases = []
    for row, own in zip(rows, marked, strict=True):
        human, pair, *_ = ratings.individual_scores.get(row.pk, (None, None))
        groups = {LANGUAGE: row.language} | {name: row.attributes.get(name, "").strip() for name in subgroups}
        cases.append(Case(human, own.score, pair, groups, is_flagged=bool(own.flag), id=row.pk))
    for trait, column in _trait_columns(item, version).items():
        by_human = trait_scores(_human_cells([row.attributes for row in rows], column))
        if by_human is not None:
            cases = with_trait(cases, trait, by_human, [own.traits.get(trait) for own in marked])
    return HeldOutSample(cases, [row.key for row in rows], ratings)


def _trait_columns(item: Item, version: RubricVersion) -> dict[str, str]:
    """For each trait, the column that it was last taught from, or else its own name."""
    if version.any_rubric.kind != "math":
        return {}
    taught: dict[str, str] = {}
    for settings in item.jobs.filter(kind=Job.Kind.LEARN).order_by("pk").values_list("settings", flat=True):
        taught |= {trait: column for column, trait in settings.get("columns", {}).items()}
    return {trait.name: taught.get(trait.name, trait.name) for trait in version.rubric.traits}


def _human_cells(attributes: Sequence[Mapping[str, str]], column: str) -> list[str]:
    """In a file that a machine has scored, the `trait:` columns are the machine's own."""
    keys = {name: column_key(name) for name in dict.fromkeys(name for cells in attributes for name in cells)}
    wanted = column_key(column).removeprefix(_TRAIT)
    plain, prefixed, by_machine = (
        [name for name, key in keys.items() if key == each] for each in (wanted, _TRAIT + wanted, "machine_score")
    )

    def cell_of(cells: Mapping[str, str]) -> str:
        names = plain if any(name in cells for name in by_machine) else plain + prefixed
        return next((cells[name] for name in names if name in cells), "")

    return [cell_of(cells) for cells in attributes]


def with_doubts(item: Item, version: RubricVersion, cases: Sequence[Case]) -> list[Case]:
    """No held-out human score has a part in them."""
    key = ("doubts", scores_stamp(item), version.pk, columns_of_question(item))
    doubts = cached(key, lambda: _doubts(item, version, [case for case in cases if case.human is not None]))
    return [case._replace(doubt=doubts.get(case.id, 0)) for case in cases]


def _doubts(item: Item, version: RubricVersion, cases: Sequence[Case]) -> dict[int, float]:
    """The second opinion's, or else how often the same score was wrong on development responses."""
    given, wrong = Counter[Score | None](), Counter[Score | None]()
    marked = stored_rubric_scores(version, Partition.DEVELOPMENT)
    for pk, human in individual_scores(item, Partition.DEVELOPMENT).items():
        if pk in marked and human.score is not None:
            given[marked[pk].score] += 1
            wrong[marked[pk].score] += marked[pk].score != human.score
    doubts = {case.id: (wrong[case.machine] + 1) / (given[case.machine] + 2) for case in cases}
    if stored := opinion_model_of(item):
        model, scores = SecondOpinion.model_validate(stored.content), {case.id: case.machine for case in cases}
        held_out = item.current_responses().filter(partition=Partition.HELD_OUT)
        for pk, text, language in held_out.values_list("pk", "text", "language").iterator():
            if pk in scores and model.speaks(language) and isinstance(reading := try_reading(text, language), Reading):
                doubts[pk] = model.on(reading).doubt(scores[pk])
    return doubts
