import io
import tracemalloc

import pytest

from scoring.engine.errors import InputError
from scoring.engine.tables.reading import Source
from scoring.engine.tables.responses import Columns, ResponseTable
from tests.tables import xlsx


def table_of(content, columns=None, **options):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return ResponseTable(Source(stream, **options), columns)


def read(content, **options):
    return [(row.student_id, row.item, row.response, row.score) for row in table_of(content, **options)]


def notes_of(content, **options):
    table = table_of(content, **options)
    list(table)
    return " ".join(table.suspicions.warnings())


HALF, WHY = "What is half of 1?", "Why, in words?"
# Each has one student, who answers 1/2 and then nothing: the student, and each item's key, prompt, maximum and score.
LAYOUTS = {
    "Moodle": (
        "\ufeffLast name,First name,Email address,Status,Started,Grade/3.00,Response 1,Response 2\n"
        "Quill,Ada,a@x.org,Finished,4 March 2026,1.00,1/2,-\nOverall average,,,,,1.00,,\n",
        "a@x.org",
        [("1", "", None, None), ("2", "", None, None)],
    ),
    "Moodle in German, with questions and no email": (
        'Nachname,Vorname,Status,"Bewertung/3,00",Frage 1,Antwort 1,Richtige Antwort 1,Frage 2,Antwort 2\n'
        f'Quill,Ada,Beendet,"1,00",{HALF},1/2,"0,5","{WHY}",-\n',
        "Ada Quill",
        [("1", HALF, None, None), ("2", WHY, None, None)],
    ),
    "Canvas": (
        f'name,id,section,section_id,submitted,51: {HALF},2.0,"52: {WHY}",2.0,n correct,n incorrect,score\n'
        "Ada,7001,7A,41,2026-03-04,1/2,2.0,,0.0,1,1,2.0\n",
        "7001",
        [("51", HALF, 2, 2), ("52", WHY, 2, 0)],
    ),
    "Canvas New Quizzes": (
        f"Name,ID,SectionIDs,Submitted,Attempt,ItemID,ItemType,{HALF},EarnedPoints,Status,"
        f'ItemID,ItemType,"{WHY}",EarnedPoints,Status,NumberOfCorrect,PointsPossible,OverallScore\n'
        "Ada,7001,41,2026-03-04,1,8,numeric,1/2,1.0,Graded,9,essay,,0.0,Graded,1,3.0,1.0\n",
        "7001",
        [(HALF, HALF, None, 1), (WHY, WHY, None, 0)],
    ),
    "Google's sheet, with a question for the name": (
        f'Timestamp,Score,Your name,{HALF},"{WHY}"\n3/4/2026 9:10:05,1 / 3,Ada,1/2,\n',
        "Ada",
        [(HALF, HALF, None, None), (WHY, WHY, None, None)],
    ),
    "Google's download": (
        f"Timestamp,Username,Total score,Class,Class [Score],{HALF},{HALF} [Score],{HALF} [Feedback],"
        f'"{WHY}","{WHY} [Score]"\n2026/03/04,a@x.org,1.00 / 3,7A,-- / 0,1/2,1.00 / 1,Good,,-- / 2\n',
        "a@x.org",
        [(HALF, HALF, 1, 1), (WHY, WHY, 2, None)],
    ),
    "Google in French, with one question asked twice": (
        "Horodateur;Adresse e-mail;Score;Pourquoi ?;Pourquoi ?\n04/03/2026;a@x.org;1 / 3;1/2;\n",
        "a@x.org",
        [("Pourquoi ?", "Pourquoi ?", None, None), ("Pourquoi ? (2)", "Pourquoi ?", None, None)],
    ),
    "Google's sheet, with scores added by hand": (
        f"Timestamp,Email Address,Score,{HALF},Q1 score,Essay,Marks 2\n1,a@x.org,1 / 3,1/2,1,,0\n",
        "a@x.org",
        [(HALF, HALF, None, 1), ("Essay", "Essay", None, 0)],
    ),
    "Google, with questions called as other columns are": (
        "Timestamp,Username,Total score,Average,Average [Score],Date,Date [Score]\n1,a,1 / 3,1/2,1 / 1,,0 / 2\n",
        "a",
        [("Average", "Average", 1, 1), ("Date", "Date", 2, 0)],
    ),
    "Canvas, with damaged maximums": (
        f"name,id,section_id,51: {HALF},２,52: Why?,#####\nAda,7,4,1/2,2,,0\n",
        "7",
        [("51", HALF, 2, 2), ("52", "Why?", None, 0)],
    ),
    "a row of units": (
        "Student,Q1,Q1 score,Q2\n,(text),(points),(text)\nAda,1/2,1,\n",
        "Ada",
        [("Q1", "", None, 1), ("Q2", "", None, None)],
    ),
    "Microsoft": (
        xlsx(
            [
                ["ID", "Start time", "Email", "Name", "Total points", HALF, f"Points - {HALF}", WHY, f"Points - {WHY}"],
                [1, "3/4/26", "anonymous", "Ada", 1, "1/2", 1, "", 0],
            ]
        ),
        "Ada",
        [(HALF, HALF, None, 1), (WHY, WHY, None, 0)],
    ),
    "Qualtrics": (
        "StartDate,RecordedDate,ResponseId,Q1,Q2,Q2_Page Submit,SC0\n"
        f'Start Date,Recorded Date,Response ID,{HALF},"{WHY}",Timing,Score\n'
        '"{""ImportId"":""startDate""}",{},{},{},{},{},{}\n2026-03-04,2026-03-04,R_a,1/2,,4.5,1\n',
        "R_a",
        [("Q1", HALF, None, None), ("Q2", WHY, None, None)],
    ),
    "TAO": (
        "Test Taker ID,Title,A-SCORE,A-MAXSCORE,B-2-SCORE,B-2-MAXSCORE,A-numAttempts,A-RESPONSE,B-2-RESPONSE\n"
        "t1,Quiz,1,1,0,2,1,1/2,\n",
        "t1",
        [("A", "", 1, 1), ("B-2", "", 2, 0)],
    ),
    "scores beside answers": (
        "Student,Tutor,Q1,Q1 score,Q2,Q2 marks (out of 3),Total\nAda,Mr O,1/2,1 / 2,,0,1\n",
        "Ada",
        [("Q1", "", 2, 1), ("Q2", "", 3, 0)],
    ),
    "scores after all answers": (
        "Name,Answer 1,Answer 2,Score 1,Score 2\nAda,1/2,,1,0\n",
        "Ada",
        [("1", "", None, 1), ("2", "", None, 0)],
    ),
    "named questions": (
        "id,halves_answer,halves_score,Long division,Long division score\n7,1/2,1,,0\n",
        "7",
        [("halves", "", None, 1), ("Long division", "", None, 0)],
    ),
    "one Score after each question": (
        f'Pupil,{HALF},Mark,"{WHY}",Mark,Total marks\nAda,1/2,1,,0,1\n',
        "Ada",
        [(HALF, HALF, None, 1), (WHY, WHY, None, 0)],
    ),
    "one Score after the last question": (
        f"Élève;Q1: {HALF};Q2 (2 points);Note\nAda;1/2;;1\n",
        "Ada",
        [("Q1", HALF, None, None), ("Q2", "", 2, None)],
    ),
    "a title, two header rows and a row of maximums": (
        "Spring test,,,,\n\nSchüler,Aufgabe 1,,Aufgabe 2,\n,Antwort,Punkte,Antwort,Punkte\nOut of,,2,,3\n"
        "Max,1/2,1,,0\nDurchschnitt,,1,,0\n",
        "Max",
        [("Aufgabe 1", "", 2, 1), ("Aufgabe 2", "", 3, 0)],
    ),
    "topics alone": (
        "First name,Surname,Class,Halves,Reasons\nAda,Quill,7A,1/2,\n",
        "Ada Quill",
        [("Halves", "", None, None), ("Reasons", "", None, None)],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_question_is_an_item_with_its_own_answer_and_score(name):
    content, student, items = LAYOUTS[name]
    expected = [(student, key, answer, score) for (key, *_, score), answer in zip(items, ["1/2", ""], strict=True)]
    assert read(content) == expected


@pytest.mark.parametrize("name", LAYOUTS)
def test_items_have_their_prompts_and_maximums_in_order(name):
    content, _, items = LAYOUTS[name]
    found = table_of(content).found_items.values()
    assert [(item.key, item.prompt, item.max_score) for item in found] == [item[:3] for item in items]


@pytest.mark.parametrize("name", LAYOUTS)
def test_an_answer_is_no_attribute(name):
    table = table_of(LAYOUTS[name][0])
    assert "1/2" not in [cell for row in table for cell in table.attributes(row).values()]


@pytest.mark.parametrize(
    "content",
    [
        "Student,ID,Section,Halves (901),Reasons (902),Current Score\n,,,Manual Posting,,\n"
        "  Points Possible,,,1.00,2.00,(read only)\nAda,7,7A,1.00,EX,50\n",
        'Surname,First name,ID number,Grade/3.00,Q. 1 /1.00,"Q. 2 /2,00"\nQuill,Ada,7,1.00,1.00,-\n',
        "Student,Q1 /1,Q2 /2,Total\n7,1,,1\n",
        "Student,Q1 score /1,Q2 score /2\n7,1,\n",
    ],
)
def test_a_table_of_marks_gives_scores_and_no_answers(content):
    table = table_of(content)
    assert [(row.student_id, row.response, row.score) for row in table] == [("7", "", 1), ("7", "", None)]
    assert [item.max_score for item in table.found_items.values()] == [1, 2]


@pytest.mark.parametrize(
    "content",
    [
        "Timestamp,student_id,response,Q1,Q2\n3/4/2026,s,48,a,b\n",
        "Timestamp,Email,Question,Answer\n3/4/2026,s,q,48\n",
        "ID,Start time,student_id,response\n1,9:00,s,48\n",
        "Name,Answer,Score 1,Score 2\ns,48,1,1\n",
    ],
)
def test_a_long_table_stays_long(content):
    assert [(student, response) for student, _, response, _ in read(content)] == [("s", "48")]


def test_a_table_of_scores_with_times_is_no_form():
    stream = io.BytesIO(b"student_id,timestamp,rater,score\ns,1,Kim,2\n")
    assert [(row.item, row.score) for row in ResponseTable(stream, is_text_needed=False)] == [("", 2)]


def test_a_column_that_is_named_as_the_response_is_read_alone():
    table = table_of("Student,Q1,Q2\nAda,a,b\n", Columns(response="Q2"))
    assert [row.response for row in table] == ["b"]


ATTEMPTS = (
    "name,id,section_id,attempt,51: Why?,1.0\nAda,7,4,3,,0\nAda,7,4,2,second,1\nBen,8,4,1,only,1\nAda,7,4,1,first,0\n"
)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("", [("", "second"), ("", "only")]),
        ("first", [("", "only"), ("", "first")]),
        ("all", [("7 (3)", ""), ("7 (2)", "second"), ("8", "only"), ("7", "first")]),
    ],
)
def test_attempts_are_chosen(choice, expected):
    assert [(row.response_id, row.response) for row in table_of(ATTEMPTS, attempts=choice)] == expected


