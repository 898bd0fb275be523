"""Columns that give one trait's score, such as `answer_correct`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from statistics import StatisticsError, correlation
from typing import NamedTuple

from authoring.engine.learning.examples import FEWEST_EXAMPLES
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.rubric import MAX_POINTS, Trait
from scoring.engine.tables.cells import column_key, parse_score
from scoring.engine.text import shortened

_MOST_COLUMNS = 12
_ADDS_UP = 0.9
"""The share of responses whose score must be the columns' sum. The rest may have been relabelled."""
_ALIKE = 0.2
"""The least correlation at which a column is taken to score a trait."""

Attributes = Mapping[str, str]


class TraitColumn(NamedTuple):
    name: str
    scores: Sequence[Score | None]
    """For each example: 0, the trait's points, or None if it is not known."""
    trait: str = ""
    """The trait that learns from it, if that is not named after the column."""

    @property
    def points(self) -> Score:
        return max((score for score in self.scores if score is not None), default=0)

    def is_for(self, trait: str) -> bool:
        if self.trait:
            return trait == self.trait
        return column_key(trait) == column_key(self.name.removeprefix("trait:"))


def read_column(name: str, attributes: Sequence[Attributes], trait: str = "") -> TraitColumn:
    """`attributes` has each example's other cells, by the name of their column."""
    try:
        column = TraitColumn(name, [parse_score(cells.get(name, "")) for cells in attributes], trait)
    except ValueError as error:
        raise InputError(f'The column "{name}" cannot score a trait: {error}') from error
    check_column(column)
    return column


def check_column(column: TraitColumn) -> None:
    scores = [score for score in column.scores if score is not None]
    if len(scores) < FEWEST_EXAMPLES:
        raise InputError(
            f'The column "{column.name}" scores {len(scores)} responses, and a trait needs at least {FEWEST_EXAMPLES}.'
        )
    if set(scores) != {0, column.points} or not 0 < column.points <= MAX_POINTS:
        raise InputError(
            f'A trait is earned or not, so the column "{column.name}" must hold 0 and one higher score. '
            f"It holds {shortened(', '.join(map(str, sorted(set(scores)))))}."
        )


def possible_columns(attributes: Sequence[Attributes]) -> list[TraitColumn]:
    columns = []
    for name in dict.fromkeys(name for cells in attributes for name in cells):
        try:
            columns.append(read_column(name, attributes))
        except InputError:
            continue
    return columns


def adding_up(columns: Sequence[TraitColumn], points: Sequence[Score]) -> list[TraitColumn]:
    """The fewest columns, two or more, whose sum is each example's `points`. Any others are about something else."""
    parts = [column for column in columns if _mostly(_is_within(column, points))][:_MOST_COLUMNS]
    for size in range(2, len(parts) + 1):
        for chosen in combinations(parts, size):
            if sum(column.points for column in chosen) == max(points):
                rows = zip(points, *(column.scores for column in chosen), strict=True)
                if _mostly(total == sum(cells) for total, *cells in rows if None not in cells):
                    return list(chosen)
    return []


def match_columns(
    columns: Sequence[TraitColumn], traits: Sequence[Trait], earned: Sequence[Sequence[bool | None]]
) -> dict[str, int | None]:
    """The place of the trait that each column should teach, or None for a new one. Unclear columns are left out.

    `columns` add up to the score. `earned` says, for each trait and example, whether the trait's rules give it.
    """
    likeness = [
        (column.is_for(trait.name), _correlation(column.scores, earned[place]), -at, -place)
        for (at, column), (place, trait) in product(enumerate(columns), enumerate(traits))
        if column.is_for(trait.name) or column.points == trait.points
    ]
    matched: dict[str, int | None] = {}
    for is_namesake, agreement, at, place in sorted(likeness, reverse=True):
        is_free = columns[-at].name not in matched and -place not in matched.values()
        if is_free and (is_namesake or agreement >= _ALIKE):
            matched[columns[-at].name] = -place
    left = [column for column in columns if column.name not in matched]
    untaught = [place for place in range(len(traits)) if place not in matched.values()]
    room = sum(column.points for column in columns) - sum(trait.points for trait in traits)
    if not untaught and sum(column.points for column in left) <= room:
        return matched | {column.name: None for column in left}
    # The rest of the score is that one column, so the last trait would learn from it in any case.
    if len(left) == len(untaught) == 1 and left[0].points == traits[untaught[0]].points:
        matched[left[0].name] = untaught[0]
    return matched


def _correlation(scores: Sequence[Score | None], earned: Sequence[bool | None]) -> float:
    """Unlike the share that agrees, it is fair to a trait whose rules so far find only a few of those who earn it."""
    pairs = [(score, own) for score, own in zip(scores, earned, strict=True) if score is not None and own is not None]
    try:
        return correlation([score for score, _ in pairs], [own for _, own in pairs])
    except StatisticsError:  # Nobody earns it, or everybody.
        return 0


def _is_within(column: TraitColumn, points: Sequence[Score]) -> Iterable[bool]:
    return (score <= total for score, total in zip(column.scores, points, strict=True) if score is not None)


def _mostly(truths: Iterable[bool]) -> bool:
    listed = list(truths)
    return bool(listed) and sum(listed) >= _ADDS_UP * len(listed)
