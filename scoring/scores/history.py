"""Who decided what about a response, and when."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from scoring.models import FinalScore, Rating, Response, User


class HistoryEntry(NamedTuple):
    at: datetime
    by: User | None
    what: str
    score: str = ""
    is_final: bool = False
    undoable: Rating | None = None
    """The rating, if the response's page can undo it."""


def history_of(response: Response, *, with_computed: bool = True) -> list[HistoryEntry]:
    """The latest first. Without `with_computed`, it has only what people did."""
    final = response.final
    events = []
    machine_scores = response.machine_scores.select_related("version__created_by").defer("version__content")
    for machine in machine_scores if with_computed else ():
        version, is_final = machine.version, final.source == FinalScore.Source.RUBRIC and final.machine_id == machine.pk
        score = "–" if machine.score is None else str(machine.score)
        events.append(HistoryEntry(version.created_at, version.created_by, f"The rubric's {version}", score, is_final))
    if with_computed and final.source == FinalScore.Source.INFERRED:
        events.append(HistoryEntry(final.changed_at, None, response.estimate.basis, str(final), is_final=True))
    ratings = Rating.objects.filter(
        Q(response=response) | Q(pk__in=response.coverage.values("rating")), supersedes=None
    )
    for rating in ratings.select_related("created_by", "superseded_by__created_by"):
        events += _events_of(rating, is_final=final.rating_id == rating.pk)
    for coverage in response.coverage.select_related("rating", "withdrawn_by"):
        if coverage.withdrawn_at:
            what = f"Taken out of the cluster that was given {coverage.rating}"
            events.append(HistoryEntry(coverage.withdrawn_at, coverage.withdrawn_by, what))
    return sorted(events, key=lambda event: event.at, reverse=True)


def _events_of(rating: Rating, *, is_final: bool) -> list[HistoryEntry]:
    source = "Second rating" if rating.is_second else rating.get_source_display()
    what = f"{source}, noted as {rating.get_error_kind_display().lower()}" if rating.error_kind else source
    undo = getattr(rating, "superseded_by", None)
    is_own = rating.source in (Rating.Source.DIRECT, Rating.Source.ADJUDICATION) and not rating.is_second
    made = HistoryEntry(
        rating.created_at, rating.created_by, what, str(rating), is_final, rating if is_own and not undo else None
    )
    return (
        [made, HistoryEntry(undo.created_at, undo.created_by, f"Undid the {source.lower()} of {rating}")]
        if undo
        else [made]
    )
