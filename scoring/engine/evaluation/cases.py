"""What an evaluation is given."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scoring.engine.points import Score
from scoring.engine.tables.cells import parse_score

LANGUAGE = "language"
NO_GROUP = ""
"""The group of responses whose cell is empty. It is shown, and never judged."""


class Case(NamedTuple):
    """One response. `human` is None if no person scored it, and `machine` if the rubric could not."""

    human: Score | None
    machine: Score | None
    pair: tuple[Score, Score] | None = None
    """Two independent ratings. The first is `human`, unless that is an adjudication or a correction."""
    groups: Mapping[str, str] = {}
    """By column."""
    traits: Mapping[str, tuple[int, Score | None]] = {}
    """By name, for traits with a human score: 1 if earned and 0 if not, by the human and by the machine."""
    is_flagged: bool = False
    doubt: float = 0
    """The chance that the machine's score is wrong, judged without the human's."""
    id: int = 0


def trait_scores(cells: Sequence[str]) -> list[int | None] | None:
    """Whether people gave each response the trait. None unless the column holds only 0 and one higher score.

    A column that merely shares a trait's name, such as "answer", may hold anything.
    """
    try:
        points = [parse_score(cell) for cell in cells]
    except ValueError:
        return None
    given = {each for each in points if each}
    if len(given) > 1 or min(given, default=0) < 0:
        return None
    return [None if each is None else int(each > 0) for each in points]


def with_trait(
    cases: Sequence[Case], name: str, by_human: Sequence[int | None], by_machine: Sequence[Score | None]
) -> list[Case]:
    return [
        case if human is None else case._replace(traits={**case.traits, name: (human, machine)})
        for case, human, machine in zip(cases, by_human, by_machine, strict=True)
    ]
