"""Reads, adds and deletes many rows in batches. Making and saving a model instance of each takes ten times as long."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Field, JSONField, Model, QuerySet, TextField
from django.db.models.expressions import RawSQL

Element = TypeVar("Element")
SIZE = 900
"""Below the fewest parameters that an SQLite query may have."""
BATCH_ROWS = 3_000
_BATCH_SIZE = 5_000_000
_LARGE_CACHE_KIB = 32_000


def batched(elements: Iterable[Element], size: int | None = None) -> Iterator[list[Element]]:
    """By default, each is short enough to be a query's parameters."""
    remaining = iter(elements)
    while batch := list(islice(remaining, size or SIZE)):
        yield batch


def in_batches(rows: Iterable[Element], size_of: Callable[[Element], int]) -> Iterator[list[Element]]:
    """Each is for one transaction, and is bounded by its rows and by the length of their text."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += size_of(row)
        if len(batch) == BATCH_ROWS or size > _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `__in`, as one parameter. The ORM would prepare each id of a plain list again in every query that has it."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
    return RawSQL("SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, ids)) + "}"])


def new_ids(model: type[Model], count: int) -> Sequence[int]:
    """Ascending, for rows that this transaction is about to insert."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # The transaction holds the one write lock.
            cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
            last = cursor.fetchone()[0]
            return range(last + 1, last + 1 + count)
        cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, model._meta.pk.column])
        cursor.execute("SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
        return sorted(pk for (pk,) in cursor.fetchall())


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **constants: Any) -> None:
    """`rows` hold the fields `names` as the database takes them, so JSON is text.

    Every other field has its value in `constants`, or else its default, and is the same in all rows.
    """
    fields = {field.name: field for field in model._meta.concrete_fields}
    like = model(**constants)
    rest = [field for name, field in fields.items() if name not in names and field is not model._meta.auto_field]
    tail = tuple(field.get_db_prep_save(field.pre_save(like, add=True), connection) for field in rest)
    columns = [*(fields[name] for name in names), *rest]
    target = _target(model, columns)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            places = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({places})", [(*row, *tail) for row in rows])
            return
        rows = list(rows)  # They may come from a query, and none can run during a copy.
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row((*row, *tail))


def insert_new(instances: Sequence[Model]) -> None:
    """`bulk_create`, ignoring conflicts. That would hold SQLite's one write lock while it prepared the values."""
    if not instances:
        return
    model, database = type(instances[0]), connections[DEFAULT_DB_ALIAS]
    if database.vendor != "sqlite":
        model._base_manager.bulk_create(instances, ignore_conflicts=True)
        return
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    rows = [[field.get_db_prep_save(getattr(each, field.attname), database) for field in fields] for each in instances]
    places = ", ".join(["%s"] * len(fields))
    with transaction.atomic(), database.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {_target(model, fields)} VALUES ({places}) ON CONFLICT DO NOTHING", rows)


def _target(model: type[Model], fields: Iterable["Field[Any, Any]"]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"


def delete_rows(rows: QuerySet[Any, Any]) -> None:
    """In one statement, with no cascade: whatever refers to them must go first, or in the same transaction."""
    meta, quote = rows.model._meta, connection.ops.quote_name
    query, parameters = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {quote(meta.db_table)} WHERE {quote(meta.pk.column)} IN ({query})", parameters)


def refresh_statistics(*models: type[Model]) -> None:
    """Call it after writing many rows. PostgreSQL takes an item or a version that its statistics lack to have one row,
    and then picks plans whose time grows with the square of the real number.

    In a transaction it must come last, since it holds a lock against other calls until the end.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for model in models:
                short = [each for each in model._meta.concrete_fields if not isinstance(each, TextField | JSONField)]
                cursor.execute(f"ANALYZE {_target(model, short)}")


@contextmanager
def large_page_cache() -> Iterator[None]:
    """For a transaction that rewrites many rows. With its usual 2 MB, SQLite writes each index page many times."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    database = connection.connection
    [(usual,)] = database.execute("PRAGMA cache_size")
    database.execute(f"PRAGMA cache_size = -{_LARGE_CACHE_KIB}")
    try:
        yield
    finally:
        database.execute(f"PRAGMA cache_size = {usual}")


def forget_deleted() -> None:
    """SQLite overwrites what is deleted, but its log still has the old pages. A reader may keep them there for now."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=2)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
