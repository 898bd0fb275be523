"""The work of a large import or undo, counted in ways that do not vary as time does."""

from django.db import connection

from scoring.imports.undo import undo_import
from tests.support import import_csv


def import_rows(project, count):
    rows = "".join(f"r{number},it is {number},1\n" for number in range(count))
    return import_csv(project, f"response_id,response,score\n{rows}", item=f"of {count}", scale=(0, 2)).batch


def test_an_undo_does_not_give_every_query_a_parameter_for_each_response(project, owner):
    batch = import_rows(project, 2_500)
    parameter_counts = []

    def count(execute, sql, parameters, many, context):
        parameter_counts.append(len(parameters or ()))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(count):
        undo_import(batch=batch, user=owner)
    assert not project.items.exists()
    assert sum(parameter_counts) < 2_500
