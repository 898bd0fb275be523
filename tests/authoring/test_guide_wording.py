import pytest
from django.template.loader import render_to_string

from tests.support import rubric, trait


@pytest.mark.parametrize(("points", "lead"), [(1, "Give it if"), (-1, "Take it off if")])
def test_a_guide_says_to_give_points_and_to_take_off_penalties(points, lead):
    content = rubric(trait("Answer", ["24"]), trait("Unit", [{"phrase": "cm"}]) | {"points": points})
    outline = render_to_string("scoring/_outline.html", {"rubric": content})
    assert lead in outline.partition("Unit")[2]
