"""The text that a person sees in a response, with the place in the original of each character."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Final

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.spans import Span

# Unicode sets these characters aside for a program's own use. Each of the first three opens a part, which END closes.
RAISED: Final = "\ufdd0"
LOWERED: Final = "\ufdd1"
STRUCK: Final = "\ufdd2"
END: Final = "\ufdd3"
OPENERS: Final = RAISED + LOWERED + STRUCK

_DEEPEST_PART: Final = 10
_OPENER_OR_END: Final = re.compile(f"[{OPENERS}{END}]")


class SeenText:
    """`starts` and `ends` never fall from one character to the next."""

    def __init__(self, text: str, starts: Sequence[int], ends: Sequence[int], *, is_verbatim: bool = False) -> None:
        self.text = text
        self.starts = starts
        self.ends = ends
        self._is_verbatim = is_verbatim

    def in_original(self, start: int, end: int) -> Span:
        if start >= len(self.text):
            last = self.ends[-1] if self.text else 0
            return last, last
        if self._is_verbatim:
            return start, max(start, end)
        return self.starts[start], self.ends[end - 1] if end > start else self.starts[start]

    def from_original(self, start: int, end: int) -> Span:
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


def verbatim(response: str) -> SeenText:
    return SeenText(response, range(len(response)), range(1, len(response) + 1), is_verbatim=True)


class SeenWriter:
    """Builds a `SeenText` from left to right, out of an earlier one."""

    def __init__(self, source: SeenText) -> None:
        self.source = source
        self._parts: list[str] = []
        self._starts: list[int] = []
        self._ends: list[int] = []

    def copy(self, start: int, end: int) -> None:
        self._parts.append(self.source.text[start:end])
        self._starts += self.source.starts[start:end]
        self._ends += self.source.ends[start:end]

    def put(self, text: str, start: int, end: int) -> None:
        """Writes `text` in place of a span of the source, which may be empty."""
        first, last = self.source.in_original(start, end)
        self._parts.append(text)
        self._starts += [first] * len(text)
        self._ends += [last] * len(text)

    def finished(self) -> SeenText:
        return SeenText("".join(self._parts), self._starts, self._ends)


def end_of_part(text: str, start: int) -> int:
    """The place of the END that closes the opener at `start`, or else the end of the text."""
    depth = 0
    for sign in _OPENER_OR_END.finditer(text, start):
        depth += -1 if sign[0] == END else 1
        if depth > _DEEPEST_PART:
            raise UnscorableError(Flag.UNREADABLE, "raised or lowered text is nested too deeply")
        if not depth:
            return sign.start()
    return len(text)
