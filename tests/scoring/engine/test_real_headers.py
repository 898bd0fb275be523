"""Headers of two rows, merged cells, and the headers of platforms in other languages."""

import io

import pytest

from scoring.engine.tables.responses import ResponseTable
from tests.tables import ods, rezipped


def read(content):
    table = ResponseTable(io.BytesIO(content.encode() if isinstance(content, str) else content), is_guessed=True)
    return [(row.item, row.student_id, row.response, row.score) for row in table]


@pytest.mark.parametrize("questions", [("Q1", "Q2"), ("Why?", "Explain your answer"), ("Sums", "Count the points")])
def test_a_question_may_stand_above_its_answer_and_its_score(questions):
    first, second = questions
    rows = read(f"Name,{first},,{second},\n,Answer,Mark,Answer,Mark\nAda,3/4,1,so 32,2\n")
    assert rows == [(first, "Ada", "3/4", 1), (second, "Ada", "so 32", 2)]


def test_answers_and_scores_may_stand_above_the_questions():
    rows = read("Name,Answers,,Scores,\n,Q1,Q2,Q1,Q2\nAda,3/4,so 32,1,2\n")
    assert rows == [("Q1", "Ada", "3/4", 1), ("Q2", "Ada", "so 32", 2)]


def test_an_ods_cell_that_is_merged_downwards_counts_for_each_row():
    content = ods([["response", "item"], ["a", "q1"], ["b", ""], ["c", "q2"]])
    merged = rezipped(content, b"><text:p>q1<", b' table:number-rows-spanned="2"><text:p>q1<')
    assert [row[0] for row in read(merged)] == ["q1", "q1", "q2"]


@pytest.mark.parametrize(
    "header",
    [
        "ID;Startzeit;Fertigstellungszeit;E-Mail;Name;Gesamtpunktzahl;Prüfungsfeedback;"
        "Uhrzeit der Notenveröffentlichung;x?;Punkte – x?;Feedback – x?",
        "ID;Hora de inicio;Hora de finalización;Correo electrónico;Nombre;Puntos totales;Comentarios del cuestionario;"
        "Hora de publicación de la calificación;x?;Puntos: x?;Comentarios: x?",
    ],
)
def test_a_translated_quiz_of_microsoft_forms_has_only_its_questions(header):
    assert read(f"{header}\n1;9:00;9:10;a@x.org;Ada;2;;9:30;48;2;\n") == [("x?", "a@x.org", "48", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "Apellido(s);Nombre;Estado;Calificación/2,00;P. 1 /1,00;P. 2 /1,00\nQuill;Ada;Fin;-;1,00;Requiere calificación",
        "Nachname;Vorname;Status;Bewertung/2,00;F 1 /1,00;F 2 /1,00\nQuill;Ada;Beendet;-;1,00;Bewertung notwendig",
    ],
)
def test_translated_grades_of_moodle_are_scores(text):
    assert read(text) == [("1", "Ada Quill", "", 1), ("2", "Ada Quill", "", None)]


def test_new_quizzes_of_canvas_has_five_columns_for_each_question():
    questions = "".join(f"ItemID,ItemType,{text},EarnedPoints,Status," for text in ("Why?", "How many?"))
    header = f"Name,ID,SISID,SectionIDs,SectionNames,SectionSISIDs,Submitted,ElapsedTime,Attempt,{questions}"
    header += "NumberOfCorrect,NumberOfIncorrect,NoResponse,PointsPossible,OverallScore"
    row = "Ada,7,S7,4,7A,M7,2026-03-04,00:10:00,1,51,essay,so,2.0,Graded,52,numeric,48,1.0,Graded,2,0,0,3.0,3.0"
    assert read(f"{header}\n{row}\n") == [("Why?", "7", "so", 2), ("How many?", "7", "48", 1)]


@pytest.mark.parametrize(
    "labels", ["", 'Solve 2x = 6.,Response ID,Recorded Date\n{},"{""ImportId"":""_recordId""}",{}\n']
)
def test_the_labels_of_qualtrics_are_told_from_students_whichever_column_is_first(labels):
    assert read(f"Q1,ResponseId,RecordedDate\n{labels}three,R_1,2026-03-04\n") == [("Q1", "R_1", "three", None)]


def test_the_row_of_maximums_in_a_gradebook_is_known_in_any_language():
    rows = read("Student,ID,Section,Pizza (902)\nPoints possibles,,,2.00\nAda,7,7A,1.00\n")
    assert rows == [("Pizza (902)", "7", "", 1)]
