import datetime
import io
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from scoring.engine.errors import InputError
from scoring.engine.tables import writing
from scoring.engine.tables.column_guesses import guess_columns
from scoring.engine.tables.reading import Source, Table
from scoring.engine.tables.responses import Columns, ResponseTable
from scoring.engine.tables.writing import Format, table_chunks
from tests.tables import ods, xlsx, zipped

HEADER = ["response_id", "response", "score"]
ROWS = [HEADER, ["007", "déjà vu, 3;4", 2], [8, "NA", ""], ["009", "two\nlines", 0.0], [10, 0.75, "2,0"]]
EXPECTED = [("007", "déjà vu, 3;4", 2), ("8", "NA", None), ("009", "two\nlines", 0), ("10", "0.75", 2)]
JSON_LINES = "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in ROWS[1:])
NOTES = [["column", "meaning"], ["response", "What the student wrote"]]


def table(content, **options):
    return ResponseTable(Source(io.BytesIO(content), **options))


def read(content, **options):
    return [(row.response_id, row.response, row.score) for row in table(content, **options)]


SAVED = {
    "copied with its fence": ("```csv\n" + "".join(writing.csv_chunks(ROWS)) + "```\n").encode(),
    "xlsx": xlsx(ROWS),
    "ods": ods(ROWS),
    "title and margin": xlsx(
        [[], ["", "Spring"], [], *(["", *row] for row in ROWS[:2]), [], *(["", *row] for row in ROWS[2:])]
    ),
    "other sheets": xlsx(Empty=[], Notes=NOTES, Data=ROWS, Totals=[["n"], [4]]),
    "hidden copy": xlsx(Data=ROWS, Old=ROWS[:2], change=lambda book: book.worksheets()[1].hide()),
    "jsonl": JSON_LINES.encode(),
    "jsonl from Windows": ("\r\n" + JSON_LINES.replace("\n", "\r\n\r\n").replace('""', "null")).encode("utf-16"),
    "jsonl with other keys": JSON_LINES.replace("response_id", "Response ID", 1).replace(', "score": ""', "").encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_reads_as_a_clean_file(name):
    assert read(SAVED[name]) == EXPECTED


def test_json_keeps_numbers_as_written_and_takes_spans_as_lists():
    line = b'{"response_id": 12345678901234567890, "response": 0.50, "spans": [[1, 4], [6, 9]], "more": {"a": [1]}}'
    own = table(line)
    [row] = own
    assert row.response_id == "12345678901234567890"
    assert row.response == "0.50"
    assert row.spans == ((1, 4), (6, 9))
    assert own.attributes(row) == {"more": '{"a": [1]}'}


def test_a_table_on_two_sheets_must_be_named():
    content = xlsx(Spring=ROWS[:2], Autumn=ROWS)
    with pytest.raises(InputError, match="any of these sheets: Spring, Autumn"):
        read(content)
    assert read(content, sheet="autumn") == EXPECTED


REFUSED = {
    "commas or comments": b'// Spring\n{"response": "a"}\n',
    'Row 5, column "score"': xlsx([["Title"], [], HEADER, [1, "a", 1], [2, "b", "1A"]]),
    'Row 2 has "stray" in a column with no name': xlsx([HEADER, [1, "a", 1, "stray"]]),
    "The file is empty": xlsx([]),
    "not a workbook that can be read": zipped({"a.png": "response\n48"}),
    "it is damaged": xlsx(ROWS)[:-100],
    "more than 1 GB of memory": xlsx(ROWS, change=lambda book: book.worksheets()[0].write("XFD1048576", "far")),
    "Row 2 cannot be read: it is not valid JSON at column 14": b'{"response": "a"}\n{"response": b}\n',
    "one whole object on each line": b'[\n {"response": "a"}\n]',
    'Row 1, column "response": the line has this key twice': b'{"response": "a", "response": "b"}',
    "half a character": b'{"response": "\\ud83d"}',
    "nested too deeply": b'{"response": ' + b"[" * 100_000,
    "UTF-16 with no byte order mark": "response\n48".encode("utf-16-le"),
    "at most 2,000 columns": ("response," + ",".join(map(str, range(2000)))).encode(),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_names_the_cause(message):
    with pytest.raises(InputError) as refusal:
        read(REFUSED[message])
    assert message in str(refusal.value)


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(InputError, match="unpacks to more than 100 kB"):
        read(zipped({"xl/workbook.xml": " " * 100_001}), most_bytes=100_000)


def test_every_bad_row_is_reported_in_order():
    with pytest.raises(InputError) as refusal:
        read(b"response,score\na,x\nso, 48,1\nb,1\nc,y\n")
    assert [problem[:5] for problem in refusal.value.problems] == ["Row 2", "Row 3", "Row 5"]


def warnings_of(content):
    own = table(content)
    return [row.response for row in own], own.suspicions.warnings()


def test_what_a_workbook_has_made_of_a_response_is_pointed_out():
    content = xlsx(
        [["response"], [datetime.date(2025, 3, 4)], [datetime.time(3, 4)], ["3/4"]],
        change=lambda book: book.worksheets()[0].write_formula("A5", "=x+1", None, "#NAME?"),
    )
    responses, warnings = warnings_of(content)
    assert responses == ["4-Mar", "03:04:00", "3/4", "#NAME?"]
    for warning, row, cause in zip(warnings, "235", ("a date", "a time of day", "error"), strict=True):
        assert warning.startswith(f"Row {row}")
        assert cause in warning


@pytest.mark.parametrize(
    "cell", ["4-Mar", "04-mars", "03. Apr", "Jan-50", "3/4/2025", "04.03.2025", "2025-03-04 00:00:00"]
)
def test_a_date_in_a_text_file_is_pointed_out(cell):
    assert "3/4" in warnings_of(f"response\n{cell}\n".encode())[1][0]


def test_math_is_not_taken_for_a_date():
    assert warnings_of(b"response\n3/4\n12/3/2\n10-2-3\n3:4\n4 marbles\n1.5\n2024\n1:2:3\n")[1] == []


def test_an_id_that_a_spreadsheet_rounded_is_pointed_out():
    assert "rounded" in warnings_of(b"student_id,response\n1.23457E+15,a\n")[1][0]


def test_codes_stand_for_scores_and_conditions():
    content = io.BytesIO(b"response,score,score2\na,2a,Blank\nb,9.0,1\n")
    rows = ResponseTable(content, codes={"2A": "2", "blank": "blank", "9": "none"})
    assert [row.marks for row in rows] == [((2, ""), (None, "blank")), ((None, ""), (1, ""))]


def test_a_column_can_be_left_unused():
    own = ResponseTable(io.BytesIO(b"response,score\na,high\n"), Columns(score=""))
    assert [(row.score, own.attributes(row)) for row in own] == [(None, {"score": "high"})]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Class 7, spring\nID;Question;Answer;Mark\n1;q;48;2",
            {"response_id": "ID", "item": "Question", "response": "Answer", "score": "Mark"},
        ),
        ("school,what they wrote\nA,it is 48\nB,no idea", {"response": "what they wrote"}),
        ("student_id,school,score\n1,North,2", {"student_id": "student_id", "score": "score"}),
        ("item,prompt\nq,How many?", {"item": "item", "prompt": "prompt"}),
        ("item,title\nq,Two pizzas", {"item": "item", "title": "title"}),
        ("item,name,wrote\nq,Al,it is 48", {"item": "item", "student_id": "name", "response": "wrote"}),
    ],
)
def test_columns_are_guessed(text, expected):
    guess = guess_columns(Source(io.BytesIO(text.encode())))
    assert {role: name for role, name in guess.columns.items() if name} == expected
    assert guess.is_of_items == ("prompt" in expected or set(expected) == {"item", "title"})


