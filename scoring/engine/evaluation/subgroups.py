"""Whether the rubric treats each subgroup as people do."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.engine.errors import InputError
from scoring.engine.evaluation.cases import NO_GROUP, Case
from scoring.engine.evaluation.figures import ResponseCount
from scoring.engine.evaluation.metrics import Floats, Samples, column, ratio
from scoring.engine.evaluation.resampling import Figure, resample

MOST_GROUPS = 300
GROUP_METRICS = ("accuracy", "uar", "kappa", "qwk", "r", "smd")
EXPLAINED_LABELS = {
    "overall_accuracy": "squared error",
    "overall_difference": "error",
    "conditional_difference": "error at the same human score",
}


class Subgroup(NamedTuple):
    value: str
    tally: ResponseCount
    metrics: dict[str, Figure]
    """`GROUP_METRICS` and `dsm`."""

    @property
    def name(self) -> str:
        return self.value or "(not given)"


class Breakdown(NamedTuple):
    column: str
    groups: list[Subgroup]
    explained: dict[str, Figure]
    """The share of variance that the group explains, under the keys of `EXPLAINED_LABELS`."""

    @property
    def named_groups(self) -> list[Subgroup]:
        return [group for group in self.groups if group.value != NO_GROUP]


def break_down(cases: Sequence[Case], by: str) -> Breakdown:
    """A group that nobody has rated is listed too, because nothing is known of how the rubric treats it."""
    values = sorted({case.groups.get(by, NO_GROUP) for case in cases})
    if len(values) > MOST_GROUPS:
        raise InputError(f'The column "{by}" has {len(values):,} values, and subgroups can have {MOST_GROUPS}.')
    rated = [(case.groups.get(by, NO_GROUP), case.human, case.machine) for case in cases if case.human is not None]
    unscored = Counter(value for value, _, machine in rated if machine is None)
    rows, weights = resample(row for row in rated if row[2] is not None)
    places = column(values.index(row[0]) for row in rows)
    human, machine = column(row[1] for row in rows), column(row[2] for row in rows)
    whole = Samples(human, machine, weights)
    norms = [(whole.mean(side), whole.sd(side)) for side in (human, machine)]
    groups = []
    for place, value in enumerate(values):
        is_in = places == place
        own = Samples(human[is_in], machine[is_in], weights[:, is_in])
        z_human, z_machine = (
            ratio(own.mean(side) - mean, sd) for side, (mean, sd) in zip((own.human, own.other), norms, strict=True)
        )
        draws = {name: getattr(own, name) for name in GROUP_METRICS} | {"dsm": z_machine - z_human}
        metrics = {name: Figure.of(values, own.n[0]) for name, values in draws.items()}
        groups.append(Subgroup(value, ResponseCount(int(own.n[0]), unscored[value]), metrics))

    errors, counts = machine - human, weights[0]
    explained = {
        "overall_accuracy": _adjusted_r2(errors**2, counts, places),
        "overall_difference": _adjusted_r2(errors, counts, places),
        "conditional_difference": _adjusted_r2(errors, counts, places, human) - _adjusted_r2(errors, counts, human),
    }
    return Breakdown(by, groups, {name: Figure.of(np.array([value])) for name, value in explained.items()})


def _adjusted_r2(values: Floats, counts: Floats, *factors: Floats) -> float:
    """Of a regression on categories, where each row stands for `counts` responses."""
    if len(np.unique(values)) < 2:
        return np.nan
    design = np.hstack([factor[:, None] == np.unique(factor) for factor in factors]).astype(np.float64)
    root, n = np.sqrt(counts), counts.sum()
    fit, _, rank, _ = np.linalg.lstsq(design * root[:, None], values * root)
    if n <= rank:
        return np.nan
    left = counts @ (values - design @ fit) ** 2 / (n - rank)
    return float(1 - left / (counts @ (values - np.average(values, weights=counts)) ** 2 / (n - 1)))
