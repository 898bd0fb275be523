"""No command takes one student's answer as right for those who had other numbers."""

import pytest
from click.testing import CliRunner

import mpt_studio
from mptsite.cli.draft import draft
from mptsite.cli.rescue import rescue
from scoring.engine.errors import InputError

COMMANDS = {
    "draft": (draft, ["items.csv", "--responses", "responses.csv"]),
    "human scores": (rescue, ["responses.csv", "--use-human-scores", "--tolerance", "0.1"]),
    "earlier scores": (rescue, ["responses.csv", "--earlier-column", "was", "--tolerance", "0.1"]),
}


@pytest.fixture(params=COMMANDS)
def run(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "items.csv").write_text("item,model_answers\ncost,12\n")
    (tmp_path / "responses.csv").write_text("response,score,price,was\n12,1,6,1\n10,1,5,1\n7,0,4,0\n")
    command, arguments = COMMANDS[request.param]
    return lambda *options: CliRunner().invoke(command, [*arguments, "-o", "rubric.json", *options])


def test_a_command_refuses_numbers_that_vary(run, tmp_path):
    assert "different numbers (price)" in str(run().exception)
    assert not (tmp_path / "rubric.json").exists()


def test_a_column_can_be_said_to_be_no_part_of_the_question(run, tmp_path):
    assert run("--other-column", "price").exit_code == 0
    assert "12" in (tmp_path / "rubric.json").read_text()


def test_a_notebook_drafts_only_for_one_question():
    given = {"responses": ["12", "10"], "columns": {"price": [6, 5]}}
    with pytest.raises(InputError, match=r"different numbers \(price\)"):
        mpt_studio.draft("12", **given, question_columns=["price"])
    assert mpt_studio.draft("12", **given, question_columns=[]).max_score == 1
