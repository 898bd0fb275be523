import pytest
from click.testing import CliRunner

import mpt_studio
from mptsite.cli import main
from tests.support import rows_of


@pytest.fixture
def run(tmp_path):
    def run_totals(text, *options):
        (tmp_path / "scored.csv").write_text(text)
        return CliRunner().invoke(main, ["totals", str(tmp_path / "scored.csv"), *options])

    return run_totals


def table_of(result):
    assert result.exit_code == 0, result.output
    return [list(row.values()) for row in rows_of(result.stdout)]


def test_each_row_takes_the_first_score_that_it_has(run):
    result = run(
        "item,student_id,machine_score,score,final_score\n"
        "q2,007,1,2,0\nq10,007,1,1.5,\nq1,007,0.25,,\nq2,ben,,,\nq1,ben,2,NA,\nq1,=cy,,,\n"
    )
    assert list(rows_of(result.stdout)[0]) == ["student_id", "item:q2", "item:q10", "item:q1", "total", "missing"]
    assert table_of(result) == [
        ["007", "0", "1.5", "0.25", "1.75", "0"],
        ["ben", "", "", "2", "2", "2"],
        ["'=cy", "", "", "", "", "3"],
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item,student_id,machine_score,grade\nq,a,1,7\n", [["a", "1", "1", "0"]]),
        ("Question;Student;Mark\nq;a;0,1\nr;a;0,2\n", [["a", "0.1", "0.2", "0.3", "0"]]),
        ("Name,Q1,Q1 score,Q2,Q2 score\nAda,x,1,y,0.5\n", [["Ada", "1", "0.5", "1.5", "0"]]),
        ("item,student_id,final_score,code,machine_score\nq,a,,off_topic,2\n", [["a", "0", "0", "0"]]),
        ("item,student_id,score\nq,a,-1\nr,a,0.5\n", [["a", "-1", "0.5", "-0.5", "0"]]),
    ],
)
def test_other_layouts(run, text, expected):
    assert table_of(run(text)) == expected


@pytest.mark.parametrize(("repeats", "expected"), [("agreed", ""), ("first", "1"), ("last", "0"), ("highest", "2")])
def test_several_responses_are_never_added_together(run, repeats, expected):
    result = run("item,student_id,score\nq,a,1\nq,a,2\nq,a,0\nq,b,1\nq,b,1\n", "--repeats", repeats)
    assert [row[1] for row in table_of(result)] == [expected, "1"]
    assert "several responses to one item: a, b" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,student_id,score\nq,a,good\n", 'Row 2: Its score, "good", is no number'),
        ("item,student_id,score\nq,,1\n", "Row 2: It names no student"),
        ("item,student_id,response\nq,a,1\n", "no column of scores"),
        ("item,response,score\nq,x,1\n", 'no "student_id" column'),
    ],
)
def test_a_bad_file_gives_a_reason_and_no_rows(run, text, message):
    result = run(text)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_workbook_keeps_halves_as_numbers(run, tmp_path):
    from python_calamine import CalamineWorkbook

    run("item,student_id,score\nq,007,1.5\n", "-o", str(tmp_path / "out.xlsx"))
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python()[1] == ["007", 1.5, 1.5, 0]


def test_a_notebook_gets_the_same_from_columns_and_from_a_file(tmp_path):
    (tmp_path / "scored.csv").write_text("item,student_id,score\nq,a,1.5\nr,a,\n")
    expected = {"student_id": ["a"], "item:q": [1.5], "item:r": [None], "total": [1.5], "missing": [1]}
    assert mpt_studio.totals({"item": ["q", "r"], "student_id": ["a", "a"], "score": [1.5, float("nan")]}) == expected
    assert mpt_studio.totals(tmp_path / "scored.csv") == expected
