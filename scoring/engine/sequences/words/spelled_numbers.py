"""The values of a language's number words, from text2num or else from the spelling rules of the Unicode CLDR."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex
from text_to_num import alpha2digit

from scoring.engine.sequences.symbols import folded

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_TEXT2NUM_LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt")
_SPELLED = (*range(101), *range(200, 1001, 100), 2000, 10**4, 10**5, 10**6, 10**7, 10**9)
_LISTED = (*range(1, 13), *range(20, 101, 10), 10**3, 10**6, 10**9, *range(200, 901, 100))
_ONE_WORD = regex.compile(r"[\p{L}\p{M}]+")
_THAI = regex.compile(r"\p{Thai}+")
_OPTIONAL_MARKS = regex.compile("[\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
"""The vowel points of Hebrew and Arabic, and the stroke that stretches an Arabic word."""
_SAME_LETTERS = str.maketrans("أإآةىёşţ", "اااهيеșț")


class SpelledNumbers:
    """`listed` and `attached` are the entries `numbers` and `attached` of `guard_words.toml`."""

    def __init__(self, language: str, listed: str = "", attached: Sequence[str] = ()) -> None:
        self._language = language
        self._attached = sorted(attached, key=len)
        self._values = {
            _plain(word): str(value)
            for forms, value in zip(listed.split(), _LISTED, strict=False)
            for word in forms.split("|")
        }
        if language not in _TEXT2NUM_LANGUAGES:
            for word, value in _cldr_words(language):
                self._values.setdefault(_plain(word), str(value))
        self.are_known = language in _TEXT2NUM_LANGUAGES or bool(self._values)
        unspaced = sorted(filter(_THAI.fullmatch, self._values), key=len, reverse=True)
        self.in_unspaced_text = regex.compile("|".join(unspaced) or "(?!)")

    def value(self, word: str) -> str:
        """The number that a word without case spells, or nothing."""
        if self._language in _TEXT2NUM_LANGUAGES:
            return _text2num_value(word, self._language)
        plain = _plain(word)
        stems = (plain.removeprefix(prefix) for prefix in ("", *self._attached))
        return next((self._values[stem] for stem in stems if stem in self._values), "")


def _plain(word: str) -> str:
    return _OPTIONAL_MARKS.sub("", folded(word)).translate(_SAME_LETTERS)


@cache
def _cldr_words(language: str) -> list[tuple[str, int]]:
    """The cardinals and ordinals that are one word, in every gender and case that the rules have."""
    from unicode_rbnf import RbnfEngine  # Most commands need not wait for it.

    code = "fil" if language == "tl" else language
    if code not in RbnfEngine.get_supported_languages():
        return []
    return [(word, value) for word, value in _spellings(RbnfEngine.for_language(code)) if _ONE_WORD.fullmatch(word)]


def _spellings(engine: "RbnfEngine") -> Iterator[tuple[str, int]]:
    """The cardinal 1 is left out: in most languages it is also the article."""
    from unicode_rbnf.engine import RbnfError

    names = [name for name, rules in engine.rulesets.items() if name.startswith("spellout") and not rules.is_private]
    for value in _SPELLED:
        for name in names:
            if value != 1 or "ordinal" in name:
                with suppress(RbnfError):
                    # Arabic ordinals come with their article, which a text may leave off.
                    yield engine.format_number(value, ruleset_names=[name]).text.removeprefix("ال"), value


@lru_cache(maxsize=50_000)
def _text2num_value(word: str, language: str) -> str:
    """The cardinal 1 is left out here too."""
    if not word.isalpha():
        return ""
    written = alpha2digit(word, language, 0)
    digits = regex.match(r"\d+", written)
    return digits[0] if digits and written != "1" else ""
