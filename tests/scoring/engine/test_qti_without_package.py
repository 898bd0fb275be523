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


def test_values_that_were_drawn_for_a_student_are_in_the_prompt_and_in_a_column():
    gap = '<textEntryInteraction responseIdentifier="RESPONSE"/>'
    item = qti.item("sum", f'<itemBody><p>Double <printedVariable identifier="N"/>. {gap}</p></itemBody>')
    drawn = '<templateVariable identifier="N"><value>7</value></templateVariable></itemResult>'
    result = qti.result("s1", sum=(["14"], 1)).replace("</itemResult>", drawn)
    table = ResponseTable(io.BytesIO(zipped({"item.xml": item, "s1.xml": result})))
    assert table.found_items["sum"].prompt == "Double [[N]]."
    assert [table.attributes(row) for row in table] == [{"N": "7"}]
