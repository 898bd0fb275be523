import io

import pytest

from scoring.engine.answer import Answer
from scoring.engine.any_rubric import make_scorer, parse_any_rubric
from scoring.engine.errors import InputError
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.tables.reading import Source
from scoring.engine.tables.responses import ResponseTable
from tests.tables import ods, rezipped, xlsx


def table_of(content, **options):
    return ResponseTable(Source(io.BytesIO(content.encode() if isinstance(content, str) else content), **options))


def responses(content, **options):
    return [row.response for row in table_of(content, **options)]


def with_sheet(rows, change):
    return xlsx(rows, change=lambda book: change(book, book.worksheets()[0]))


@pytest.mark.parametrize(
    "header",
    [
        "Schüler;Aufgabe;Antwort;Punkte",
        "ÉLÈVE;Exercice;Reponse;Note /2",
        "Alumno;Pregunta;Respuesta;Puntuación",
        "E-mail;Question;Student answer;Marks (out of 2)",
        "Username;Task;Answer;Points",
        "Name;Item;Their working;Grade",
    ],
)
def test_columns_are_known_by_their_usual_names(header):
    [row] = table_of(f"Name;Mr Okoro\nQuestion;How many?\n\n{header}\nAda;q;48;2\n")
    assert (row.student_id, row.item, row.response, row.score) == ("Ada", "q", "48", 2)


def test_beside_a_column_called_response_other_names_are_attributes():
    table = table_of("name,grade,response\nAda,7,48\n")
    assert [table.attributes(row) for row in table] == [{"name": "Ada", "grade": "7"}]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,answer\n1,48\n2,response\n3,5\n", ["48", "response", "5"]),
        ("answer\n48\nresponse\n", ["48", "response"]),
        ("Nom, prénom, classe;response;score\nA, B, 5e;4,8;1\n", ["4,8"]),
        ("response\n0,5\nso; 1|2\n", ["0,5", "so; 1|2"]),
        ('id,response,score\n1,"1,2\n3,4",0\n', ["1,2\n3,4"]),
    ],
)
def test_no_response_is_lost_or_split(content, expected):
    assert responses(content) == expected


def test_the_header_row_and_the_separator_can_be_given():
    assert responses("response,score\nnote;answer\na,b;c,d\n", header_row=2, delimiter=";") == ["c,d"]


