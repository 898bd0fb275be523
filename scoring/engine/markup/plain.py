"""A response with its markup written out as plain text."""

import re
from bisect import bisect_right
from typing import Final

from scoring.engine.markup.islands import SIGNS, Island, Placed, SpellsWord, find_islands
from scoring.engine.markup.layout import EMPTY_BOX, STROKES
from scoring.engine.markup.rich_text import read_rich_text
from scoring.engine.markup.seen import STRUCK, SeenText, verbatim
from scoring.engine.markup.strikes import with_strikes_marked
from scoring.engine.spans import Span

_MAY_BE_MARKUP: Final = re.compile(rf"[{SIGNS}{STROKES}&~\[]")


class PlainText:
    """`islands` have their places in `seen`, which is None if the response has no sign of markup."""

    def __init__(self, original: str, spells_word: SpellsWord) -> None:
        self.original = original
        self.text = original
        self.seen: SeenText | None = None
        self.islands: list[Placed] = []
        self._run_starts: list[int] = []
        """Where each run of the plain text starts. A run is a piece of an island, or the text between two islands."""
        self._run_sources: list[tuple[int, int, int]] = []
        """Each run's start and end in the seen text, and its own length."""
        if _MAY_BE_MARKUP.search(original):
            is_rich = "<" in original or "&" in original
            self.seen = with_strikes_marked(read_rich_text(original) if is_rich else verbatim(original))
            self._write(self.seen.text, spells_word)

    def _write(self, seen: str, spells_word: SpellsWord) -> None:
        parts: list[str] = []
        position = 0
        before = ""
        for start, end, island in find_islands(seen, spells_word):
            before = seen[start - 1] if start > position else before
            if island.pieces and before.isalnum() and (start == position or island.text[0].isdigit()):
                island = _set_apart(island)
            elif island.formula and not island.text and before.isalnum() and seen[end : end + 1].isalnum():
                island = island.with_text(" ")
            parts += [seen[position:start], island.text]
            self.islands.append((start, end, island))
            before = island.text[-1:] or before
            position = end
        text = "".join(parts) + seen[position:]
        is_untouched_editor = bool(parts) and not text.replace(EMPTY_BOX, "").strip()
        self.text = text.replace(EMPTY_BOX, " ") if is_untouched_editor else text

    @property
    def seen_text(self) -> str:
        return self.seen.text if self.seen else self.original

    @property
    def has_struck_work(self) -> bool:
        """Whether anything was left out of the text because it is struck out."""
        if not self.islands:
            return False
        return STRUCK in self.seen_text or any(island.has_struck_part for _, _, island in self.islands)

    def in_original(self, start: int, end: int) -> Span:
        """The least span of the original that holds everything behind a span of the plain text."""
        if self.seen is None:
            return start, end
        start, end = self._in_seen(start, end)
        return self.seen.in_original(start, end)

    def _in_seen(self, start: int, end: int) -> Span:
        if not self.islands:
            return start, end
        after_islands = self.islands[-1][1]
        shift = len(self.seen_text) - len(self.text)
        if after_islands <= start + shift < end + shift <= len(self.seen_text):
            return start + shift, end + shift
        if not self._run_starts:
            self._find_runs()
        first, last = len(self.seen_text), -1
        at = bisect_right(self._run_starts, start) - 1
        while at < len(self._run_starts) and (offset := self._run_starts[at]) < end:
            low, high, length = self._run_sources[at]
            is_copied = length == high - low
            if is_copied:
                low, high = low + max(start - offset, 0), low + min(end - offset, length)
            if is_copied or length:
                first, last = min(first, low), max(last, high)
            at += 1
        return first, first if last < 0 else last

    def _find_runs(self) -> None:
        sources = []
        position = 0
        for start, end, island in self.islands:
            sources.append((position, start, start - position))
            pieces = [(start + piece.start, start + piece.end, len(piece.text)) for piece in island.pieces]
            sources += pieces or [(start, end, len(island.text))]
            position = end
        sources.append((position, len(self.seen_text), len(self.seen_text) - position))
        starts, offset = [], 0
        for _, _, length in sources:
            starts.append(offset)
            offset += length
        self._run_sources = sources
        self._run_starts = starts  # Last, since another thread may be reading.


def _set_apart(island: Island) -> Island:
    """Keeps a formula from running into what it touches, as 2 and 3/4 would into 23/4."""
    first = island.pieces[0]
    return Island(" " + island.text, (first._replace(text=" "), *island.pieces), island.formula)
