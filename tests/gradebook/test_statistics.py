import numpy as np
import pytest

from benchmarks.rest_of_test import simulate
from gradebook.engine.evidence import odd_clusters, propose_tolerance, strengths_beside
from gradebook.engine.item_statistics import classical_statistics
from gradebook.engine.wording import discrimination_in_words, reliability_in_words
from scoring.engine.evaluation.resampling import Figure

NAN = float("nan")
SCORES = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
"""The example of Shrout and Fleiss (1979). The expected values below are from pingouin 0.7."""


def statistics_of(rows, weights=None):
    scores = np.array(rows, dtype=float)
    ones = np.ones(scores.shape[1])
    return classical_statistics(scores, 0 * ones, 10 * ones, ones if weights is None else np.array(weights))


def test_the_statistics_agree_with_another_library():
    found = statistics_of(SCORES)
    assert found.reliability.value == pytest.approx(0.9093155)
    assert (found.reliability.low, found.reliability.high) == pytest.approx((0.676, 0.986), abs=5e-4)
    assert [figure.value for figure in found.discriminations] == pytest.approx(
        [0.8057874, 0.8593041, 0.8444793, 0.7902037]
    )
    assert found.difficulties[1] == pytest.approx(0.25)


def test_missing_scores_and_items_without_weight_change_no_reliability():
    rows = [[*row, NAN, place] for place, row in enumerate([*SCORES, [NAN, 2.5, 0, 0]])]
    found = statistics_of(rows, [1, 1, 1, 1, 1, 0])
    assert found.reliability.value == pytest.approx(0.9093155)
    assert found.difficulties[0] == pytest.approx(46 / 60)
    assert found.difficulties[4] is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[[1, 1]] * 9, [[1, 0]], [[NAN, NAN]] * 9, [[n] for n in range(9)], np.empty((0, 2))])
def test_what_is_undefined_gets_no_figure(rows):
    found = statistics_of(rows)
    assert {figure.value for figure in (found.reliability, *found.discriminations)} == {None}


def test_a_doubtful_figure_gets_no_verdict():
    assert discrimination_in_words(Figure(-0.3, -0.7, 0.3), 0.5).text == "Too few students to say"
    assert "weaker students" in discrimination_in_words(Figure(-0.3, -0.5, -0.1), 0.5).text
    assert "too few students" in reliability_in_words(Figure(0.82, 0.4, 0.97)).text


def test_lacking_a_hard_item_makes_nobody_look_strong():
    shares = np.array([[1, 0.8, 0.8, 0.8, 0.1], [1, 0.8, 0.8, 0.8, NAN]])
    first, second = strengths_beside(shares, 0)
    assert first == second


def test_planted_faults_are_found_and_nothing_else():
    test = simulate(1500, np.random.default_rng(0), faults=4)
    assert {(odd.item, odd.cluster) for odd in odd_clusters(test.scores, test.clusters)} == test.faults


def test_sound_tests_seldom_have_a_finding():
    tests = (simulate(100, np.random.default_rng(seed)) for seed in range(10))
    assert sum(bool(odd_clusters(test.scores, test.clusters)) for test in tests) <= 1


@pytest.mark.parametrize(("close_strength", "expected"), [(0.75, 0.13), (0.35, None)])
def test_a_tolerance_is_proposed_only_if_strong_students_come_close(close_strength, expected):
    random = np.random.default_rng(0)
    failing = [*random.normal(close_strength, 0.1, 20), *random.normal(0.35, 0.1, 40)]
    deltas = [0.125] * 20 + [0.4] * 20 + [float("inf")] * 20
    proposal = propose_tolerance(deltas, failing, list(random.normal(0.75, 0.1, 40)))
    assert (proposal and proposal.tolerance) == expected
