"""The longest common subsequence, the measures made from it, and the two baselines that it is judged beside."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from scoring.engine.sequences.symbols import FixedAlphabet


class LcsMeasures(NamedTuple):
    length: int
    """Of the LCS."""
    total: int
    """Of both sequences together."""

    @property
    def nsimilarity(self) -> float:
        """From 0 to ½, which two equal sequences have."""
        return self.length / self.total if self.total else 0.5

    @property
    def dissimilarity(self) -> int:
        return self.total - 2 * self.length

    @property
    def ndissimilarity(self) -> float:
        return self.dissimilarity / self.total if self.total else 0.0


def compare(first: Sequence[str], second: Sequence[str]) -> LcsMeasures:
    """Time is O(|first| × |second| / 64)."""
    return LcsMeasures(LCSseq.similarity(*_spelled(first, second)), len(first) + len(second))


def common_places(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """One LCS, as the place of each of its symbols in both. Of the many there may be, it is one with few gaps."""
    one, other = _spelled(first, second)
    blocks = [block for block in LCSseq.opcodes(one, other).as_matching_blocks() if block.size]
    in_first = _gathered(one, [(block.a, block.size) for block in blocks])
    in_second = _gathered(other, [(block.b, block.size) for block in blocks])
    return list(zip(in_first, in_second, strict=True))


def _gathered(text: str, runs: list[tuple[int, int]]) -> list[int]:
    """Slides runs together where they read the same there, so that "ave" is not found as "av…e" in "average"."""
    joined: list[tuple[int, int]] = []
    for start, size in runs:
        while joined:
            earlier, length = joined[-1]
            if text.startswith(text[start : start + size], earlier + length):
                start = earlier
            elif text.endswith(text[earlier : earlier + length], 0, start):
                start -= length
            else:
                break
            size += joined.pop()[1]
        joined.append((start, size))
    return [place for start, size in joined for place in range(start, start + size)]


def _spelled(first: Sequence[str], second: Sequence[str]) -> tuple[str, str]:
    alphabet = FixedAlphabet(first)
    return alphabet.spell(first), alphabet.spell(second)


def length_difference(first: str, second: str) -> float:
    return abs(len(first) - len(second)) / max(len(first) + len(second), 1)


def substring_dissimilarity(first: str, second: str, *, below: float = 1.0) -> float:
    """NDissimilarity by the longest common substring. It spends no time on a figure that is not under `below`."""
    total = len(first) + len(second)
    if not total:
        return 0.0
    short, long = sorted((first, second), key=len)
    start, longest, wanted = 0, 0, max(int((1 - below) * total / 2), 1)
    while start + wanted <= len(short):
        if short[start : start + wanted] in long:
            longest, wanted = wanted, wanted + 1
        else:
            start += 1
    return min((total - 2 * longest) / total, below)
