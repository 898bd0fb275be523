"""Takes an import back, unless that would lose someone's work."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import SET_NULL, Model, QuerySet
from django.utils import timezone

from scoring.db.bulk import batched, delete_rows, insert_rows
from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.imports.items import put_in_state, state_of
from scoring.imports.store import replaced_by
from scoring.jobs.queue import ROUTINE, rescore, stop_jobs
from scoring.models import (
    BlindTurn,
    Coverage,
    Estimate,
    Event,
    FinalScore,
    Import,
    Item,
    MachineScore,
    Opening,
    Rating,
    Referral,
    Response,
    ResponseOpinion,
    Staging,
    User,
)
from scoring.projects.audit_log import record
from scoring.projects.hidden import abandon, discard, open_staging
from scoring.projects.owned_rows import Reference, references, target_of
from scoring.scores.final import announce_finals, drop_imported_scores, refresh_finals
from scoring.signals import checking_undo, undoing_item, undoing_responses

_DERIVED = (FinalScore, MachineScore, Estimate, ResponseOpinion, Rating)
"""These go with their response. Ratings that people gave here are looked for separately."""
_DELETED_AT_ONCE = 5_000
_WORK = {
    Referral: "were sent to the raters",
    Opening: "were opened from a report, which must stay on record",
}


def undo_import(*, batch: Import, user: User) -> list[Item]:
    """Deletes its responses, withdraws its scores, and brings back the texts and items as they were.

    Returns the items that it had made and that stay, because they have been worked on.
    """
    with transaction.atomic():
        items = list(batch.project.items.select_for_update())
        batch.refresh_from_db()
        if batch.undone_at:
            raise InputError(f"{batch} has been undone already.")
        _check_later_imports(batch)
        hidden = open_staging()
        with_responses = set(batch.responses.values_list("item", flat=True).distinct())
        with_scores = set(_scores_for_others(batch).values_list("response__item", flat=True).distinct())
        changed = [item for item in items if item.pk in with_responses | with_scores]
        for item in changed:
            item.lock()
            # They would go on to store what they worked out from the responses that are leaving.
            stop_jobs(item.jobs.filter(kind__in=ROUTINE))
            if item.pk in with_responses:
                _take_responses(item, batch, hidden)
            _withdraw_scores(item, batch, user)
            rescore(item, user)
        kept = [item for item in items if item.key in batch.item_changes and not _take_back(item, batch, user)]
        batch.undone_at, batch.undone_by = timezone.now(), user
        batch.save()
        record(batch.project, user, Event.Kind.DELETION, f"Undid the import of {batch}.")
        abandon(hidden)
        if batch.added + batch.revised <= _DELETED_AT_ONCE:
            discard(hidden.project)
    return kept


def _refusal(reason: str) -> InputError:
    return InputError(f"This import cannot be undone, so nothing was changed. {reason}")


def _check_later_imports(batch: Import) -> None:
    later = Import.objects.filter(project=batch.project, undone_at=None).exclude(pk=batch.pk)
    # The same file a second time brought nothing of its own.
    leaning = later.filter(rests_on=batch).exclude(digest=batch.digest, added=0, revised=0, ratings_added=0)
    if names := list(leaning.order_by("-pk").values_list("file_name", flat=True)):
        raise _refusal(f"Later imports have some of the same responses. Undo them first: {_listed(names)}.")


def _scores_for_others(batch: Import) -> QuerySet[Rating]:
    """Those that it gave to responses which were there before it."""
    return batch.ratings.active().exclude(response__batch=batch)


def _take_responses(item: Item, batch: Import, hidden: Staging) -> None:
    own = item.responses.filter(batch=batch)
    if revised := list(own.filter(is_current=False).values_list("key", flat=True)[:4]):
        raise _refusal(f"Some of its responses to {item} have been revised since: {_listed(revised)}.")
    rated = Rating.objects.filter(response__in=own).exclude(batch=batch)
    if by_people := Counter(
        rated.exclude(source=Rating.Source.IMPORTED).values_list("created_by__username", flat=True)
    ):
        raise _refusal(f"Its responses to {item} have ratings that would be lost, by {_listed(by_people)}.")
    if later := set(
        rated.filter(batch__isnull=False, batch__undone_at=None).values_list("batch__file_name", flat=True)
    ):
        raise _refusal(f"Later imports gave scores to its responses. Undo them first: {_listed(later)}.")
    if rated.active().exists():
        raise _refusal(f"Its responses to {item} have been given scores since, which would be lost.")
    try:
        checking_undo.send(Item, item=item, responses=own)
    except InputError as error:
        raise _refusal(str(error)) from error
    undoing_responses.send(Item, item=item, responses=own)
    delete_rows(Coverage.objects.filter(response__in=own))  # The decisions stay, with the responses that were shown.
    delete_rows(BlindTurn.objects.filter(response__in=own))
    for field in _references_to(Response, besides=_DERIVED):
        referring = field.model._base_manager.filter(**{f"{field.name}__in": own})
        if field.remote_field.on_delete is SET_NULL:
            referring.update(**{field.name: None})
        elif referring.exists():
            what = _WORK.get(field.model, f"have {field.model._meta.verbose_name_plural}, which would be lost")
            raise _refusal(f"Some of its responses to {item} {what}.")

    hidden_item = Item.objects.create(project=hidden.project, key=str(item.pk))
    own.update(item=hidden_item, is_current=False)
    earlier = replaced_by(hidden_item, item)
    earlier.update(is_current=True)
    refresh_finals(item, list(earlier.values_list("pk", flat=True)))
    announce_finals(item, earlier)


def _withdraw_scores(item: Item, batch: Import, user: User) -> None:
    """As any undo does, it supersedes them, so they stay in each response's history."""
    given = list(batch.ratings.active().filter(response__item=item).values_list("pk", "response"))
    for row_batch in batched(given):
        insert_rows(Rating, ["supersedes", "response"], row_batch, source=Rating.Source.IMPORTED, created_by=user)
    if given:
        drop_imported_scores(item, batch)


def _take_back(item: Item, batch: Import, user: User) -> bool:
    """Whether the item is now as before the import, or gone if it was new."""
    change = batch.item_changes[item.key]
    is_as_left = state_of(item) == change["after"]
    if change["before"]:
        if not is_as_left:
            raise _refusal(f"The item {item} has been changed since.")
        try:
            put_in_state(item, change["before"], user)
        except InputError as error:
            raise _refusal(f"{item}: {error}") from error
        return True
    with suppress(InputError), transaction.atomic():
        undoing_item.send(Item, item=item)
        item.jobs.filter(kind__in=ROUTINE).delete()
        delete_rows(item.texts.all())
        uses = (field.model._base_manager.filter(**{field.name: item}).exists() for field in _references_to(Item))
        if not is_as_left or any(uses):
            raise InputError
        delete_rows(Item.objects.filter(pk=item.pk))
        return True
    return False


def _references_to(target: type[Model], besides: Iterable[type[Model]] = ()) -> Iterator[Reference]:
    """From every installed app, so that a model added later stops an undo instead of losing its rows."""
    for model in apps.get_models(include_auto_created=True):
        yield from (field for field in references(model) if target_of(field) is target and model not in besides)


def _listed(names: Iterable[Any]) -> str:
    return shortened(", ".join(map(str, names)), 200)
