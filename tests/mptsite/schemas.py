"""Describes a database's tables, apart from what depends on the order in which they were made."""

from django.db import connection

_UNUSED = {"auth_group_permissions"}  # Django's own migrations give it a wider id than its model has.


def described():
    """Each table's columns, constraints and indexes, and how many rows it has."""
    with connection.cursor() as cursor:
        return {table: _described_table(cursor, table) for table in {*connection.introspection.table_names()} - _UNUSED}


def _described_table(cursor, table):
    columns = connection.introspection.get_table_description(cursor, table)
    constraints = connection.introspection.get_constraints(cursor, table).values()
    cursor.execute(f"SELECT count(*) FROM {table}")
    return {
        "rows": cursor.fetchone()[0],
        "columns": sorted(map(repr, columns)),
        "constraints": sorted(repr(sorted(constraint.items())) for constraint in constraints),
    }


def drop_every_table():
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            editor.execute(editor.sql_delete_table % {"table": table})
