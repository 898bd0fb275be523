"""Django's `migrate`, except that an empty database gets today's tables at once.

Applying every migration in turn takes many seconds, since Django builds all its models again for each operation.
So a migration may change rows that are there, but a new database must not need it for rows or SQL of its own.
"""

from typing import Any

from django.apps import apps
from django.core.management.commands import migrate
from django.core.management.sql import emit_post_migrate_signal
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from scoring.engine.cache import rare_garbage_collection

_OPTIONS_THAT_ASK_FOR_LESS = ("app_label", "plan", "check_unapplied", "prune", "fake")


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        if any(options[name] for name in _OPTIONS_THAT_ASK_FOR_LESS) or connection.introspection.table_names():
            with rare_garbage_collection():
                super().handle(*args, **options)
            return
        _create_tables(connection)
        emit_post_migrate_signal(options["verbosity"], options["interactive"], connection.alias)
        if options["verbosity"]:
            self.stdout.write("The database was empty, and now has every table.")


def _create_tables(connection: BaseDatabaseWrapper) -> None:
    """In one transaction, which also records every migration as applied."""
    applied = MigrationRecorder.Migration
    migrations = MigrationLoader(None, replace_migrations=False).graph.nodes
    with connection.schema_editor() as editor:
        editor.create_model(applied)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        rows = [applied(app=app, name=name) for app, name in sorted(migrations)]
        applied.objects.using(connection.alias).bulk_create(rows)
