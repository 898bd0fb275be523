"""A text as a list of words, and which of its differences from another text are only a matter of spelling."""

import sys
import tomllib
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from scoring.engine.reading.vocabulary import fold
from scoring.engine.sequences.symbols import IN_WORD, SIGN, UNSPACED, folded
from scoring.engine.word_lists import has_word_list, is_word, may_misspell

TERM = regex.compile(
    rf"(?:{SIGN})?\d+(?:[.,/]\d+)*|(?={UNSPACED})\X|(?:(?!\d){IN_WORD})+(?:['’]\p{{L}}+)*|[\p{{S}}\p{{N}}*%]"
)
"""A number, a word or a sign. In a script without spaces, each grapheme counts as a word."""

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_INVISIBLE = regex.compile(r"\p{Cf}")
_ELIDED = regex.compile(r"(?<=\b(?:[cdjlmnst]|qu|un|[dn]?[ae]ll))['’](?=\p{L})", regex.IGNORECASE)
_ELIDING_LANGUAGES = ("ca", "fr", "it")
_NEGATED_VERB = regex.compile(
    r"\b(is|are|was|were|do|does|did|ca|can|wo|would|has|have)n(?:['’]?t|ot)\b", regex.IGNORECASE
)
_FULL_VERBS = {"ca": "can", "wo": "will"}
_LIKE_A_SYMBOL = regex.compile(r"[b-df-hj-np-tv-xz]+|(.)\1")
_SHORTEST_MISSPELT = 4
_SHORTEST_PREFIXED = 4
_LETTERS_FOR_A_SLIP = 4
_MOST_SLIPS = 3
_MOST_RESPELT = 50
"""Texts that differ in more words than this are not alike, however those are spelt."""
_LONGEST_CUT = 2

Words = Sequence[str]


class Gap(NamedTuple):
    """A place where two lists of words differ, with what each has there."""

    own: Words
    theirs: Words


