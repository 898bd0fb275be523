"""Words in brackets after a denial may restate it or give its reason, so a person decides on their credit."""

import pytest

from scoring.engine.scorer import Scorer
from tests.support import rubric, trait


def result_of(phrase, response):
    return Scorer(rubric(trait("Idea", [{"phrase": phrase}]))).score(response)


@pytest.mark.parametrize(
    ("phrase", "response"),
    [
        ("melting", "It is not (melting)"),
        ("insulator", "Current cannot pass the rubber (insulator) to the bulb"),
        ("oxygen", "There is no O2 (oxygen)"),
        ("weight", "It does not depend on mass (weight)."),
        ("open circuit", "It is not lit (open circuit) the wire is broken"),
        ("gap", "The bulb is not connected (a gap) to the battery"),
        ("gap", "The bulb does not touch the wire (a gap) in the picture"),
    ],
)
def test_credit_that_rests_on_them_goes_to_a_person(phrase, response):
    result = result_of(phrase, response)
    assert (result.score, result.flag) == (None, "ambiguous")


@pytest.mark.parametrize(
    "response", ["It is not lit (dark) because of the gap", "It is not lit (there is a gap)", "It is off (a gap)"]
)
def test_other_credit_stands(response):
    assert result_of("gap", response).score == 1
