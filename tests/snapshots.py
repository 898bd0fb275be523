"""Lets a fixture that many tests use store its rows once, and copy them into the database for each later test."""

from datetime import UTC, datetime
from uuid import uuid4

from django.conf import UserSettingsHolder, settings
from django.db import connection

from scoring.models import Item

_snapshots = {}


def built_once(request, build):
    """Calls `build`, or writes what it wrote for an earlier test whose database had rows with the same ids.

    `build` may depend on nothing but those rows. On PostgreSQL, where ids never repeat, it is always called.
    """
    if connection.vendor != "sqlite" or _is_patched(request) or not connection.in_atomic_block:
        build()
        return
    before = _rows()
    key = build.__code__, *((table, *rows) for table, rows in before.items())
    if key in _snapshots:
        _write(*_snapshots[key])
        # What a process keeps of an item is kept under these, and must not pass from one test to the next.
        for item_id in Item.objects.values_list("pk", flat=True):
            Item.objects.filter(pk=item_id).update(labels_stamp=uuid4(), lock_stamp=uuid4())
        return
    build()
    _snapshots[key] = _changes(before, _rows()), _now()


def _is_patched(request):
    """Whether an earlier fixture has changed the code or the settings."""
    patches = vars(request.getfixturevalue("monkeypatch")).values()
    return any(patches) or isinstance(settings._wrapped, UserSettingsHolder)


def _now():
    return datetime.now(UTC).replace(tzinfo=None)


def _rows():
    """Each table's rows, by their ids. Permissions, content types and migrations are the same in every test."""
    run = connection.connection.execute
    tables = [name for (name,) in run("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {
        table: {row[0]: row for row in run(f"SELECT rowid, * FROM {table}")}
        for table in tables
        if table not in ("auth_permission", "django_content_type", "django_migrations")
    }


def _changes(before, after):
    """For each table, the ids of the rows that were changed or deleted, and the rows that are new or changed."""
    return {
        table: (
            [(row_id,) for row_id, row in before[table].items() if rows.get(row_id) != row],
            [row for row_id, row in rows.items() if before[table].get(row_id) != row],
        )
        for table, rows in after.items()
        if rows != before[table]
    }


def _write(changes, taken_at):
    """Every time moves on, as if the rows had been made just now."""
    passed = _now() - taken_at
    database = connection.connection
    # First the table in which SQLite keeps the last id of each other one, since an insert would add a row there.
    for table in sorted(changes, key=lambda table: table != "sqlite_sequence"):
        old_ids, rows = changes[table]
        columns = ["rowid", *(f'"{column[1]}"' for column in database.execute(f"PRAGMA table_info({table})"))]
        moved = [[str(cell + passed) if isinstance(cell, datetime) else cell for cell in row] for row in rows]
        database.executemany(f"DELETE FROM {table} WHERE rowid = ?", old_ids)
        database.executemany(
            f"INSERT INTO {table} ({','.join(columns)}) VALUES ({','.join('?' * len(columns))})", moved
        )
