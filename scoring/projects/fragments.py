"""Finds the runs of words that a note shares with a student's responses, and takes them out."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from scoring.engine.traces import FEWEST_QUOTED_WORDS, REMOVED, placed_words, spaced, words_of

_EVERYDAY_WORDS = 500
"""So many of a language's commonest words say nothing about who wrote them."""
_FEWEST_CHARACTERS = 3


class Fragment(NamedTuple):
    """A run of words in a note that is also in a response."""

    start: int
    end: int
    telling_runs: frozenset[str]
    """If nobody else wrote one of these, the fragment is the student's. Each is `spaced`."""


def fragments_in(note: str, responses: Iterable[str], languages: Collection[str]) -> Iterator[Fragment]:
    """Gives the longest shared runs. Each tells by its unusual words, and as a whole if it is long or has two."""
    placed = placed_words(note)
    words = [word for word, _, _ in placed]
    for line in {spaced(words_of(response)) for response in responses}:
        end = 0
        for start in range(len(words)):
            earlier_end, end = end, max(end, start)
            while end < len(words) and spaced(words[start : end + 1]) in line:
                end += 1
            if end > max(start, earlier_end):
                run = words[start:end]
                unusual = [word for word in run if _is_unusual(word, languages)]
                telling = [[word] for word in unusual] + [run] * (len(run) >= FEWEST_QUOTED_WORDS or len(unusual) > 1)
                yield Fragment(placed[start][1], placed[end - 1][2], frozenset(map(spaced, telling)))


def without_fragments(note: str, fragments: Iterable[Fragment]) -> str:
    """Replaces each with `REMOVED`, and those that overlap with one."""
    pieces, kept_from = [], 0
    for start, end, _ in sorted(fragments):
        if start >= kept_from:
            pieces += [note[kept_from:start], REMOVED]
        kept_from = max(kept_from, end)
    return "".join(pieces) + note[kept_from:]


def _is_unusual(word: str, languages: Collection[str]) -> bool:
    return len(word) >= _FEWEST_CHARACTERS and not any(word in _everyday_words(tag[:2]) for tag in languages)


@cache
def _everyday_words(language: str) -> frozenset[str]:
    from spellchecker import SpellChecker  # Only a deletion needs its counts.

    if language not in SpellChecker.languages():
        return frozenset()
    commonest = SpellChecker(language=language).word_frequency.dictionary.most_common(_EVERYDAY_WORDS)  # type: ignore[attr-defined]
    return frozenset(part for word, _ in commonest for part in words_of(word))
