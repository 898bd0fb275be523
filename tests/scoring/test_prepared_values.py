import pytest
from django.db.models import Q

from scoring.db.prepared_values import id_set, prepared_count, prepared_exists, prepared_values
from scoring.models import Response


def chosen(ids, *, is_scored):
    return Response.objects.filter(Q(final__score__isnull=not is_scored), pk__any_of=ids).order_by("pk")


@pytest.mark.parametrize("count", [0, 1, 52])
def test_prepared_queries_give_what_the_orm_gives(item, count):
    fields = ("pk", "attributes", "final__score", "final__is_provisional", "final__changed_at")
    rows = prepared_values(lambda ids, **options: chosen(ids, **options).values_list(*fields))
    keys = prepared_values(lambda ids, **options: chosen(ids, **options).values_list("key", flat=True))
    counted = prepared_count(chosen)
    exists = prepared_exists(chosen)
    ids = list(item.responses.values_list("pk", flat=True))[:count]
    for is_scored in (True, False):
        plain = Response.objects.filter(final__score__isnull=not is_scored, pk__in=ids).order_by("pk")
        assert rows(id_set(ids), is_scored=is_scored) == list(plain.values_list(*fields))
        assert keys(id_set(ids), is_scored=is_scored) == list(plain.values_list("key", flat=True))
        assert counted(id_set(ids), is_scored=is_scored) == plain.count()
        assert exists(id_set(ids), is_scored=is_scored) == plain.exists()


def test_a_count_stops_at_the_end_of_a_slice(item):
    assert prepared_count(lambda item_id: Response.objects.filter(item=item_id)[:7])(item.pk) == 7


def test_excluding_no_ids_leaves_every_row(item):
    assert Response.objects.exclude(pk__any_of=id_set([])).count() == 52
