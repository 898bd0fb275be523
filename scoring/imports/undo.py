"""Takes an import back, unless that would lose someone's work.

A small import is undone in one transaction. A large one is checked first, and then undone in steps of a fixed size,
each in a transaction of its own. From the check until the last step it has `undone_by`, and no `undone_at`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import RESTRICT, SET_NULL, Model, QuerySet
from django.utils import timezone

from scoring.db.bulk import batched, delete_rows, id_list, insert_rows
from scoring.engine.errors import InputError
from scoring.imports.items import put_in_state, state_of
from scoring.imports.reimport.corrections import corrected_by, pass_on_work
from scoring.imports.undo_refusals import check_later_imports, check_responses, refusal
from scoring.imports.unfinished import is_under_way, stop_import
from scoring.jobs.queue import ROUTINE, rescore, stop_jobs
from scoring.models import (
    BlindTurn,
    Coverage,
    Estimate,
    Event,
    FinalScore,
    Import,
    Item,
    Job,
    MachineScore,
    Rating,
    Response,
    ResponseOpinion,
    Staging,
    User,
)
from scoring.projects.audit_log import record
from scoring.projects.hidden import abandon, discard, open_staging, paced_transaction
from scoring.projects.owned_rows import Reference, references, target_of
from scoring.scores.final import announce_finals, refresh_finals
from scoring.signals import undoing_item, undoing_responses

_DERIVED = (FinalScore, MachineScore, Estimate, ResponseOpinion, Rating)
"""These go with their response. Ratings that people gave here are looked for separately."""
_UNDONE_AT_ONCE = 2_000
_RESPONSES_IN_A_STEP = 3_000
_RESCORE_DELAY_SECONDS = 60
_INTERRUPTED_AFTER = timedelta(minutes=2)


def undo_import(*, batch: Import, user: User) -> list[Item]:
    """Deletes its responses, withdraws its scores, and brings back the texts and items as they were.

    Returns the items that stay in use: those that it made and that have been worked on, and any in which someone
    worked on one of its responses while it was being undone.
    """
    if not batch.is_of_items and max(batch.added + batch.revised, batch.ratings_added) > _UNDONE_AT_ONCE:
        _begin(batch, user)
        return _Undo(batch, user).run()
    with transaction.atomic():
        list(batch.project.items.select_for_update())
        _begin(batch, user)
        undo = _Undo(batch, user, is_all_or_nothing=True)
        kept = undo.run()
        discard(undo.staging.project)
    return kept


def take_back_import(batch: Import) -> None:
    """Stops an import that has not finished, and undoes what it has stored. An undo that has begun is carried on."""
    if stop_import(batch):
        waiting = Import.objects.filter(pk=batch.pk, undone_at=None, project__staging=None)
        while (stored := waiting.first()) and stored.undone_by:
            with suppress(Item.DoesNotExist, Import.DoesNotExist):  # Another process is undoing or deleting it too.
                _Undo(stored, stored.undone_by).run()


def finish_interrupted_undos() -> None:
    """Carries on where a process stopped that was undoing a large import, and takes back one that was cut off."""
    at_work = Staging.objects.filter(is_abandoned=False, touched_at__gt=timezone.now() - _INTERRUPTED_AFTER)
    for batch in Import.objects.filter(undone_at=None, project__staging=None).exclude(undone_by=None):
        if not at_work.filter(serves=batch.project_id).exists():
            with suppress(ObjectDoesNotExist):  # Its project was deleted meanwhile.
                take_back_import(batch)


def _begin(batch: Import, user: User) -> None:
    if is_under_way(batch):
        raise InputError(f"{batch} is still being imported. Undo it when it has finished.")
    batch.refresh_from_db()
    if batch.undone_at:
        raise InputError(f"{batch} has been undone already.")
    if not batch.undone_by:
        check_later_imports(batch)
        for item in _items_among(batch, batch.responses.values("item")):
            check_responses(item, batch, item.responses.filter(batch=batch))
        for item in batch.project.items.filter(key__in=batch.item_changes):
            change = batch.item_changes[item.key]
            if change["before"] and state_of(item) != change["after"]:
                raise refusal(f"The item {item} has been changed since.")
        with transaction.atomic():
            list(batch.project.items.select_for_update())
            check_later_imports(batch)  # One may have begun during the checks.
            Import.objects.filter(pk=batch.pk).update(undone_by=user)


def _items_among(batch: Import, item_ids: QuerySet[Any, Any]) -> list[Item]:
    return list(batch.project.items.filter(pk__in=item_ids))


class _Undo:
    """The steps of an undo that has passed its checks. Each may be taken twice, so an interrupted undo can go on."""

    def __init__(self, batch: Import, user: User, *, is_all_or_nothing: bool = False) -> None:
        self._batch = batch
        self._user = user
        self._is_all_or_nothing = is_all_or_nothing
        self._changed: set[Item] = set()
        self.staging = open_staging(serves=batch.project_id)

    def run(self) -> list[Item]:
        batch = self._batch
        for item in _items_among(batch, batch.responses.values("item")):
            for ids in batched(_in_order_of_leaving(item.responses.filter(batch=batch)), _RESPONSES_IN_A_STEP):
                self._take_responses(item, ids)
        scores = batch.ratings.active().filter(response__item__project=batch.project)
        for item in _items_among(batch, scores.values("response__item")):
            for ids in batched(list(scores.filter(response__item=item).values_list("pk", flat=True))):
                self._withdraw_scores(item, ids)
        for item in self._changed:
            rescore(item, self._user)
        kept = _items_among(batch, batch.responses.values("item"))
        for item in batch.project.items.all():
            if item.key in batch.item_changes and item not in kept and not self._restore(item):
                kept.append(item)
        self._end()
        return kept

    def _restore(self, item: Item) -> bool:
        """An undo in steps can no longer be refused, so an item that cannot go back stays as it is."""
        try:
            with paced_transaction():
                is_open = Import.objects.filter(pk=self._batch.pk, undone_at=None).exists()
                return is_open and _take_back(item, self._batch, self._user)
        except InputError:
            if self._is_all_or_nothing:
                raise
            return False

    @contextmanager
    def _step(self, item: Item) -> Iterator[None]:
        with paced_transaction():
            # Deleting a student abandons the hidden project that has their response.
            if not Staging.objects.filter(pk=self.staging.pk, is_abandoned=False).update(touched_at=timezone.now()):
                self.staging = open_staging(serves=self._batch.project_id)
            item.lock()
            # They would go on to store what they worked out from the responses that are leaving.
            stop_jobs(item.jobs.filter(kind__in=ROUTINE, state=Job.State.RUNNING))
            yield
            # In case this step is the last to be taken. The job waits, since the next step would only stop it.
            rescore(item, self._user, delay=_RESCORE_DELAY_SECONDS)
        self._changed.add(item)

    def _take_responses(self, item: Item, ids: list[int]) -> None:
        """A response that someone has worked on since the check stays."""
        try:
            with self._step(item):
                _move_out(item, self._batch, ids, self.staging)
        except InputError:
            if self._is_all_or_nothing:
                raise
            if middle := len(ids) // 2:
                self._take_responses(item, ids[:middle])
                self._take_responses(item, ids[middle:])

    def _withdraw_scores(self, item: Item, ids: list[int]) -> None:
        """As any undo does, it supersedes them, so they stay in each response's history."""
        with self._step(item):
            given = list(Rating.objects.active().filter(pk__in=ids).values_list("pk", "response"))
            insert_rows(Rating, ["supersedes", "response"], given, source=Rating.Source.IMPORTED, created_by=self._user)
            refresh_finals(item, {response for _, response in given})

    def _end(self) -> None:
        batch = self._batch
        staying = batch.responses.filter(item__project=batch.project).count()
        note = f" People worked on {staying:,} of its responses meanwhile, and those stay." if staying else ""
        with transaction.atomic():
            if Import.objects.filter(pk=batch.pk, undone_at=None).update(undone_at=timezone.now()):
                record(batch.project, self._user, Event.Kind.DELETION, f"Undid the import of {batch}.{note}")
            abandon(self.staging)
        batch.refresh_from_db()


