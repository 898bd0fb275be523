"""A response with its markup written out as plain text."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from scoring.engine.markup.islands import SIGNS, Island, Placed, SpellsWord, find_islands
from scoring.engine.markup.layout import EMPTY_BOX, STROKES, has_struck_part
from scoring.engine.markup.rich_text import read_rich_text
from scoring.engine.markup.seen import STRUCK, SeenText
from scoring.engine.markup.strikes import with_strikes_marked
from scoring.engine.spans import Span

_MAY_BE_MARKUP = re.compile(rf"[{SIGNS}{STROKES}&~\[]")


class PlainText:
    """`islands` have their places in `seen`, which is None if the response has no sign of markup."""

    def __init__(self, original: str, spells_word: SpellsWord) -> None:
        self.original = original
        self.text = original
        self.seen: SeenText | None = None
        self.islands: list[Placed] = []
        if _MAY_BE_MARKUP.search(original):
            self.seen = with_strikes_marked(read_rich_text(original))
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
                island = island._replace(text=" ")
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
        formulas = [island.formula for _, _, island in self.islands if island.formula]
        return STRUCK in self.seen_text or any(map(has_struck_part, formulas))

    def in_original(self, start: int, end: int) -> Span:
        """The least span of the original that holds everything behind a span of the plain text."""
        return self.seen.in_original(*self._in_seen(start, end)) if self.seen else (start, end)

    def _in_seen(self, start: int, end: int) -> Span:
        if not self.islands:
            return start, end
        _, after_islands, _ = self.islands[-1]
        shift = len(self.seen_text) - len(self.text)
        if after_islands <= start + shift < end + shift <= len(self.seen_text):
            return start + shift, end + shift
        starts, sources = self._sources
        first, last = bisect_right(starts, start) - 1, bisect_left(starts, end)
        spans = []
        for offset, (source_start, source_end, length) in zip(starts[first:last], sources[first:last], strict=True):
            if length == source_end - source_start:
                spans.append((source_start + max(start - offset, 0), source_start + min(end - offset, length)))
            elif length:
                spans.append((source_start, source_end))
        if not spans:
            return len(self.seen_text), len(self.seen_text)
        firsts, lasts = zip(*spans, strict=True)
        return min(firsts), max(lasts)

    @cached_property
    def _sources(self) -> tuple[list[int], list[tuple[int, int, int]]]:
        """Where each run of the plain text starts, and its start and end in the seen text with its own length."""
        sources = []
        position = 0
        for start, end, island in self.islands:
            sources.append((position, start, start - position))
            pieces = [(start + piece.start, start + piece.end, len(piece.text)) for piece in island.pieces]
            sources += pieces or [(start, end, len(island.text))]
            position = end
        sources.append((position, len(self.seen_text), len(self.seen_text) - position))
        starts, offset = [], 0
        for *_, length in sources:
            starts.append(offset)
            offset += length
        return starts, sources


def _set_apart(island: Island) -> Island:
    """Keeps a formula from running into what it touches, as 2 and 3/4 would into 23/4."""
    first = island.pieces[0]
    return Island(" " + island.text, (first._replace(text=" "), *island.pieces), island.formula)
