"""Carries out a plan: fills a hidden project a lot at a time, and then shows it all in one transaction."""

from typing import Any

from django.db import IntegrityError
from django.db.models import Exists, OuterRef, QuerySet

from scoring.batches import LOT_ROWS, SIZE, batched, in_lots
from scoring.bulk import delete_rows, insert_rows, new_ids, refresh_statistics
from scoring.engine.errors import InputError
from scoring.finals import adopt_imported_scores, announce_finals, start_finals
from scoring.imports.items import state_of
from scoring.imports.options import Imported, Watcher
from scoring.imports.planning import COUNTS, Fresh, ItemPlan, Plan
from scoring.jobs.queue import rescore
from scoring.models import FinalScore, Import, Item, Project, Rating, Response, Staging, User
from scoring.staging import filling, hidden_project

_RATING_FIELDS = ["response", "is_second", "score", "code"]
_OVERTAKEN = "Someone changed these items or responses during the import, so nothing was imported. Import it again."


def store(plan: Plan, *, user: User, file_name: str, watcher: Watcher) -> Imported:
    with hidden_project(serves=plan.rows.project.pk) as staging:
        batch = Import.objects.create(
            project=staging.project,
            file_name=file_name[:255],
            digest=plan.rows.digest,
            created_by=user,
            **{name: plan.total(name) for name in COUNTS},
        )
        twins, done, total = [], 0, batch.added + batch.revised
        for own in plan.items:
            details = {name: getattr(own.item, name) for name in ("key", "kind", "min_score", "max_score")}
            twins.append(Item.objects.create(project=staging.project, **details))
            for lot in in_lots(plan.fresh_of(own), lambda row: len(row.text) + len(row.attributes)):
                watcher.progress(done / total)
                with filling(staging):
                    _add(lot, twins[-1], batch)
                done += len(lot)
        if total > LOT_ROWS:
            refresh_statistics(Response, Rating, FinalScore)
        try:
            with filling(staging):
                imported = _show(plan, twins, batch)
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


def _add(lot: list[Fresh], twin: Item, batch: Import) -> None:
    rows = dict(zip(new_ids(Response, len(lot)), lot, strict=True))
    fields = ["id", *Fresh._fields[:-1]]
    insert_rows(Response, fields, ((pk, *row[:-1]) for pk, row in rows.items()), item=twin, batch=batch)
    marks = [
        (pk, is_second, score, code)
        for pk, row in rows.items()
        for is_second, (score, code) in zip((False, True), row.marks, strict=True)
        if code or score is not None
    ]
    ratings = [(pk, *mark) for pk, mark in zip(new_ids(Rating, len(marks)), marks, strict=True)]
    insert_rows(Rating, ["id", *_RATING_FIELDS], ratings, **_by(batch))
    start_finals(rows, {response: (pk, *mark) for pk, response, is_second, *mark in ratings if not is_second})


def _show(plan: Plan, twins: list[Item], batch: Import) -> Imported:
    project = plan.rows.project
    wanted = project.items.filter(key__in=[own.item.key for own in plan.items])
    locked = {item.key: item for item in wanted.select_for_update()}
    if plan.is_outdated:
        raise InputError(_OVERTAKEN)
    items = []
    for own, twin in zip(plan.items, twins, strict=True):
        item = locked.get(twin.key)
        if own.is_new != (item is None) or (item and not plan.rows.items[item.key].scores.keys() <= set(item.scale)):
            raise InputError(_OVERTAKEN)
        (item or twin).lock()  # Held already. This tells whoever keeps its counts that it has changed.
        announce_finals(item or twin, twin.responses.all())
        if item:
            _join(plan, own, item, twin, batch)
        else:
            item, twin.project = twin, project
            item.save(update_fields=["project"])
            batch.item_changes[item.key] = {"before": None, "after": state_of(item)}
        if own.added or own.revised or own.ratings_added:
            rescore(item, batch.created_by)
        items.append(item)
    batch.project = project
    batch.save()
    batch.rests_on.set(filter(None, plan.rests_on))
    new_items = [item for item, own in zip(items, plan.items, strict=True) if own.is_new]
    warnings = (*plan.rows.table.suspicions.warnings(), *plan.warnings())
    return Imported(batch, items, new_items, plan.total("ignored"), plan.rows.replaced, warnings)


def _join(plan: Plan, own: ItemPlan, item: Item, twin: Item, batch: Import) -> None:
    """The constraints refuse a response that someone else has added or revised since the plan was made."""
    has_marks = False
    for lot in batched(plan.marks_of(own)):
        insert_rows(Rating, _RATING_FIELDS, lot, **_by(batch))
        has_marks = True
    if has_marks:
        adopt_imported_scores(item, batch)
    if own.revised:
        replaced_by(twin, item).update(is_current=False)
    twin.responses.update(item=item)


def replaced_by(twin: Item, item: Item) -> QuerySet[Response]:
    """The item's responses whose next revision is in its hidden twin."""
    following = twin.responses.filter(key=OuterRef("key"), revision=OuterRef("revision") + 1)
    return item.responses.filter(Exists(following), key__in=twin.responses.filter(revision__gt=1).values("key"))
