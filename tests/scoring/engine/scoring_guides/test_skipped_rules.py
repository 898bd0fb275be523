from scoring.engine.rubric_files import parse_rubric
from scoring.engine.scorer import Scorer


def test_a_half_typed_rule_that_is_skipped_has_no_near_miss():
    group = [{"math": "3*(", "part": "a"}, {"math": "3*16", "part": "a"}]
    rubric = parse_rubric({"traits": [{"name": "Method", "positive_evidence": [{"equations": [group]}]}]})
    half_typed = next(rubric.rules())[1]
    assert "the rubric looks for 3*16" in Scorer(rubric, skip={half_typed}).score("a) 3*15").explanation_text
