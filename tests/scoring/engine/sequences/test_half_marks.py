import pytest

from scoring.engine.answer import Answer
from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.errors import InputError
from scoring.engine.sequences.observed import Observed, with_seen
from scoring.engine.sequences.scorer import SequenceScorer


def rubric_giving(score, **keys):
    references = [{"response": "the river delta", "score": score}]
    return parse_any_rubric({"kind": "reference", "tolerance": 0.2, "references": references, **keys})


@pytest.mark.parametrize("response", ["the river delta", "the rivr delta"])
@pytest.mark.parametrize("score", [0.25, 1.5])
def test_a_reference_gives_a_half_or_a_quarter(response, score):
    assert SequenceScorer(rubric_giving(score)).score(response).score == score


def test_a_rule_for_highlights_gives_a_half():
    languages = {"en": {"stimulus": "The ferry leaves at noon.", "minimum": [[20, 24]]}}
    rules = [{"score": 0.5, "when": "match(1)"}]
    rubric = parse_any_rubric({"kind": "highlight", "rules": rules, "languages": languages})
    assert SequenceScorer(rubric).score("", spans=[(20, 24)]).score == 0.5


def test_a_half_that_people_gave_is_kept_in_the_rubric_file():
    seen = with_seen(rubric_giving(1, use_human_scores=True), [Observed(Answer("a swamp", "en"), 0.5)])
    assert SequenceScorer(parse_any_rubric(seen.to_data())).score("a swamp").score == 0.5


@pytest.mark.parametrize(("score", "written", "file_format"), [(2.0, "2", 1), (0.5, "0.5", 2)])
def test_only_fractions_need_the_newer_format(score, written, file_format):
    data = rubric_giving(score).to_data()
    assert (str(data["references"][0]["score"]), data["format"]) == (written, file_format)


@pytest.mark.parametrize("score", [0.3, 201, float("nan")])
def test_other_scores_are_refused(score):
    with pytest.raises(InputError):
        rubric_giving(score)
