from dataclasses import asdict

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, recall_score

from scoring.engine.evaluation.metrics import agreement


def scores(digits):
    return [None if digit == "." else int(digit) for digit in digits]


def test_figures_agree_with_rsmtool():
    """The expected values are those of RSMTool 12 with zero scores kept."""
    figures = agreement(scores("00000000000011112223"), scores("00000000011211012213"), scores("0.0.0.0.0.1.1.1.2.13"))
    expected = {"accuracy": 0.75, "uar": 0.791667, "kappa": 0.593496, "qwk": 0.753846, "r": 0.758747, "smd": 0.107146}
    assert asdict(figures) == pytest.approx(
        {"n": 20, "unscored": 0, "human_qwk": 0.905983, "prmse": 0.753131, **expected}, abs=1e-6
    )


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=40))
def test_figures_agree_with_scikit_learn(pairs):
    human, machine = zip(*pairs, strict=True)
    assume(len(set(human)) > 1)
    figures = agreement(human, machine)
    assert figures.kappa == pytest.approx(cohen_kappa_score(human, machine))
    assert figures.qwk == pytest.approx(cohen_kappa_score(human, machine, labels=range(4), weights="quadratic"))
    assert figures.uar == pytest.approx(recall_score(human, machine, labels=list(set(human)), average="macro"))


def test_what_cannot_be_worked_out_is_undefined():
    constant = agreement([1, 1], [1, 1])
    assert constant.accuracy == 1
    assert constant.kappa is None
    assert constant.qwk is None
    assert constant.r is None
    assert constant.smd is None
    nothing = agreement([None, 1], [1, None])
    assert nothing.n == 0
    assert nothing.unscored == 1
    assert nothing.accuracy is None
