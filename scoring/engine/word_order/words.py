"""A response as the test of word order sees it: pieces between spaces, and the kinds of their words."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

import regex

from scoring.engine.cache import BoundedCache
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import fold

START: Final = "<start>"
END: Final = "<end>"
COMMA: Final = "<comma>"
NUMBER: Final = "<number>"
MATH: Final = "<math>"
SIGN: Final = "<sign>"
LETTER: Final = "<letter>"
WORD: Final = "<word>"
CHARACTER: Final = "<character>"
"""Of a script that has no spaces between its words."""
AND: Final = "<and>"
NUMBERS: Final = LexemeKind.NUMBER + LexemeKind.NUMBER_WORD + LexemeKind.FRACTION
_LONGEST_OPENING: Final = 5
_SHORTEST_STEM: Final = 3
_STRINGS: Final = frozenset("-/_|")
_UNSPACED: Final = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_JOINING: Final = (SIGN, MATH, LETTER, CHARACTER)


class Piece(NamedTuple):
    """What stands between two spaces. Shuffling keeps it whole, so only its edges say anything about order.

    In a script without spaces, such as Chinese, it is one character.
    """

    head: str
    tail: str
    last_word: str
    """The tail, if that is no punctuation."""


class WordKinds:
    """The kind of each word of one language, such as `<article>`. Without a list for it, there are few kinds."""

    def __init__(self, code: str) -> None:
        lists = _lists().get(code, {})
        unlikely = _lists()["all"]["unlikely"].items() if lists else ()
        self.unlikely = [(f"<{kind}>", f"<{after}>") for kind, afters in unlikely for after in afters.split()]
        """The kinds that seldom follow one another."""
        small = reversed(lists.get("small", {}).items())
        self.small = {fold(word): f"<{kind}>" for kind, words in small for word in words.split()}
        self.small = {word.replace("'", ""): kind for word, kind in self.small.items() if word[-1] != "'"} | self.small
        self._endings = {
            f"<{kind}>": tuple(fold(endings).split()) for kind, endings in lists.get("endings", {}).items()
        }
        self.kind_of = BoundedCache(self._kind, size=50_000)
        self.piece_of = BoundedCache(self._piece, size=50_000)

    def _kind(self, word: str) -> str:
        if word[0] == "<" and word[-1] == ">":
            return word
        if word in self.small:
            return self.small[word]
        if not any(map(str.isalpha, word)):
            return SIGN
        if is_unspaced(word):
            return CHARACTER
        if len(word) == 1:
            return LETTER
        ending = word[_SHORTEST_STEM:]
        return next((kind for kind, endings in self._endings.items() if ending.endswith(endings)), WORD)

    def _piece(self, lexemes: tuple[Lexeme, ...]) -> Piece | None:
        mark = _mark(lexemes[-1])
        if len(lexemes) > 1 and lexemes[-1].word in _STRINGS:
            lexemes = lexemes[:-1]
        terms = [lexeme for lexeme in lexemes if lexeme.term]
        if not terms:
            return Piece(mark, mark, "") if mark else None
        kinds = "".join([lexeme.kind for lexeme in terms])
        numbers = sum([kind in NUMBERS for kind in kinds])
        if numbers > 1 and (numbers > 2 or [lexeme.term for lexeme in terms[1:-1]] != ["/"]):
            head = tail = MATH
        else:
            head, tail = (NUMBER if lexeme.kind in NUMBERS else lexeme.word for lexeme in (terms[0], terms[-1]))
            if numbers and not terms[0].is_word and terms[0].kind != LexemeKind.SYMBOL:
                head = NUMBER
            if numbers and terms[-1].kind != LexemeKind.SYMBOL:
                tail = NUMBER
        elided, apostrophe, rest = head.partition("'")
        if rest and elided + apostrophe in self.small:
            head, tail = elided + apostrophe, rest if tail == head else tail
        return Piece(head, mark or tail, tail)

    def is_listed(self, word: str) -> bool:
        """Whether it is a number or a word with a meaning of its own. Without a list of small words, no word is."""
        return word == NUMBER or (bool(self.small) and word not in self.small and self.kind_of[word] not in _JOINING)


@cache
def word_kinds(code: str) -> WordKinds:
    """For a language without its region, as `language_code` gives it."""
    return WordKinds(code)


def language_code(tag: str) -> str:
    """Word order does not change with the region, so "en-GB" is "en"."""
    return tag.partition("-")[0]


def is_unspaced(text: str) -> bool:
    """Whether it has a character of a script that does not part its words, such as Chinese."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def pieces_of(reading: Reading) -> list[Piece]:
    """Cuts at spaces, and after punctuation that lacks its space, and between words that are strung together."""
    piece_of = word_kinds(language_code(reading.lexicon.tag)).piece_of
    lexemes = reading.lexemes
    pieces = []
    start = 0
    has_characters = is_unspaced(reading.plain.text)
    for at in range(1, len(lexemes)):
        if lexemes[at].spaced or _is_cut_unspaced(reading, start, at, has_characters=has_characters):
            between = tuple(lexemes[start:at])
            if piece := piece_of.get(between) or piece_of[between]:
                pieces.append(piece)
            start = at
    return pieces


def opening_length(pieces: list[Piece]) -> int:
    """How many words make a short first sentence, such as "Answer: 72.", if more follows it."""
    for at, piece in enumerate(pieces[: min(_LONGEST_OPENING, len(pieces) - 1)]):
        if piece.tail == START:
            return sum(1 for piece in pieces[: at + 1] if piece.last_word)
    return 0


def neighbours(pieces: list[Piece]) -> list[tuple[str, str]]:
    """The words on either side of each space, from the start to the end."""
    words = [piece for piece in pieces if piece.last_word]
    if not words:
        return []
    pairs = []
    before = START
    for piece in pieces:
        if piece.last_word:
            pairs.append((before, piece.head))
        before = piece.tail
    return [*pairs, (words[-1].last_word, END)]


def _is_cut_unspaced(reading: Reading, start: int, at: int, *, has_characters: bool) -> bool:
    lexemes = reading.lexemes
    is_parted = reading.kinds[at - 1] in ",.!" or (
        has_characters and is_unspaced(lexemes[at - 1].word + lexemes[at].word)
    )
    return bool(is_parted and lexemes[at].term) or _is_strung(lexemes, start, at)


def _is_strung(lexemes: list[Lexeme], start: int, at: int) -> bool:
    """Whether a word follows another with only a sign between them, as in "red/blue" and "fifth-times-divide"."""
    return at - start > 1 and lexemes[at].is_word and len(lexemes[at].word) > 2 and lexemes[at - 1].word in _STRINGS


def _mark(lexeme: Lexeme) -> str:
    if lexeme.kind in STOPS:
        return START
    return COMMA if lexeme.kind == LexemeKind.COMMA or lexeme.word == ":" else ""


@cache
def _lists() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads((files(__package__) / "word_kinds.toml").read_text(encoding="utf-8"))
