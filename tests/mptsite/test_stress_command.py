import json

import pytest
from click.testing import CliRunner

from mptsite.cli import main
from tests.sentences import GOOD, POOR, RUBRIC
from tests.support import rows_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"q,{text},2,development" for text in GOOD[::2]] + [f"q,{text},0,development" for text in POOR]
    rows += [f"q,the zebra said {text},2,held_out" for text in GOOD]
    (tmp_path / "responses.csv").write_text("\n".join(["item,response,score,partition", *rows]))
    (tmp_path / "rubric.json").write_text(json.dumps(RUBRIC))
    return tmp_path


def stress(*options):
    return CliRunner().invoke(main, ["stress", "rubric.json", "responses.csv", *options], catch_exceptions=False)


def shuffles(result):
    return [row for row in rows_of(result.stdout) if row["kind"] == "shuffled"]


def test_it_lists_gamed_responses_with_the_rules_that_let_them_through():
    result = stress()
    assert "“One fifth”: 24" in {line for row in shuffles(result) for line in row["through"].splitlines()}
    assert {row["undeserved"] for row in shuffles(result)} == {"1"}
    assert "zebra" not in result.stdout
    assert "no test of word order" in result.stderr


def test_it_gives_a_hand_written_rubric_a_test_of_word_order(folder):
    result = stress("--fit-word-order", "rubric.json")
    assert {(row["machine_score"], row["undeserved"]) for row in shuffles(result)} == {("", "0")}
    assert "zebra" not in (folder / "rubric.json").read_text()
    assert stress().stdout == result.stdout


def test_the_items_file_gives_the_prompt(folder):
    (folder / "items.csv").write_text("item,prompt\nq,Are 24 or 72 of the counters in the box red?")
    [row] = [row for row in rows_of(stress("--items", "items.csv").stdout) if row["kind"] == "prompt"]
    assert "copied_prompt" in row["flag"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--fit-word-order", "responses.csv"], "is named twice"),
        (["--fit-word-order", "out.csv", "-o", "out.csv"], "is named twice"),
        (["--fit-word-order", "nowhere/new.json"], "does not exist"),
        (["-o", "rubric.json"], "is also an input"),
        (["--item", "other"], 'No row has the item "other"'),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(folder, options, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = stress(*options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
