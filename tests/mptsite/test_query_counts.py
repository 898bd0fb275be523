"""The main pages make the same few queries however many rows they list."""

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scoring.db import cache as count_cache
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import import_csv, publish, run_jobs

QUERIES = {
    "/": 6,
    "/projects/{project}/": 40,
    "/projects/{project}/members/": 7,
    "/projects/{project}/log/": 7,
    "/items/{item}/": 35,
    "/items/{item}/responses/": 16,
    "/items/{item}/rubrics/": 10,
    "/items/{item}/clusters/": 33,
    "/items/{item}/clusters/1/": 26,
    "/items/{item}/queue/": 11,
    "/items/{item}/evaluation/1/": 30,
}


def add_responses(item, numbers):
    rows = "".join(f"more{n},{'2 x 16 = 32 so 48' if n % 2 else f'it is {n}'},{n % 3 or ''}\n" for n in numbers)
    import_csv(item.project, f"response_id,response,score\n{rows}", item=item.key)
    run_jobs()


def queries(client, item):
    counts = {}
    for route in QUERIES:
        url = route.format(project=item.project_id, item=item.pk)
        client.get(url)
        with CaptureQueriesContext(connection) as made:
            assert client.get(url).status_code == 200
        counts[route] = len(made)
    return counts


def test_the_counts_are_pinned_and_do_not_grow(client, item, owner, member):
    publish(item)
    add_responses(item, range(4))
    client.force_login(owner)
    few = queries(client, item)
    add_responses(item, range(4, 120))
    member("rater")
    assert {route: count for route, count in queries(client, item).items() if count > few[route]} == {}
    assert few == QUERIES


@pytest.fixture
def large(item, monkeypatch):
    monkeypatch.setattr(count_cache, "LARGE", 10)
    cache.clear()  # Another test's item may have had the same id.
    return item


def test_a_large_item_is_not_counted_again_until_it_changes(client, large, owner):
    def seen():
        with CaptureQueriesContext(connection) as made:
            row = client.get(large.project.get_absolute_url()).context["rows"][0]
            listed = client.get(f"/items/{large.pk}/responses/?state=rated").context["page"].paginator.count
            overview = client.get(large.get_absolute_url()).context["counts"]["rated"]
        is_counted = any("COUNT(" in query["sql"] and "scoring_response" in query["sql"] for query in made)
        return {row.rated, listed, overview}, is_counted

    client.force_login(owner)
    assert seen() == ({40}, True)
    assert seen() == ({40}, False)
    rate_response(response=large.responses.get(key="r51"), user=owner, human_score=HumanScore(1))
    assert seen() == ({41}, True)
    import_csv(large.project, "response_id,response,score\nnew,48,1\n", item=large.key)
    assert seen() == ({42}, True)


def test_a_summary_does_not_wait_for_a_very_large_item_and_says_that_it_is_behind(client, large, owner, monkeypatch):
    def seen(query=""):
        project, item = (client.get(each.get_absolute_url() + query) for each in (large.project, large))
        row, counts = project.context["rows"][0], item.context.get("counts", {})
        rated = {row.total and row.rated, counts.get("rated")}
        return rated, {b'hx-get="?fresh"' in page.content for page in (project, item)}

    monkeypatch.setattr(count_cache, "AT_ONCE", 20)
    client.force_login(owner)
    assert [seen(), seen("?fresh"), seen()] == [({None}, {True}), ({40}, {False}), ({40}, {False})]
    rate_response(response=large.responses.get(key="r51"), user=owner, human_score=HumanScore(1))
    assert [seen(), seen("?fresh")] == [({40}, {True}), ({41}, {False})]
