import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.errors import InputError
from scoring.engine.tables.responses import Columns, ResponseTable
from scoring.engine.tables.writing import csv_chunks

CLEAN = 'response_id,response,score\n007,"déjà vu, 3;4",2\n008,NA,\n009,"two\nlines",0\n'
EXPECTED = [("007", "déjà vu, 3;4", 2), ("008", "NA", None), ("009", "two\nlines", 0)]
SEMICOLONS = 'response_id;response;score\r\n007;"déjà vu, 3;4";2,0\r\n008;NA;\r\n009;"two\nlines";0\r\n'


def read(content, *arguments, **options):
    return [
        (row.response_id, row.response, row.score) for row in ResponseTable(io.BytesIO(content), *arguments, **options)
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        SEMICOLONS.encode("cp1252"),
        'response_id, response, score\n007, "déjà vu, 3;4", 2E+00\n008, NA, \n009, "two\nlines", 0'.encode(),
        ("sep=;\r\n" + SEMICOLONS).encode(),
        'response_id\tresponse\tscore\r007\tdéjà vu, 3;4\t2.0\r008\tNA\tNA\r009\t"two\nlines"\t0'.encode("utf-16"),
        ("Spring responses,,\n\n" + CLEAN + ",,\n\n").encode(),
        CLEAN.replace("response_id,response,score", '"Response ID", RESPONSE ,Score,,').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(content):
    assert read(content) == EXPECTED


def test_columns_and_encoding_can_be_named():
    content = "id,答え,mark\n1,四十八,1\n".encode("shift_jis")
    assert read(content, Columns(response="答え", response_id="id", score="mark"), encoding="shift_jis") == [
        ("1", "四十八", 1)
    ]


def test_an_empty_line_in_a_file_of_one_column_is_a_blank_response():
    assert [row[1] for row in read(b"response\na\n\nb\n\n\n")] == ["a", "", "b"]


def test_utf8_that_looks_like_noise_is_still_utf8():
    assert read("response\n×÷√½²≤≥±\n".encode()) == [("", "×÷√½²≤≥±", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "The file is empty."),
        (b"id,wrote\n1,48\n", 'There is no "response" column. The columns are: id, wrote'),
        (b"response,score\na,1\nb,2A\nc,1.5\n", 'Row 3, column "score": "2A" is not a whole number'),
        (b"response,score\nso, 48,1\n", "Row 2 has 3 cells"),
        (b'response,score\na,1\n"open,1\nb,2\n', "Row 3 cannot be read: its double quotes"),
        (b"response,Response\na,b\n", "two columns"),
        (b"response,language\na,elvish\n", 'Row 2, column "language"'),
        (b"response,spans\na,9-3\n", "is not a span"),
        (b"id,response,score\n1,first line\nsecond line\n", 'Row 3 ends before the column "response"'),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_file_says_what_and_where(content, message):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "content",
    [
        b"%PDF-1.4\nstream\nx\x9c\x81\x8d\nendstream\n",
        b"%PDF-1.4\nstream\nx\x9c\x00\nendstream\n",
        b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n",
        b"SR\x00\x04\x00",
        b"PK\x03\x04word/document.xml",
    ],
)
def test_a_file_of_another_kind_is_told_the_formats(content):
    with pytest.raises(InputError, match="must be CSV, TSV, xlsx, xls, ods or JSON Lines"):
        read(content)


def test_a_column_that_was_named_must_be_there():
    with pytest.raises(InputError, match='no "mark" column'):
        read(CLEAN.encode(), Columns(score="mark"))


@given(st.text("'=+-@ \t\r\n\",a4", max_size=6))
def test_text_never_runs_in_a_spreadsheet_and_survives_a_round_trip(text):
    written = "".join(csv_chunks([["response", "response_id"], [text, "1"]]))
    assert written.split("\r\n", 1)[1].removeprefix('"')[0] not in "=+-@\t\r"
    assert read(written.encode()) == [("1", text, None)]
