"""How soon seeded checks pause a poor rater, and how often they pause a good one, on simulated raters.

python -m benchmarks.seeded_checks [--raters 20000]
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from raters.engine.cusum import LONG_RUN, POOR_ERRORS, SequentialTest, sequential_test

_ERRORS = (0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5)


def checks_until_pause(
    test: SequentialTest, error: float, raters: int, random: np.random.Generator
) -> NDArray[np.float64]:
    """Each rater misses each check by chance. One who is not paused in a long run gets infinity."""
    balances = np.zeros(raters)
    lengths = np.full(raters, np.inf)
    for check in range(1, LONG_RUN + 1):
        balances = np.where(random.random(raters) < error, balances + test.miss_step, np.maximum(balances - 1, 0))
        lengths[(balances >= test.limit) & np.isinf(lengths)] = check
    return lengths


def _row(test: SequentialTest, error: float, raters: int) -> str:
    lengths = checks_until_pause(test, error, raters, np.random.default_rng(0))
    median, late = (np.quantile(lengths, share, method="higher") for share in (0.5, 0.95))
    counts = " | ".join(f"{count:.0f}" if np.isfinite(count) else "–" for count in (lengths.mean(), median, late))
    return f"| {error:.0%} | {(lengths <= 50).mean():.1%} | {np.isfinite(lengths).mean():.2%} | {counts} |"


def main() -> None:
    """Prints the default standard at many error rates, and each other standard at its two."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raters", type=int, default=20_000)
    raters = parser.parse_args().raters
    for good, poor in POOR_ERRORS.items():
        test = sequential_test(good)
        print(f"\nA good rater misses {good:.0%}. A miss adds {test.miss_step}, and the limit is {test.limit}.\n")
        print(f"| Misses | Paused within 50 checks | Within {LONG_RUN:,} | Mean checks | Median | 95th percentile |")
        print("|---|---|---|---|---|---|")
        for error in _ERRORS if good == 0.04 else sorted({good, 0.2, poor}):
            print(_row(test, error, raters))


if __name__ == "__main__":
    main()
