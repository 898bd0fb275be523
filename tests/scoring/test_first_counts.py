import pytest
from django.core.cache import cache
from django.test import RequestFactory

from scoring.db import cache as counts
from scoring.projects.items import create_item
from scoring.reports.dashboard import dashboard


@pytest.mark.parametrize("query", ["", "?fresh"])
def test_a_summary_that_is_out_of_time_gets_further_with_each_request(project, monkeypatch, query):
    cache.clear()
    monkeypatch.setattr(counts, "FIRST_COUNTS_SECONDS", 0)
    monkeypatch.setattr(counts.time, "thread_time", iter(range(100)).__next__)
    for key in "abc":
        create_item(project=project, key=key, min_score=0, max_score=1)
    seen = []
    for _ in range(4):
        summary = counts.Summary(RequestFactory().get(f"/{query}"))
        totals = [row.total for row in dashboard(project, summary)]
        seen.append((totals.count(0), summary.is_behind))
    assert seen == [(1, True), (2, True), (3, False), (3, False)]
