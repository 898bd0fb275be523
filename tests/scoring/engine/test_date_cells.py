import io
from datetime import datetime, time, timedelta

import pytest

from scoring.engine.spreadsheet_damage import DATE_MARK, forms_sought, is_damaged
from scoring.engine.tables.responses import ResponseTable
from tests.support import score
from tests.tables import ods, rezipped, xlsx

DAY = datetime(2026, 3, 4, 15, 7)
SHOWN = [
    (DAY, 16, "4-Mar"),
    (DAY, 14, "3/4/2026"),
    (DAY, 22, "3/4/2026 15:07"),
    (DAY, "m/d", "3/4"),
    (DAY, "d\\.m\\.;@", "4.3."),
    (DAY, "DD/MM/YY", "04/03/26"),
    (DAY, "[$-40C]d\\ mmmm\\ yyyy", "4 mars 2026"),
    (DAY, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Wednesday, March 4, 2026"),
    (DAY, 'ddd "the" d"th"', "Wed the 4th"),
    (DAY, 'h "o\'clock" AM/PM', "3 o'clock PM"),
    (time(3, 4), 20, "3:04"),
    (time(12, 30), "h:mm", "12:30"),
    (time(0, 3, 4, 500_000), 47, "03:04.5"),
    (timedelta(hours=30, minutes=45), "[h]:mm", "30:45"),
]


def rows_of(cells, header=("response",), language="en"):
    def write(book):
        for number, (value, code) in enumerate(cells, 1):
            for column in range(len(header)):
                book.worksheets()[0].write_datetime(number, column, value, book.add_format({"num_format": code}))

    return list(ResponseTable(io.BytesIO(xlsx([header], change=write)), language=language))


@pytest.fixture(scope="module")
def rows():
    return rows_of([(value, code) for value, code, _ in SHOWN], ("response", "student_id"))


def test_a_date_or_a_time_is_read_as_it_is_shown(rows):
    assert [row.response.removesuffix(DATE_MARK) for row in rows] == [shown for *_, shown in SHOWN]


def test_only_an_answer_is_marked(rows):
    assert [row.student_id for row in rows] == [shown for *_, shown in SHOWN]


def test_none_of_them_is_scored(rows):
    results = [score("3/4", row.response) for row in rows]
    assert {(result.score, result.flags) for result in results} == {(None, ("spreadsheet",))}


def test_a_time_is_an_answer_where_the_rubric_looks_for_one():
    assert not is_damaged(f"12:30{DATE_MARK}", forms_sought("12:45"))


def test_a_date_has_the_form_of_its_language():
    assert [row.response for row in rows_of([(DAY, 14), (DAY, 16)], language="fr")] == ["04/03/2026", "4-mars"]


def test_a_date_in_a_part_sends_the_response_to_a_person():
    assert all(is_damaged(row.response, ()) for row in rows_of([(DAY, "m/d"), (DAY, 16)], ("part a", "part b")))


def test_a_date_in_an_ods_file_is_read_as_it_is_shown():
    as_date = b'office:value-type="date" office:date-value="2026-03-04"><text:p>3/4'
    content = rezipped(ods([["response"], ["3/4"]]), b'office:value-type="string"><text:p>3/4', as_date)
    assert [row.response for row in ResponseTable(io.BytesIO(content))] == [f"3/4{DATE_MARK}"]
