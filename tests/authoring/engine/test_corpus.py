"""The indexed corpus against the plain matcher, and the whole-corpus outcome against the plain scorer."""

import copy
import csv
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.engine.editor.corpus import Corpus
from authoring.engine.editor.outcome import CorpusOutcome, HumanScores
from authoring.engine.editor.selections import rules_from
from authoring.engine.paths import containers, places_in
from scoring.engine.errors import InputError
from scoring.engine.flags import Flag
from scoring.engine.reading.reader import Reading
from scoring.engine.review_flags import FlagBasis
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.rule_kinds import Locatable, RegexRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.matcher import Matcher
from scoring.engine.scorer import Scorer
from tests.scoring.engine.support import SCHOOL_MATH
from tests.support import rubric, trait

with (Path(__file__).parents[2] / "scoring/engine/cases/reading.tsv").open(encoding="utf-8", newline="") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
PROSE = [
    "They need a common-denominator, so the bottoms are the same. My answer is 50%",
    "I did a takeaway of 5 kg and got 12 slices",
    "comon denominators first. Then take away 0.5",
    "2(x+3) = 2x + 6, so y = 2x+6 and 2y-4x=12",
    "120/5=24*3=72 because 3 lots of 24",
    "1 < x < 5 and |x| = x, or 2*3*16",
    "It is not 48, and the bottoms are not the same. The answer isn't 1/2 or 12 slices",
    "5 kg is wrong because there is no common denominator, so it is more than 12 slices",
    "I got seventy two, or 72, with a denominater of 4",
    "",
    "<math><mi>x",
]
TEXTS = [(case["response"], case["language"]) for case in CASES] + [(text, "en") for text in PROSE * 2]
RULES = [
    *({"phrase": words} for words in ("common denominator", "take away", "bottom", "3 lots", "metres", "four")),
    {"phrase": "seventy two"},
    {"phrase": "denominator", "exact": True},
    *({"near": parts} for parts in (["bottom", "same"], ["answer", "50"], ["2*16", "48"])),
    *({"regex": pattern} for pattern in (r"\d\*\d", "^they", "times|plus")),
    *({"equivalent": math} for math in ("2x+6", "y-2x=6", "1/2", "x=|x|", "120/5=24", "x>1")),
    {"value": "1/2", "tolerance": 0.3},
    {"value": "12", "unit": "slices"},
    {"value": "5", "unit": "kg"},
    {"min_words": 9},
]


@pytest.fixture(scope="module")
def corpus():
    return Corpus(TEXTS)


@pytest.mark.slow
def test_the_index_finds_what_the_matcher_finds(corpus):
    check_index(corpus, [*RULES, *(case["rule"] for case in CASES)])


@pytest.mark.parametrize("start", range(0, len(SCHOOL_MATH), 200))
@pytest.mark.slow
def test_the_index_finds_the_objects_of_school_math_that_the_matcher_finds(start):
    """A share at a time, since every rule is tried on every response."""
    cases = SCHOOL_MATH[start : start + 200]
    corpus = Corpus(list(dict.fromkeys((case["response"], case["language"]) for case in cases)))
    check_index(corpus, list(map(json.loads, {case["rule"] for case in cases})), fewest_matches=len(cases))


def check_index(corpus, data, fewest_matches=3000):
    written = [rule for _, rule in rubric(trait("T", data)).rules()]
    written += [rule.model_copy(update={"final": False}) for rule in written if isinstance(rule, Locatable)]
    rules = {*written, *(rule for text, language in corpus.texts[::7] for rule in rules_from(text, language))}
    rules |= {rule.model_copy(update={"final": True}) for rule in rules if isinstance(rule, Locatable)}
    rules |= {rule.model_copy(update={"negated": True}) for rule in rules if isinstance(rule, Locatable)}
    rules = list(filter(is_usable, rules))
    matcher = Matcher(rules)
    plain = [matcher.find(reading) if isinstance(reading, Reading) else {} for reading in corpus.readings]
    assert sum(map(len, plain)) > fewest_matches
    for number, rule in enumerate(rules):
        assert corpus.find(rule).tolist() == [number in found for found in plain], rule


def test_a_pattern_that_hangs_is_refused():
    with pytest.raises(InputError, match="too costly"):
        Corpus([("ab" * 40 + "!", "en")]).find(RegexRule(regex=r"^(\w|\w\w|\w\w\w)+$"))


def test_flags_and_search():
    corpus = Corpus([(text, "en") for text in ("", "<math><mi>x", "Six TIMES 7", "47 or 48 or 49")])
    flags = {flag: mask.tolist().index(True) for flag, mask in corpus.flags(FlagBasis()).items()}
    assert flags == {Flag.BLANK: 0, Flag.UNREADABLE: 1, Flag.GUESSES: 3}
    assert corpus.search("times").tolist() == corpus.search("6*7").tolist() == [False, False, True, False]


