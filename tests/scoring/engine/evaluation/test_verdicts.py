import json

import pytest

from scoring.engine.evaluation.cases import Case
from scoring.engine.evaluation.checks import CheckOutcome, Limits, Profile
from scoring.engine.evaluation.printing import as_data, as_lines
from scoring.engine.evaluation.report import evaluate
from scoring.engine.evaluation.resampling import Figure

PASS, FAIL, FEW = CheckOutcome.PASS, CheckOutcome.FAIL, CheckOutcome.TOO_LITTLE_DATA


def cases(count, *, wrong=0, group="a", double=True):
    """At each of the scores 0, 1 and 2. `wrong` of the zeros get a 1."""
    scores = [(0, 1)] * wrong + [(0, 0)] * (count - wrong) + [(1, 1), (2, 2)] * count
    return [Case(human, machine, (human, human) if double else None, {"g": group}) for human, machine in scores]


def outcomes(given, **options):
    verdict = evaluate(given, range(3), by=["g"], **options).verdict
    return verdict.outcome, {check.key: check.outcome for check in verdict.checks if check.outcome is not PASS}


def test_a_good_rubric_is_fit_to_use():
    assert outcomes(cases(40, wrong=2) + cases(40, wrong=2, group="b")) == (PASS, {})


def test_the_naep_profile_allows_less_degradation():
    lenient = cases(100, wrong=30)
    assert outcomes(lenient) == (PASS, {})
    assert outcomes(lenient, profile=Profile.NAEP) == (FAIL, {"qwk_degradation": FAIL})


def test_without_second_ratings_there_is_no_pass():
    assert outcomes(cases(40, double=False)) == (FEW, {"qwk_degradation": FEW, "r_degradation": FEW})


@pytest.mark.parametrize("profile", Profile)
def test_one_over_scored_group_fails_it_and_is_named(profile):
    given = cases(200) + cases(20, wrong=15, group="rural")
    assert outcomes(given, profile=profile) == (FAIL, {"subgroup:g": FAIL})
    assert "rural (more lenient)" in evaluate(given, range(3), by=["g"], profile=profile).verdict.next_step


def test_a_small_or_unrated_group_has_too_little_data_and_a_blank_one_is_not_judged():
    assert outcomes(cases(40) + cases(2, group="b")) == (FEW, {"subgroup:g": FEW})
    assert outcomes([*cases(40), Case(None, 1, groups={"g": "b"})]) == (FEW, {"subgroup:g": FEW})
    assert outcomes(cases(40) + cases(40, group="b") + cases(1, group="")) == (PASS, {})


@pytest.mark.parametrize("human", [1, None])
def test_unscored_responses_fail_it_whether_or_not_they_are_rated(human):
    assert outcomes(cases(40) + [Case(human, None, groups={"g": "a"})] * 10) == (FAIL, {"unscored": FAIL})


def test_a_group_that_it_cannot_score_fails_it_though_few_are_unscored_in_all():
    given = cases(400) + [Case(1, None, groups={"g": "b"})] * 25
    assert outcomes(given) == (FAIL, {"subgroup:g": FAIL})
    assert "b (too many unscored)" in evaluate(given, range(3), by=["g"]).verdict.next_step


def test_a_biased_sample_decides_nothing():
    assert set(outcomes(cases(40), is_biased=True)[1].values()) == {FEW}


def test_few_responses_fail_only_when_their_whole_interval_does():
    limits = Limits("", low=0.7)
    assert [limits.judge(Figure(0.5, 0.3, high), 25) for high in (0.6, 0.8)] == [FAIL, FEW]
    assert limits.judge(Figure(0.9, 0.8, 1), 25) is FEW
    assert limits.judge(Figure(), 500) is FEW


def test_a_group_whose_errors_cancel_out_is_pointed_out():
    muddled = [Case(human, machine, groups={"g": "b"}) for human in range(3) for machine in range(3)] * 6
    evaluation = evaluate(cases(300) + muddled, range(3), by=["g"])
    assert evaluation.verdict.outcome is PASS
    assert "in: b (0.000)" in evaluation.warnings[0]


def test_a_poor_score_point_is_pointed_out():
    warnings = evaluate(cases(40, wrong=30), range(3)).warnings
    assert "only 25% of the 40 responses that people scored 0" in warnings[0]


@pytest.mark.parametrize("profile", Profile)
@pytest.mark.parametrize(
    "given",
    [
        [],
        [Case(None, 1)] * 100,
        [Case(1, 1, (1, 1), {"g": "a"}), Case(1, 1, (1, 1), {"g": "b"})] * 100,
        [Case(1, 1, (1, 1)), Case(1, 0, (1, 0))] * 100,
        [Case(0, 0, (0, 0), {"g": "a"}), Case(2, 2, (2, 2), {"g": "b"})],
        [Case(1, None)],
    ],
    ids=["nothing", "no human scores", "one score point", "one human score", "two responses", "unscored"],
)
def test_degenerate_data_passes_no_check_and_prints(given, profile):
    evaluation = evaluate(given, range(3), by=["g"], profile=profile)
    assert {check.outcome for check in evaluation.verdict.checks} == {FEW}
    assert "NaN" not in json.dumps(as_data(evaluation, with_raters=True))
    assert "Too little data to say" in "\n".join(as_lines(evaluation, with_raters=True))


def test_too_many_languages_are_left_out_with_a_warning():
    given = [Case(1, 1, groups={"language": str(number)}) for number in range(301)]
    evaluation = evaluate(given, range(2), by=["language"])
    assert evaluation.breakdowns == []
    assert "over 300 languages" in " ".join(evaluation.warnings)
