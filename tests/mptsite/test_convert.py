import pytest
from click.testing import CliRunner

import mpt_studio
from mptsite.cli import main
from tests import qti
from tests.support import rows_of

WIDE = "Timestamp,Email,Why?,Why? [Score]\n1,a@x.org,first,1 / 2\n2,a@x.org,second,0.50 / 2\n"


def convert(tmp_path, content, *options):
    (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
    return CliRunner().invoke(main, ["convert", str(tmp_path / "in"), *options], catch_exceptions=False)


def test_a_wide_table_becomes_one_row_for_each_response(tmp_path):
    result = convert(tmp_path, WIDE)
    [row] = rows_of(result.stdout)
    assert [row[name] for name in ("item", "student_id", "response", "score")] == ["Why?", "a@x.org", "second", "0.5"]
    assert "1 is left out" in result.stderr


def test_an_attempt_can_be_chosen(tmp_path):
    [row] = rows_of(convert(tmp_path, WIDE, "--attempts", "first").stdout)
    assert row["response"] == "first"
    assert mpt_studio.read_responses(tmp_path / "in", attempts="first")["score"] == [1]


def test_a_long_table_gets_the_usual_names_and_keeps_its_other_columns(tmp_path):
    rows = rows_of(convert(tmp_path, "Name;Question;Response;School\nAda;q;48;North\n").stdout)
    assert rows == [{"item": "q", "student_id": "Ada", "response": "48", "score": "", "School": "North"}]


def test_a_package_becomes_a_table_of_items(tmp_path):
    first, *_ = rows_of(convert(tmp_path, qti.package()).stdout)
    assert (first["model_answers"], first["guide"]) == ("3/4\n0.75", "Accept any equal number.")


def test_a_bad_file_writes_nothing(tmp_path):
    result = convert(tmp_path, "Student,Q1,Q1 score\nAda,a,1\nBen,b,high\n")
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize("command", ["convert", "cluster"])
def test_a_wide_table_is_not_written_over(tmp_path, command):
    (path := tmp_path / "quiz.csv").write_text(WIDE)
    result = CliRunner().invoke(main, [command, str(path), "-o", str(path)], catch_exceptions=False)
    assert "is also an input" in result.stderr
    assert path.read_text() == WIDE
