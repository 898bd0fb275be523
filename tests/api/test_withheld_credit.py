"""Credit for a list of guesses is withheld alike in the API, exports and files."""

from click.testing import CliRunner

from mptsite.cli import main
from scoring.scores.export import export_chunks
from tests.support import PIZZA, publish, rows_of, run_jobs

GUESSES = "46 or 47 or 48"


def test_the_api_gives_no_score_and_says_what_the_rules_found(caller, item):
    publish(item)
    answer = caller.send("POST", f"items/{item.pk}/responses/", {"response_id": "g", "text": GUESSES}).json()
    assert answer["score"] is None
    assert answer["flags"] == ["guesses"]
    assert answer["final"]["score"] is None
    assert [mark["trait"] for mark in answer["explanation"]["spans"]] == ["Answer"]


def test_the_export_gives_none_even_after_clustering(caller, item):
    publish(item)
    caller.send("POST", f"items/{item.pk}/responses/", {"response_id": "g", "text": GUESSES})
    run_jobs()
    [row] = [row for row in rows_of(b"".join(export_chunks([item])).decode()) if row["response_id"] == "g"]
    assert row["final_score"] == ""
    assert row["machine_score"] == ""
    assert row["trait:Answer"] == ""
    assert row["flag"] == "guesses"


def test_the_command_gives_none(tmp_path):
    (tmp_path / "rubric.json").write_text(PIZZA.to_json())
    (tmp_path / "in.csv").write_text(f"response\n{GUESSES}\n")
    result = CliRunner().invoke(main, ["score", str(tmp_path / "rubric.json"), str(tmp_path / "in.csv")])
    [row] = rows_of(result.stdout)
    assert row["machine_score"] == ""
    assert row["flag"] == "guesses"
