"""Agreement between human and machine scores, under the names and formulas of RSMTool.

Every function gives None where its figure is undefined. Scores of 0 are kept, and SMD uses the human SD.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

Scores = Sequence[int]


def accuracy(human: Scores, machine: Scores) -> float | None:
    return fmean(h == m for h, m in zip(human, machine, strict=True)) if human else None


def uar(human: Scores, machine: Scores) -> float | None:
    """Unweighted average recall, over the score points that humans gave."""
    right = Counter(h for h, m in zip(human, machine, strict=True) if h == m)
    return fmean(right[point] / count for point, count in Counter(human).items()) if human else None


def kappa(human: Scores, machine: Scores) -> float | None:
    given = Counter(machine)
    pairs = len(human) ** 2
    by_chance = sum(count * given[point] for point, count in Counter(human).items())
    observed = len(human) * sum(h == m for h, m in zip(human, machine, strict=True))
    return _ratio(observed - by_chance, pairs - by_chance)


def qwk(human: Scores, machine: Scores) -> float | None:
    spread = _comoment(human, human) + _comoment(machine, machine) + (sum(machine) - sum(human)) ** 2
    return _ratio(2 * _comoment(human, machine), spread)


def pearson(human: Scores, machine: Scores) -> float | None:
    return _ratio(_comoment(human, machine), math.sqrt(_comoment(human, human) * _comoment(machine, machine)))


def smd(human: Scores, machine: Scores) -> float | None:
    count = len(human)
    if count < 2:
        return None
    return _ratio((sum(machine) - sum(human)) / count, math.sqrt(_comoment(human, human) / (count * (count - 1))))


def prmse(ratings: Sequence[Scores], machine: Scores) -> float | None:
    """Proportional reduction in mean squared error against true scores. Needs some double-scored responses."""
    count, total = len(ratings), sum(map(len, ratings))
    if count < 2 or total == count:
        return None
    means = [fmean(own) for own in ratings]
    grand_mean = sum(map(sum, ratings)) / total
    rows = list(zip(ratings, means, machine, strict=True))
    error = sum((rating - mean) ** 2 for own, mean, _ in rows for rating in own) / (total - count)
    between = sum(len(own) * (mean - grand_mean) ** 2 for own, mean, _ in rows)
    true_variance = (between - (count - 1) * error) / (total - sum(len(own) ** 2 for own in ratings) / total)
    true_error = (sum(len(own) * (mean - score) ** 2 for own, mean, score in rows) - count * error) / total
    return 1 - true_error / true_variance if true_variance > 0 else None


@dataclass(frozen=True)
class Agreement:
    n: int
    """Responses with both a human and a machine score. The figures are over these."""
    unscored: int
    """Responses with a human score and no machine score."""
    accuracy: float | None
    uar: float | None
    kappa: float | None
    qwk: float | None
    r: float | None
    smd: float | None
    human_qwk: float | None
    prmse: float | None


def agreement(
    human: Sequence[int | None], machine: Sequence[int | None], second: Sequence[int | None] | None = None
) -> Agreement:
    rated = [row for row in zip(human, machine, second or [None] * len(human), strict=True) if row[0] is not None]
    rows = [(h, m, h2) for h, m, h2 in rated if h is not None and m is not None]
    first, scores = [row[0] for row in rows], [row[1] for row in rows]
    double = [(h, h2) for h, _, h2 in rated if h is not None and h2 is not None]
    return Agreement(
        n=len(rows),
        unscored=len(rated) - len(rows),
        accuracy=accuracy(first, scores),
        uar=uar(first, scores),
        kappa=kappa(first, scores),
        qwk=qwk(first, scores),
        r=pearson(first, scores),
        smd=smd(first, scores),
        human_qwk=qwk([pair[0] for pair in double], [pair[1] for pair in double]),
        prmse=prmse([(h,) if h2 is None else (h, h2) for h, _, h2 in rows], scores),
    )


def _comoment(left: Scores, right: Scores) -> int:
    """N² times the covariance. In whole numbers, a constant side gives exactly zero."""
    return len(left) * sum(a * b for a, b in zip(left, right, strict=True)) - sum(left) * sum(right)


def _ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None
