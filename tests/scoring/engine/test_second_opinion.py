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