def _in_order_of_leaving(responses: QuerySet[Response]) -> list[int]:
    """One that represents a cluster goes after the cluster's members, or its step would have to free them all."""
    last: set[int] = set()
    for field in _references_to(Response):
        if field.remote_field.on_delete is RESTRICT:
            referring = field.model._base_manager.filter(**{f"{field.name}__in": responses})
            last.update(referring.values_list(field.name, flat=True))
    return sorted(responses.order_by("pk").values_list("pk", flat=True), key=last.__contains__)


def _move_out(item: Item, batch: Import, ids: list[int], staging: Staging) -> None:
    # By id alone: given the item or the import too, SQLite may read all of their responses.
    found = Response.objects.filter(pk__in=id_list(ids)).values_list(
        "pk", "item", "batch", "key", "revision", named=True
    )
    rows = [row for row in found if row.item == item.pk and row.batch == batch.pk]
    if not rows:
        return
    leaving = Response.objects.filter(pk__in=id_list(row.pk for row in rows))
    check_responses(item, batch, leaving)
    pass_on_work(corrected_by(leaving, item))
    _let_go(item, leaving)
    hidden_item, _ = Item.objects.get_or_create(project=staging.project, key=str(item.pk))
    leaving.update(item=hidden_item, is_current=False)

    replaced = {(row.key, row.revision - 1) for row in rows if row.revision > 1}
    revised_keys = leaving.filter(revision__gt=1).values("key")
    revisions = item.responses.filter(key__in=revised_keys).values_list("pk", "key", "revision")
    earlier_ids = [pk for pk, key, revision in revisions if (key, revision) in replaced]
    earlier = Response.objects.filter(pk__in=id_list(earlier_ids))
    earlier.update(is_current=True)
    refresh_finals(item, earlier_ids)
    announce_finals(item, earlier)


