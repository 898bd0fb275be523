import pytest

from scoring.db.bulk import insert_new_rows, replace_rows
from scoring.models import Estimate
from tests.support import import_csv


@pytest.mark.parametrize("count", [1, 150, 151, 400])
def test_every_row_is_written_however_many_a_statement_takes(project, count):
    [item] = import_csv(project, "response\n" + "48\n" * count, item="q").items
    ids = list(item.responses.order_by("pk").values_list("pk", flat=True))
    fields = ["response", "cluster"]
    stored = Estimate.objects.order_by("pk").values_list("cluster", "basis")
    insert_new_rows(Estimate, fields, [(ids[0], 0)], is_uncertain=True, basis="first")
    insert_new_rows(Estimate, fields, [(pk, pk) for pk in ids], is_uncertain=True, basis="second")
    assert list(stored.all()) == [(0, "first"), *((pk, "second") for pk in ids[1:])]
    replace_rows(Estimate, fields, [(pk, pk + 1) for pk in ids], is_uncertain=True, basis="third")
    assert list(stored.all()) == [(pk + 1, "third") for pk in ids]
