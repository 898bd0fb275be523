import json
import subprocess
import sys
from importlib import import_module

import pytest
from click.testing import CliRunner

from mptsite.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rubric = {"traits": [{"name": "Answer", "positive_evidence": [{"equations": [["48"]]}]}]}
    (tmp_path / "rubric.json").write_text(json.dumps(rubric))
    responses = [f"It is {number}" for number in range(40, 60)] + ["\\(\\frac{1"]
    (tmp_path / "responses.csv").write_text(
        "id,response\n" + "".join(f"{at},{text}\n" for at, text in enumerate(responses))
    )


def modules_loaded_by(*arguments):
    code = "import sys\nfrom mptsite.cli import main\nmain(standalone_mode=False)\nprint(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
    return set(run.stdout.splitlines()[-1].split())


def test_help_loads_no_command():
    assert [name for name in modules_loaded_by("--help") if name.startswith(("mptsite.cli.", "pydantic"))] == []


def test_scoring_loads_no_library_that_it_does_not_use():
    loaded = modules_loaded_by("score", "rubric.json", "responses.csv")
    assert loaded & {"numpy", "django", "simplemma", "sympy", "pint", "tqdm", "clevercsv"} == set()
    assert loaded & {"babel", "charset_normalizer"} == set()


@pytest.mark.parametrize("name", main.commands)
def test_every_listed_command_is_found(name):
    assert main.get_command(None, name).name == name


def test_several_cores_write_what_one_does(monkeypatch):
    command = import_module("mptsite.cli.score")
    monkeypatch.setattr(command, "_BATCH_SIZE", 2)
    monkeypatch.setattr(command, "_BATCHES_ALONE", 1)
    monkeypatch.setattr(command, "usable_cores", lambda most: most or 2)
    one, several = (
        CliRunner().invoke(main, ["score", "rubric.json", "responses.csv", *jobs]) for jobs in (["--jobs", "1"], [])
    )
    assert "Row 22:" in one.stderr
    assert (several.stdout, several.stderr) == (one.stdout, one.stderr)
