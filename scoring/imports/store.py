"""Carries out a plan: fills a hidden project a batch at a time, and then shows it all in one transaction."""

from typing import Any

from django.db import IntegrityError
from django.db.models import Exists, OuterRef, QuerySet

from scoring.db.bulk import (
    BATCH_ROWS,
    SIZE,
    batched,
    delete_rows,
    in_batches,
    insert_rows,
    large_page_cache,
    new_ids,
    refresh_statistics,
)
from scoring.engine.errors import InputError
from scoring.imports.items import put_in_state, state_of
from scoring.imports.options import Imported, Watcher
from scoring.imports.plan import COUNTS, Fresh, ImportPlan, ItemPlan
from scoring.imports.reimport.corrections import corrected_by, pass_on_work
from scoring.jobs.queue import ROUTINE, rescore, stop_jobs
from scoring.models import FinalScore, Import, Item, Job, Project, Rating, Response, Staging, User
from scoring.projects.hidden import filling, hidden_project
from scoring.scores.final import adopt_imported_scores, announce_finals, refresh_finals, start_finals

_RATING_FIELDS = ["response", "is_second", "score", "code"]
_OVERTAKEN = "Someone changed these items or responses during the import, so nothing was imported. Import it again."


def store(plan: ImportPlan, *, user: User, file_name: str, watcher: Watcher) -> Imported:
    with hidden_project(serves=plan.rows.project.pk) as staging:
        batch = Import.objects.create(
            project=staging.project,
            file_name=file_name[:255],
            digest=plan.rows.digest,
            created_by=user,
            attribute_names=plan.rows.table.other_columns,
            **{name: plan.total(name) for name in COUNTS},
        )
        hidden_items, done, total = [], 0, batch.added + batch.revised
        for own in plan.items:
            details = {name: getattr(own.item, name) for name in ("key", "kind", "min_score", "max_score", "step")}
            hidden_items.append(Item.objects.create(project=staging.project, **details))
            for row_batch in in_batches(plan.fresh_of(own), lambda row: len(row.text) + len(row.attributes)):
                watcher.progress(done / total)
                with filling(staging):
                    _add(row_batch, hidden_items[-1], batch, is_current=own.is_new)
                done += len(row_batch)
        if total > BATCH_ROWS:
            refresh_statistics(Response, Rating, FinalScore)
        try:
            with large_page_cache(), filling(staging):
                imported = _show(plan, hidden_items, batch)
                for model, field in ((Item, "project"), (Staging, "pk"), (Project, "pk")):
                    delete_rows(model._base_manager.filter(**{field: staging.pk}))
                watcher.finish(imported)
                if total > SIZE:  # The rows may have moved to another item.
                    refresh_statistics(Response)
        except IntegrityError as error:
            raise InputError(_OVERTAKEN) from error
    return imported


def _by(batch: Import) -> dict[str, Any]:
    return {"source": Rating.Source.IMPORTED, "batch": batch, "created_by": batch.created_by}


def _add(row_batch: list[Fresh], hidden_item: Item, batch: Import, *, is_current: bool) -> None:
    """Rows that will move to another item are not yet current, since two indexes would then be rewritten too."""
    rows = dict(zip(new_ids(Response, len(row_batch)), row_batch, strict=True))
    fields = ["id", *Fresh._fields[:-1]]
    insert_rows(
        Response,
        fields,
        ((pk, *row[:-1]) for pk, row in rows.items()),
        item=hidden_item,
        batch=batch,
        is_current=is_current,
    )
    marks = [
        (pk, is_second, score, code)
        for pk, row in rows.items()
        for is_second, (score, code) in zip((False, True), row.marks, strict=True)
        if code or score is not None
    ]
    ratings = [(pk, *mark) for pk, mark in zip(new_ids(Rating, len(marks)), marks, strict=True)]
    insert_rows(Rating, ["id", *_RATING_FIELDS], ratings, **_by(batch))
    start_finals(rows, {response: (pk, *mark) for pk, response, is_second, *mark in ratings if not is_second})


def _show(plan: ImportPlan, hidden_items: list[Item], batch: Import) -> Imported:
    project = plan.rows.project
    wanted = project.items.filter(key__in=[own.item.key for own in plan.items])
    locked = {item.key: item for item in wanted.select_for_update()}
    if plan.is_outdated:
        raise InputError(_OVERTAKEN)
    items = []
    for own, hidden_item in zip(plan.items, hidden_items, strict=True):
        item = locked.get(hidden_item.key)
        if item and own.before:
            if state_of(item) != own.before:
                raise InputError(_OVERTAKEN)
            put_in_state(item, own.before | own.additions, batch.created_by)
            batch.item_changes[item.key] = {"before": own.before, "after": state_of(item)}
        if own.is_new != (item is None) or (item and not plan.rows.items[item.key].scores.keys() <= set(item.scale)):
            raise InputError(_OVERTAKEN)
        (item or hidden_item).lock()  # Held already. This tells whoever keeps its counts that it has changed.
        if item:
            announce_finals(item, hidden_item.responses.all())
            _join(plan, own, item, hidden_item, batch)
        else:  # None of its rows is written again, so other writers wait no longer for a larger file.
            item, hidden_item.project = hidden_item, project
            item.save(update_fields=["project"])
            plan.rows.describe(item)
            batch.item_changes[item.key] = {"before": None, "after": state_of(item)}
        if own.added or own.revised or own.ratings_added:
            rescore(item, batch.created_by)
        items.append(item)
    batch.project = project
    batch.save()
    batch.rests_on.set(filter(None, plan.rests_on))
    new_items = [item for item, own in zip(items, plan.items, strict=True) if own.is_new]
    warnings = (*plan.rows.table.suspicions.warnings(), *plan.warnings())
    return Imported(batch, items, new_items, plan.total("corrected"), plan.rows.replaced, warnings, plan.changes.counts)


def _join(plan: ImportPlan, own: ItemPlan, item: Item, hidden_item: Item, batch: Import) -> None:
    """The constraints refuse a response that someone else has added or revised since the plan was made."""
    has_marks = False
    for row_batch in batched(plan.marks_of(own)):
        insert_rows(Rating, _RATING_FIELDS, row_batch, **_by(batch))
        has_marks = True
    if has_marks:
        adopt_imported_scores(item, batch)
    if own.revised:
        replaced_by(hidden_item, item).update(is_current=False)
    corrections = corrected_by(hidden_item.responses.all(), item) if own.corrected else {}
    hidden_item.responses.update(item=item, is_current=True)
    if corrections:
        # They would go on to store what they worked out for the earlier revisions.
        stop_jobs(item.jobs.filter(kind__in=ROUTINE, state=Job.State.RUNNING))
        pass_on_work({earlier: correction for correction, earlier in corrections.items()})
        refresh_finals(item, corrections)


def replaced_by(hidden_item: Item, item: Item) -> QuerySet[Response]:
    """The item's responses whose next revision is in its hidden copy."""
    following = hidden_item.responses.filter(key=OuterRef("key"), revision=OuterRef("revision") + 1)
    return item.responses.filter(Exists(following), key__in=hidden_item.responses.filter(revision__gt=1).values("key"))
