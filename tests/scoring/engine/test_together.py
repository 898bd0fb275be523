"""Rules for terms in one sentence."""

import pytest

from authoring.engine.editor.corpus import Corpus
from scoring.engine.errors import InputError
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import PhraseRule, TogetherRule
from scoring.engine.rules.checks import check_rule
from scoring.engine.rules.matcher import Matcher

SALT = TogetherRule(together=[["amount", "how much"], "salt"], within=3)
THIRDS = TogetherRule(together=["3/9", "simplify", "1/3"])
CASES = [
    (SALT, "the amount of salt", "amount of salt"),
    (SALT, "Salt: how much?", "Salt: how much"),
    (SALT, "they never say how much salt to add", "how much salt"),
    (SALT, "the amount. Salt too", None),
    (SALT, "the amount of hot clean water and salt", None),
    (SALT, "it is not the amount of salt", None),
    (SALT.model_copy(update={"negated": True}), "it is not the amount of salt", "amount of salt"),
    (SALT.model_copy(update={"negated": True}), "the amount of salt", None),
    (THIRDS, "one third is what 3/9 simplifies to", "one third is what 3/9 simplifies"),
    (THIRDS, "3/9 simplifies to 1/4", None),
    (TogetherRule(together=["salt", "salt"]), "just salt", None),
    (TogetherRule(together=["no gap", "circuit"]), "the circuit has no gap", "circuit has no gap"),
]


@pytest.mark.parametrize(("rule", "response", "marked"), CASES)
def test_what_is_found(rule, response, marked):
    spans = Matcher([rule]).find(Reading(response)).get(0, [])
    assert [response[start:end] for start, end in spans] == ([marked] if marked else [])


def test_the_editor_finds_the_same():
    corpus = Corpus([(response, "en") for _, response, _ in CASES])
    for rule in {rule for rule, *_ in CASES}:
        assert corpus.find(rule).tolist() == [bool(Matcher([rule]).find(reading)) for reading in corpus.readings]


@pytest.mark.parametrize("terms", [[], ["salt", ""], ["salt", []], ["salt", [" "]]])
def test_an_empty_term_is_refused(terms):
    with pytest.raises(InputError, match="Fill in each term"):
        check_rule(TogetherRule(together=terms))


def test_what_a_phrase_finds_does_not_depend_on_the_other_rules():
    matcher = Matcher([PhraseRule(phrase="t test"), PhraseRule(phrase="ttest")])
    assert 0 not in matcher.find(Reading("use a test"))
    assert 0 in matcher.find(Reading("use a ttest"))
