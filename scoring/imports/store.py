"""Carries out a plan in steps of a fixed size, each in a transaction of its own, so that nobody waits for long.

Each step is whole in itself: a response comes with its ratings, and takes the place of its earlier revision. Until the
last step, the import is stored as one that is to be undone. So whatever stops it, it is taken back.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from scoring.db.bulk import (
    SIZE,
    batched,
    delete_rows,
    id_list,
    in_batches,
    insert_rows,
    large_page_cache,
    new_ids,
    refresh_statistics,
)
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.imports.items import put_in_state, state_of
from scoring.imports.options import Imported, Watcher
from scoring.imports.plan import COUNTS, Fresh, ImportPlan, ItemPlan
from scoring.imports.reimport.corrections import corrected_by, pass_on_work
from scoring.imports.unfinished import begin_import
from scoring.jobs.queue import ROUTINE, rescore, stop_jobs
from scoring.models import FinalScore, Item, Job, Project, Rating, Response, Staging, User
from scoring.projects.hidden import filling
from scoring.scores.final import announce_finals, refresh_finals, start_finals

ITEMS_IN_A_STEP = 50
_CHANGES_IN_A_STEP = 1_000
"""Changing a stored response takes several times as long as adding one."""
_RATING_FIELDS = ["response", "is_second", "score", "code"]
_OVERTAKEN = "Someone changed these items or responses during the import, so nothing was imported. Import it again."


class ImportSteps:
    """Making one stores the import's row. If `run` fails, the caller takes it back, or rolls it back."""

    def __init__(self, plan: ImportPlan, *, user: User, file_name: str, watcher: Watcher) -> None:
        self._plan, self._user, self._watcher = plan, user, watcher
        self._project = plan.rows.project
        self._done = 0
        self._total = sum(map(plan.total, ("added", "revised", "ratings_added"))) or 1
        with transaction.atomic():
            list(self._project.items.filter(key__in=plan.rows.items).select_for_update())
            if plan.is_outdated:
                raise InputError(_OVERTAKEN)
            self.batch, self._staging = begin_import(self._project, user, file_name, plan.rows.digest)
            self.batch.rests_on.set(filter(None, plan.rests_on))

    def run(self) -> Imported:
        """Takes all the steps."""
        plan = self._plan
        for item_plans in batched(plan.items, ITEMS_IN_A_STEP):
            with self._step():
                for item_plan in item_plans:
                    self._prepare(item_plan)
                self.batch.attribute_names = plan.rows.table.other_columns
                self.batch.save(update_fields=["item_changes", "attribute_names"])
        with large_page_cache():
            for item_plan in plan.items:
                self._fill(item_plan)
        if self._total > SIZE:
            refresh_statistics(Response, Rating, FinalScore)
        changed = (item_plan.item for item_plan in plan.items if _changes_responses(item_plan))
        for items in batched(changed, ITEMS_IN_A_STEP):
            with self._step():
                for item in items:
                    item.lock()
                    rescore(item, self._user)
        with self._step():
            return self._finish()

    @contextmanager
    def _step(self) -> Iterator[None]:
        """The constraints refuse an item or a response that someone else has added since the plan was made."""
        self._watcher.progress(self._done / self._total)
        try:
            with filling(self._staging):
                yield
        except (IntegrityError, Item.DoesNotExist) as error:
            raise InputError(_OVERTAKEN) from error

    def _prepare(self, item_plan: ItemPlan) -> None:
        """Makes the item, or gives it what the file adds."""
        item = item_plan.item
        if item_plan.is_new:
            item.save()
            self._plan.rows.describe(item)
        else:
            item.lock()
        if item_plan.before:
            if state_of(item) != item_plan.before:
                raise InputError(_OVERTAKEN)
            put_in_state(item, item_plan.before | item_plan.additions, self._user)
        if item_plan.is_new or item_plan.before:
            self.batch.item_changes[item.key] = {"before": item_plan.before, "after": state_of(item)}

    def _fill(self, item_plan: ItemPlan) -> None:
        item = item_plan.item
        for rows in in_batches(self._plan.fresh_of(item_plan), lambda row: len(row.text) + len(row.attributes)):
            for some_rows in batched(rows, _CHANGES_IN_A_STEP if item_plan.revised else len(rows)):
                with self._step():
                    self._hold(item)
                    self._add(item, some_rows)
        for marks in batched(self._plan.marks_of(item_plan), _CHANGES_IN_A_STEP):
            with self._step():
                self._hold(item)
                self._score(item, marks)

    def _hold(self, item: Item) -> None:
        item.lock()
        if not self._plan.rows.items[item.key].scores.keys() <= set(item.scale):
            raise InputError(_OVERTAKEN)

    def _add(self, item: Item, fresh: list[Fresh]) -> None:
        rows = dict(zip(new_ids(Response, len(fresh)), fresh, strict=True))
        revisions = {pk: row for pk, row in rows.items() if row.revision > 1}
        if revisions:
            _retire(item, {(row.key, row.revision - 1) for row in revisions.values()})
        values = ((pk, *row[:-1]) for pk, row in rows.items())
        insert_rows(Response, ["id", *Fresh._fields[:-1]], values, item=item, batch=self.batch)
        marks = [
            (pk, is_second, score, code)
            for pk, row in rows.items()
            for is_second, (score, code) in zip((False, True), row.marks, strict=True)
            if code or score is not None
        ]
        ratings = [(pk, *mark) for pk, mark in zip(new_ids(Rating, len(marks)), marks, strict=True)]
        insert_rows(Rating, ["id", *_RATING_FIELDS], ratings, **self._origin())
        start_finals(rows, {response: (pk, *mark) for pk, response, is_second, *mark in ratings if not is_second})
        announce_finals(item, _responses(list(revisions)))
        if revisions and (corrections := corrected_by(_responses(list(revisions)), item)):
            # They would go on to store what they worked out for the earlier revisions.
            stop_jobs(item.jobs.filter(kind__in=ROUTINE, state=Job.State.RUNNING))
            pass_on_work({earlier: correction for correction, earlier in corrections.items()})
            refresh_finals(item, corrections)
        self._done += len(rows) + len(marks)

    def _score(self, item: Item, marks: list[tuple[int, bool, Score | None, str]]) -> None:
        ids = list({response for response, *_ in marks})
        if sum(_responses(ids).values_list("is_current", flat=True)) != len(ids):
            raise InputError(_OVERTAKEN)
        insert_rows(Rating, _RATING_FIELDS, marks, **self._origin())
        refresh_finals(item, ids)
        self._done += len(marks)

    def _origin(self) -> dict[str, Any]:
        return {"source": Rating.Source.IMPORTED, "batch": self.batch, "created_by": self._user}

    def _finish(self) -> Imported:
        plan, batch = self._plan, self.batch
        for name in COUNTS:
            setattr(batch, name, plan.total(name))
        batch.undone_by = None
        batch.save(update_fields=[*COUNTS, "undone_by"])
        for model in (Staging, Project):
            delete_rows(model._base_manager.filter(pk=self._staging.pk))
        imported = Imported(
            batch,
            items=[item_plan.item for item_plan in plan.items],
            new_items=[item_plan.item for item_plan in plan.items if item_plan.is_new],
            corrected=plan.total("corrected"),
            replaced=plan.rows.replaced,
            warnings=(*plan.rows.table.suspicions.warnings(), *plan.warnings()),
            changes=plan.changes.counts,
        )
        self._watcher.finish(imported)
        return imported


def _changes_responses(item_plan: ItemPlan) -> bool:
    return bool(item_plan.added or item_plan.revised or item_plan.ratings_added)


def _responses(ids: list[int]) -> QuerySet[Response]:
    """By id alone: given the item too, SQLite may read all of its responses."""
    return Response.objects.filter(pk__in=id_list(ids))


def _retire(item: Item, replaced: set[tuple[str, int]]) -> None:
    """Ends these revisions, given by key and number. Each must still be the current one."""
    ids: list[int] = []
    for keys in batched(key for key, _ in replaced):
        stored = item.responses.filter(key__in=keys).values_list("pk", "key", "revision", "is_current")
        ids += (pk for pk, key, revision, is_current in stored if is_current and (key, revision) in replaced)
    if len(ids) != len(replaced):
        raise InputError(_OVERTAKEN)
    _responses(ids).update(is_current=False)
