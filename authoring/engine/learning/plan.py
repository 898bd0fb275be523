"""Settles which traits the rubric has, and which human scores each of them learns from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from authoring.engine.learning.columns import TraitColumn, check_column
from authoring.engine.learning.examples import Start, check_scores
from authoring.engine.learning.search_space import Integers
from authoring.engine.learning.settings import Settings
from authoring.engine.learning.totals import Totals, common_unit, totals_of
from authoring.engine.paths import EVIDENCE, GROUP, TRAIT, dotted
from scoring.engine.errors import InputError
from scoring.engine.points import WIDEST_SCALE, Score
from scoring.engine.rubric import Path, Rubric, Trait
from scoring.engine.rubric_files import find_problems
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.checks import is_usable

UNKNOWN = -1


class TraitTarget(NamedTuple):
    """Some traits, and what people say that they add up to."""

    worth: Integers
    """The levels that each trait of the rubric adds. 0 for those that are no part of this."""
    levels: Integers
    """For each example, or `UNKNOWN`."""
    is_fallback: bool = False
    """Whether it is only for the examples that the trait columns say nothing of."""
    totals: Integers | None = None
    """Each example's whole score, in levels, if this is only a part of it."""
    outcomes: Integers | None = None
    """The level for each sum of `worth`, if that is not the sum itself."""

    @property
    def reached(self) -> Integers:
        """The level for each sum of `worth`."""
        return np.arange(self.worth.sum() + 1) if self.outcomes is None else self.outcomes

    @property
    def top(self) -> int:
        """The highest level that the traits or people give."""
        return int(max(self.reached.max(), self.levels.max()))


class TraitPlan(NamedTuple):
    rubric: Rubric
    """The draft's traits, then empty ones for the rest of the scale. Those with no name are named once learned."""
    locks: frozenset[Path]
    targets: list[TraitTarget]
    warnings: list[str]
    totals: Totals

    def is_locked(self, path: Path) -> bool:
        return path in self.locks or path[:TRAIT] in self.locks

    def has_fixed_negatives(self, trait: int) -> bool:
        """Where a locked rule earns a trait, more negative evidence could take back all that the rule gives."""
        return any(lock[: TRAIT + 1] == ("traits", trait, "positive_evidence") for lock in self.locks)

    def is_held(self, path: Path) -> bool:
        """Whether a rule must stay: it is locked, or a locked rule could count for less if it changed."""
        return (
            self.is_locked(path)
            or (path[TRAIT] == "negative_evidence" and self.has_fixed_negatives(int(path[1])))
            or any(lock[:EVIDENCE] == path[:EVIDENCE] and lock[:GROUP] != path[:GROUP] for lock in self.locks)
        )

    def rules(self) -> list[tuple[Path, Rule]]:
        """The draft's, less any that are half typed."""
        return [(path, rule) for path, rule in self.rubric.rules() if is_usable(rule)]