def test_attempts_that_are_left_out_are_counted():
    assert "last attempt with answers is read, and 2 are left out" in notes_of(ATTEMPTS)


def test_a_student_called_sum_is_no_row_of_totals():
    assert read("Surname,First name,Q1\nSum,Li,48\nSum,,48\n") == [("Li Sum", "Q1", "48", None)]


def test_a_question_may_have_two_raters():
    rows = table_of("Name,Q1,Q1 score 1,Q1 score 2,Q2\nAda,a,1,0,b\n")
    assert [(row.item, row.score, row.score2) for row in rows] == [("Q1", 1, 0), ("Q2", None, None)]


def test_two_students_of_one_name_are_both_kept():
    rows = table_of("Timestamp,Name,Why?\n1,Sam,a\n2,Sam,b\n")
    assert [(row.response_id, row.response) for row in rows] == [("Sam", "a"), ("Sam (2)", "b")]


def test_anonymous_students_of_two_files_get_different_ids():
    students = [student for answer in "ab" for student, *_ in read(f"Timestamp,Why?\n1,{answer}\n2,{answer}\n")]
    assert len(set(students)) == 4


def test_partial_credit_is_kept_as_written_and_is_no_score():
    table = table_of("Student,Q1,Q1 score\nAda,a,0.30\n")
    [row] = table
    assert row.score is None
    assert table.attributes(row) == {"score_as_written": "0.3"}
    assert "so 1 is left out" in table.suspicions.warnings()[-1]


def test_questions_that_differ_by_student_give_no_prompt():
    table = table_of("First name,State,Question 1,Response 1\nAda,Finished,2+2?,4\nBen,Finished,3+3?,6\n")
    assert [table.attributes(row)["question_text"] for row in table] == ["2+2?", "3+3?"]
    assert table.found_items["1"].prompt == ""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Student,Q1,Q2\nAda,so, 48,b\n", "Row 2 has more cells"),
        ("Student,Q1,,Q2\nAda,a,,b\nBen,a,stray,b\n", 'Row 3 has "stray"'),
        ("Student,Q1,Q1 score\nAda,a,1\nBen,b,1/2\n", 'Row 3, column "score of Q1"'),
    ],
)
def test_a_bad_row_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_memory_does_not_grow_with_the_students():
    def peak(students):
        stream = io.BytesIO(b"Email,Q1,Q1 score,Q2\n" + b"".join(b"s%d,%d,1,b\n" % (n, n) for n in range(students)))
        source = Source(stream, encoding="utf-8")
        tracemalloc.start()
        try:
            assert sum(1 for _ in ResponseTable(source)) == 2 * students
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(6_000) < peak(600) + 100_000