def test_an_empty_corpus_has_no_matches():
    rules = [rule for _, rule in rubric(trait("T", [*RULES, "2*16", "1<x<5"])).rules()]
    assert {len(Corpus([]).find(rule)) for rule in rules} == {0}


NUMBERS = Corpus(
    [("8 or 9 or " * (n % 5 == 0) + ", ".join(str(bit) for bit in range(4) if n >> bit & 1), "en") for n in range(16)]
)
groups = st.lists(st.lists(st.sampled_from("0123"), max_size=2), max_size=3)
evidence = st.builds(
    lambda own, k: {"equations": own, "at_least": min(k, sum(map(bool, own))) or None}, groups, st.integers(0, 2)
)
sides = dict.fromkeys(("positive_evidence", "negative_evidence"), st.lists(evidence, max_size=2))
points = st.sampled_from([1, 2, 0.5, -0.5, -1])
traits = st.lists(st.fixed_dictionaries({"points": points, **sides}), max_size=3)
levels = st.lists(
    st.tuples(st.sampled_from([1.5, 2, 3]), st.text("nu-", min_size=3, max_size=3), st.booleans()), max_size=3
)


def level(score, roles, needs_one, names):
    """Each trait is needed (n), rules the level out (u), or does neither."""
    needed, unless = ([name for name, role in zip(names, roles, strict=False) if role == wanted] for wanted in "nu")
    if not (needed or unless):
        return {"score": 1, "traits": [], "unless": []}
    return {"score": score, "traits": needed, "unless": unless, "at_least": 1 if needs_one and needed else None}


def drop_trait(data, name):
    for own in data["levels"]:
        is_last = own["traits"] == [name]
        own |= {key: [other for other in own[key] if other != name] for key in ("traits", "unless")}
        if is_last or not (own["traits"] or own["unless"]):
            own |= {"score": 1, "unless": [], "at_least": None}


def scores(data):
    for own in data["traits"]:
        for each in own["positive_evidence"] + own["negative_evidence"]:
            each["at_least"] = min(each["at_least"] or 0, sum(map(bool, each["equations"]))) or None
    scorer = Scorer(parse_rubric(data))
    return [scorer.score_reading(reading).score for reading in NUMBERS.readings]


def edited(data, path, *, add=None):
    """Without the part at a path, or with a rule added there."""
    part = data = copy.deepcopy(data)
    for key in path[:-1]:
        part = part[key]
    if add is None:
        removed = part.pop(path[-1])
        if path[:-1] == ("traits",):
            drop_trait(data, removed["name"])
    elif path[-1] < len(part):
        part[path[-1]].append(add)
    else:
        part.append([add] if "equations" in path else {"equations": [[add]], "at_least": None})
    return data


@settings(max_examples=60)
@given(traits, levels, st.lists(st.sampled_from([None, 1, 1.5, 2, 3]), min_size=16, max_size=16))
def test_every_effect_is_what_rescoring_would_show(own, own_levels, human):
    names = "ABC"[: len(own)]
    named = [{"name": name, **each} for name, each in zip(names, own, strict=True)]
    data = {"min_score": 1, "traits": named, "levels": [level(*each, names) for each in own_levels]}
    content = parse_rubric(data)
    untrusted = NUMBERS.untrusted(FlagBasis())
    assert untrusted.any()
    outcome = CorpusOutcome(content, NUMBERS.find, HumanScores(human), NUMBERS.is_read, untrusted)
    before = scores(data)
    assert np.where(outcome.is_scored, outcome.scores, None).tolist() == before
    two = NUMBERS.find(next(rubric(trait("T", ["2"])).rules())[1])
    changes = [(outcome.without(path), edited(data, path)) for path in [*containers(content), *dict(content.rules())]]
    changes += [(outcome.with_rule(place, two), edited(data, place, add="2")) for place in places_in(content)]
    for effect, changed in changes:
        rows = list(zip(human, before, scores(changed), strict=True))
        assert effect.changed.tolist() == [old != new for _, old, new in rows]
        assert effect.mended.tolist() == [old != new == h is not None for h, old, new in rows]
        assert effect.broken.tolist() == [new != old == h is not None for h, old, new in rows]


def test_traits_are_paired_by_who_earns_them():
    old = rubric(trait("A", ["0"]), trait("B", ["1"]), trait("C", ["2"]))
    new = rubric(trait("1", ["1"], [{"min_words": 2}]), trait("2", ["3"], ["0"], ["1"]), trait("C", ["3"]))
    before, after = (
        CorpusOutcome(each, NUMBERS.find, HumanScores([None] * 16), NUMBERS.is_read) for each in (old, new)
    )
    assert after.counterparts_in(before) == {0: 1, 2: 2}


def test_the_index_finds_split_and_joined_words():
    texts = ["photo synthesis", "by photo-synthesis.", "the watercycle", "green house gases", "a photo", "re-action"]
    phrases = ["photosynthesis", "by photosynthesis", "the water cycle", "greenhouse gases", "reaction"]
    check_index(Corpus([(text, "en") for text in texts]), [{"phrase": phrase} for phrase in phrases], 10)
