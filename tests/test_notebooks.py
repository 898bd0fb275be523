import inspect
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from xlsxwriter import Workbook

import mpt_studio as mpt
from mptsite.cli import main
from tests.highlighting import highlight_rubric, reference_rubric, span
from tests.servers import ROOT, clean_environment
from tests.support import PIZZA, rows_of

PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), {})
    assert mpt.score("rubric.json", ["48"])[0].score == 1


def test_the_reference_has_every_function_with_its_arguments():
    for name in filter(str.islower, mpt.__all__):
        parameters = inspect.signature(getattr(mpt, name)).parameters.values()
        bare = [inspect.Parameter(own.name, own.kind) for own in parameters]
        assert f"`{name}{inspect.Signature(bare)}`" in PAGE


@pytest.mark.slow
def test_scoring_loads_neither_django_nor_the_learner():
    code = f"import sys, mpt_studio; mpt_studio.score({PIZZA.to_data()}, ['48']); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], env=clean_environment(), cwd=ROOT, capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "mpt_studio" in loaded
    assert not loaded & {"django", "celery", "numba"}


def test_it_agrees_with_the_commands(tmp_path):
    rows = [("2*16 so 48", "2"), ("48", "1"), ("it is 48", ""), ("<math><mfrac>", ""), ("", ""), ("no", "0")] * 4
    file, rubric, scored = (tmp_path / name for name in ("a.csv", "rubric.json", "scored.csv"))
    file.write_text("id,response,score\n" + "".join(f"{n},{text},{own}\n" for n, (text, own) in enumerate(rows)))
    mpt.save_rubric(PIZZA, rubric)

    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments))).stdout

    run("score", rubric, file, "-o", scored)
    table = mpt.read_responses(file)
    results = mpt.score(rubric, np.array(table["response"]))
    assert [each.explanation for each in results] == mpt.read_responses(scored)["explanation"]
    human = np.array(table["score"], dtype=float)
    assert mpt.evaluate(human, results).n == json.loads(run("evaluate", scored, "--json"))["n"] == 12
    clustered = [(str(each.cluster), each.colour) for each in mpt.cluster(table["response"], human, scored=results)]
    by_command = rows_of(run("cluster", scored, "--rubric-score-column", "machine_score"))
    assert clustered == [(row["cluster"], row["colour"]) for row in by_command]


def test_a_rubric_in_one_language_needs_none_named():
    rubric, spans = highlight_rubric("in winter", language="ja"), [[span("in winter")]]
    assert mpt.score(rubric, [""], spans=spans)[0].score == 1
    assert mpt.score(rubric, [""], spans=spans, language="en")[0].flags == ["no_stimulus"]


def test_a_sheet_and_codes_can_be_named(tmp_path):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        for name, marks in (("Spring", [0]), ("Autumn", ["2A", 9, 1])):
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", ["response", *["48"] * len(marks)])
            sheet.write_column("B1", ["score", *marks])
    assert mpt.read_responses(path, sheet="Autumn", codes={"2A": 2, 9: None})["score"] == [2, None, 1]


def test_results_scores_ids_and_rubrics_are_taken_in_their_usual_forms(tmp_path):
    (file := tmp_path / "a.csv").write_text("item,response,note\n7,48,\n8,no,\n")
    table = mpt.read_responses(file, item=7)
    assert table["response"] == ["48"]
    assert table["note"] == [""]
    mpt.save_rubric(PIZZA.to_data(), tmp_path / "r.json")
    results = mpt.score(tmp_path / "r.json", ["48"])
    assert mpt.evaluate([1], tuple(results)).accuracy == 1
    assert mpt.cluster(["48"], scored=np.array([1])) == mpt.cluster(["48"], scored=iter(results))


def test_numpys_truths_are_scores_as_pythons_are():
    assert mpt.evaluate(np.array([2, 0]) > 1, [True, False]).accuracy == 1


def test_a_gap_in_a_rubrics_scores_is_filled_unless_the_rubric_failed():
    texts, human = ["gold"] * 7, [1] * 6 + [None]
    failed = mpt.score(PIZZA, ["<math><mfrac>"])
    assert [mpt.cluster(texts, human, scored=[1] * 6 + last)[6].score for last in ([None], failed)] == [1, None]


def test_nothing_in_gives_nothing_out():
    assert mpt.score(PIZZA, []) == []
    assert mpt.cluster([]) == []
    assert mpt.evaluate([], []).n == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mpt.score(PIZZA, "48"), "must be a list"),
        (lambda: mpt.score(PIZZA, {"response": ["48"]}), "must be a list"),
        (lambda: mpt.score(PIZZA, ["48", float("nan")]), r"responses\[1\]: nan is not text"),
        (lambda: mpt.score(PIZZA, [7]), "dtype=str"),
        (lambda: mpt.score(PIZZA, ["48"], language="Elvish"), "no language"),
        (lambda: mpt.score(PIZZA, [""], spans=[(1, 2)]), "list of pairs"),
        (lambda: mpt.score(PIZZA, [""], spans=[[(5, 2)]]), "not a span"),
        (lambda: mpt.score(reference_rubric("a", earlier_column="old"), ["a"]), "Pass that as earlier"),
        (lambda: mpt.load_rubric({"traits": []}), "no traits"),
        (lambda: mpt.read_responses("a.csv", answer="A"), "no column that can be named"),
        (lambda: mpt.learn(["a", "b"], [1]), "scores has 1 entries"),
        (lambda: mpt.learn(["a"], [1], preset="worst"), "no preset"),
        (lambda: mpt.cluster(["a"], scored={0: 1}), "scored must be a list"),
        (lambda: mpt.cluster(["a"], [0.3]), r"scores\[0\]"),
        (lambda: mpt.cluster(["a"], tolerance=float("nan")), "between 0 and"),
        (lambda: mpt.cluster(["a"], symbols="letters"), "no symbols"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(mpt.InputError, match=message):
        call()
