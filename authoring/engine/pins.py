"""Pinned responses: examples whose expected scores guard every change to a rubric."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from scoring.engine.answer import Cells
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.points import Points
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import Name
from scoring.engine.scorer import Result, Scorer, try_reading
from scoring.engine.word_order.fitting import with_word_order
from scoring.engine.word_order.judge import OBJECTIONS
from scoring.engine.word_order.stored import checksum

MOST_PINS = 100
_MOST_CELLS = 200
_Text = Annotated[str, Field(max_length=MAX_CHARACTERS, pattern="^[^\\x00]*$")]
_read = lru_cache(maxsize=10 * MOST_PINS)(try_reading)


class Pin(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    text: _Text
    language: Annotated[str, Field(max_length=35, pattern="^[A-Za-z0-9_-]*$")] = DEFAULT_LANGUAGE
    cells: Annotated[dict[_Text, _Text], Field(max_length=_MOST_CELLS)] = {}
    """Those of the response's columns that the rubric used, by key."""
    traits: dict[Name, bool] = {}
    """Whether it should earn each, by name."""
    score: Points
    """Its expected total."""
    at_most: bool = False
    """Of a gamed response: a lower score will do too, and so will none, since a person then decides."""

    @property
    def answer(self) -> tuple[str, str, Cells]:
        """What tells it from other pins."""
        return self.text, self.language, tuple(sorted(self.cells.items()))


class PinCheck(NamedTuple):
    pin: Pin
    result: Result
    failures: list[str]


_PINS = TypeAdapter(Annotated[list[Pin], Field(max_length=MOST_PINS)])


def parse_pins(data: Any) -> list[Pin]:
    try:
        return _PINS.validate_python(data)
    except ValidationError as error:
        places = [(detail["loc"], detail["msg"]) for detail in error.errors()]
        raise InputError(*(f"{_named(place)}: {message}." for place, message in places)) from error


def _named(place: tuple[int | str, ...]) -> str:
    return ", ".join([f"Pin {int(place[0]) + 1}", *map(str, place[1:])]) if place else "Pins"


def check_pin(pin: Pin, scorer: Scorer) -> PinCheck:
    """A pin holds if its response gets its score, and earns just those of the traits that it should."""
    result = _result_of(pin, scorer)
    if pin.at_most:
        is_too_high = result.score is not None and result.score > pin.score
        return PinCheck(pin, result, [f"It deserves at most {pin.score}, and scores {result.score}."] * is_too_high)
    if result.score is None and result.explanation and (given := result.explanation.rubric_result.score) != pin.score:
        return PinCheck(pin, result, [f"It should score {pin.score}, and the rules give {given}, which is withheld."])
    if result.score is None:
        return PinCheck(pin, result, [f"It should score {pin.score}, and gets no score. {result.failure}."])
    earned = result.traits
    failures = [
        f"It should earn “{name}”, and does not." if wanted else f"It should not earn “{name}”, and does."
        for name, wanted in pin.traits.items()
        if earned.get(name, wanted) != wanted
    ]
    if not failures and result.score != pin.score:
        scoring = "levels" if scorer.rubric.levels else "points"
        changed = scoring if earned.keys() == pin.traits.keys() else "traits"
        failures = [
            f"It should score {pin.score}, and scores {result.score}. The {changed} have changed since it was pinned."
        ]
    return PinCheck(pin, result, failures)


def letting_pins_pass(scorer: Scorer, pins: Iterable[Pin]) -> Rubric:
    """Its rubric, with a test of word order that no longer withholds from a pin the very score that it should get."""
    rubric = scorer.rubric
    if not (order := rubric.word_order):
        return rubric
    pinned = {
        checksum(result.explanation.reading.plain.text)
        for pin in pins
        if not pin.at_most and OBJECTIONS.intersection((result := _result_of(pin, scorer)).flags)
        if result.explanation and result.explanation.rubric_result.score == pin.score
    }
    return with_word_order(rubric, order.model_copy(update={"pinned": tuple(sorted(pinned))})) if pinned else rubric


def _result_of(pin: Pin, scorer: Scorer) -> Result:
    return scorer.score_reading(_read(pin.text, pin.language), CellPicker(scorer.rubric).cells(pin.cells))
