"""Imports a table of responses: all of it, or nothing."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from django.db import transaction

from scoring.batches import batched
from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.tables.cells import shortened, stray_score
from scoring.engine.tables.responses import Columns, ResponseRow, ResponseTable
from scoring.finals import refresh_finals
from scoring.items import WIDEST_SCALE, create_item
from scoring.jobs.queue import start_job
from scoring.models import Import, Item, Job, Project, Rating, Response, User
from scoring.models.items import KEY_LENGTH, LANGUAGE_LENGTH
from scoring.partition import choose_held_out
from scoring.ratings import imported_scores

Rows = dict[str, ResponseRow]
"""One item's rows, by response id."""


@dataclass(frozen=True)
class ImportOptions:
    item: str = ""
    """The item of a file that has no item column. In a file that has one, only this item's rows are taken."""
    scale: tuple[int, int] | None = None
    """For new items. Without it, each one's scale is taken from its scores."""
    language: str = DEFAULT_LANGUAGE
    encoding: str | None = None
    columns: Columns = field(default_factory=Columns)
    kind: str = ""
    """Of new items. Without it, one that has spans is a highlighting item, and any other is math plus text."""


class Imported(NamedTuple):
    batch: Import
    items: list[Item]
    new_items: list[Item]
    ignored: int
    """Rows whose response was there already, with another language or other attributes."""
    replaced: int = 0
    """Rows that were left out because the same student has a later one."""


def import_responses(
    *, project: Project, user: User, file: IO[bytes], file_name: str, options: ImportOptions
) -> Imported:
    digest = hashlib.sha256(file.read()).hexdigest()
    file.seek(0)
    table = ResponseTable(file, options.columns, encoding=options.encoding, language=options.language)
    by_item, replaced = _read_rows(table, options, digest, dict(project.items.values_list("key", "kind")))
    with transaction.atomic():
        items = {item.key: item for item in project.items.select_for_update() if item.key in by_item}
        new_items = [_new_item(project, key, rows, table, options) for key, rows in by_item.items() if key not in items]
        items |= {item.key: item for item in new_items}
        for key, rows in by_item.items():
            _check_scores(items[key], rows, table)
        table.problems.raise_any()
        batch = Import.objects.create(project=project, file_name=file_name[:255], digest=digest, created_by=user)
        ignored = sum(_store(items[key], rows, table, batch) for key, rows in by_item.items())
        batch.save()
    return Imported(batch, [items[key] for key in by_item], new_items, ignored, replaced)


def _read_rows(
    table: ResponseTable, options: ImportOptions, digest: str, kinds: dict[str, str]
) -> tuple[dict[str, Rows], int]:
    """And how many rows a student's later one replaced. `kinds` are those of the items that exist."""
    replaced = 0
    columns, problems = table.columns, table.problems
    if not table.has("item") and not options.item:
        raise InputError(f'The file has no "{columns.item}" column. Name the item that its responses belong to.')
    id_column = (
        columns.response_id if table.has("response_id") else columns.student_id if table.has("student_id") else ""
    )
    by_item: dict[str, Rows] = defaultdict(dict)
    for count, row in enumerate(table, 1):
        item = row.item if table.has("item") else options.item
        if options.item and item and item != options.item:
            continue
        # With no ids, a row is known by its file and its place, so that the same file adds nothing a second time.
        key = (
            (row.response_id if table.has("response_id") else row.student_id) if id_column else f"{digest[:8]}-{count}"
        )
        for column, cell in ((columns.item, item), (id_column, key)):
            if not cell:
                problems.add(row.number, column, "it is empty.")
        limits = [(columns.item, item, KEY_LENGTH), (id_column, key, KEY_LENGTH)]
        limits += [(columns.student_id, row.student_id, KEY_LENGTH), (columns.language, row.language, LANGUAGE_LENGTH)]
        for column, cell, limit in limits:
            if len(cell) > limit:
                problems.add(row.number, column, f"it is longer than {limit} characters.")
        for column, cell in zip(table.header, row.cells, strict=True):
            if "\0" in cell:
                problems.add(row.number, column, "it holds a NUL character, so the file may be damaged.")
        earlier = by_item[item].setdefault(key, row)
        if not key or _content(earlier) == _content(row):
            continue
        # A log holds each state of a student's highlight or sequence, and the last is their response.
        kind = kinds.get(item) or _kind_of([earlier, row], options)
        if id_column == columns.student_id and kind != Item.Kind.MATH:
            by_item[item][key], replaced = row, replaced + 1
        else:
            problems.add(
                row.number, id_column, f'"{shortened(key)}" is also in row {earlier.number}, with other content.'
            )
    if not by_item:
        raise InputError(
            f'No row has the item "{options.item}".'
            if options.item and table.has("item")
            else "The file has no responses."
        )
    return by_item, replaced


