"""Recognises a student's id, name and own words in other text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import combining, normalize

from scoring.engine.text import unicode_forms

REMOVED = "[…]"
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_FEWEST_LETTERS = 4
_FEWEST_DIGITS = 5
FEWEST_QUOTED_WORDS = 4


@lru_cache(maxsize=10_000)
def words_of(text: str) -> tuple[str, ...]:
    """Gives its words and numbers without what files often change: capitals, accents, punctuation and leading zeros."""
    plain = text.casefold().strip().removesuffix(".0")
    return tuple(word.lstrip("0") or "0" for word in _WORD.findall(_without_accents(plain)))


def _without_accents(text: str) -> str:
    return text if text.isascii() else "".join(letter for letter in normalize("NFKD", text) if not combining(letter))


def spaced(words: Iterable[str]) -> str:
    """Joins words so that `in` finds only whole ones."""
    return f" {' '.join(words)} "


def is_distinctive(text: str) -> bool:
    """Says whether it is unlikely to stand in other text by chance, as "12" or "Al" would."""
    return len(text) >= (_FEWEST_DIGITS if text.isdigit() else _FEWEST_LETTERS) and bool(words_of(text))


def _is_short_name(text: str) -> bool:
    """Such as "Zoë", whose capital tells it from a word, or a name of two or three characters that have no capitals."""
    has_capitals = text.lower() != text.upper()
    return text.isalpha() and (text.istitle() and len(text) == 3 if has_capitals else len(text) > 1)


class Traces:
    """What gives one student away. `names` are their ids, names and addresses, and `texts` what nobody else wrote."""

    def __init__(
        self,
        names: Iterable[str],
        texts: Iterable[str] = (),
        response_ids: Iterable[str] = (),
        name_parts: Iterable[str] = (),
    ) -> None:
        """`name_parts`, such as a surname, are taken out of notes, but do not show that a row is the student's."""
        self.names = sorted(set(filter(None, names)))
        texts = list(filter(is_distinctive, map(str.strip, texts)))
        quotable = [text for text in texts if len(words_of(text)) >= FEWEST_QUOTED_WORDS]
        telling = [*filter(is_distinctive, self.names), *quotable]
        self._cells = {words_of(text) or text for text in (*self.names, *texts, *response_ids)}
        self._phrases = {spaced(words_of(text)) for text in telling}
        parts = [name for name in (*self.names, *name_parts) if is_distinctive(name) or _is_short_name(name)]
        written = [*quotable, *parts]
        spellings = {form for text in written for form in (*unicode_forms(text), _without_accents(text))}
        forms = sorted(spellings, key=len, reverse=True)
        self._written = re.compile("|".join(map(_pattern_for, forms)) or "(?!)")

    def are_in(self, cell: str) -> bool:
        """Says whether the cell is one of the traces, or holds one that is distinctive."""
        words = words_of(cell)
        line = spaced(words)
        return (words or cell) in self._cells or any(phrase in line for phrase in self._phrases)

    def are_named_in(self, text: str) -> bool:
        """Says whether the text is one of the names, or holds one that is distinctive."""
        return text in self.names or self.removed_from(text) != text

    def are_in_own_id(self, response_id: str) -> bool:
        """Says whether the id of one of the student's responses may have been made from any of their names."""
        line = spaced(words_of(response_id))
        return any(
            name.casefold() in response_id.casefold() or spaced(words_of(name)) in line for name in self._name_parts()
        )

    def _name_parts(self) -> list[str]:
        parts = [word for name in self.names for word in words_of(name.partition("@")[0]) if is_distinctive(word)]
        return [*self.names, *parts]

    def removed_from(self, text: str) -> str:
        """Replaces each distinctive name, and each quotation of a whole response, with `REMOVED`."""
        return self._written.sub(REMOVED, text)


def _pattern_for(text: str) -> str:
    # Capitals tell the name "Will" from the word.
    flags = "" if text.isalpha() else "i"
    words = r"[\s_]+".join(map(re.escape, text.split()))
    return rf"(?<![^\W_{_UNSPACED}])(?{flags}:{words})(?![^\W_{_UNSPACED}])"