def written(rows, file_format):
    return io.BytesIO(b"".join(table_chunks(rows, file_format, for_excel=True)))


@pytest.mark.parametrize("file_format", Format)
@settings(max_examples=2, phases=[Phase.generate])
@given(st.lists(st.text("'=+-@ \t\r\n\",<r>/&é𝑥\u2028\x01", max_size=8), min_size=60, max_size=60))
def test_text_survives_a_round_trip(file_format, texts):
    texts += ["=1+1", "-48", "007", "3/4", "<r>a</r>", "_x000D_", "http://a.example", "{=A1}"]
    rows = [[text, number] for number, text in enumerate(texts)]
    back = Table(written([["response", "n"], *rows], file_format), "response")
    assert [cells for _, cells in back] == [[text, str(number)] for text, number in rows]


def test_a_workbook_says_where_it_cut_a_text_and_goes_on_to_another_sheet(monkeypatch):
    monkeypatch.setattr(writing, "SHEET_ROWS", 3)
    file = written([["response"], ["a"], ["b"], ["𝑥" * 20_000]], Format.XLSX)
    [(_, [text])] = Table(Source(file, sheet="Sheet2"), "response")
    assert "cut here" in text
    assert len(text.encode("utf-16-le")) <= 2 * writing.SHEET_CELL_UNITS


def test_an_error_in_an_ods_file_is_not_taken_for_a_blank():
    responses, [warning] = warnings_of(ods([["response", "score"], ["#NAME?", 1]]))
    assert responses == ["#NAME?"]
    assert "error" in warning
