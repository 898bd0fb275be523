"""The cases are model-labelled."""

import pytest

from scoring.engine.flags import Flag
from scoring.engine.sequences.rubric import Reference
from tests.highlighting import reference_rubric, scorer

OTHER_MEANINGS = [
    ("the genotype is Bb", "the genotype is bb"),
    ("the genotype is BB", "the genotype is Bb"),
    ("AaBb", "Aabb"),
    ("the gas produced is CO", "the gas produced is Co"),
    ("the power is 5 MW", "the power is 5 mW"),
    ("to find it you divide 3 by 12", "to find it you divide 3 into 12"),
    ("the ratio is 3 to 12", "the ratio is 3 in 12"),
    ("the chance is one in four", "the chance is one to four"),
    ("the chance is two in five", "the chance is two to five"),
]


@pytest.mark.parametrize(("first", "second"), OTHER_MEANINGS)
def test_another_case_or_link_gets_no_credit_and_goes_to_a_rater(first, second):
    for right, wrong in ((first, second), (second, first)):
        result = scorer(reference_rubric(right)).score(wrong)
        assert (result.score, result.flags) == (0, (Flag.OTHER_WORD,))


@pytest.mark.parametrize(
    ("right", "response"),
    [
        ("Shape A is bigger", "SHAPE A IS BIGGER"),
        ("Congress", "congress"),
        ("no", "NO"),
        ("the flag of the US", "THE FLAG OF THE US"),
        ("the genotype is Bb", "The genotipe is Bb"),
        ("it holds 20 ml", "It holds 20 mL"),
        ("we ate 3 of the 12 cakes", "we ate 3 of 12 cakes"),
    ],
)
def test_case_that_means_nothing_is_forgiven(right, response):
    assert scorer(reference_rubric(right)).score(response).score == 1


def test_a_wrong_answer_in_another_case_does_not_block_the_right_one():
    references = (Reference(response="Bb", score=1), Reference(response="bb", score=0))
    both = scorer(reference_rubric("Bb").changed(references=references))
    assert [both.score(response).score for response in ("Bb", "bb")] == [1, 0]
