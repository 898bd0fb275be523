import csv
import json
from pathlib import Path

import pytest

from scoring.engine.flags import Flag
from scoring.engine.markup.layout import FUNCTION_APPLICATION
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from tests.support import score


def cases_in(name):
    with (Path(__file__).parents[1] / "cases" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def outcome(result):
    if Flag.UNREADABLE in result.flags:
        return "unreadable"
    return "met" if result.traits["T"] else "not met"


@pytest.mark.parametrize("case", cases_in("markup.tsv"), ids=lambda case: f"{case['rule']} in {case['response'][:60]}")
def test_markup_case(case):
    assert outcome(score(json.loads(case["rule"]), case["response"])) == case["expected"]


@pytest.mark.parametrize(
    "case", cases_in("editors.tsv"), ids=lambda case: f"{case['editor']} {case['format']}: {case['keys']}"
)
def test_what_an_editor_emits_is_written_as_plain_text(case):
    reading = try_reading(case["emitted"])
    written = reading.plain.text.replace(FUNCTION_APPLICATION, "") if isinstance(reading, Reading) else "(unreadable)"
    assert " ".join(written.split()) == case["plain"]
