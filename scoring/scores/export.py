"""The table of final scores."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet
from pydantic_core import from_json

from scoring.db.bulk import as_text, batched
from scoring.db.prepared_values import IdSet, id_set, prepared_values
from scoring.db.queries import snapshot
from scoring.engine.flags import Flag
from scoring.engine.points import Score
from scoring.engine.spans import written_spans
from scoring.engine.tables.cells import named_apart
from scoring.engine.tables.writing import Cell, Format, table_chunks
from scoring.feedback.reasons import Reasons, RubricOpinion, reasons_for
from scoring.feedback.vetted import Wordings, passed, vetted_wordings
from scoring.models import FinalScore, Import, Item, Rating, Response
from scoring.scores.answers import highlighted_text

_IDS = ["item", "response_id", "student_id", "language", "response", "score", "score2"]
_SCORES = ["final_score", "code", "source", "provisional", "explanation", "machine_score"]
_DETAILS = ["flag", "feedback", "cluster", "rubric_version", "engine_version", "partition"]
_SOURCE_LABELS = dict(Rating.Source.choices)
_ROWS_AT_ONCE = 500
_MOST_OPINIONS = 1000


_PATHS = (
    *("pk", "key", "student_id", "language", "text", "spans_json", "attributes_json", "partition", "traits_json"),
    *("final__score", "final__code", "final__is_provisional", "final__source", "final__rating__created_at"),
    *("final__rating__created_by__username", "estimate__cluster", "estimate__basis", "estimate__flag"),
    *(f"final__machine__{name}" for name in ("score", "explanation", "flag", "feedback", "engine_version")),
    *("final__machine__version__number", "final__rating__traits", "final__rating__comment"),
)
_AS_TEXT = {
    "spans_json": as_text("spans"),
    "attributes_json": as_text("attributes"),
    "traits_json": as_text("final__machine__traits"),
}


def export_chunks(items: Sequence[Item], file_format: Format | str = Format.CSV) -> Iterator[bytes]:
    """The file, as it stood at one moment, in pieces to stream. `Format(...).media_type` is its type."""
    with snapshot():
        fresh = Item.objects.filter(pk__in=[item.pk for item in items]).select_related("version")
        yield from table_chunks(export_rows(list(fresh)), Format(file_format), for_excel=True)


def export_rows(items: Sequence[Item]) -> Iterator[list[Cell]]:
    """The header, then each item's current responses in the order of import."""
    items = sorted(items, key=attrgetter("pk"))
    rubrics = (item.version.any_rubric for item in items if item.version)
    traits = list(dict.fromkeys(trait.name for rubric in rubrics for trait in rubric.traits))
    has_spans, attributes = _further_columns(items)
    ours = [*_IDS, *_SCORES, *(f"trait:{name}" for name in traits), *_DETAILS, *["spans", "highlighted"] * has_spans]
    yield [*ours, *named_apart(attributes, ours)]
    for item in items:
        by_rubric = lru_cache(_MOST_OPINIONS)(partial(_by_rubric, item, traits))
        rows = item.current_responses().order_by("pk").annotate(**_AS_TEXT).values_list(*_PATHS, named=True)
        for row_batch in batched(rows.iterator(_ROWS_AT_ONCE), _ROWS_AT_ONCE):
            scores = _imported_scores(id_set(row.pk for row in row_batch))
            imported = {(pk, is_second): score for pk, is_second, score in scores}
            vetted = vetted_wordings(row.pk for row in row_batch if row.final__rating__comment)
            for row in row_batch:
                cells = _cells(item, row, imported, vetted, by_rubric)
                if has_spans:
                    spans = from_json(row.spans_json)
                    response = Response(text=row.text, spans=spans, language=row.language)
                    cells += [written_spans(spans), highlighted_text(item, response)]
                if attributes:
                    values = from_json(row.attributes_json)
                    cells += [values.get(name, "") for name in attributes]
                yield cells


