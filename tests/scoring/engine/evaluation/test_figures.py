import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sklearn

from scoring.engine.errors import InputError
from scoring.engine.evaluation.cases import Case, trait_scores
from scoring.engine.evaluation.figures import measure
from scoring.engine.evaluation.metrics import agreement
from scoring.engine.evaluation.review_curve import review_curve, sent_first
from scoring.engine.evaluation.subgroups import break_down

SCALE = range(4)
REFERENCE = [
    Case(int(human), int(machine), None if second == "." else (int(human), int(second)), {"group": group})
    for human, machine, second, group in zip(
        "00000000000011112223", "00000000011211012213", "0.0.0.0.0.1.1.1.2.13", "AB" * 10, strict=True
    )
]
score = st.integers(0, 3)


def values(figures):
    return {name: figure.value for name, figure in figures.metrics.items()}


def test_the_reference_values_of_rsmtool_come_out_to_six_places():
    expected = {
        **{"accuracy": 0.75, "adjacent": 0.95, "uar": 0.791667, "kappa": 0.593496, "qwk": 0.753846, "r": 0.758747},
        **{"smd": 0.107146, "r2": 0.516616, "human_qwk": 0.905983, "qwk_degradation": -0.152137},
        **{"disattenuated_r": 0.795377, "error_variance": 0.090909, "true_variance": 0.807769, "true_mse": 0.199413},
        "prmse": 0.753131,
    }
    found = values(measure(REFERENCE, SCALE))
    assert {name: round(found[name], 6) for name in expected} == expected
    groups = break_down(REFERENCE, "group").groups
    assert [round(group.metrics["dsm"].value, 6) for group in groups] == [-0.221012, 0.221012]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.none() | score, st.none() | score, st.none() | score), max_size=25))
def test_a_report_and_a_notebook_leave_out_the_same_responses(rows):
    cases = [
        Case(human, machine, None if None in (human, second) else (human, second)) for human, machine, second in rows
    ]
    figures = measure(cases, SCALE)
    plain = vars(agreement(*([row[at] for row in rows] for at in range(3))))
    found = values(figures) | vars(figures.tally)
    assert {name: found[name] for name in plain} == pytest.approx(plain)


@pytest.mark.parametrize("seed", range(5))
def test_figures_agree_with_scikit_learn_on_random_data(seed):
    random = np.random.default_rng(seed)
    human = random.integers(4, size=200)
    machine = np.where(random.random(200) < 0.6, human, random.integers(4, size=200))
    figures = measure([Case(*pair) for pair in zip(human.tolist(), machine.tolist(), strict=True)], SCALE)
    expected = {
        "accuracy": sklearn.accuracy_score(human, machine),
        "uar": sklearn.balanced_accuracy_score(human, machine),
        "kappa": sklearn.cohen_kappa_score(human, machine),
        "qwk": sklearn.cohen_kappa_score(human, machine, weights="quadratic"),
        "r": np.corrcoef(human, machine)[0, 1],
        "r2": sklearn.r2_score(human, machine),
        "mse": sklearn.mean_squared_error(human, machine),
    }
    assert {name: figures.metrics[name].value for name in expected} == pytest.approx(expected)
    precision, recall, *_ = sklearn.precision_recall_fscore_support(human, machine, average=None)
    assert [point.recall.value for point in figures.points] == pytest.approx(recall)
    assert [point.precision.value for point in figures.points] == pytest.approx(precision)


def test_an_interval_is_as_wide_as_theory_says_whatever_the_order_of_the_rows():
    cases = [Case(1, 1)] * 320 + [Case(0, 1)] * 80
    accuracy, half_width = measure(cases, SCALE).metrics["accuracy"], 1.96 * (0.8 * 0.2 / 400) ** 0.5
    assert (accuracy.low, accuracy.high) == pytest.approx((0.8 - half_width, 0.8 + half_width), abs=0.006)
    assert measure(cases[::-1], SCALE).metrics["accuracy"] == accuracy
    assert measure(cases[:2], SCALE).metrics["accuracy"].interval == ""


def test_a_group_that_is_always_over_scored_explains_all_the_error():
    cases = [Case(human, human + shift, groups={"g": str(shift)}) for human in (0, 1, 2) for shift in (0, 1)] * 5
    explained = break_down(cases, "g").explained
    assert (explained["overall_accuracy"].value, explained["overall_difference"].value) == pytest.approx((1, 1))


def test_a_column_of_ids_names_no_subgroups():
    with pytest.raises(InputError, match="301 values"):
        break_down([Case(1, 1, groups={"id": str(number)}) for number in range(301)], "id")


def test_raters_get_the_unscored_then_the_flagged_then_the_doubted():
    cases = [*[Case(1, 1)] * 7, Case(1, 0, doubt=0.9), Case(1, 1, is_flagged=True), Case(1, None), Case(None, None)]
    assert sent_first(cases, 30) == cases[9:6:-1]
    curve = {step.percent: step for step in review_curve(cases)}
    assert [curve[percent].accuracy for percent in (0, 10, 20, 30)] == pytest.approx([0.8, 0.9, 0.9, 1])
    assert curve[50].at_random == pytest.approx(0.9)


@pytest.mark.parametrize(("cells", "scores"), [("0,2,", [0, 1, None]), ("0,1,2", None), ("yes,0", None), ("-1", None)])
def test_a_trait_column_holds_zero_and_one_higher_score(cells, scores):
    assert trait_scores(cells.split(",")) == scores
