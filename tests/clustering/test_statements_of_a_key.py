"""A rater waits for every statement of a key, and one that the ORM must first turn into SQL takes ten times as long."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.db.models.sql.compiler import SQLCompiler

from clustering.models import ReviewPlan, Task
from tests.clustering.steps import turn
from tests.support import import_csv, run_jobs


@pytest.fixture
def counting(monkeypatch):
    """Gathers all statements but those of transactions, which differ by database, and the ORM's own queries."""

    @contextmanager
    def count():
        statements, queries = [], []
        execute_sql = SQLCompiler.execute_sql

        def note_statement(execute, sql, *arguments):
            if sql.startswith(("SELECT", "(SELECT", "INSERT", "UPDATE", "DELETE")):
                statements.append(sql)
            return execute(sql, *arguments)

        def note_query(compiler, *arguments, **options):
            queries.append(compiler.query.model.__name__)
            return execute_sql(compiler, *arguments, **options)

        with monkeypatch.context() as patch, connection.execute_wrapper(note_statement):
            patch.setattr(SQLCompiler, "execute_sql", note_query)
            yield statements, queries

    return count


@pytest.fixture
def numbers(project, client, ann):
    """Thirty clusters, and no blind checks."""
    import_csv(project, "response\n" + "\n".join(f"it is {number}" for number in range(30)), item="q", scale=(0, 2))
    run_jobs()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    client.force_login(ann)
    return project.items.get()


def test_a_key_takes_few_statements(client, numbers, counting):
    task = turn(client, numbers, "score", task=turn(client, numbers, "next")["task"], human_score=1)["task"]
    with counting() as (statements, queries):
        reply = turn(client, numbers, "score", task=task, human_score=1)
    assert reply["said"] == "Scored 1 response: 1."
    assert reply["task"]
    assert len(statements) <= 48
    assert queries == ["Session", "User", "Cluster", "Task"]


def test_a_card_takes_few_statements(client, numbers, counting):
    url = f"/items/{numbers.pk}/board/screen/"
    screen = client.post(url, {"action": "next"}).json()["screen"]
    places = list(Task.objects.filter(screen=screen).values_list("place", flat=True))
    marks = {"screen": screen, "places": places, "marks": [1] * len(places)}
    with counting() as (statements, _):
        reply = client.post(url, {"action": "confirm", **marks}).json()
    assert reply["said"] == f"Saved {len(places)} scores."
    cards = len(places) + Task.objects.filter(screen=reply["screen"]).count()
    assert len(statements) <= 12 * cards
