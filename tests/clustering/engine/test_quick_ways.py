"""The quick ways of comparing many responses give what the plain ones do."""

from random import Random

import numpy as np
import pytest

from clustering.engine import runs
from clustering.engine.neighbours import lowest_of_rows
from clustering.engine.symbols import Symbols, uniform_form


@pytest.mark.parametrize("most_common", [0, 10, 3000])
def test_cosines_are_those_of_the_sets_of_runs(monkeypatch, most_common):
    monkeypatch.setattr(runs, "_MOST_COMMON", most_common)
    random = Random(0)
    forms = [uniform_form("".join(random.choices("abcdeéж ", k=random.randrange(30))), "en") for _ in range(60)]
    table = runs.runs_of(forms, ["en"] * len(forms))
    sets = [set(table[[at]].indices) for at in range(len(forms))]
    plain = [[len(one & other) / (len(one) * len(other)) ** 0.5 for other in sets[:40]] for one in sets]
    assert runs.RunIndex(table[:40]).cosines(table) == pytest.approx(np.array(plain))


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
