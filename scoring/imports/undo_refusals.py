"""What stops the undo of an import. These checks only read, so they hold up no writer however long they take."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.imports.reimport.corrections import corrections_among
from scoring.models import Import, Item, Opening, Rating, Referral, Response
from scoring.models.ratings import RatingQuerySet
from scoring.signals import checking_undo

_WORK = {
    Referral: "were sent to the raters",
    Opening: "were opened from a report, which must stay on record",
}


def refusal(reason: str) -> InputError:
    """The error for an undo that has changed nothing."""
    return InputError(f"This import cannot be undone, so nothing was changed. {reason}")


def check_later_imports(batch: Import) -> None:
    """Refuses if a later import has some of the same responses."""
    later = Import.objects.filter(project=batch.project, undone_at=None).exclude(pk=batch.pk)
    # The same file a second time brought nothing of its own.
    leaning = later.filter(rests_on=batch).exclude(
        digest=batch.digest, added=0, revised=0, ratings_added=0, undone_by=None
    )
    if names := list(leaning.order_by("-pk").values_list("file_name", flat=True)):
        raise refusal(f"Later imports have some of the same responses. Undo them first: {_listed(names)}.")


def check_responses(item: Item, batch: Import, responses: QuerySet[Response]) -> None:
    """Refuses if taking these responses of the import away would lose anything that came after it."""
    if revised := list(responses.filter(is_current=False).values_list("key", flat=True)[:4]):
        raise refusal(f"Some of its responses to {item} have been revised since: {_listed(revised)}.")
    responses = responses.exclude(pk__in=corrections_among(responses, item).values("pk"))  # Their work goes back.
    _check_ratings(item, Rating.objects.active().filter(response__in=responses).exclude(batch=batch))
    try:
        checking_undo.send(Item, item=item, responses=responses)
    except InputError as error:
        raise refusal(str(error)) from error
    for model, what in _WORK.items():
        if model._base_manager.filter(response__in=responses).exists():
            raise refusal(f"Some of its responses to {item} {what}.")


def _check_ratings(item: Item, ratings: RatingQuerySet) -> None:
    if not ratings.exists():
        return
    if people := set(ratings.exclude(source=Rating.Source.IMPORTED).values_list("created_by__username", flat=True)):
        raise refusal(f"Its responses to {item} have ratings that would be lost, by {_listed(sorted(people))}.")
    imported = ratings.exclude(batch=None).filter(batch__undone_at=None)
    if later := set(imported.values_list("batch__file_name", flat=True)):
        raise refusal(f"Later imports gave scores to its responses. Undo them first: {_listed(later)}.")
    raise refusal(f"Its responses to {item} have been given scores since, which would be lost.")


def _listed(names: Iterable[Any]) -> str:
    return shortened(", ".join(map(str, names)), 200)
