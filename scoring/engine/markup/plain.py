"""A response with its markup written out as plain text."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from scoring.engine.markup.islands import Island, SpellsWord, find_islands
from scoring.engine.spans import Span


class PlainText:
    def __init__(self, original: str, spells_word: SpellsWord) -> None:
        self.original = original
        self.islands: list[tuple[int, int, Island]] = []
        parts: list[str] = []
        position = 0
        for start, end, island in find_islands(original, spells_word):
            before = original[start - 1] if start > position else parts[-1][-1:] if parts else ""
            if island.pieces and before.isalnum() and (start == position or island.text[0].isdigit()):
                island = _set_apart(island)
            parts += [original[position:start], island.text]
            self.islands.append((start, end, island))
            position = end
        self.text = "".join(parts) + original[position:] if parts else original

    def in_original(self, start: int, end: int) -> Span:
        """The least span of the original that holds everything behind a span of the plain text."""
        if not self.islands:
            return start, end
        starts, sources = self._sources
        first, last = bisect_right(starts, start) - 1, bisect_left(starts, end)
        spans = []
        for offset, (source_start, source_end, length) in zip(starts[first:last], sources[first:last], strict=True):
            if length == source_end - source_start:
                spans.append((source_start + max(start - offset, 0), source_start + min(end - offset, length)))
            elif length:
                spans.append((source_start, source_end))
        if not spans:
            return len(self.original), len(self.original)
        return min(span[0] for span in spans), max(span[1] for span in spans)

    @cached_property
    def _sources(self) -> tuple[list[int], list[tuple[int, int, int]]]:
        """Where each run of the plain text starts, and its start and end in the original with its own length."""
        sources = []
        position = 0
        for start, end, island in self.islands:
            sources.append((position, start, start - position))
            pieces = [(start + piece.start, start + piece.end, len(piece.text)) for piece in island.pieces]
            sources += pieces or [(start, end, len(island.text))]
            position = end
        sources.append((position, len(self.original), len(self.original) - position))
        starts, offset = [], 0
        for *_, length in sources:
            starts.append(offset)
            offset += length
        return starts, sources


def _set_apart(island: Island) -> Island:
    """Keeps a formula from running into what it touches, as 2 and 3/4 would into 23/4."""
    first = island.pieces[0]
    return Island(" " + island.text, (first._replace(text=" "), *island.pieces), island.formula)
