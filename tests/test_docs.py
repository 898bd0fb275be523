"""Runs the examples in the docs."""

import json
import re

import pytest

from scoring.engine.reading import vocabulary
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.stretches import Stretch
from scoring.engine.rubric_files import read_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.sequences.rubric import SequenceRubric
from tests.servers import ROOT
from tests.support import holds

RULES = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
LANGUAGES = (ROOT / "docs" / "languages.md").read_text(encoding="utf-8")
WITH_EXAMPLES = RULES + "".join(
    (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("math.md", "notations.md", "scoring-guides.md")
)
EXAMPLES = re.findall(r'^\| `(["{].*?)` \| (.*) \| (.*) \|$', WITH_EXAMPLES, re.MULTILINE)


def block(page, language):
    return re.search(rf"```{language}\n(.*?)\n```", page, re.DOTALL)[1]


@pytest.mark.parametrize(("rule", "found_in", "not_in"), EXAMPLES)
def test_rule_example(rule, found_in, not_in):
    for cell, expected in ((found_in, True), (not_in, False)):
        assert {holds(json.loads(rule), response) for response in re.findall("`(.*?)`", cell)} == {expected}


def test_the_rubric_file_its_explanation_and_the_python_example(tmp_path, monkeypatch):
    response = re.search("the response `(.*)` is explained", RULES)[1]
    assert Scorer(read_rubric(block(RULES, "json").encode())).score(response).explanation_text == block(RULES, "text")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rubric.json").write_text(block(RULES, "json"))
    exec(block(RULES, "python"), {})


def test_a_language_is_added_with_a_file_alone(tmp_path, monkeypatch):
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "common.toml").write_text("")
    (tmp_path / "languages" / "it.toml").write_text(block(LANGUAGES, "toml"), encoding="utf-8")
    monkeypatch.setattr(vocabulary, "files", lambda package: tmp_path)
    monkeypatch.setattr("scoring.engine.reading.lexicon.load_vocabulary", vocabulary.load_vocabulary.__wrapped__)
    italian = Lexicon("it")
    statements = Stretch(italian.read("sei più sette. Divido 90 per 2,5"), italian).statements
    assert [statement.node.key for statement in statements] == ["(6+7)", "(90/2.5)"]


def test_every_entry_of_a_language_file_is_documented():
    assert [name for name in vocabulary.Vocabulary.__annotations__ if f"`{name}`" not in LANGUAGES] == []


def test_the_highlight_rubric_and_its_explanation(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "highlighting.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rubric.json").write_text(block(page, "json"))
    exec(block(page, "python"), {})
    assert capsys.readouterr().out.strip().endswith(block(page, "text"))
    assert [name for name in SequenceRubric.model_fields if f"`{name}`" not in page] == ["format"]
