"""Rows that are no student's, students across the top, parts, and what a long table says of items and attempts."""

import io
from pathlib import Path

import pytest

from scoring.engine.tables.reading import Source
from scoring.engine.tables.responses import ResponseTable
from tests import qti
from tests.tables import xlsx


def table_of(content, language="en", **options):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return ResponseTable(Source(stream, **options), language=language, chooses_attempts=True, describes_items=True)


def read(content, **options):
    return [(row.student_id, row.item, row.response, row.score) for row in table_of(content, **options)]


def notes_of(content, **options):
    return " ".join(table_of(content, **options).suspicions.warnings())


def attributes_of(content, **options):
    table = table_of(content, **options)
    return [table.attributes(row) for row in table]


QUALTRICS = "Status,RecordedDate,ResponseId,DistributionChannel,Name,Q1\n0,1,R_a,anonymous,Ada,48\n"
MOODLE = "Last name,First name,Status,Grade/1.00,Response 1\nAda,,Finished,1.00,48\n"
SHEET = "Name,Q1,Q1 score\nAda,48,1\n"
NO_STUDENTS = [
    *(
        QUALTRICS + f"{status},1,R_b,,Ben,7"
        for status in ("1", "2", "8", "17", "Survey Preview", "Survey Test", "Spam")
    ),
    QUALTRICS + "0,1,R_b,preview,Ben,7",
    MOODLE + "Overall average,,,Not yet graded,",
    MOODLE + "Ben,,In progress,-,7",
    MOODLE + "Ben,,Never submitted,-,-",
    "name,id,section_id,1: Why?,1.0\nAda,,4,48,1\nTest Student,8,4,7,0",
    'Student,ID,Section,Quiz (901)\nAda,7,7A,1\n"Student, Test",8,7A,0',
    "name,id,section_id,1: Why?,1.0\nAda,,4,48,1\nPoints Possible,,,,1",
    "Timestamp,Name,Why?\n1,Ada,48\n2,ANSWER KEY,48",
    *(SHEET + row for row in ("Average,,0.5", "Max,,2", "Answer key,48,", "Key,48,", "Mean,N/A,1")),
]


@pytest.mark.parametrize("content", NO_STUDENTS)
def test_a_row_that_is_no_student_s_is_left_out_and_counted(content):
    assert len(read(content)) == 1
    assert "Row 3 holds" in notes_of(content)


def test_a_student_called_max_is_read_and_named_if_the_row_could_be_of_maximums():
    assert read(SHEET + "Max,12,1")[1] == ("Max", "Q1", "12", 1)
    assert 'Row 3 is read as a student called "Max"' in notes_of(SHEET + "Max,12,1")


def test_max_and_min_after_an_average_are_no_students():
    assert len(read("Name,Q1 score,Q2 score\nAda,1,2\nAverage,1,2\nMax,1,2\nMin,1,2\n")) == 2


def test_an_unfinished_attempt_is_read_with_every_attempt():
    assert len(read(MOODLE + "Ben,,In progress,-,7", attempts="all")) == 2


@pytest.mark.parametrize("points", ["0.0", ""])
def test_a_text_of_canvas_that_asks_nothing_is_no_item(points):
    content = f"name,id,section_id,1: Read this.,{points},2: Why?,1.0,3: How?,0.0\nAda,7,4,,0,,0,so,0\n"
    assert list(table_of(content).found_items) == ["2", "3"]


@pytest.mark.parametrize(
    ("cardinality", "known_items", "items"),
    [
        ("single", [], ["sum"]),
        ("single", ["primes"], ["sum", "primes"]),
        ("multiple", [], ["sum"]),
        ("multiple", ["sum"], ["sum"]),
        ("ordered", [], ["sum"]),
    ],
)
def test_a_choice_in_qti_results_is_no_item(cardinality, known_items, items):
    content = qti.result("s1", sum=(["1"], 1), primes=(["A"], 1))
    content = content.replace('baseType="identifier"', f'baseType="identifier" cardinality="{cardinality}"')
    assert list(table_of(content, known_items=known_items).found_items) == items


ATTEMPTS = "item,student_id,attempt,response\nq,Ada,2,second\nq,Ada,1,first\nq,Ada,3,\nr,Ada,1,only\n"


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("", [("", "second"), ("", "only")]),
        ("first", [("", "first"), ("", "only")]),
        ("all", [("Ada (2)", "second"), ("Ada", "first"), ("Ada (3)", ""), ("Ada", "only")]),
    ],
)
def test_attempts_in_a_long_table_are_chosen(choice, expected):
    assert [(row.response_id, row.response) for row in table_of(ATTEMPTS, attempts=choice)] == expected


