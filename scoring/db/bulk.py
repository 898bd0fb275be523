"""Reads, adds and deletes many rows in batches. Making and saving a model instance of each takes ten times as long."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import CharField, Field, JSONField, Model, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

Element = TypeVar("Element")
Row = TypeVar("Row", bound=Model)
AnyField: TypeAlias = "Field[Any, Any]"
SIZE = 900
"""Below the fewest parameters that an SQLite query may have."""
BATCH_ROWS = 3_000
_BATCH_SIZE = 5_000_000
_LARGE_CACHE_KIB = 8_000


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


def as_text(json_field: str) -> Cast:
    """Selects JSON without reading it. The ORM's reading takes as long as all the rest of a row."""
    return Cast(json_field, TextField())


def new_ids(model: type[Model], count: int) -> Sequence[int]:
    """Ascending, for rows that this transaction is about to insert."""
    table, database = model._meta.db_table, connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        if database.vendor == "sqlite":  # The transaction holds the one write lock.
            cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
            last = cursor.fetchone()[0]
            return range(last + 1, last + 1 + count)
        sequence = "(SELECT pg_get_serial_sequence(%s, %s)::regclass)"  # As a subquery, it is looked up only once.
        cursor.execute(f"SELECT nextval({sequence}) FROM generate_series(1, %s)", [table, model._meta.pk.column, count])
        return sorted(pk for (pk,) in cursor.fetchall())


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **constants: Any) -> None:
    """`rows` hold the fields `names` as the database takes them, so JSON is text.

    Every other field has its value in `constants`, or else its default, and is the same in all rows.
    """
    _insert(model, tuple(names), rows, constants)


def as_if_read(model: type[Row], *values: Any) -> Row:
    """An instance of a row that has just been inserted, from the values of all its fields in the model's order."""
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


def insert_new_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **constants: Any) -> None:
    """`insert_rows`, leaving out those that are there already."""
    _insert(model, tuple(names), rows, constants, "ON CONFLICT DO NOTHING")


def replace_rows(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], only: Sequence[str] = (), **constants: Any
) -> None:
    """`insert_rows`, overwriting any row that has the same primary key: all of it, or `only` those fields."""
    quote, key = connection.ops.quote_name, model._meta.pk
    fields = [field for field in model._meta.concrete_fields if field is not key and (not only or field.name in only)]
    columns = [quote(str(field.column)) for field in fields]
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
    _insert(model, tuple(names), rows, constants, f"ON CONFLICT ({quote(str(key.column))}) DO UPDATE SET {changes}")


def _insert(
    model: type[Model],
    names: tuple[str, ...],
    rows: Iterable[Sequence[Any]],
    constants: dict[str, Any],
    on_conflict: str = "",
) -> None:
    # Before any lock is taken. They may also come from a query, and none can run during a copy.
    if not (listed := list(rows)):
        return
    database = connections[DEFAULT_DB_ALIAS]
    named, rest, target = _layout(model, names)
    like = model(**constants)
    tail = tuple(field.get_db_prep_save(field.pre_save(like, add=True), database) for field in rest)
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            places, parameters = _as_values(listed, tail)
            with transaction.atomic(savepoint=False):  # Or each statement would be committed on its own.
                cursor.executemany(f"INSERT INTO {target} VALUES {places} {on_conflict}", parameters)
        elif on_conflict:
            # A copy cannot deal with conflicts, and the driver is slow with a parameter for each cell.
            cells = [f"(cells->>{place})::{_cast_for(field, database)}" for place, field in enumerate(named)]
            source = f"SELECT {', '.join([*cells, *['%s'] * len(tail)])} FROM jsonb_array_elements(%s::jsonb) AS cells"
            as_json = json.dumps(listed, default=lambda binary: f"\\x{binary.hex()}")
            cursor.execute(f"INSERT INTO {target} {source} {on_conflict}", [*tail, as_json])
        else:
            with database.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in listed:
                    copy.write_row((*row, *tail))


def _as_values(rows: list[Sequence[Any]], tail: tuple[Any, ...]) -> tuple[str, list[list[Any]]]:
    """A `VALUES` clause, and the parameters for each run of it. Each row ends in `tail`.

    The clause has as many rows as divide them evenly, since SQLite opens every index again for each run.
    """
    width = len(rows[0]) + len(tail)
    count = next((count for count in range(min(SIZE // width, len(rows)), 1, -1) if not len(rows) % count), 1)
    cells: list[Any] = []
    for row in rows:
        cells += row
        cells += tail
    return ", ".join([f"({', '.join(['%s'] * width)})"] * count), list(batched(cells, count * width))


@cache
def _layout(model: type[Model], names: tuple[str, ...]) -> tuple[list[AnyField], list[AnyField], str]:
    """The fields that are named, the others that need a value, and the table with the columns of both."""
    fields = {field.name: field for field in model._meta.concrete_fields}
    named = [fields[name] for name in names]
    rest = [field for name, field in fields.items() if name not in names and field is not model._meta.auto_field]
    return named, rest, _target(model, [*named, *rest])


def _cast_for(field: AnyField, database: BaseDatabaseWrapper) -> str | None:
    """A cast to a text of limited length would cut a longer one short, where it should be refused."""
    return "text" if isinstance(field, CharField) else field.db_type(database)


def _target(model: type[Model], fields: Iterable[AnyField]) -> str:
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
    with _sqlite_setting("cache_size", -_LARGE_CACHE_KIB):
        yield


@contextmanager
def no_wait_for_disk() -> Iterator[None]:
    """For commits that may be lost in a power cut. SQLite stays whole, and the next usual commit secures them too."""
    with nullcontext() if connection.in_atomic_block else _sqlite_setting("synchronous", "NORMAL"):
        yield


@contextmanager
def _sqlite_setting(name: str, value: int | str) -> Iterator[None]:
    wrapper = connections[DEFAULT_DB_ALIAS]
    if wrapper.vendor != "sqlite":
        yield
        return
    wrapper.ensure_connection()
    database = wrapper.connection
    [(usual,)] = database.execute(f"PRAGMA {name}")
    database.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        database.execute(f"PRAGMA {name} = {usual}")


def forget_deleted() -> None:
    """SQLite overwrites what is deleted, but its log still has the old pages. A reader may keep them there for now."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=2)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
