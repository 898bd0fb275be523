"""An item's held-out responses, as cases to evaluate a version on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scoring.engine.evaluation.cases import LANGUAGE, Case, trait_scores, with_trait
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from scoring.engine.second_opinion import SecondOpinion
from scoring.engine.tables.cells import column_key
from scoring.models import Item, Job, OpinionModel, Response, RubricVersion
from scoring.reports.marking import marks, stored_marks
from scoring.reports.remembering import remembered, scores_stamp
from scoring.reports.representing import Ratings, fairest_ratings
from scoring.reports.truth import truths

Partition = Response.Partition
_TRAIT = "trait:"


class _Row(NamedTuple):
    pk: int
    key: str
    language: str
    attributes: dict[str, str]


class Sample(NamedTuple):
    cases: list[Case]
    keys: list[str]
    """The id of each in imported files."""
    ratings: Ratings


def held_out_sample(item: Item, version: RubricVersion, subgroups: Sequence[str] = ()) -> Sample:
    ratings = fairest_ratings(item, Partition.HELD_OUT)
    responses = item.responses.filter(partition=Partition.HELD_OUT)
    by_id = {row[0]: _Row(*row) for row in responses.values_list(*_Row._fields)}
    rows, marked = [by_id[pk] for pk in ratings.order], marks(item, version, Partition.HELD_OUT, ratings.order)
    cases = []
    for row, own in zip(rows, marked, strict=True):
        human, pair, *_ = ratings.truths.get(row.pk, (None, None))
        groups = {LANGUAGE: row.language} | {name: row.attributes.get(name, "").strip() for name in subgroups}
        cases.append(Case(human, own.score, pair, groups, is_flagged=bool(own.flag), id=row.pk))
    for trait, column in _trait_columns(item, version).items():
        by_human = trait_scores(_human_cells([row.attributes for row in rows], column))
        if by_human is not None:
            cases = with_trait(cases, trait, by_human, [own.traits.get(trait) for own in marked])
    return Sample(cases, [row.key for row in rows], ratings)


def _trait_columns(item: Item, version: RubricVersion) -> dict[str, str]:
    """For each trait, the column that it was last taught from, or else its own name."""
    if not item.is_math:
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
    key = ("doubts", scores_stamp(item), version.pk)
    doubts = remembered(key, lambda: _doubts(item, version, [case for case in cases if case.human is not None]))
    return [case._replace(doubt=doubts.get(case.id, 0)) for case in cases]


def _doubts(item: Item, version: RubricVersion, cases: Sequence[Case]) -> dict[int, float]:
    """The second opinion's, or else how often the same score was wrong on development responses."""
    given, wrong = Counter[int | None](), Counter[int | None]()
    marked = stored_marks(version, Partition.DEVELOPMENT)
    for pk, truth in truths(item, Partition.DEVELOPMENT).items():
        if pk in marked and truth.score is not None:
            given[marked[pk].score] += 1
            wrong[marked[pk].score] += marked[pk].score != truth.score
    doubts = {case.id: (wrong[case.machine] + 1) / (given[case.machine] + 2) for case in cases}
    if stored := OpinionModel.objects.filter(item=item).first():
        model, scores = SecondOpinion.model_validate(stored.content), {case.id: case.machine for case in cases}
        held_out = item.current_responses().filter(partition=Partition.HELD_OUT)
        for pk, text, language in held_out.values_list("pk", "text", "language").iterator():
            if pk in scores and model.speaks(language) and isinstance(reading := try_reading(text, language), Reading):
                doubts[pk] = model.on(reading).doubt(scores[pk])
    return doubts
