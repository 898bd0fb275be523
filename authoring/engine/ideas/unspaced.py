"""The words of a script without spaces, such as Chinese, in which each lexeme is only a character."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from icu4py.breakers import WordBreaker

from authoring.engine.ideas.words import words_of
from scoring.engine.reading.reader import Reading
from scoring.engine.word_order.words import is_unspaced

_LONG_VOWEL = "ー"
_SHARE_BESIDE_ONE_WORD = 0.7
"""Of a lone character's uses. The dictionary lacks many words of a subject, and cuts them up."""
_SHARE_ALONE = 0.5
"""Of the times that a character is written. A rule finds it inside other words too, so it must seldom be in one."""


class UnspacedWord(NamedTuple):
    first: int
    last: int
    """The places of its first and last lexemes."""
    text: str
    is_term: bool
    is_attached: bool
    """Whether it follows another with nothing between."""


def unspaced_words(readings: Sequence[Reading]) -> list[list[UnspacedWord]]:
    """Those of each reading. All the readings together show which characters are words by themselves."""
    found = [list(_words_in(reading)) for reading in readings]
    uses = Counter(word.text for words in found for word in words)
    pairs = Counter((one.text, other.text) for words in found for one, other in pairwise(words) if _meet(one, other))
    cut_up = {
        pair
        for pair, count in pairs.items()
        if count > 1 and any(len(text) == 1 and count >= _SHARE_BESIDE_ONE_WORD * uses[text] for text in pair)
    }
    found = [_joined(words, cut_up) for words in found]
    uses = Counter(word.text for words in found for word in words)
    written = Counter("".join(uses.elements()))
    parts = {text for text, count in uses.items() if count < _SHARE_ALONE * written[text]}
    return [[word._replace(is_term=False) if word.text in parts else word for word in words] for words in found]


def _meet(one: UnspacedWord, other: UnspacedWord) -> bool:
    return one.is_term and other.is_term and other.is_attached


def _joined(words: list[UnspacedWord], cut_up: set[tuple[str, str]]) -> list[UnspacedWord]:
    joined = words[:1]
    for one, other in pairwise(words):
        if _meet(one, other) and (one.text, other.text) in cut_up:
            joined[-1] = joined[-1]._replace(last=other.last, text=joined[-1].text + other.text)
        else:
            joined.append(other)
    return joined


def _words_in(reading: Reading) -> Iterator[UnspacedWord]:
    """As the dictionary has them."""
    for run in _runs_in(reading) if is_unspaced(reading.plain.text) else ():
        texts = [reading.lexemes[at].text for at in run]
        ends = set(accumulate(map(len, WordBreaker("".join(texts), "und"))))
        first = 0
        for last, end in enumerate(accumulate(map(len, texts))):
            if end in ends:
                text = "".join(texts[first : last + 1])
                is_term = not words_of(reading.lexicon).is_small_unspaced(text)
                yield UnspacedWord(run[first], run[last], text, is_term, is_attached=first > 0)
                first = last + 1


def _runs_in(reading: Reading) -> list[list[int]]:
    """The places of the characters that stand together, with no space or punctuation between them."""
    runs: list[list[int]] = []
    for at, lexeme in enumerate(reading.lexemes):
        if (is_unspaced(lexeme.text) and not lexeme.text.isdecimal()) or lexeme.text == _LONG_VOWEL:
            if lexeme.spaced or not runs or runs[-1][-1] != at - 1:
                runs.append([])
            runs[-1].append(at)
    return runs