class Wording:
    """The words of one language. A label, such as the A of "shape A", is a capital, and other words have no case."""

    def __init__(self, language: str) -> None:
        self.language = language
        entry = _entries().get(language, {})
        self._small = frozenset(map(folded, entry.get("small", "").split()))
        self._small_by_letters = {"".join(sorted(word)): word for word in sorted(self._small)}
        self._two_letters = frozenset(entry.get("two_letters", "").split())
        self._plural_endings = entry.get("plural_endings", "").split()
        self.inflections = entry.get("inflections", "").split()

    def words(self, text: str) -> tuple[str, ...]:
        text = _INVISIBLE.sub("", text)
        if self.language in _ELIDING_LANGUAGES:
            text = _ELIDED.sub("ʼ ", text)
        elif self.language == "en":
            text = _NEGATED_VERB.sub(lambda found: f"{_FULL_VERBS.get(found[1].lower(), found[1])} not", text)
        terms = list(TERM.finditer(text))
        words = [_bare(term[0]) for term in terms]
        for at, word in enumerate(words):
            if len(word) == 1 and word.islower():
                following = terms[at + 1] if at + 1 < len(terms) else None
                if not (word in self._small and following and self._is_used_as_word(terms[at], following)):
                    words[at] = word.upper()
        return tuple(map(sys.intern, words))

    def _is_used_as_word(self, letter: regex.Match[str], following: regex.Match[str]) -> bool:
        """Whether a letter that may be a small word is one here, as in "a shape" and unlike "A is" or "jug A holds"."""
        text = letter.string
        if text[letter.end() : following.start()].strip():
            return False
        if self.language == "en" and letter[0] in "iI":
            return True
        is_in_sentence = text[max(letter.start() - 2, 0) : letter.start()].strip().isalnum()
        if letter[0].isupper() and is_in_sentence and not following[0].isupper():
            return False
        return not self.is_small(folded(following[0]))

    def is_small(self, word: str) -> bool:
        return word in self._small

    def of_substance(self, words: Words) -> list[str]:
        """All but the small words. Between two numbers those count too: "3 of 12" is not "3 to 12"."""
        kept: list[str] = []
        small: list[str] = []
        for word in words:
            if word in self._small:
                small.append(word)
                continue
            if small and kept and word[-1].isdecimal() and kept[-1][-1].isdecimal():
                kept += small
            kept.append(word)
            small.clear()
        return kept

    def is_two_letter_word(self, word: str) -> bool:
        """Whether it is an everyday word of two letters, and no symbol."""
        if self._two_letters:
            return word in self._two_letters
        return len(word) == 2 and not _LIKE_A_SYMBOL.fullmatch(word)

    def are_forms_of_one_word(self, first: str, second: str) -> bool:
        """Whether they differ only by a plural ending, or in that one was typed with no accents."""
        shorter, longer = sorted((first, second), key=len)
        if len(shorter) > 2 and any(longer == shorter + ending for ending in self._plural_endings):
            return True
        is_bare = first.isascii() or second.isascii()
        return is_bare and len(shorter) > 1 and fold(first) == fold(second) and has_word_list(self.language)

    def spaced_like(self, words: Words, others: Words) -> list[str]:
        """The words, with each that runs two or three words of the other text together taken apart."""
        whole = _joined(others)
        strange = {word for word in set(words).difference(others) if len(word) > 1 and word in whole}
        if not strange:
            return list(words)
        runs = (*pairwise(others), *zip(others, others[1:], others[2:], strict=False))
        parts = {joined: run for run in runs if (joined := _joined(run)) in strange and self._may_join(run)}
        return [part for word in words for part in parts.get(word, (word,))]

    def _may_join(self, run: Words) -> bool:
        """Numbers may not, and "a biotic" is not "abiotic"."""
        return bool(_LETTERS.fullmatch(_joined(run))) and not self.would_be_prefixed(run)

    def would_be_prefixed(self, run: Words) -> bool:
        """Whether a small word and what follows would make another real word, if they were run together."""
        return self.is_small(run[0]) and len(run[1]) >= _SHORTEST_PREFIXED and self.is_real(_joined(run))

    def is_real(self, word: str) -> bool:
        return is_word(fold(word), self.language)

    def misspells(self, written: str, meant: str) -> bool:
        """Whether the one is no real word, and may be meant for the other. It sets no bound on the slips."""
        if not (_LETTERS.fullmatch(written) and _LETTERS.fullmatch(meant)) or min(len(written), len(meant)) < 2:
            return False
        if written.endswith(meant) and written[0] != written[1]:  # A term that the list lacks, such as "apolar".
            return False
        return _may_misspell(fold(written), fold(meant), self.language)

    def is_slip_for(self, written: str, meant: str) -> bool:
        """Whether it is a close misspelling of the other word, or another form of it."""
        if self.are_forms_of_one_word(written, meant):
            return True
        slips = OSA.distance(written, meant)
        if len(meant) < _SHORTEST_MISSPELT and not self.is_small(meant):
            return False
        if slips > min(max((len(meant) + 1) // _LETTERS_FOR_A_SLIP, 1), _MOST_SLIPS):
            return False
        # Two words that the list lacks may be two terms of science.
        return self.misspells(written, meant) and (slips == 1 or self.is_real(meant))

    def is_misspelt_small_word(self, word: str) -> bool:
        """Whether it has the letters of a small word in another order, as "teh" does."""
        meant = self._small_by_letters.get("".join(sorted(word)))
        return meant is not None and meant != word and self.is_slip_for(word, meant)


def is_cut_from(part: str, word: str) -> bool:
    """Whether a highlight that missed a letter or two at one end of the word would give that part."""
    return len(word) - len(part) <= _LONGEST_CUT and (word.startswith(part.lower()) or word.endswith(part.lower()))


def respelt(words: Words, others: Words, stands_for: Callable[[str, str], bool]) -> list[str]:
    """The words, with each that stands for a word of the other text spelt as it is there."""
    known = set(others)
    strange = set(words) - known
    if len(strange) > _MOST_RESPELT:
        return list(words)
    spellings, candidates = {}, sorted(known)
    for word in strange:
        near = process.extract(word.lower(), candidates, scorer=Indel.normalized_distance, score_cutoff=0.51)
        spellings[word] = next((other for other, *_ in near if stands_for(word, other)), word)
    return [spellings.get(word, word) for word in words]


def gaps(words: Words, others: Words) -> list[Gap]:
    """What lies between the words of their longest common subsequence."""
    found, own_at, their_at = [], 0, 0
    for block in Indel.editops(words, others).as_matching_blocks():
        if block.a > own_at or block.b > their_at:
            found.append(Gap(words[own_at : block.a], others[their_at : block.b]))
        own_at, their_at = block.a + block.size, block.b + block.size
    return found


@lru_cache(maxsize=256)
def wording_of(language: str) -> Wording:
    return Wording(language.partition("-")[0])


def _joined(run: Words) -> str:
    return "".join(run).lower().replace("ʼ", "")


@lru_cache(maxsize=50_000)
def _bare(term: str) -> str:
    return folded(term).replace("'", "").replace("’", "")


_may_misspell = lru_cache(maxsize=50_000)(may_misspell)


@cache
def _entries() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "small_words.toml").read_text(encoding="utf-8"))