def test_the_choice_of_attempts_in_a_long_table_is_stated():
    assert "last attempt with answers is read, and 2 are left out" in notes_of(ATTEMPTS)


DESCRIBED = "item,Question text,Max points,response\nq,Why?,2.5,so\nq,Why?,2.5,no\nr,2+2?,1,4\nr,3+3?,1,6\n"


def test_a_long_table_describes_its_items():
    found = table_of(DESCRIBED).found_items.values()
    assert [(item.prompt, item.max_score) for item in found] == [("Why?", 2.5), ("", 1)]


def test_only_a_prompt_that_differs_between_students_stays_an_attribute():
    assert attributes_of(DESCRIBED) == [{}, {}, {"Question text": "2+2?"}, {"Question text": "3+3?"}]


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        ("Question,Ada,Max\nQ1,a,b\nQ1 score,1,0\n  \nClass,7A,7A\nTotal,1,0\n", ""),
        (",Ada,Max\nHalves,a,b\nHalves score,1,0\n", "across"),
    ],
)
def test_students_across_the_top_are_read(content, shape):
    rows = [(student, answer, score) for student, _, answer, score in read(content, shape=shape)]
    assert rows == [("Ada", "a", 1), ("Max", "b", 0)]


def test_students_with_numbers_are_no_questions():
    assert read("Student,Halves,Reasons\nP1,a,b\nP2,c,d\n")[0] == ("P1", "Halves", "a", None)


@pytest.mark.parametrize(
    ("header", "key"),
    [("3a,3b,3 score", "3"), ("Q3 (a),Q3 (b),Q3 total", "Q3"), ("Q3 part a,Q3 part b,Score", "Q3")],
)
def test_parts_with_one_score_are_one_item(header, key):
    content = f"Name,{header}\nAda,7,12,2\n"
    assert read(content) == [("Ada", key, "(a) 7\n(b) 12", 2)]
    assert attributes_of(content) == [{"part a": "7", "part b": "12"}]


SCORED_PARTS = "Name,Q1,Q2a,Q2a score /1,Q2b,Q2b score /2\nAda,x,7,0.5,12,2\nBen,y,,0,5,\n"


def test_parts_with_scores_of_their_own_are_separate_items():
    assert list(table_of(SCORED_PARTS).found_items) == ["Q1", "Q2a", "Q2b"]


def test_joined_parts_have_the_sum_of_their_scores_if_each_has_one():
    assert read(SCORED_PARTS, question_parts="joined")[1::2] == [
        ("Ada", "Q2", "(a) 7\n(b) 12", 2.5),
        ("Ben", "Q2", "(b) 5", None),
    ]
    assert table_of(SCORED_PARTS, question_parts="joined").found_items["Q2"].max_score == 3


@pytest.mark.parametrize("first", ["student_id", "response_id", "Name", "item"])
def test_part_columns_of_a_long_table_make_its_response(first):
    assert [row.response for row in table_of(f"{first},price,Part A,Part B\ns,3,7,12\n")] == ["(a) 7\n(b) 12"]


@pytest.mark.parametrize(
    "content",
    [
        "Name,price,Q1,Q2\nAda,3,a,b\n",
        "Name,Q1,price,Q2\nAda,a,3,b\n",
        "Name,Q1,Q2,Total,price\nAda,a,b,1,3\n",
        "RecordedDate,ResponseId,Q1,Q2,price\nRecorded Date,Response ID,Why?,How?,price\n1,R_a,a,b,3\n",
    ],
)
def test_a_student_s_own_number_reaches_each_response(content):
    assert attributes_of(content) == [{"price": "3"}] * 2


def test_a_workbook_s_number_keeps_its_value_in_an_attribute_and_a_part():
    content = xlsx([["response_id", "price", "part a", "part b"], ["r", 1.125, 2.125, "x"]])
    assert attributes_of(content, language="de") == [{"price": "1,125", "part a": "2,125", "part b": "x"}]


def test_an_xls_file_is_read_as_it_is_shown():
    content = (Path(__file__).parent / "cases" / "shown.xls").read_bytes()
    assert [row.response for row in table_of(content)] == ["1/3", "48%", "007", "2.5", "#DIV/0!", "3² = 9"]