def _content(row: ResponseRow) -> tuple[object, ...]:
    return row.response, row.spans, row.score, row.score2


def _kind_of(rows: Iterable[ResponseRow], options: ImportOptions) -> str:
    return options.kind or (Item.Kind.HIGHLIGHT if any(row.spans for row in rows) else Item.Kind.MATH)


def _new_item(project: Project, key: str, rows: Rows, table: ResponseTable, options: ImportOptions) -> Item:
    low, high = options.scale or _scale_of(key, rows, table)
    return create_item(project=project, key=key, min_score=low, max_score=high, kind=_kind_of(rows.values(), options))


def _scale_of(key: str, rows: Rows, table: ResponseTable) -> tuple[int, int]:
    first_row = {
        score: row for row in reversed(rows.values()) for score in (row.score, row.score2) if score is not None
    }
    if not first_row:
        return 0, 1
    low, high = min(first_row), max(first_row)
    low = min(low, 0) if low == high else low
    stray = high if high - low > WIDEST_SCALE and low >= 0 else stray_score(first_row)
    if stray is not None:
        row = first_row[stray]
        raise InputError(
            f'Row {row.number}, column "{table.columns.score if row.score == stray else table.columns.score2}": '
            f'{stray} is far from the other scores of the item "{key}". Mend it, or give the lowest and highest score.'
        )
    return low, max(high, low + 1)


def _check_scores(item: Item, rows: Rows, table: ResponseTable) -> None:
    for row in rows.values():
        for column, score in ((table.columns.score, row.score), (table.columns.score2, row.score2)):
            if score is not None and score not in item.scale:
                scale = f"{item.min_score} to {item.max_score}"
                table.problems.add(
                    row.number,
                    column,
                    f'{score} is off the scale of the item "{item.key}", {scale}. '
                    "Mend it, or change the scale in the item's settings.",
                )


def _store(item: Item, rows: Rows, table: ResponseTable, batch: Import) -> int:
    """Returns how many rows say something new of a response that is left as it was."""
    ignored = 0
    known = {response.key: response for response in item.current_responses().iterator()}
    held_out = choose_held_out(item, {key: row.score for key, row in rows.items() if key not in known})
    fresh, replaced = [], []
    for key, row in rows.items():
        old, spans = known.get(key), [list(span) for span in row.spans]
        if old and old.text == row.response and (old.spans == spans or not table.has("spans")):
            is_other_language = table.has("language") and old.language != row.language
            ignored += is_other_language or not table.attributes(row).items() <= old.attributes.items()
            continue
        partition = Response.Partition.HELD_OUT if key in held_out else Response.Partition.DEVELOPMENT
        known[key] = Response(
            item=item,
            key=key,
            revision=old.revision + 1 if old else 1,
            student_id=row.student_id or (old.student_id if old else ""),
            text=row.response,
            spans=spans,
            language=old.language if old and not table.has("language") else row.language,
            attributes=(old.attributes if old else {}) | table.attributes(row),
            partition=old.partition if old else partition,
            batch=batch,
        )
        fresh.append(known[key])
        replaced += [old.pk] if old else []
    for ids in batched(replaced):
        Response.objects.filter(pk__in=ids).update(is_current=False)
    Response.objects.bulk_create(fresh, batch_size=1000)
    ratings = Rating.objects.bulk_create(_new_ratings(item, rows, known, batch), batch_size=1000)

    batch.added += len(fresh) - len(replaced)
    batch.revised += len(replaced)
    batch.unchanged += len(rows) - len(fresh)
    batch.ratings_added += len(ratings)
    if fresh or ratings:
        refresh_finals(item, {response.pk for response in fresh} | {rating.response_id for rating in ratings})
        start_job(item=item, kind=Job.Kind.SCORE if item.versions.exists() else Job.Kind.CLUSTER, user=batch.created_by)
    return ignored


def _new_ratings(item: Item, rows: Rows, responses: dict[str, Response], batch: Import) -> list[Rating]:
    latest = imported_scores([item])
    return [
        Rating(
            response=responses[key],
            source=Rating.Source.IMPORTED,
            is_second=is_second,
            score=score,
            batch=batch,
            created_by=batch.created_by,
        )
        for key, row in rows.items()
        for is_second, score in ((False, row.score), (True, row.score2))
        if score is not None and latest.get((responses[key].pk, is_second)) != score
    ]
