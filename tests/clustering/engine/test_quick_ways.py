"""The quick ways of comparing many responses give what the plain ones do."""

import numpy as np
import pytest

from clustering.engine import runs
from clustering.engine.neighbours import lowest_of_rows
from clustering.engine.symbols import Symbols, uniform_form


@pytest.mark.parametrize("count", [3, 2**14 + 1])  # So many rows no longer fit into 32 bits with their runs.
def test_a_form_has_the_same_runs_among_others_as_alone(count):
    forms = [uniform_form(text, "en") for text in ("ab", "", "éж")]
    table = runs.runs_of((forms * count)[-count:], ["en"] * count)
    for at, form in enumerate(forms, count - len(forms)):
        assert (table[[at]] != runs.runs_of([form], ["en"])).nnz == 0
    assert table[[count - 3]].nnz == 4 + 3 + 2 + 1


@pytest.mark.parametrize("width", [2, 20])
def test_the_lowest_of_each_row_come_in_the_order_of_a_stable_sort(width):
    matrix = np.random.default_rng(0).integers(4, size=(30, width)).astype(np.float64)
    columns, values = lowest_of_rows(matrix.copy(), 7)
    assert columns.tolist() == np.argsort(matrix, kind="stable")[:, :7].tolist()
    assert values.tolist() == np.sort(matrix)[:, :7].tolist()


@pytest.mark.parametrize(
    ("text", "symbols", "digest"),
    [
        ("It is 48.", Symbols.GRAPHEMES, "00f4fe7ea1bbb1d5"),
        ("किताब", Symbols.GRAPHEMES, "1c15b05a2051036a"),
        ("a b", Symbols.WORDS, "409515adcf41b879"),
        ("up down", Symbols.ACTIONS, "807b9da9555de8cd"),
    ],
)
def test_a_digest_is_the_one_that_stored_members_have(text, symbols, digest):
    assert uniform_form(text, "en", symbols).digest == digest
