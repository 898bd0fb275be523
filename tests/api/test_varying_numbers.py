"""A response's columns reach the rubric by every route: files, Python, imports and the API."""

import json
import re

import pytest
from click.testing import CliRunner
from drf_spectacular.generators import SchemaGenerator

import mpt_studio
from mptsite.cli import main
from scoring.engine.errors import InputError
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.tables.responses import Columns
from scoring.scores.answers import check_columns
from tests.api.calling import Caller
from tests.servers import ROOT
from tests.support import import_csv, publish, rows_of, rubric, run_jobs, trait

PAGE = (ROOT / "docs" / "scoring-guides.md").read_text(encoding="utf-8")
SHOP = json.loads(re.search(r"```json\n(.*?)\n```", PAGE, re.DOTALL)[1])
TABLE = 'response_id,response,Price,count\nr1,a) 10 b) 40,"2,5",4\nr2,a) 10 b) 40,3,4\nr3,a) 10 b) 40,,4\n'


def test_the_example_in_the_docs():
    [result] = mpt_studio.score(SHOP, ["(a) 9 (b) 41"], columns={"price": [2.5], "count": [4]})
    assert result.explanation == re.search(r"```text\n(.*?)\n```", PAGE, re.DOTALL)[1]


def test_python_takes_parts_and_missing_numbers_in_columns():
    columns = {"price": [2.5, float("nan")], "count": [4, 4], "Part A": [10, 10], "Part B": ["40", None]}
    results = mpt_studio.score(SHOP, ["", ""], columns=columns)
    assert [(result.score, result.flags) for result in results] == [(3, []), (None, ["bad_column"])]


def test_the_command_scores_each_row_by_its_own_numbers(tmp_path):
    (tmp_path / "rubric.json").write_text(json.dumps(SHOP))
    (tmp_path / "in.csv").write_text(TABLE)
    result = CliRunner().invoke(main, ["score", str(tmp_path / "rubric.json"), str(tmp_path / "in.csv")])
    scores = [(row["machine_score"], row["flag"]) for row in rows_of(result.stdout)]
    assert scores == [("3", ""), ("1", ""), ("", "bad_column")]


def test_stored_responses_are_scored_by_their_attributes_and_again_when_corrected(project, owner, client):
    [item] = import_csv(project, TABLE, item="shop", scale=(0, 3)).items
    publish(item, parse_rubric(SHOP))
    caller = Caller(owner)

    def scores():
        return [
            row["final"]["score"]
            for row in sorted(caller.listed(f"items/{item.pk}/responses/"), key=lambda row: row["response_id"])
        ]

    assert scores() == [3, 1, None]
    import_csv(project, TABLE.replace(",,4", ",2.5,4"), item="shop")
    run_jobs()
    assert scores() == [3, 1, 3]
    delivered = caller.deliver(item, "r4", "a) 9 b) 41", attributes={"price": "3", "count": "4"})
    assert delivered["explanation"]["tree"]["next_level"] == {
        "score": 3,
        "descriptor": "Complete",
        "lack": 'needs "Cost"',
    }
    client.force_login(owner)
    assert "3*4 = 12" in client.get(f"/responses/{delivered['id']}/").text


def test_a_column_of_answers_to_another_item_is_refused(project):
    table = "student_id,q1,q2\n" + "\n".join(f"s{n},first {n},second {n}" for n in range(8))
    for key in ("q1", "q2"):
        import_csv(project, table, item=key, scale=(0, 1), columns=Columns(response=key))
    with pytest.raises(InputError, match="answers to another item"):
        check_columns(rubric(trait("Copy", [{"phrase": "[[q2]]"}])), project.items.get(key="q1"))


def test_the_schema_of_an_explanation_takes_whole_and_half_scores():
    schema = SchemaGenerator().get_schema(public=True)["components"]["schemas"]["Explanation"]
    assert schema["properties"]["tree"]["properties"]["score"] == {"type": "number"}
