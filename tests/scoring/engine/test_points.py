import json

import pytest
from pydantic import TypeAdapter, ValidationError

from scoring.engine.points import Points, described_scale, read_score, scale_of, step_of, written_score


@pytest.mark.parametrize(
    ("text", "written"),
    [
        *((text, "1.5") for text in ("1.5", "1,5", "1,50", "1½", " 1 ½ ", "1 1/2", "+1.500", "١٫٥")),
        *((text, "2") for text in ("2", "2.0", "2,00", "2.")),
        *((text, "-0.25") for text in ("-¼", "−0,25", "-.25")),
        ("-0", "0"),
    ],
)
def test_scores_are_read_as_people_write_them(text, written):
    assert json.dumps(read_score(text)) == written


@pytest.mark.parametrize("text", ["", "-", ".", "1.3", "1/2", "3/4", "1,500", "1e1", "nan", "inf", "1.5.0", "9" * 400])
def test_anything_else_is_no_score(text):
    assert read_score(text) is None


def test_a_scale_has_whole_scores_as_whole_numbers():
    assert json.dumps(scale_of(-0.5, 1.5, 0.5)) == "[-0.5, 0, 0.5, 1, 1.5]"
    assert [written_score(score) for score in (2.0, 0.25, None)] == ["2", "0.25", ""]


def test_the_step_is_the_largest_that_fits():
    assert [step_of(scores) for scores in ([], [0, 2.0, None], [1, -1.5], [0.5, 0.75])] == [1, 1, 0.5, 0.25]
    assert described_scale(scale_of(0, 3)) == "0 to 3"
    assert described_scale(scale_of(0, 2.5, 0.5)) == "0 to 2.5 in half points"


def test_points_in_a_model_keep_their_short_form():
    points = TypeAdapter(list[Points])
    assert points.dump_json(points.validate_json("[1, 2.0, 0.75]", strict=True)) == b"[1,2,0.75]"
    with pytest.raises(ValidationError, match="a half or a quarter"):
        points.validate_json("[0.1]")
