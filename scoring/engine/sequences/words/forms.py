"""Other forms of a reference answer's word, which say what it says."""

from contextlib import suppress
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.vocabulary import fold
from scoring.engine.sequences.symbols import folded
from scoring.engine.sequences.words.wording import Wording

_SHORTEST_ROOT = 5
"""Shorter ones too often make two words, as "Reis" and "Reise" do, or "Ethan" and "Ethen"."""


def is_inflected(written: str, meant: str, wording: Wording) -> bool:
    """Whether two words have one stem, and differ only by endings of case, number or person."""
    written, meant = fold(written), fold(meant)
    stem = lexicon_for(wording.language).stem
    return (
        written != meant
        and not _roots(written, wording).isdisjoint(_roots(meant, wording))
        and stem(written) == stem(meant)
    )


def _roots(word: str, wording: Wording) -> set[str]:
    roots = {word.removesuffix(ending) for ending in wording.inflections} | {word}
    return {root for root in roots if len(root) >= _SHORTEST_ROOT}


def shortens_month(written: str, meant: str, wording: Wording) -> bool:
    """As "Feb" and "February" do, in either order."""
    return frozenset((written, meant)) in _months(wording.language)


@lru_cache(maxsize=256)
def _months(language: str) -> set[frozenset[str]]:
    with suppress(UnknownLocaleError, ValueError):
        names = Locale.parse(language).months["format"]
        forms = ((names["abbreviated"][month].rstrip("."), name) for month, name in names["wide"].items())
        return {frozenset(map(folded, pair)) for pair in forms}
    return set()
