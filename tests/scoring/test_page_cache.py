import pytest
from django.db import connection

from scoring.db.bulk import large_page_cache


def cache_kib():
    return -connection.cursor().execute("PRAGMA cache_size").fetchone()[0]


@pytest.mark.django_db
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite's cache is changed.")
def test_the_page_cache_is_large_only_for_a_while():
    usual = cache_kib()
    with large_page_cache():
        assert cache_kib() > 3 * usual
    assert cache_kib() == usual
