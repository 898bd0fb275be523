"""How often the verdict on a whole test is wrong, on simulated classes whose true agreement is known.

python -m benchmarks.pooled_verdict [--rounds 500]
"""

import argparse
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from gradebook.engine.pooling import LEAST_AGREEMENT, Comparison, Evidence, judge
from scoring.engine.evaluation.checks import CheckOutcome


class Setting(NamedTuple):
    students: int = 30
    items: int = 30
    of_students: float = 0.2
    """The share of the variance in a rubric's errors that goes with the student."""
    of_items: float = 0.2
    checked: float = 0
    """The share of the right scores that have a blind check already. Wrong ones have one a fifth as often."""


SETTINGS = [
    Setting(of_students=0, of_items=0),
    Setting(),
    Setting(of_students=0.5),
    Setting(of_items=0.6),
    Setting(checked=0.4),
    Setting(students=12, of_students=0.5),
    Setting(students=120, items=10),
]


def simulate(setting: Setting, agreement: float, random: np.random.Generator) -> tuple[CheckOutcome, int]:
    """Scores one class in a random order, and stops at the first verdict. Gives that, and how many were drawn."""
    spread = setting.of_items / (1 - setting.of_items)
    offsets = np.sqrt(spread) * ndtri((np.arange(setting.items) + 0.5) / setting.items)
    limits = offsets + brentq(lambda shift: ndtr(offsets + shift).mean() - agreement, -20, 20)
    shared = np.sqrt(setting.of_students) * random.normal(size=(setting.students, 1))
    agrees = shared + np.sqrt(1 - setting.of_students) * random.normal(size=(setting.students, setting.items)) < limits
    held_out = np.argwhere(random.random(agrees.shape) < 0.25)
    known: list[Comparison] = []
    others: list[Comparison] = []
    for student, item in random.permutation(held_out).tolist():
        comparison = Comparison(student, bool(agrees[student, item]))
        is_checked = random.random() < setting.checked * (1 if comparison.agrees else 0.2)
        (known if is_checked else others).append(comparison)
    for drawn in range(len(others) + 1):
        outcome = judge(Evidence(known, others[:drawn], len(others) - drawn)).outcome
        if outcome is not CheckOutcome.TOO_LITTLE_DATA:
            break
    return outcome, drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    rounds = parser.parse_args().rounds
    random = np.random.default_rng(1)
    settings = "Students | Items | Of students | Of items | Checked"
    print(f"| {settings} | At 85%: passes | At 85%: fails | At 95%: passes | At 70%: fails |")
    print("|---" * 9 + "|")
    for setting in SETTINGS:
        at_limit = [simulate(setting, LEAST_AGREEMENT, random)[0] for _ in range(rounds)]
        cells = [*map(str, setting)]
        cells += [f"{at_limit.count(outcome) / rounds:.1%}" for outcome in (CheckOutcome.PASS, CheckOutcome.FAIL)]
        for agreement, right in ((0.95, CheckOutcome.PASS), (0.7, CheckOutcome.FAIL)):
            runs = [simulate(setting, agreement, random) for _ in range(rounds // 5)]
            needed = [drawn for outcome, drawn in runs if outcome is right]
            cells.append(f"{len(needed) / len(runs):.0%}" + (f", after {np.median(needed):.0f}" if needed else ""))
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
