"""Recognises a student's id, name and own words in other text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import combining, normalize

from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.vocabulary import fold
from scoring.engine.text import unicode_forms
from scoring.engine.word_lists import is_word

REMOVED = "[…]"
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_MARKED_WORD = re.compile(rf"[{_UNSPACED}]|\d+|(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f])+")
_BEFORE_AN_ID = r"(?i:\b(?:student|pupil|candidate|id|élève|schüler(?:in)?|alumn[oa]|estudiante)[ :#]+)"
_FEWEST_LETTERS = 4
_FEWEST_DIGITS = 5
FEWEST_QUOTED_WORDS = 4


@lru_cache(maxsize=10_000)
def words_of(text: str) -> tuple[str, ...]:
    """Gives its words and numbers without what files often change: capitals, accents, punctuation and leading zeros."""
    plain = text.casefold().strip().removesuffix(".0")
    return tuple(word.lstrip("0") or "0" for word in _WORD.findall(_without_accents(plain)))


def placed_words(text: str) -> list[tuple[str, int, int]]:
    """Gives each word as `words_of` has it, with its start and its end in the text."""
    return [(word, *found.span()) for found in _MARKED_WORD.finditer(text) for word in words_of(found[0])]


def _without_accents(text: str) -> str:
    return text if text.isascii() else "".join(letter for letter in normalize("NFKD", text) if not combining(letter))


def spaced(words: Iterable[str]) -> str:
    """Joins words so that `in` finds only whole ones."""
    return f" {' '.join(words)} "


def is_distinctive(text: str) -> bool:
    """Says whether it is unlikely to stand in other text by chance, as "12" or "Al" would."""
    return len(text) >= (_FEWEST_DIGITS if text.isdigit() else _FEWEST_LETTERS) and bool(words_of(text))


def _is_short_name(text: str) -> bool:
    """Such as "Al", whose capital tells it from a word, "s12", or a name in a script that has no capitals."""
    return len(text) > 1 and text.isalnum() and not text.isdigit() and not (text.isalpha() and text.islower())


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
        numbers = [rf"{_BEFORE_AN_ID}{name}(?!\w|[.,]\d)" for name in self.names if name.isdigit()]
        self._written = re.compile("|".join([*map(_pattern_for, forms), *numbers]) or "(?!)")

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
        """Replaces each name, and each quotation of a whole response, with `REMOVED`."""
        return self._written.sub(REMOVED, text)


def _pattern_for(text: str) -> str:
    # Capitals tell the name "Will" from the word.
    may_be_word = text.isalpha() and (len(text) < _FEWEST_LETTERS or is_word(fold(text), DEFAULT_LANGUAGE))
    flags = "" if may_be_word else "i"
    words = r"[\s_]+".join(map(re.escape, text.split()))
    if may_be_word:
        words = "|".join({text, text.title(), text.upper()})
    return rf"(?<![^\W_{_UNSPACED}])(?{flags}:{words})(?![^\W_{_UNSPACED}])"
