import json

import pytest
from click.testing import CliRunner

from mptsite.cli import main

TABLE = "score,machine_score,score2,language,school,method,trait:Method,trait:Answer\n" + (
    "0,0,0,English,A,0,0,0\n1,1,1,en,B,1,1,0\n2,2,2,en,A,1,1,1\n2,2,2,en,B,0,1,1\n" * 30
)


def evaluate(table, *options):
    return CliRunner().invoke(main, ["evaluate", "-", *options], input=table, catch_exceptions=False)


def test_json_has_the_verdict_traits_and_subgroups():
    found = json.loads(evaluate(TABLE, "--json", "--by", "school", "--profile", "naep").stdout)
    assert [check["key"] for check in found["verdict"]["checks"]] == ["qwk_degradation", "subgroup:school", "unscored"]
    assert found["verdict"]["outcome"] == "pass"
    assert found["intervals"]["qwk"] == [1, 1]
    assert {name: own["accuracy"] for name, own in found["traits"].items()} == {"Method": 0.75}
    assert {name: list(own["groups"]) for name, own in found["subgroups"].items()} == {"school": ["A", "B"]}


def test_a_trait_can_take_a_column_of_another_name():
    found = json.loads(evaluate(TABLE, "--json", "--trait-column", "method=Answer").stdout)
    assert found["traits"]["Answer"]["accuracy"] == 0.5


def test_a_header_in_capitals_keeps_its_traits():
    assert json.loads(evaluate(TABLE.upper(), "--json").stdout)["traits"]["METHOD"]["accuracy"] == 0.75


def test_the_table_ends_with_the_verdict():
    assert evaluate(TABLE).stdout.splitlines()[-2] == "Fit to use, by the Standard profile. All 6 checks pass."


def test_development_rows_of_an_export_are_pointed_out_or_left_out():
    table = "score,machine_score,partition\n1,1,development\n1,0,held_out\n"
    pooled, own = (json.loads(evaluate(table, "--json", *more).stdout) for more in ([], ["--held-out"]))
    assert [(each["n"], "flatter" in each["warnings"][0]) for each in (pooled, own)] == [(2, True), (1, False)]


def test_without_human_scores_all_is_undefined():
    found = json.loads(evaluate("score,machine_score\n,1\n,0\n", "--json").stdout)
    assert found["n"] == 0
    assert found["qwk"] is None
    assert found["verdict"]["outcome"] == "too_little_data"
    assert "prmse" not in found


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--by=gender", 'no "gender" column'),
        ("--held-out", 'no "partition" column'),
        ("--trait-column=school=Answer", "must hold 0 and one higher score"),
        ("--trait-column=trait:Method=Answer", "the machine's own scores"),
    ],
)
def test_a_bad_column_is_refused(option, message):
    result = evaluate(TABLE, option)
    assert result.exit_code == 1
    assert result.stdout == ""
    assert message in result.stderr
