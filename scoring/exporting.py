"""The table of final scores."""

from collections.abc import Iterator, Sequence

from scoring.answers import highlighted_text
from scoring.engine.flags import Flag
from scoring.engine.tables.cells import column_key, written_spans
from scoring.engine.tables.writing import Cell
from scoring.models import Item, Response
from scoring.ratings import imported_scores

_IDS = ["item", "response_id", "student_id", "language", "response", "score", "score2"]
_SCORES = ["final_score", "code", "source", "provisional", "explanation", "machine_score"]
_DETAILS = ["flag", "feedback", "cluster", "rubric_version", "engine_version", "partition"]


def export_rows(items: Sequence[Item]) -> Iterator[list[Cell]]:
    """The header, then each current response in the order of import."""
    responses = Response.objects.filter(item__in=items, is_current=True).order_by("item__key", "pk")
    rubrics = (item.version.rubric for item in items if item.version and item.is_math)
    traits = list(dict.fromkeys(trait.name for rubric in rubrics for trait in rubric.traits))
    has_spans = responses.exclude(spans=[]).exists()
    attributes = list(
        dict.fromkeys(name for own in responses.values_list("attributes", flat=True).iterator() for name in own)
    )
    ours = [*_IDS, *_SCORES, *(f"trait:{name}" for name in traits), *_DETAILS, *["spans", "highlighted"] * has_spans]
    taken = set(map(column_key, ours))
    yield [*ours, *(f"attribute:{name}" if column_key(name) in taken else name for name in attributes)]

    imported, own = imported_scores(items), {item.pk: item for item in items}
    related = ("item", "estimate", "final__machine__version", "final__rating__created_by")
    for response in responses.select_related(*related).defer("final__machine__version__content").iterator():
        final, machine = response.final, response.final.machine
        yield [
            *(response.item.key, response.key, response.student_id, response.language, response.text),
            *(imported.get((response.pk, is_second)) for is_second in (False, True)),
            *(final.score, final.code, final.source, int(final.is_provisional), explain_final(response)),
            machine.score if machine else None,
            *(machine.traits.get(name) if machine else None for name in traits),
            response.flag,
            machine.feedback if machine and machine.score == final.score else "",
            response.estimate.cluster if hasattr(response, "estimate") else None,
            *((machine.version.number, machine.engine_version) if machine else (None, None)),
            response.partition,
            *([written_spans(response.spans), highlighted_text(own[response.item_id], response)] if has_spans else ()),
            *(response.attributes.get(name, "") for name in attributes),
        ]


def explain_final(response: Response) -> str:
    """Where the final score came from, and then what the rubric made of the response."""
    final, machine, rating = response.final, response.final.machine, response.final.rating
    if rating:
        who = "" if rating.source == rating.Source.IMPORTED else f" by {rating.created_by}"
        origin = f"{rating.get_source_display()}{who} on {rating.created_at:%Y-%m-%d}."
    elif final.source == final.Source.INFERRED:
        origin = response.estimate.basis
    elif machine:
        return machine.explanation
    else:
        return (
            f"Not scored. {Flag(response.flag).description}."
            if response.flag
            else "Neither a rubric nor a person has scored anything like it."
        )
    if not machine:
        return origin
    return (
        f"{origin}\nThe rubric gives {'no score' if machine.score is None else machine.score}:\n{machine.explanation}"
    )
