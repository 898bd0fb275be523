"""PostgreSQL's plans suit what has just been written. If it takes many rows for one, it compares every pair."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.models import Member
from scoring.db.bulk import SIZE
from scoring.jobs.chunks import unscored
from scoring.models import MachineScore
from scoring.projects.items import create_item
from scoring.scores.publish import publish_rubric
from tests.support import PIZZA, import_csv, owner_of, publish, run_jobs

MANY = SIZE + 100


@pytest.fixture
def grown(item):
    """An item of many responses, which came after statistics that know only another item."""
    publish(item)
    empty = create_item(project=item.project, key="later", min_score=0, max_score=2)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    rows = "".join(f"r{number},it is {number % 3}\n" for number in range(MANY))
    import_csv(item.project, f"response_id,response\n{rows}", item=empty.key)
    return empty


def plan(rows, **options):
    return json.loads(rows.explain(format="json", **options))[0]["Plan"]


def rows_handled(node):
    removed = node.get("Rows Removed by Join Filter", 0) + node.get("Rows Removed by Filter", 0)
    own = (node["Actual Rows"] + removed) * node["Actual Loops"]
    return own + sum(map(rows_handled, node.get("Plans", ())))


def test_importing_clustering_and_scoring_each_tell_of_their_rows(grown):
    assert plan(grown.responses.all())["Plan Rows"] == pytest.approx(MANY, rel=0.1)
    run_jobs()
    clusters = list(grown.clusters.values_list("pk", flat=True))
    assert plan(Member.objects.filter(cluster__in=clusters))["Plan Rows"] == pytest.approx(MANY, rel=0.1)
    assert plan(publish(grown).machine_scores.all())["Plan Rows"] == pytest.approx(MANY, rel=0.1)


def test_finding_what_a_new_version_has_left_takes_linear_work(grown):
    unknown = create_item(project=grown.project, key="unknown", min_score=0, max_score=2)
    grown.responses.update(item=unknown)
    version = publish_rubric(item=unknown, rubric=PIZZA, user=owner_of(grown.project))
    *scored, left = unknown.responses.all()
    MachineScore.objects.bulk_create(MachineScore(response=each, version=version, engine_version=1) for each in scored)
    assert list(unscored(version)) == [left]
    assert rows_handled(plan(unscored(version), analyze=True)) < 20 * MANY


def test_the_start_of_a_search_passes_over_earlier_items(grown, client, owner, monkeypatch):
    rows = "".join(f"r{number},it is {number}\n" for number in range(3 * MANY))
    import_csv(grown.project, f"response_id,response\n{rows}", item="last", scale=(0, 2))
    monkeypatch.setattr("scoring.db.cache.LARGE", 50)
    monkeypatch.setattr("scoring.db.cache.AT_ONCE", 200)
    client.force_login(owner)
    with CaptureQueriesContext(connection) as made:
        client.get(f"/items/{grown.project.items.get(key='last').pk}/responses/?search=zq")
    (search,) = (query["sql"] for query in made if "LIKE" in query["sql"])
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {search}")
        assert rows_handled(cursor.fetchone()[0][0]["Plan"]) < 200