def test_rows_that_are_left_out_are_counted():
    table = table_of("Spring\n\nid,response\n1,a\nid,response\n2,b\n")
    assert len(list(table)) == 2
    assert table.suspicions.warnings() == [
        "Row 3 is the header, and the 2 rows above it are left out.",
        "Rows that repeat the header are left out: 1.",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'id\tresponse\tscore\n1\t"about 5\t0\n2\t9"\t1\n', "Rows 2 to 3 are joined"),
        (b'id,response,score\n1,"about 5,0\n2,48,1\n3,9",1\n', "Rows 2 to 4 are joined"),
        ("response\n8 × 6\n".encode() + b"d\xe9j\xe0\n", "mixes encodings: line 3"),
        ("response\nдвенадцать\n".encode("cp1251"), "Name its encoding"),
        ("response\n一共十二个\n".encode("gbk"), "(?i)name its encoding"),
        ("response\nδώδεκα\n".encode("cp1253"), "Name its encoding"),
        (b"<?xml version='1.0'?>\n<rows>\n<response>48</response>\n</rows>", "has no items or results of QTI"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        responses(content)


def test_western_text_is_not_refused():
    text = "«Été» créée ¿Él? ½×¾÷¼ Größe"
    assert responses(f"response\n{text}\n".encode("cp1252")) == [text]


def test_a_header_of_two_rows_is_one():
    def merge(book, sheet):
        sheet.merge_range("A1:A2", "response")
        sheet.merge_range("B1:C1", "score")
        sheet.write_row("B2", ["Rater 1", "Rater 2"])

    [row] = table_of(with_sheet([[], [], ["48", 1, 0]], merge))
    assert (row.response, row.score, row.score2) == ("48", 1, 0)


def test_a_merged_cell_counts_for_each_of_its_rows():
    rows = [["response", "language"], ["a"], ["b"], ["c"]]
    content = with_sheet(rows, lambda book, sheet: sheet.merge_range("B2:B3", "fr"))
    assert [row.language for row in table_of(content)] == ["fr", "fr", "en"]


SHOWN = [
    (1 / 3, "# ?/?", "1/3"),
    (-2.25, "# ??/??", "-2 1/4"),
    (1.5, "?/?", "3/2"),
    (0.5, "# ?/8", "4/8"),
    (0.123, "# ?/?", "0.123"),
    (0.07, "0%", "7%"),
    (0.485, "0%", "48.5%"),
    (7, "000", "007"),
    (4.5, '"$"#,##0.00', "$4.50"),
    (-4.5, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]", "-4.50 €"),
    (12, '0" cm"', "12 cm"),
    (1200, "0.00E+00", "1200"),
]


def test_a_number_is_read_as_it_is_shown_and_loses_no_digit():
    def write(book, sheet):
        for row, (value, code, _) in enumerate(SHOWN, 1):
            sheet.write(row, 1, value, book.add_format({"num_format": code}))

    assert responses(with_sheet([["", "response"]], write)) == [shown for *_, shown in SHOWN]


def test_a_number_in_an_ods_file_is_read_as_it_is_shown():
    shown = b'office:value-type="percentage" office:value="0.48"><text:p>48%</text:p></table:table-cell>'
    content = rezipped(ods([["response"], [0.48]]), b'office:value-type="float" office:value="0.48"/>', shown)
    assert responses(content) == ["48%"]


def test_a_superscript_stays_one():
    def write(book, sheet):
        raised = book.add_format({"font_script": 1})
        for row, parts in enumerate([("3", raised, "2", " = 9"), ("2", raised, "n+1"), ("4", raised, "th")], 1):
            sheet.write_rich_string(row, 0, *parts)

    assert responses(with_sheet([["response"]], write)) == ["3² = 9", "2^(n+1)", "4th"]


def test_a_number_cell_keeps_its_value_in_any_language():
    rows = [["response", "language"], [1.125, "de"], ["1.125", "de"], [1.125, "en"]]
    assert responses(xlsx(rows)) == ["1,125", "1.125", "1.125"]


def test_a_formula_with_no_stored_value_is_its_text():
    content = with_sheet([["id", "response"], [1]], lambda book, sheet: sheet.write_formula("B2", "=4<8", None, 77))
    assert responses(rezipped(content, b"<v>77</v>", b"<v></v>")) == ["=4<8"]


def scorer(rule):
    return Scorer(parse_rubric({"traits": [{"name": "Answer", "positive_evidence": [{"equations": [[rule]]}]}]}))


DAMAGED = "3-Feb 05/mar Mar-04 04-mrt 02.févr 2/3/27 2027-02-03 2月3日 02:03:00 2:03 46421 #NAME? #¿NOMBRE? #WERT!"


@pytest.mark.parametrize("response", [*DAMAGED.split(), "03. Feb"])
def test_what_a_spreadsheet_made_of_a_response_has_a_flag_and_no_score(response):
    result = scorer({"value": "3"}).score(response)
    assert (result.score, result.flag) == (None, "spreadsheet")


@pytest.mark.parametrize("response", ["2/3", "2:3", "16:48", "12/3/2", "48000", "3 marbles", "on 3-Feb", "1.5"])
def test_other_responses_are_scored(response):
    assert scorer({"value": "3"}).score(response).score is not None


@pytest.mark.parametrize(
    ("rule", "response", "score"),
    [({"phrase": "3:05"}, "3:05", 1), ({"phrase": "3:45"}, "3:05", 0), ({"value": "46421"}, "46421", 1)],
)
def test_a_form_that_the_rubric_looks_for_is_scored(rule, response, score):
    assert scorer(rule).score(response).score == score


def test_a_short_answer_that_became_a_date_has_no_score():
    rubric = parse_any_rubric({"kind": "reference", "references": [{"response": "July 4"}, {"response": "7/4/1976"}]})
    results = make_scorer(rubric).score_answers([Answer("4-Jul", "en"), Answer("7/4/1976", "en")])
    assert [(result.score, result.flag) for result in results] == [(None, "spreadsheet"), (1, "")]
