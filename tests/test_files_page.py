"""Runs the examples in docs/files.md."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

from mptsite.cli import main
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_items, import_responses
from scoring.scores.export import export_rows
from tests.servers import ROOT
from tests.support import final

PAGE = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"```csv (\S+)\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")


def test_the_tables_import_and_every_exported_column_is_described(project, owner, tmp_path):
    options = ImportOptions(item="pizza", codes={"1A": "1", "blank": "blank"})
    for name, load in (("items.csv", import_items), ("spring.csv", import_responses), ("marks.csv", import_responses)):
        with (tmp_path / name).open("rb") as file:
            load(project=project, user=owner, file=file, file_name=name, options=options)
    pizza, bees = project.items.all()
    assert bees.stimuli == {"en": "Bees live in hives."}
    assert pizza.texts.count() == 2
    assert [final(pizza, key)[0] for key in ("007", "008", "009", "010")] == [2, None, 1, 1]
    assert [name for name in next(export_rows([pizza])) if f"`{name}`" not in PAGE] == ["School"]


def test_the_commands(tmp_path):
    for line in re.findall(r"^mpt (.*)$", PAGE, re.MULTILINE):
        result = CliRunner().invoke(main, shlex.split(line))
        assert result.exit_code == 0, result.output
    rows = [json.loads(line) for line in (tmp_path / "clusters.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [(row["Response ID"], row["Response"], row["machine_score"]) for row in rows[:3]] == [
        ("007", "2 x 16 = 32, so 48", 2), ("008", "NA", 0), ("009", "48\n(I counted)", 1),
    ]  # fmt: skip
