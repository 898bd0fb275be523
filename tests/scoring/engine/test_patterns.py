"""Python before 3.11.5 matches `(?:…)*+` wrongly, and Debian 12 has 3.11.2."""

import re
from importlib import import_module
from pkgutil import walk_packages

import pytest

from scoring.engine.reading.lexicon import lexicon_for


def has_possessive_group(part):
    if isinstance(part, tuple) and part[0] is re._parser.POSSESSIVE_REPEAT:
        return not re._compiler._simple(part[1][2])
    return isinstance(part, (tuple, list, re._parser.SubPattern)) and any(map(has_possessive_group, part))


def is_unsafe(pattern):
    return has_possessive_group(re._parser.parse(pattern.pattern, pattern.flags))


@pytest.mark.parametrize(
    ("source", "verdict"),
    [("x|(y(?:ab?c)*+)", True), ("(?:a|bc)++", True), ("(?>(?:ab?c)*)", False), ("[ab]*+", False)],
)
def test_a_possessive_group_is_told_from_a_safe_repeat(source, verdict):
    assert is_unsafe(re.compile(source)) is verdict


def test_no_pattern_of_an_engine_has_one():
    owners = [lexicon_for("en"), lexicon_for("de")]
    for engine in map(import_module, ("scoring.engine", "authoring.engine", "clustering.engine")):
        owners += [import_module(each.name) for each in walk_packages(engine.__path__, f"{engine.__name__}.")]
    values = [getattr(owner, name, None) for owner in owners for name in dir(owner)]
    patterns = [value for value in values if isinstance(value, re.Pattern)]
    assert len(patterns) > 30
    assert [pattern.pattern for pattern in patterns if is_unsafe(pattern)] == []
