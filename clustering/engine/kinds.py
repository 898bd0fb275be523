"""The kinds of link and of finding. They stand apart so that models can name them without loading SciPy."""

from enum import StrEnum


class LinkReason(StrEnum):
    PLACE = "place"
    MATH = "math"
    ACTIONS = "actions"
    SPELLING = "spelling"
    MEANING = "meaning"
    BLANK = "blank"
    VARIANT = "variant"
    """A small cluster that goes with a large one of its own language."""
    NONE = "none"


class FindingKind(StrEnum):
    COMMON_WRONG = "common_wrong"
    FREQUENCY = "frequency"
    SCORED_DIFFERENTLY = "scored_differently"
    REPEATED_PIECE = "repeated_piece"
    SCORES = "scores"
    RESCUES = "rescues"
