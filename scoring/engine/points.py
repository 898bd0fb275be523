"""Scores, which are multiples of a quarter: checking, reading and writing them, and the scale of an item.

Quarters are exact in binary, so scores can be added and compared as they are. A whole score is kept as an `int`, so
that `str` and JSON write it without ".0".
"""

import math
import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Annotated, TypeAlias

from pydantic import AfterValidator

Score: TypeAlias = int | float
Scale: TypeAlias = tuple[Score, ...]
"""Every score that an item allows, from the lowest up."""

STEPS: tuple[Score, ...] = (1, 0.5, 0.25)
STEP_NAMES: dict[Score, str] = {1: "whole points", 0.5: "half points", 0.25: "quarter points"}
WIDEST_SCALE = 20
"""The most points from an item's lowest score to its highest."""

_ENOUGH_TO_SHOW_A_SCALE = 100
_HIGHEST_FROM_ZERO = 20
_FRACTION_SIGNS = {"¼": " 1/4", "½": " 1/2", "¾": " 3/4", "⁄": "/", "−": "-", "٫": "."}
_DECIMAL = re.compile(r"\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20}")
_FRACTION = re.compile(r"(?:(\d{1,9})\s+)?([13]/4|1/2)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def as_score(number: float) -> Score:
    """Gives a plain `int` if the number is whole, and else a plain `float`. Call it on a sum or on a NumPy number."""
    value = float(number)
    return int(value) if value.is_integer() else value


def is_on_step(number: float, step: Score = STEPS[-1]) -> bool:
    """Says whether the number is a multiple of the step, which by default is the finest."""
    return (isinstance(number, int) or math.isfinite(number)) and number * 4 % int(step * 4) == 0


def checked_score(number: float) -> Score:
    """Gives the number as a score. Raises `ValueError` unless it is a multiple of a quarter."""
    if not is_on_step(number):
        raise ValueError("it must be a whole number, a half or a quarter")
    return number if isinstance(number, int) else as_score(number)


Points: TypeAlias = Annotated[Score, AfterValidator(checked_score)]
"""A score as a field of a pydantic model."""


def read_score(text: str) -> Score | None:
    """Reads "2", "2.0", "1.5", "1,5", "1½", "1 1/2" or "-¼". Gives None for all that is no multiple of a quarter.

    "1/2" and "3/4" give None too, since they may mean "1 out of 2", and so does "1,500", which may mean 1500.
    """
    if re.fullmatch(r"\s*[-+−]?\s*\d+/\d+\s*", text):
        return None
    plain = text.translate(str.maketrans(_FRACTION_SIGNS)).strip()
    sign = -1 if plain.startswith("-") else 1
    digits = plain[1:].lstrip() if plain.startswith(("-", "+")) else plain
    if mixed := _FRACTION.fullmatch(digits):
        value = int(mixed[1] or 0) + Fraction(mixed[2])
    elif _DECIMAL.fullmatch(digits) and not _THOUSANDS.fullmatch(digits):
        value = Fraction(digits.replace(",", "."))
    else:
        return None
    return as_score(float(sign * value)) if (value * 4).denominator == 1 else None


def written_score(score: float | None) -> str:
    """Writes 2.0 as "2" and 1.5 as "1.5". No score is an empty text."""
    return "" if score is None else str(as_score(score))


def scale_of(lowest: Score, highest: Score, step: Score = 1) -> Scale:
    """Lists the scores from the lowest to the highest, a step apart."""
    return tuple(as_score(lowest + place * step) for place in range(int((highest - lowest) // step) + 1))


def step_of(scores: Iterable[float | None]) -> Score:
    """Gives the largest step of which all these scores are multiples."""
    distinct = {score for score in scores if score is not None}
    return next((step for step in STEPS if all(is_on_step(score, step) for score in distinct)), STEPS[-1])


def described_scale(scale: Scale) -> str:
    """Gives "0 to 3", or "0 to 2.5 in half points"."""
    ends, step = f"{scale[0]} to {scale[-1]}", step_of(scale)
    return ends if step == 1 else f"{ends} in {STEP_NAMES[step]}"


def likely_lowest(scores: Collection[Score], count: int) -> int:
    """Where the scale of `count` scored responses starts, if nobody has said. `scores` are the different ones.

    In one class it is no surprise that nobody scored 0, and a blank response must not earn points for that.
    """
    lowest = math.floor(min(scores, default=0))
    is_shown = len(scores) > 1 and (count >= _ENOUGH_TO_SHOW_A_SCALE or max(scores) > _HIGHEST_FROM_ZERO)
    return lowest if is_shown else min(lowest, 0)
