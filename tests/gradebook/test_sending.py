import io
from zipfile import ZipFile

import pytest
from django.urls import reverse
from python_calamine import CalamineWorkbook

import mpt_studio
from gradebook.engine.platform_files import CanvasId, likely_canvas_id
from gradebook.models import Weight
from tests.gradebook.steps import rate
from tests.support import import_csv, rows_of


@pytest.fixture
def get(client, quiz, owner):
    client.force_login(owner)
    return lambda query: client.get(f"/projects/{quiz.pk}/send/?{query}")


def test_the_workbook_has_numbers_as_numbers_and_text_as_text(get, quiz):
    import_csv(quiz, "item,student_id,Name,response,score\nsum,007,=1+1,x,1\n")
    Weight.objects.create(item=quiz.items.first(), factor=0.5)
    book = CalamineWorkbook.from_filelike(io.BytesIO(get("file=xlsx").getvalue()))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[:3] == [
        ["student_id", "name", "item:sum", "item:why", "total", "out_of", "percent", "missing", "provisional"],
        ["007", "=1+1", 1, "", 0.5, 2.5, "", 1, 0],
        ["ada@example.org", "Ada Quill", 1, 2, 2.5, 2.5, 100, 0, 0],
    ]
    assert quiz.events.filter(kind="export").count() == 1


def test_moodle_gets_only_complete_totals_unless_told_otherwise(get):
    assert get("file=moodle&title=%3DQuiz").getvalue().decode().splitlines() == [
        '"Email address","Name","\'=Quiz","\'=Quiz (%)"',
        '"ada@example.org","Ada Quill",3,100',
        '"ben@example.org","Ben Marsh",1,33.33',
    ]
    assert rows_of(get("file=moodle&with_incomplete=on").getvalue().decode())[2]["Pilot"] == "1"


def test_canvas_gets_its_own_ids_back_in_its_own_columns(client, project, owner):
    header = "name,id,sis_id,section,section_id,attempt,51: Why?,2.0,52: How?,1.0,n correct,score\n"
    import_csv(project, header + "Ada Quill,7001,00101,7A,41,1,So,2.0,Thus,0.0,1,2.0\n")
    client.force_login(owner)
    assert client.get(f"/api/v1/projects/{project.pk}/totals/export/?file=canvas").getvalue().decode().splitlines() == [
        '"Student","ID","SIS User ID","SIS Login ID","Section","Pilot"',
        '"Points Possible",,,,,3',
        '"Ada Quill","7001",,,"7A",2',
    ]


def test_a_schools_number_is_not_taken_for_canvass_own():
    assert likely_canvas_id("7001", {"Section": "7A"}) is CanvasId.SIS


@pytest.mark.parametrize(
    ("query", "message"), [("file=canvas&title=Final Grade", "Choose another name"), ("file=pdf", "no such kind")]
)
def test_a_file_that_would_be_of_no_use_is_refused(get, quiz, query, message):
    assert message in get(query).text
    assert not quiz.events.filter(kind="export").exists()


def test_qti_results_are_read_back(get, quiz, tmp_path):
    import_csv(quiz, 'item,student_id,response,score\nsum,../a&b,"x < 1 &\n\x07 <b>",0\nwhy,../a&b,,0\n')
    path = tmp_path / "results.zip"
    path.write_bytes(get("file=qti").getvalue())
    read = mpt_studio.read_responses(path)
    rows = set(zip(read["student_id"], read["item"], read["response"], read["score"], strict=True))
    stored = quiz.items.values_list("responses__student_id", "key", "responses__text", "responses__final__score")
    assert rows == {(student, item, text.replace("\x07", "\ufffd"), score) for student, item, text, score in stored}
    with ZipFile(path) as archive:
        assert sum(b"testResult" in archive.read(name) for name in archive.namelist()) == 3  # Cy has no total.


def test_the_totals_of_an_export_are_those_of_the_grid(client, get, quiz, tmp_path):
    quiz.items.update(step=0.25)
    rate(quiz, "ben", "why", 1.75)
    rate(quiz, "cy", "why", code="blank")
    (tmp_path / "scores.csv").write_bytes(client.get(reverse("project-scores", args=[quiz.pk])).getvalue())
    assert mpt_studio.totals(tmp_path / "scores.csv")["total"] == [3, 1.75, 1]
    assert [row["total"] for row in rows_of(get("file=csv").getvalue().decode())] == ["3", "1.75", "1"]
