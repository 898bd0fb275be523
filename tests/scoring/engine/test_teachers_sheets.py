"""Sheets as teachers keep them, and files as platforms hand them out."""

import io
import zipfile

import pytest
from click.testing import CliRunner

import mpt_studio
from mptsite.cli import main
from scoring.engine.errors import InputError
from scoring.engine.tables._sheets import _ods_as_shown
from scoring.engine.tables.items import ItemTable
from tests.scoring.engine.test_wide_tables import notes_of, read, table_of

HEADER = "No.,Name,Q1,Mark,Q2,Mark\n"
ADA = "1,Ada,half,1,sun,0\n"
ADAS = [("Ada", "Q1", "half", 1), ("Ada", "Q2", "sun", 0)]
MOODLE = "Last name,First name,Email address,Status,Grade/3.00,"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "row",
    [
        ",Average,,0.5,,1",
        ",Class average:,#DIV/0!,0.5,#DIV/0!,1",
        ",Moyenne de la classe,,0.5,,1",
        "Mittelwert,,,0.5,,1",
        ",Highest mark,,1,,1",
        ",,,12,,9",
        "Class 7B,,,,,",
        ",Klasse 8,,,,",
    ],
)
def test_a_row_of_totals_or_a_heading_is_no_student(row):
    content = f"{HEADER}{ADA}{row}\n"
    assert read(content) == ADAS
    assert "Row 3 holds labels" in notes_of(content)


@pytest.mark.parametrize("row", ["2,Ben,,,,", "2,Sum,half,1,sun,0", "2,Max,1,1,2,0", "2,,mean,1,7,0"])
def test_a_student_is_not_taken_for_such_a_row(row):
    assert len(read(f"{HEADER}{ADA}{row}\n")) == 4


def test_a_first_answer_is_no_label():
    assert len(read("Q1,Q2\nmean,7\nmaximum,8\n")) == 4


@pytest.mark.parametrize("rows", ["{ada}{labelled}", "{labelled}{ada}"])
def test_maximums_and_right_answers_may_stand_above_or_below_the_students(rows):
    content = HEADER + rows.format(ada=ADA, labelled=",Out of:,,2,,3\n,Answer key,1/2,,light,\n")
    items = table_of(content).found_items.values()
    assert [(item.max_score, item.model_answers) for item in items] == [(2, ["1/2"]), (3, ["light"])]
    assert read(content) == ADAS


def test_a_row_of_questions_with_no_label_gives_the_prompts():
    content = f"{HEADER},,What is 2/4?,,Explain why it died.,\n{ADA}"
    assert [item.prompt for item in table_of(content).found_items.values()] == ["What is 2/4?", "Explain why it died."]
    assert read(content) == ADAS


def test_a_column_after_the_total_is_no_question():
    assert read("Name,Q1,Mark,Q2,Mark,Total,Effort\nAda,half,1,sun,0,1,Good\n") == ADAS


def test_marks_add_up_although_their_average_is_rounded():
    assert read("Name,Q1,Q2,Total\nAda,1,0,1\nAverage,1.3,1.3,2.7\n") == [("Ada", "Q1", "", 1), ("Ada", "Q2", "", 0)]


@pytest.mark.parametrize(("cell", "expected"), [("2", ("", 2)), ("12", ("12", None))])
def test_numbers_within_the_maximums_are_marks(cell, expected):
    assert read(f"Name,Q1 (2),Q2 (3)\nAda,{cell},3\nBen,0,1\nCy,1,1\nDi,2,0\n")[0][2:] == expected


@pytest.mark.parametrize(
    ("columns", "first", "later", "expected"),
    [
        ("Response 1,Response 2", "7,-", "In progress,-,12,-", ("7", None)),
        ("Q. 1 /2.00,Q. 2 /1.00", "2.00,-", "In progress,-,-,-", ("", 2)),
        ("Response 1,Response 2", "7,-", "Finished,0.00,-,-", ("7", None)),
        ("Q. 1 /2.00,Q. 2 /1.00", "2.00,-", "Finished,0.00,-,-", ("", 2)),
    ],
)
def test_both_of_moodles_reports_give_the_same_attempt(columns, first, later, expected):
    content = f"{MOODLE}{columns}\nQuill,Ada,a@x.org,Finished,2.00,{first}\nQuill,Ada,a@x.org,{later}\n"
    assert read(content)[0][2:] == expected


def test_capitals_in_an_email_address_make_no_second_student():
    assert [row[2] for row in read("Email,Attempt,Q1,Q2\nAda@x.org,1,a,b\nada@x.org,2,c,d\n")] == ["c", "d"]


def test_a_sheet_in_another_language_can_be_read_as_a_test():
    assert read("Naam;Vraag 1;Vraag 2\nAda;half;zon\n", shape="wide") == [
        ("Ada", "Vraag 1", "half", None),
        ("Ada", "Vraag 2", "zon", None),
    ]


def test_a_header_that_may_be_a_student_is_pointed_out():
    assert "add a header row" in notes_of("Ada,it is half of it,the plant had no light\nBen,2,dark\n")


def test_a_zip_of_one_table_is_read_as_that_table():
    assert read(zipped({"Quiz.csv": HEADER + ADA, "__MACOSX/._Quiz.csv": "\0"})) == ADAS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.csv": HEADER, "b.csv": HEADER}), 'several tables: "a.csv", "b.csv"'),
        (zipped({"a.csv": HEADER * 100}), "unpacks to more than"),
        (zipped({"a.csv": HEADER}).replace(b"a.csv", b"b.csv", 1), "it is damaged"),
        (b"%PDF-1.4\n1 0 obj\n", "is a PDF"),
        (b'[[{"name":"Ada","response1":"2"}]]', "JSON Lines has one whole object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_one_table_says_why(content, message):
    with pytest.raises(InputError, match=message):
        read(content, most_bytes=1000)


@pytest.mark.parametrize(
    ("shown", "is_text"),
    [("<text:s/>3/4", True), ('1<text:s text:c="2"/>3/4', True), ("TRUE", True), ("<text:s/>0.75", False)],
)
def test_a_padded_number_in_ods_is_read_as_it_is_shown(shown, is_text):
    cell = f'<c office:value-type="float" office:value="0.75"><text:p>{shown}</text:p></c>'
    assert (b'"string"' in _ods_as_shown(cell.encode())) == is_text


def test_commands_know_the_usual_names_in_a_table_of_items():
    items = ItemTable(io.BytesIO(b"Question,Question text,Model answer\nQ1,Why?,No light\n")).read()
    assert items["Q1"].model_answers == {"en": ["No light"]}


def test_convert_takes_points_in_a_table_of_items_for_the_highest_score():
    result = CliRunner().invoke(main, ["convert", "-"], input="Aufgabe;Aufgabentext;Punkte\nA1;Warum?;2\n")
    assert result.stdout.splitlines() == ['"item","prompt","max_score"', '"A1","Warum?","2"']


def test_python_says_which_rows_it_leaves_out(tmp_path, caplog):
    (tmp_path / "quiz.csv").write_text(f"{HEADER}{ADA},Average,,1,,0\n")
    mpt_studio.read_responses(tmp_path / "quiz.csv")
    assert "Row 3 holds labels" in caplog.text
