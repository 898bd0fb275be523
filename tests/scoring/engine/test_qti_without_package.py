import io

import pytest

from scoring.engine.tables.responses import ResponseTable
from tests import qti
from tests.tables import zipped


def table_of(*selections):
    results = {
        f"{number}.xml": qti.result(f"s{number}", sum=(["3"], 1), primes=(selected, 1))
        for number, selected in enumerate(selections)
    }
    return ResponseTable(io.BytesIO(zipped(results)))


@pytest.mark.parametrize("selections", [[["choice_1", "choice_3"]], [["A", "C"]], [["He", "O2"], ["H2"]], [[]]])
def test_a_choice_of_several_is_left_out_and_named(selections):
    table = table_of(*selections)
    assert {row.item for row in table} == {"sum"}
    assert 'These interactions are left out: "primes: choice".' in table.suspicions.warnings()


def test_selections_that_are_named_as_hottexts_are_kept():
    table = table_of(["hottext_1", "hottext_3"], [])
    assert [row.response for row in table if row.item == "primes"] == ["hottext_1 hottext_3", ""]
