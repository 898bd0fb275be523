from datetime import UTC, datetime, timedelta
from random import Random

import numpy as np
import pytest

from benchmarks.seeded_checks import checks_until_pause
from raters.engine.cusum import POOR_ERRORS, SequentialTest, last_good_check, sequential_test
from raters.engine.sets import draw_set, varied
from raters.engine.trends import ComparedScore, TimedTask, by_period, period_for


def test_the_default_test_meets_both_aims():
    test = sequential_test(0.04)
    assert test.mean_checks(0.2) <= 50
    assert test.chance_of_pause(0.04) < 0.01


@pytest.mark.parametrize(("good", "poor"), POOR_ERRORS.items())
def test_the_worked_out_figures_agree_with_a_simulation(good, poor):
    test = sequential_test(good)
    lengths = checks_until_pause(test, poor, 2000, np.random.default_rng(0))
    assert lengths.mean() == pytest.approx(test.mean_checks(poor), rel=0.06)
    assert np.isfinite(checks_until_pause(test, good, 2000, np.random.default_rng(0))).mean() < 0.016


def test_the_last_good_check_is_the_last_with_a_clean_record():
    balances = SequentialTest(2, 9).balances([False, True, True, True, False, True, False])
    assert balances == [2, 1, 0, 0, 2, 1, 3]
    assert last_good_check(balances) == 3
    assert last_good_check([2, 1]) is None


def test_a_varied_set_has_one_of_each_kind():
    texts = ["plants need light", "plants need lights", "the soil is wet", "the soil was wet", "zq"]
    assert {place // 2 for place in varied(texts, [3, 1, 2, 2, 1], 2)} == {0, 1}
    assert varied(texts, [3, 1, 2, 2, 1], 1, taken=["plants need light"]) in ([2], [3])


def test_no_qualifying_set_is_passed_by_one_score():
    scores = [0] * 36 + [1] * 4
    for seed in range(20):
        assert sum(scores[place] == 0 for place in draw_set(scores, 10, 8, 0, Random(seed))) < 8
    assert draw_set([0] * 19 + [1], 10, 8, 0, Random(0)) is None
    assert draw_set([0, 1, 2] * 9, 10, 8, 1, Random(0)) is None


def test_a_severe_rater_has_a_positive_severity_in_that_period():
    start = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
    later = start + timedelta(days=3)
    scores = [ComparedScore(start, True, 0), ComparedScore(later, False, -1), ComparedScore(later, True, 0)]
    first, second = by_period(scores, [TimedTask(later, 4)], period_for([start, later])).values()
    assert first == (1, 1, 0, 0, None)
    assert second == (2, 0.5, 0.5, 1, 4)