def _further_columns(items: Sequence[Item]) -> tuple[bool, list[str]]:
    """Whether there are highlights, and the attributes in the order of the files that they came in.

    Those that no file lists follow in alphabetical order. PostgreSQL does not keep the order in which they are stored.
    """
    has_spans, names, import_ids = False, set[str](), set[int | None]()
    for item in items:
        responses = item.current_responses().values_list(_AS_TEXT["spans_json"], _AS_TEXT["attributes_json"], "batch")
        for spans, attributes, batch in responses.order_by().distinct().iterator():
            has_spans = has_spans or bool(from_json(spans))
            names.update(from_json(attributes))
            import_ids.add(batch)
    imports = Import.objects.filter(project__in={item.project_id for item in items}).order_by("pk")
    headers = (header for pk, header in imports.values_list("pk", "attribute_names") if pk in import_ids)
    listed = [name for header in headers for name in header if name in names]
    return has_spans, list(dict.fromkeys([*listed, *sorted(names)]))


@prepared_values
def _imported_scores(ids: IdSet) -> QuerySet[Rating, tuple[int, bool, Score | None]]:
    ratings = Rating.objects.active().filter(response__any_of=ids, source=Rating.Source.IMPORTED).order_by("pk")
    return ratings.values_list("response", "is_second", "score")


class _ByRubric(NamedTuple):
    """What follows from a machine score's traits, which many responses have in common."""

    opinion: RubricOpinion | None
    trait_cells: list[Cell]
    reasons: Reasons
    """Unless a rating counts."""


def _by_rubric(
    item: Item, traits: list[str], score: Score | None, traits_json: str | None, feedback: str | None
) -> _ByRubric:
    """With no machine score, all three of its fields are None."""
    own_traits = from_json(traits_json or "{}")
    opinion = None if feedback is None else RubricOpinion(score, own_traits, feedback)
    return _ByRubric(opinion, list(map(own_traits.get, traits)), reasons_for(item, opinion, rated=None))


def _cells(
    item: Item,
    row: Any,
    imported: dict[tuple[int, bool], Score | None],
    vetted: Wordings,
    by_rubric: Callable[[Score | None, str | None, str | None], _ByRubric],
) -> list[Cell]:
    opinion, trait_cells, reasons = by_rubric(row.final__machine__score, row.traits_json, row.final__machine__feedback)
    if row.final__rating__created_at:
        comments = passed(row.final__rating__comment.splitlines(), row.pk, vetted)
        reasons = reasons_for(item, opinion, rated=(row.final__score, row.final__rating__traits, comments))
    flag = (row.estimate__flag or "") if row.final__machine__flag is None else row.final__machine__flag
    explanation = _explain(row, flag, reasons)
    return [
        *(item.key, row.key, row.student_id, row.language, row.text),
        *(imported.get((row.pk, False)), imported.get((row.pk, True))),
        *(row.final__score, row.final__code, row.final__source, int(row.final__is_provisional), explanation),
        row.final__machine__score,
        *trait_cells,
        flag,
        reasons.feedback,
        *(row.estimate__cluster, row.final__machine__version__number, row.final__machine__engine_version),
        row.partition,
    ]


def _explain(row: Any, flag: str, reasons: Reasons) -> str:
    """Where the final score came from, and then the rubric's explanation, unless a person overruled it."""
    source, rated_at = row.final__source, row.final__rating__created_at
    explanation: str | None = row.final__machine__explanation
    if rated_at:
        who = "" if source == Rating.Source.IMPORTED else f" by {row.final__rating__created_by__username}"
        origin = f"{_SOURCE_LABELS[source]}{who} on {rated_at.date()}."
        if ticked := row.final__rating__traits:
            origin += f"\nThe rater ticked: {'; '.join(ticked)}."
    elif source == FinalScore.Source.INFERRED:
        origin = row.estimate__basis or ""
    elif explanation is not None:
        return explanation
    elif flag:
        return f"Not scored. {Flag(flag).description}."
    else:
        return "Neither a rubric nor a person has scored anything like it."
    if explanation is None:
        return origin
    if reasons.is_overruled:
        return f"{origin}\nThis overrules the rubric, so machine_score and the trait columns are not the reason for it."
    return f"{origin}\nThe rubric gives {row.final__machine__score}:\n{explanation}"
