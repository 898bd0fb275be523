"""Brings the database up to this release."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from mptsite.server.backups import write_backup
from scoring.engine.errors import InputError

_STARTING_LOCK = 0x4D5054


@contextmanager
def upgraded_database() -> Iterator[None]:
    """On PostgreSQL, processes that start together take turns until the block ends."""
    try:
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_STARTING_LOCK])
        if _is_behind():
            click.echo("Setting up the database.", err=True)
            call_command("migrate", verbosity=0)
    except DatabaseError as error:
        raise InputError(f"The database cannot be used: {error}") from error
    try:
        yield
    finally:
        connection.close()  # Which gives the lock back.


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    unknown = executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys()
    if any(app in settings.MPT_APPS for app, _ in unknown):
        raise InputError("A later release has upgraded this database. Install that release, or restore a backup.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def back_up_before_migrating(*, plan: list[object] | None = None, **_: object) -> None:
    """Receives `pre_migrate`, so that `manage.py migrate` is covered too."""
    database = Path(connection.settings_dict["NAME"])
    if plan and connection.vendor == "sqlite" and database.is_file() and MigrationRecorder(connection).has_table():
        target = settings.DATA_DIR / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
        target.parent.mkdir(exist_ok=True)
        write_backup(database=database, folder=settings.DATA_DIR, target=target)
        click.echo(f"The database is being upgraded. Its backup is {target}", err=True)
