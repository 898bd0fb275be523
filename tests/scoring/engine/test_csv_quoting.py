"""Our CSV quotes every text, and our reader gives every text back."""

import csv
import io
import re
from random import Random

import pytest

from scoring.engine.tables.reading import Table
from scoring.engine.tables.writing import csv_chunks


def written(rows, delimiter=","):
    return "".join(csv_chunks(rows, delimiter))


def test_every_text_is_quoted_and_no_number_or_empty_cell_is():
    assert written([["id", "n"], ['say "a;b"', 0, None, "", "007"]]) == '"id","n"\r\n"say ""a;b""",0,,,"007"\r\n'


def test_a_row_of_one_empty_cell_is_still_a_row():
    assert list(csv.reader(io.StringIO(written([["response"], [""], [None]])))) == [["response"], [""], [""]]


def random_texts():
    random = Random(0)
    return ["".join(random.choices("a1=+-@';,\t\n\" (", k=random.randint(1, 9))) for _ in range(3000)]


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_texts_come_back_as_they_were(delimiter):
    content = written([["id", "response"], *enumerate(random_texts())], delimiter)
    assert [cells[1] for _, cells in Table(io.BytesIO(content.encode()), "response")] == random_texts()


def test_no_formula_appears_where_a_spreadsheet_splits_at_semicolons_alone():
    content = written([*enumerate(random_texts()), [0, "a;=1+1;b"], [0, "a\n-SUM(1)"]])
    pieces = [piece.lstrip(' "') for piece in re.split(r"[;\t\r\n]", content)]
    assert [piece for piece in pieces if piece.startswith(("=", "-SUM"))] == []


def test_a_list_or_a_negative_number_inside_a_text_stays_as_it_is():
    assert written([["x = 2; -3\n- done"]]) == '"x = 2; -3\n- done"\r\n'
