"""Our CSV quotes every text, and our reader gives every text back."""

import csv
import io
from random import Random

from scoring.engine.tables.reading import Table
from scoring.engine.tables.writing import csv_chunks


def written(rows, delimiter=","):
    return "".join(csv_chunks(rows, delimiter))


def test_every_text_is_quoted_and_no_number_or_empty_cell_is():
    assert written([["id", "n"], ['say "a;b"', 0, None, "", "007"]]) == '"id","n"\r\n"say ""a;b""",0,,,"007"\r\n'


def test_a_row_of_one_empty_cell_is_still_a_row():
    assert list(csv.reader(io.StringIO(written([["response"], [""], [None]])))) == [["response"], [""], [""]]


def test_texts_come_back_as_they_were():
    random = Random(0)
    texts = ["".join(random.choices("a1=+-@';,\t\n\" (", k=random.randint(1, 9))) for _ in range(2000)]
    content = written([["id", "response"], *enumerate(texts)])
    assert [cells[1] for _, cells in Table(io.BytesIO(content.encode()), "response")] == texts
