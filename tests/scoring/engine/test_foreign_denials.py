"""A denial in another language than the response's own sends its credit to a person."""

import pytest

from scoring.engine.flags import Flag
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rule_kinds import MathRule
from scoring.engine.scorer import Scorer

EVIDENCE = Evidence(equations=((MathRule(math="3/4"),),))
SCORER = Scorer(Rubric(traits=(Trait(name="Answer", positive_evidence=(EVIDENCE,)),)))


@pytest.mark.parametrize(
    ("response", "language"),
    [
        ("it is not 3/4", "es"),
        ("It isn’t 3/4", "fr-CA"),
        ("I don't think it is 3/4", "de"),
        ("it can't be 3/4", "it"),
        ("ce n'est pas 3/4", "en"),
        ("Es ist nicht 3/4", "en-GB"),
        ("nunca es 3/4", "de"),
        ("la respuesta no es 3/4", "en"),
        ("No puede ser 3/4", "fr"),
        ("no creo que sea 3/4", "de"),
        ("no serían 3/4", "en"),
        ("there is no 3/4", "fr"),
    ],
)
def test_what_another_language_denies_gets_no_score(response, language):
    result = SCORER.score(response, language)
    assert result.score is None
    assert result.flags == (Flag.AMBIGUOUS,)


@pytest.mark.parametrize(
    ("response", "language", "score"),
    [
        ("it is 3/4, not 1/2", "es", 1),
        ("Die Leute sind in Not. Es sind 3/4", "de", 1),
        ("no it is 3/4", "en", 1),
        ("no total são 3/4", "pt", 1),
        ("it is not 1/2", "es", 0),
        ("it is not 3/4", "en-GB", 0),
    ],
)
def test_a_negation_that_takes_no_credit_away_changes_nothing(response, language, score):
    assert SCORER.score(response, language).score == score