def make_plan(
    scores: Sequence[Score],
    min_score: Score | None = None,
    start: Start | None = None,
    columns: Sequence[TraitColumn] = (),
) -> TraitPlan:
    """Raises `InputError` if the scores, the draft and the columns do not fit together."""
    check_scores(scores)
    lowest = math.floor(min(scores) if min_score is None else min(*scores, min_score))
    rubric, locks, _ = start or Start(Rubric(min_score=lowest, traits=()))
    _check_start(rubric, locks, scores)
    traits, taught = _with_columns(rubric, columns)
    points = [score - rubric.min_score for score in scores]
    given = [level.score - rubric.min_score for level in rubric.levels] or [trait.points for trait in traits]
    unit = common_unit([*points, *given])
    missing = 0 if rubric.levels else max(points) - sum(max(trait.points, 0) for trait in traits)
    if rubric.levels and len(traits) > len(rubric.traits):
        raise InputError(f'No level asks for "{traits[-1].name}". Give each column to a trait of the draft.')
    if missing < 0 and len(traits) > len(rubric.traits):
        names = [trait.name for trait in rubric.traits]
        if names and (unknown := [column.trait for column in columns if column.trait and column.trait not in names]):
            raise InputError(
                f'The draft has no trait "{unknown[0]}", and the scale has no point left for a new one. '
                f"Its traits are: {', '.join(names)}."
            )
        raise InputError(
            f"With a trait for each column, the rubric would give {max(points) - missing} points, and no response has "
            f"more than {max(points)}. Choose fewer columns, or give each to a trait of the draft."
        )
    traits += [Trait(name="", points=unit)] * int(missing // unit)
    if all(("traits", number) in locks for number in range(len(traits))):
        raise InputError("Every trait is locked, so there is nothing left to learn.")
    rubric = rubric.model_copy(update={"traits": tuple(traits)})
    if (rubric.max_score - rubric.min_score) / unit > 2 * WIDEST_SCALE:
        raise InputError(
            f"The draft gives {rubric.max_score - rubric.min_score} points, far more than any response has."
        )
    totals, levels = totals_of(rubric, unit), (np.array(points) // unit).astype(np.int64)
    if totals.adds_up:
        targets, warnings = _targets(totals.worth, levels, taught)
    else:
        targets = _column_targets(len(traits), _cells(taught), levels, taught)
        outcomes = ((totals.scores - rubric.min_score) // unit).astype(np.int64)
        targets, warnings = [*targets, TraitTarget(totals.worth, levels, outcomes=outcomes)], []
    return TraitPlan(rubric, frozenset(locks), targets, warnings, totals)


def check_candidates(plan: TraitPlan, settings: Settings) -> None:
    if not (settings.expressions or settings.words or settings.ideas or plan.rules()):
        raise InputError("The settings allow no candidate rules. Ask for some expressions or words.")


def _check_start(rubric: Rubric, locks: frozenset[Path], scores: Sequence[Score]) -> None:
    if min(scores) < rubric.min_score:
        raise InputError(f"The draft's lowest score is {rubric.min_score}, and some responses have {min(scores)}.")
    rules = dict(rubric.rules())
    if stray := set(locks) - {*rules, *(("traits", number) for number in range(len(rubric.traits)))}:
        raise InputError(f"A lock is on no trait or rule of the draft: {dotted(min(stray, key=str))}.")
    # A half-typed rule is simply dropped, unless it has to stay.
    problems = [
        problem.describe(rubric.to_data())
        for problem in find_problems(rubric, probe_patterns=True)
        if problem.path
        and (problem.path not in rules or {problem.path, problem.path[:2]} & locks or is_usable(rules[problem.path]))
    ]
    if problems:
        raise InputError(*problems)


def _with_columns(rubric: Rubric, columns: Sequence[TraitColumn]) -> tuple[list[Trait], dict[int, TraitColumn]]:
    traits, taught = list(rubric.traits), dict[int, TraitColumn]()
    for column in columns:
        check_column(column)
        number = next((at for at, trait in enumerate(traits) if column.is_for(trait.name)), len(traits))
        if number in taught:
            raise InputError(f'The trait "{traits[number].name}" can learn from one column only.')
        if number == len(traits):
            traits.append(Trait(name=(column.trait or column.name.removeprefix("trait:"))[:200], points=column.points))
        taught[number] = column
    return traits, taught


def _targets(worth: Integers, levels: Integers, taught: dict[int, TraitColumn]) -> tuple[list[TraitTarget], list[str]]:
    if not taught:
        return [TraitTarget(worth, levels)], []
    cells = _cells(taught)
    others = worth.copy()
    others[list(taught)] = 0
    rest = levels - worth[list(taught)] @ (cells > 0)
    unknown = worth[list(taught)] @ (cells == UNKNOWN)
    # A score that its columns cannot add up to was changed after they were imported, and the score is the newer.
    is_stale = (rest < 0) | (rest > others.sum() + unknown)
    cells[:, is_stale] = UNKNOWN
    is_whole = (cells != UNKNOWN).all(axis=0)
    targets = _column_targets(len(worth), cells, levels, taught)
    if others.any() and is_whole.any():
        targets.append(TraitTarget(others, np.where(is_whole, rest, UNKNOWN), totals=levels))
    if is_whole.all():
        return targets, []
    warning = (
        "Responses whose trait columns are empty, or do not add up to their score, were learned from by their "
        f"total score: {np.count_nonzero(~is_whole)}."
    )
    return [*targets, TraitTarget(worth, np.where(is_whole, UNKNOWN, levels), is_fallback=True)], [warning]


def _cells(taught: dict[int, TraitColumn]) -> Integers:
    """At [column, example]: whether the trait is earned, or `UNKNOWN`."""
    return np.array(
        [[UNKNOWN if cell is None else int(cell > 0) for cell in column.scores] for column in taught.values()]
    )


def _column_targets(
    traits: int, cells: Integers, levels: Integers, taught: dict[int, TraitColumn]
) -> list[TraitTarget]:
    for row, column in zip(cells, taught.values(), strict=True):
        if not {0, 1} <= set(row):
            raise InputError(f'The column "{column.name}" is no part of the scores, so no trait can learn from it.')
    alone = np.eye(traits, dtype=np.int64)
    return [TraitTarget(alone[number], row, totals=levels) for number, row in zip(taught, cells, strict=True)]
