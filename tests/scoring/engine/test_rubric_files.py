import json

import pytest

from scoring.engine.errors import InputError
from scoring.engine.rubric_files import read_rubric, require_usable
from tests.support import rubric, trait


def encoded(*rules):
    return json.dumps({"traits": [trait("Total", ["1"], list(rules))]}).encode()


def test_a_rubric_survives_being_written_and_read():
    rules = ["2*16", {"math": "48", "final": True}, {"value": "1/2", "unit": "kg"}, {"near": ["a", "b"], "within": 2}]
    first = read_rubric(encoded(*rules))
    assert first.to_data()["traits"][0]["positive_evidence"][0]["equations"][1] == rules
    assert read_rubric(first.to_json().encode()).digest == first.digest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bare_trait_loads_in_any_unicode_encoding(encoding):
    assert read_rubric(json.dumps(trait("Größe", [48]), ensure_ascii=False).encode(encoding)) == rubric(
        trait("Größe", ["48"])
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (encoded("2*"), 'Trait "Total", positive evidence "Total", group 2, rule 1: Something must follow "*".'),
        (encoded("1", "2*(3"), "group 2, rule 2: The brackets"),
        (encoded("48 slices"), '"slices" is not math'),
        (encoded("3,5"), "Write decimals with a point"),
        (encoded("2 16"), "cannot be read as one expression"),
        (encoded("* 16"), "cannot be read as one expression"),
        (encoded(""), "Type some math"),
        (encoded({"regex": "("}), "rule 1: This pattern is not valid"),
        (encoded({"regex": "(?:a{1000}){1000}"}), "too costly"),
        (encoded({"regex": "(?x)(?:a{1000}) {1000}"}), "too costly"),
        (encoded({"value": "2+3"}), "is not one number"),
        (encoded({"value": "1", "tolerance": -1}), 'rule 1, "tolerance": Input should be greater'),
        (encoded({"phrase": "..."}), "Type some words"),
        (encoded({"near": ["one"]}), "at least two"),
        (encoded({"equivalent": "1/0"}), "has no value"),
        (encoded({"regexp": "a"}), "rule 1: a rule is math in quotes"),
        (encoded({"phrase": "a", "withn": 3}), 'rule 1, "withn": is not a known key'),
        (json.dumps({"name": "T", "positive_evidence": [{"equations": ["1"]}]}).encode(), "group 1: must be a list"),
        (
            json.dumps({"name": "T", "positive_evidence": [{"equations": [["1"]], "at_least": 2}]}).encode(),
            "at least 2",
        ),
        (json.dumps({"traits": [trait("T", ["1"])] * 2}).encode(), "same name"),
        (b'{"traits": []}', "no traits"),
        (b'{"traits": [], "traits": []}', "written twice"),
        (b'{"format": 3, "traits": []}', "format 3"),
        (b'{"traits": [\n}', "line 2, column 1"),
        (b"[1]", "A rubric is an object"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * 2_000_001, "at most 2 MB"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_broken_rubric_says_what_and_where(content, message):
    with pytest.raises(InputError) as refusal:
        read_rubric(content)
    assert message in str(refusal.value)


def test_a_pattern_that_explodes_is_refused_when_saved():
    require_usable(rubric(trait("T", [{"regex": r"\b(add|plus)\w*\s+\d+"}])), probe_patterns=True)
    with pytest.raises(InputError, match="too costly"):
        require_usable(rubric(trait("T", [{"regex": "(a|aa)+$"}])), probe_patterns=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{"traits": [],}', "comma"), (b"// Mine\n{}", "no comments"), (b"```json\n{}", "backticks"), (b"", "empty")],
)
def test_a_slip_in_the_json_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read_rubric(content)