def _let_go(item: Item, responses: QuerySet[Response]) -> None:
    undoing_responses.send(Item, item=item, responses=responses)
    # The decisions stay, with the responses that were shown.
    delete_rows(Coverage.objects.filter(response__in=responses))
    delete_rows(BlindTurn.objects.filter(response__in=responses))
    ratings = Rating.objects.filter(response__in=responses)  # Those that people gave have all been undone.
    delete_rows(Coverage.objects.filter(rating__in=ratings))
    for field in (*_references_to(Response, besides=_DERIVED), *_references_to(Rating, besides=_DERIVED)):
        leaving = ratings if target_of(field) is Rating else responses
        referring = field.model._base_manager.filter(**{f"{field.name}__in": leaving})
        if field.remote_field.on_delete is SET_NULL:
            referring.update(**{field.name: None})
        elif field.model._meta.auto_created:  # A list of ratings, such as a cluster's decisions.
            delete_rows(referring)
        elif referring.exists():
            what = field.model._meta.verbose_name_plural
            raise refusal(f"Some of its responses to {item} have {what}, which would be lost.")


def _take_back(item: Item, batch: Import, user: User) -> bool:
    """Whether the item is now as before the import, or gone if it was new."""
    change = batch.item_changes[item.key]
    is_as_left = state_of(item) == change["after"]
    if change["before"]:
        if not is_as_left:
            return False
        try:
            put_in_state(item, change["before"], user)
        except InputError as error:
            raise refusal(f"{item}: {error}") from error
        return True
    with suppress(InputError), transaction.atomic():
        undoing_item.send(Item, item=item)
        item.jobs.filter(kind__in=ROUTINE).delete()
        delete_rows(item.texts.all())
        delete_rows(item.viewings.all())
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
