"""From the traits that a response earns to its score: by adding their points, or by the highest level that holds."""

from collections.abc import Collection
from typing import NamedTuple

from scoring.engine.points import Score, as_score
from scoring.engine.rubric import Level, Rubric


class LevelResult(NamedTuple):
    level: Level
    missing: tuple[str, ...]
    """Its traits that were not earned."""
    short_by: int
    """How many more of them it needs."""
    barred_by: tuple[str, ...]
    """The traits under its `unless` that were earned."""

    @property
    def holds(self) -> bool:
        return not self.short_by and not self.barred_by

    @property
    def lack(self) -> str:
        """Why it does not hold, as the end of a sentence."""
        reasons = []
        if self.short_by == len(self.missing) > 0:
            reasons.append(f"needs {_listed(self.missing)}")
        elif self.short_by:
            more = " more" * (len(self.missing) < len(self.level.traits))
            reasons.append(f"needs {self.short_by}{more} of {_listed(self.missing)}")
        if self.barred_by:
            reasons.append(f"is ruled out by {_listed(self.barred_by)}")
        return ", and ".join(reasons)


def score_from_traits(rubric: Rubric, earned: Collection[str]) -> Score:
    """The score of a response that earns the traits with these names."""
    if rubric.levels:
        reached = level_reached(rubric, earned)
        return max(reached.score, rubric.min_score) if reached else rubric.min_score
    points = sum(trait.points for trait in rubric.traits if trait.name in earned)
    return as_score(rubric.min_score + max(points, 0))


def level_reached(rubric: Rubric, earned: Collection[str]) -> Level | None:
    """The highest level that holds. Of several with one score, the first."""
    holding = [level for level in rubric.levels if _judged(level, earned).holds]
    return max(holding, key=lambda level: level.score, default=None)


def next_level(rubric: Rubric, earned: Collection[str]) -> LevelResult | None:
    """The level just above the response's score. Of several with that score, the nearest to holding."""
    score = score_from_traits(rubric, earned)
    higher = [_judged(level, earned) for level in rubric.levels if level.score > score]
    return min(higher, key=lambda result: (result.level.score, result.short_by + len(result.barred_by)), default=None)


def _judged(level: Level, earned: Collection[str]) -> LevelResult:
    missing = tuple(name for name in level.traits if name not in earned)
    short_by = max(level.needed - (len(level.traits) - len(missing)), 0)
    return LevelResult(level, missing, short_by, tuple(name for name in level.unless if name in earned))


def _listed(names: tuple[str, ...]) -> str:
    *others, last = (f'"{name}"' for name in names)
    return f"{', '.join(others)} and {last}" if others else last
