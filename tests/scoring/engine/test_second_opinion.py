import numpy as np
import pytest
from pydantic import ValidationError

from scoring.engine.reading.reader import Reading
from scoring.engine.second_opinion import SecondOpinion, fit_second_opinion

TEXTS = {1: "no idea at all", 3: "the total is 48", 5: "16 times 2 makes the larger part"}


@pytest.mark.parametrize("scores", [(1, 3), (1, 3, 5)])
def test_it_survives_json_and_doubts_a_wrong_score(scores):
    fitted = fit_second_opinion([Reading(TEXTS[score]) for score in scores] * 10, scores * 10, ["en-GB"])
    model = SecondOpinion.model_validate_json(fitted.model_dump_json())
    assert [model.on(Reading(TEXTS[score])).score for score in scores] == list(scores)
    opinion = model.on(Reading("my totel is 48"))
    assert opinion.doubt(3) < 0.5 < opinion.doubt(1) < opinion.doubt(2) == opinion.doubt(None) == 1
    assert model.speaks("en")
    assert not model.speaks("fr")


def test_a_model_with_a_missing_weight_is_refused():
    with pytest.raises(ValidationError, match="a weight for each score"):
        SecondOpinion(scores=(0, 1), languages=("en",), intercepts=(0, 0), features={"a": (1, 2)})


def by_topic(texts):
    """A sentence model that knows what is cold."""
    return np.array([[1, 0] if set(text.split()) & {"ice", "frost"} else [0, 1] for text in texts], np.float32)


@pytest.fixture(scope="module")
def with_meaning():
    readings = [Reading("it was ice"), Reading("it was mud")] * 10
    fitted = fit_second_opinion(readings, [1, 0] * 10, ["en"], by_topic)
    return SecondOpinion.model_validate_json(fitted.model_dump_json())


def test_the_sentence_model_speaks_for_a_word_that_was_never_scored(with_meaning):
    assert with_meaning.on(Reading("frost"), by_topic).chances[1] > 0.7
    assert with_meaning.on(Reading("frost")).chances[1] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("other", [lambda texts: by_topic(texts)[:, ::-1], lambda texts: np.ones((len(texts), 1))])
def test_another_sentence_model_has_no_say(with_meaning, other):
    assert with_meaning.on(Reading("frost"), other) == with_meaning.on(Reading("frost"))


def test_a_deletion_takes_the_weights_of_meaning_too(with_meaning):
    assert with_meaning.without([Reading("it was ice")], others=[]).meaning is None


def test_math_is_fitted_without_the_sentence_model():
    readings = [Reading("2 + 2 = 4"), Reading("2 + 2 = 5")] * 5
    assert fit_second_opinion(readings, [1, 0] * 5, ["en"], by_topic).meaning is None
