"""A response, as every kind of scorer takes it."""

from typing import NamedTuple

from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spans import Span

Cells = tuple[tuple[str, str], ...]
"""Some of a response's columns: the key of each, with its text."""


class Answer(NamedTuple):
    """A response, with all that its score depends on."""

    text: str
    language: str = DEFAULT_LANGUAGE
    spans: tuple[Span, ...] = ()
    earlier: Score | None = None
    """Its earlier automatic score."""
    bad_earlier: str = ""
    """What stood in place of that, if it was no score."""
    cells: Cells = ()
    """The columns that the rubric uses, as `CellPicker` picks them."""
