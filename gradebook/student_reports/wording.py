"""Puts a score's traits into words for the student."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from scoring.engine.levels import next_level
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric, Trait
from scoring.engine.trait_results import RubricResult

_NOT_FOR_STUDENTS = re.compile(r"^\d+\. |^Trait \d+$|^\W*\d*$|[\\\[\]{}|*^‘…_]|, or (other evidence|another idea)")
"""The learner numbers the traits that it names. The rest are default names, and names that show their rules."""


class Advice(NamedTuple):
    credit: list[str]
    to_work_on: list[str]


def gives_credit(trait: Trait, rubric: Rubric) -> bool:
    """It does not if it stands for a mistake: a penalty, or a trait that no level asks for."""
    return any(trait.name in level.traits for level in rubric.levels) if rubric.levels else trait.points > 0


def evident_traits(rubric: Rubric, score: Score | None) -> list[str] | None:
    """Gives the traits that a score implies, or None if there are several ways to reach it."""
    if rubric.levels:
        highest = [level for level in rubric.levels if level.score == score == rubric.max_score]
        return list(highest[0].traits) if len(highest) == 1 and highest[0].needed == len(highest[0].traits) else None
    if score == rubric.max_score:
        return [trait.name for trait in rubric.traits if trait.points > 0]
    return [] if score == rubric.min_score and not rubric.has_penalties else None


def advice_on(rubric: Rubric, earned: Collection[str], found: RubricResult | None) -> Advice:
    """`found` is the rubric's own result, if that is the reason for the score. It knows of particular mistakes."""
    particular = {result.trait.name: result.feedback for result in found.traits} if found else {}
    above = next_level(rubric, earned)
    credit, to_work_on = [], []
    for trait in rubric.traits:
        is_earned = trait.name in earned
        messages = _said(particular.get(trait.name, [trait.feedback_if_earned if is_earned else trait.feedback]))
        name = "" if _NOT_FOR_STUDENTS.search(trait.name) else trait.name
        if not gives_credit(trait, rubric):
            to_work_on += messages if is_earned else []
        elif is_earned:
            credit += messages or [name]
        elif not rubric.levels or (above and trait.name in above.missing):
            to_work_on += messages or [name]
    return Advice(_said(credit), _said(to_work_on))


def _said(messages: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, messages))))
