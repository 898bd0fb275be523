"""The test of word order as a rubric file holds it."""

import re
from hashlib import sha256
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

EVERYDAY_WEIGHT = 40
STRANGE_WEIGHT = 10
"""The most that a word outside the topic weighs: one of everyday life, and any other."""
_WEIGHTS = re.compile(r"\S*[^\s,] [-+]\d{1,3}(?:, \S*[^\s,] [-+]\d{1,3})*")


def read_weights(line: str) -> dict[str, int]:
    """Reads a line that has been checked, such as "answer +12, same +9"."""
    parts = line.replace(", ", " ").split(" ")
    return dict(zip(parts[::2], map(int, parts[1::2]), strict=True))


def write_weights(weights: dict[str, int]) -> str:
    """The line that `read_weights` reads, with the likeliest word first."""
    return ", ".join(f"{word} {weight:+}" for word, weight in sorted(weights.items(), key=lambda pair: -pair[1]))


def checksum(text: str) -> str:
    """It tells a pinned text from others, and is far too short to hold a student's words."""
    return sha256(" ".join(text.casefold().split()).encode(errors="replace")).hexdigest()[:6]


def _checked(line: str) -> str:
    if not _WEIGHTS.fullmatch(line):
        raise ValueError('must be words with their weights, such as "answer +12, same -9"')
    return line


class LanguageOrder(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    lowest: Annotated[int, Field(le=0)] | None = None
    """A response whose weights add up to less is scrambled. It is not set if there were too few to find weights."""
    for_length: Annotated[int, Field(ge=1)] | None = None
    """If set, `lowest` is for a response of so many words, and grows with the square root of the length."""
    negative_factor: Annotated[int, Field(ge=1, le=100)] = 1
    """Weights below zero count so many times, so that one usual phrase cannot make up for disorder around it."""
    longest_list: Annotated[int, Field(ge=1)] | None = None
    """The most words that a response may list with nothing to join them."""
    most_strange: Annotated[float, Field(ge=1, allow_inf_nan=False)] | None = None
    """If set, a sentence that is stranger than so many words of `STRANGE_WEIGHT` is about something else."""
    strange_weight: Annotated[int, Field(ge=0, le=100)] = STRANGE_WEIGHT
    """Of a word outside the `topic`."""
    everyday_weight: Annotated[int, Field(ge=0, le=100)] = EVERYDAY_WEIGHT
    """Of such a word, if it is one of everyday life."""
    topic: str = ""
    """The stems of the words that the item's responses use, with spaces between them."""
    topic_weights: Annotated[str, AfterValidator(_checked)] | None = None
    """Those of them that have less than the full weight."""
    after: dict[str, Annotated[str, AfterValidator(_checked)]] = {}
    """For each word or kind of word, those that may follow it, with their weights."""


class WordOrder(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    off: bool = False
    """Whether the author has turned the test off, so that nothing is fitted or withheld."""
    longest_list: Annotated[int, Field(ge=1)] | None = None
    """As in `LanguageOrder`, for the languages that have none of their own."""
    most_numbers: Annotated[int, Field(ge=1)] | None = None
    """The most numbers that a response may list with nothing to join them."""
    languages: dict[str, LanguageOrder] = {}
    """Those that had enough responses for a topic or for weights."""
    pinned: tuple[Annotated[str, Field(pattern="^[0-9a-f]{6}$")], ...] = ()
    """The `checksum` of each response that passes because an author pinned it."""

    @property
    def knows_order(self) -> bool:
        """Whether it can recognise scrambled words in some language."""
        return any(language.lowest is not None for language in self.languages.values())
