"""A stimulus as graphemes. A part of it is a mask: a whole number with one bit for each grapheme."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.sequences.symbols import GRAPHEME, FixedAlphabet, is_space, uniform
from scoring.engine.spans import Span

Mask = int
_RUN = re.compile("1+")


class Stimulus:
    def __init__(self, text: str) -> None:
        self.text = text
        self.graphemes: list[str] = GRAPHEME.findall(text)
        self.starts = [0, *accumulate(map(len, self.graphemes))]
        """Of each grapheme in code points, and then the end."""
        form = uniform(text)
        self.alphabet = FixedAlphabet(form.symbols)
        self.letters = self.alphabet.spell(form.symbols)
        """Its uniform form."""
        self.owners = [bisect_right(self.starts, start) - 1 for start, _ in form.places]
        """The grapheme of each letter."""
        self.all = (1 << len(self.graphemes)) - 1
        self.meaningful = _mask_of(self.owners, len(self.graphemes))
        """Without spaces and punctuation."""
        self.visible = _mask_of((at for at, own in enumerate(self.graphemes) if not is_space(own)), len(self.graphemes))

    def mask(self, spans: Iterable[Span]) -> Mask:
        """A grapheme is highlighted if any of its code points is."""
        mask = 0
        for start, end in spans:
            if not 0 <= start < end <= len(self.text):
                raise UnscorableError(Flag.BAD_SPAN, f"{start}-{end}, where the stimulus has 0-{len(self.text)}")
            mask |= between(bisect_right(self.starts, start) - 1, bisect_left(self.starts, end))
        return mask

    def spans(self, mask: Mask) -> tuple[Span, ...]:
        return tuple((self.starts[first], self.starts[last]) for first, last in runs(mask))

    def parts(self, mask: Mask) -> list[str]:
        return [self.text[start:end] for start, end in self.spans(mask)]

    def quote(self, mask: Mask) -> str:
        return " … ".join(filter(None, map(str.strip, self.parts(mask))))

    def count(self, mask: Mask) -> int:
        """Of its graphemes that are neither space nor punctuation."""
        return (mask & self.meaningful).bit_count()

    def letter_places(self, mask: Mask) -> list[int]:
        bounds = ((bisect_left(self.owners, first), bisect_left(self.owners, last)) for first, last in runs(mask))
        return [place for first, last in bounds for place in range(first, last)]


@lru_cache(maxsize=256)
def stimulus_of(text: str) -> Stimulus:
    return Stimulus(text)


def between(first: int, last: int) -> Mask:
    """`last` is exclusive."""
    return (1 << last) - (1 << first)


def runs(mask: Mask) -> list[tuple[int, int]]:
    return [run.span() for run in _RUN.finditer(f"{mask:b}"[::-1])]


def _mask_of(places: Iterable[int], size: int) -> Mask:
    bits = ["0"] * (size + 1)
    for place in places:
        bits[size - place] = "1"
    return int("".join(bits), 2)
