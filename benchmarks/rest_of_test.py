"""Plants faults in the scoring of simulated students' tests, and counts those that the rest of the test reveals."""

from collections import Counter
from statistics import fmean
from string import ascii_lowercase
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from gradebook.engine.evidence import odd_clusters, propose_tolerance, strengths_beside
from gradebook.engine.item_statistics import Numbers
from scoring.engine.sequences.tolerance import RescueCase, learn_tolerance, tally

ITEMS = 20
STUDENTS = (30, 100, 300, 1000)
RIGHT_ANSWERS = (0.55, 0.3, 0.15)
WRONG_ANSWERS = (0.3, 0.25, 0.2, 0.15, 0.1)
"""How common each answer is, among the right and among the wrong."""


class SimulatedTest(NamedTuple):
    scores: Numbers
    clusters: NDArray[np.int64]
    faults: set[tuple[int, int]]
    """The item and the cluster of each answer that is scored wrongly."""


def simulate(students: int, random: np.random.Generator, *, faults: int = 0, lure: float = 0) -> SimulatedTest:
    """Students answer by a two-parameter logistic model. `lure` makes some answers likelier among strong students.

    It is the standard deviation of the answers' slopes on ability, given that the student is right, or is wrong.
    """
    abilities = random.normal(size=(students, 1))
    slopes = random.uniform(0.8, 2, ITEMS)
    is_right = random.logistic(size=(students, ITEMS)) < slopes * (abilities - random.normal(-0.3, 0.8, ITEMS))
    chosen = []
    for shares in (RIGHT_ANSWERS, WRONG_ANSWERS):
        appeal = np.log(shares) + abilities[:, :, None] * random.normal(0, lure, (ITEMS, len(shares)))
        chosen.append((appeal + random.gumbel(size=appeal.shape)).argmax(axis=2))
    clusters = np.where(is_right, chosen[0], chosen[1] + len(RIGHT_ANSWERS))
    scores = is_right.astype(np.float64)
    # By turns, the second right answer is refused, and the commonest wrong one is accepted.
    planted = {(item, len(RIGHT_ANSWERS) if item % 2 else 1) for item in range(faults)}
    for item, cluster in planted:
        scores[clusters[:, item] == cluster, item] = item % 2
    return SimulatedTest(scores, clusters, planted)


def _findings(students: int, lure: float, rounds: int) -> str:
    found, false_shares, alarms = [], [], []
    for seed in range(rounds):
        random = np.random.default_rng([students, seed])
        test = simulate(students, random, faults=4, lure=lure)
        named = {(odd.item, odd.cluster) for odd in odd_clusters(test.scores, test.clusters)}
        found.append(len(named & test.faults) / len(test.faults))
        false_shares.append(len(named - test.faults) / max(len(named), 1))
        sound = simulate(students, random, lure=lure)
        alarms.append(bool(odd_clusters(sound.scores, sound.clusters)))
    return f"| {students} | {lure} | {fmean(found):.0%} | {fmean(false_shares):.1%} | {fmean(alarms):.0%} |"


def _changed(word: str, letters: int, random: np.random.Generator) -> str:
    places = set(random.choice(len(word), letters, replace=False))
    others = [random.choice(sorted(set(ascii_lowercase) - {letter})) for letter in word]
    return "".join(others[at] if at in places else letter for at, letter in enumerate(word))


def _typed_cases(is_right: Numbers, random: np.random.Generator, *, has_slips: bool) -> dict[int, RescueCase]:
    """By student, each typed answer that differs from the key.

    With slips, three in ten who know the answer mistype it. Without, three in ten of the others are as close to it.
    """
    key = "".join(random.choice(list(ascii_lowercase), random.integers(8, 17)))
    cases = {}
    for student, knows in enumerate(map(bool, is_right)):
        is_close = knows == has_slips and random.random() < 0.3
        if is_close or not knows:
            letters = random.integers(1, 3) if is_close else random.integers(len(key) // 3, len(key) + 1)
            cases[student] = RescueCase(Indel.normalized_distance(key, _changed(key, int(letters), random)), knows)
    return cases


def _tolerances(students: int, rounds: int) -> str:
    proposed: Counter[bool] = Counter()
    mistakes: Counter[str] = Counter()
    for seed in range(rounds):
        random = np.random.default_rng([students, seed])
        scores = simulate(students, random).scores
        strengths = strengths_beside(scores, 0)
        for has_slips in (True, False):
            cases = _typed_cases(scores[:, 0], random, has_slips=has_slips)
            deltas = [case.delta for case in cases.values()]
            proposal = propose_tolerance(deltas, list(strengths[list(cases)]), list(np.delete(strengths, list(cases))))
            proposed[has_slips] += proposal is not None
            tolerances = {"none": None, "proposed": proposal.tolerance if proposal else None}
            for name, tolerance in (tolerances | {"human": learn_tolerance(cases.values())}).items():
                counts = tally(cases.values(), tolerance)
                mistakes[name] += has_slips * (counts.false_positives + counts.false_negatives)
    wrong = " | ".join(f"{mistakes[name] / rounds / students:.1%}" for name in ("none", "proposed", "human"))
    return f"| {students} | {proposed[True] / rounds:.0%} | {wrong} | {proposed[False] / rounds:.0%} |"


@click.command(help=__doc__)
@click.option("--rounds", default=100, show_default=True, help="How many tests are simulated for each row.")
def main(rounds: int) -> None:
    click.echo("| Students | Lure | Faults found | False findings | Sound tests with a finding |")
    click.echo("|---|---|---|---|---|")
    for lure in (0, 0.3, 0.6):
        for students in STUDENTS:
            click.echo(_findings(students, lure, rounds))
    click.echo(
        "\n| Students | Proposed | Wrong scores: no tolerance | proposed | from human scores | Proposed in error |"
    )
    click.echo("|---|---|---|---|---|---|")
    for students in STUDENTS:
        click.echo(_tolerances(students, rounds))


if __name__ == "__main__":
    main()
