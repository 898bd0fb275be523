"""Cuts plain text into lexemes and says what each one is in a given language."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Final, TypeVar

import regex
import Stemmer
from rapidfuzz.distance import OSA

from scoring.engine.cache import BoundedCache
from scoring.engine.markup.layout import FUNCTION_APPLICATION
from scoring.engine.reading.language import language_tag, number_style
from scoring.engine.reading.numbers.number_words import leading_number, number_before_ending
from scoring.engine.reading.numbers.subunits import LETTER_UNITS
from scoring.engine.reading.senses import OF, SYMBOL_SENSES, Sense, word_senses
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import fold, load_vocabulary
from scoring.engine.text import lower_case

SUPERSCRIPTS: Final = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
SUBSCRIPTS: Final = "₀₁₂₃₄₅₆₇₈₉"
_UNSEEN_IN_WORDS: Final = (
    "\u00ad\u061c\u200c\u200d\u200e\u200f\u2060\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
)
"""Soft hyphens, joiners and direction marks, which do not split a word."""
_UNSEEN: Final = _UNSEEN_IN_WORDS + "\u200b\u2061\u2062\u2063\ufe0f"
_WITHOUT_UNSEEN: Final = str.maketrans("", "", _UNSEEN_IN_WORDS)
_PRINTABLE_UNSEEN: Final = "\ufe0f"
_UNSPACED_SCRIPTS: Final = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_DIGRAPHS: Final = r"[<>=]=|=<|=/=|(?<!\d)!=|\+/-|(?<=[\w)])\*\*(?=[\w(-])|\n\s{0,9}+=|[=-]{1,3}>"
_FUNCTION: Final = "(?:sin|cos|tan|sec|csc|cot|log|ln|sqrt)"
# Each piece of "sinxcosx" but the last, and the start of the "cmx" in 3cmx4cm.
_RUN_TOGETHER: Final = (
    rf"(?=[sctlkmxθ])(?:{_FUNCTION}(?=[xA-Cθαβπ](?![a-z])|[xθ](?:{_FUNCTION}|d[xθ]))"
    rf"|[xθ](?={_FUNCTION}(?![a-wyz])|d[xθ](?![a-z]))|(?<=\d)[ckm]?m(?=x\d))"
)
_PUNCTUATION: Final = {
    **dict.fromkeys("([{⟨", LexemeKind.OPEN),
    **dict.fromkeys(")]}⟩", LexemeKind.CLOSE),
    **dict.fromkeys(",;،、", LexemeKind.COMMA),
    **dict.fromkeys([*".?。।؟→⇒∴", "...", ""], LexemeKind.STOP),
    "!": LexemeKind.EXCLAMATION,
    "|": LexemeKind.BAR,
}
_SIGNS: Final = {"-": LexemeKind.DASH, "±": LexemeKind.LEADER}
_VARIABLE: Final = regex.compile(r"[a-zα-ω∞]")
_EXTENDING_KINDS: Final = frozenset(
    (
        LexemeKind.NUMBER,
        LexemeKind.NUMBER_WORD,
        LexemeKind.FRACTION,
        LexemeKind.ONE,
        LexemeKind.ORDINAL,
        LexemeKind.DASH,
        LexemeKind.FOLLOWER,
        LexemeKind.OPEN,
    )
)
_X_BETWEEN_LETTERS: Final = re.compile("[a-w](?:x[a-w]){2,}")
_MAY_GROUP_DIGITS: Final = re.compile(r" (?<=\d )\d{3}")
_SHORTEST_GUESSED_WORD: Final = 6
Meaning = TypeVar("Meaning")


def _token_pattern(space: str, letter: str, numbers: str, others: str = "", inside: str = "['’´`]") -> str:
    word = rf"{letter}++(?>(?:{inside}{letter}++)*){FUNCTION_APPLICATION}?"
    return rf"{space}*+(?:{_RUN_TOGETHER}|{word}|{numbers}|{others}{_DIGRAPHS}|[^ ])"


@lru_cache(maxsize=16)
def _unicode_tokens(numbers: str) -> regex.Pattern[str]:
    """It is slow to compile, and many files have no need of it."""
    return regex.compile(
        _token_pattern(
            rf"[\t\r\p{{Zs}}{_UNSEEN}]",
            rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED_SCRIPTS}ーπº{_UNSEEN}]]",
            numbers,
            rf"[{SUPERSCRIPTS[:10]}]++[⁄/][{SUBSCRIPTS}]++|[{SUPERSCRIPTS}]++|[{SUBSCRIPTS}]++|"
            rf"[{_UNSPACED_SCRIPTS}]\p{{M}}*+|",
            rf"(?:[{_UNSEEN_IN_WORDS}]++['’´`]?|['’´`])",
        ),
        regex.V1,
    )


class Lexicon:
    """Get one with `lexicon_for`."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        code = tag.partition("-")[0]
        self.vocabulary = vocabulary = load_vocabulary(code)
        self.number_style = number_style(tag)
        self.lexemes = BoundedCache(self._lexeme, size=400_000, weigh=len)
        self._chunks = BoundedCache(self._chunk, size=400_000, weigh=len)
        self._variants = [(re.compile(pattern), usual) for pattern, usual in vocabulary.variant_spellings.items()]
        self._any_variant = re.compile("|".join(vocabulary.variant_spellings))
        self._stemmer = None
        with suppress(KeyError):
            self._stemmer = Stemmer.Stemmer(code, 0)

        # `re` is the quicker by a third, but has no Unicode properties, so it takes the ASCII responses.
        self._ascii_tokens = re.compile(_token_pattern("[ \t\r]", "[A-Za-z]", self.number_style.pattern))

        senses = word_senses(vocabulary)
        units = {phrase: unit for unit, phrases in vocabulary.units.items() for phrase in phrases}
        self._phrases = _by_first_word(senses)
        self._units = _by_first_word(units)
        self._followers = {*chain(*vocabulary.unit_powers.values()), *vocabulary.ordinal_endings}
        self._followers |= {word for phrase in units for word in phrase.split()} - vocabulary.articles
        self._followers |= {phrase.split()[-1] for phrase in chain(*vocabulary.after.values())} - vocabulary.fillers
        closing_verbs = (verb for frame in vocabulary.frames if frame.may_follow for verb in frame.verbs)
        self._followers |= {word for verb in closing_verbs for word in verb.split()[1:]}
        self._followers |= vocabulary.after_denominators | vocabulary.whole_words
        self._followers |= vocabulary.recurring_words | vocabulary.power_words | vocabulary.base_words
        self._followers |= vocabulary.temperature_scales.keys() - {"c", "f", "k"}
        below_zero = {phrase.split()[0] for phrase in vocabulary.below_zero}
        self._followers |= below_zero
        self._leaders = vocabulary.point_words | vocabulary.ratio_words | vocabulary.range_words
        self._extending = vocabulary.ordinal_endings.union(
            vocabulary.mixed_joiners, vocabulary.whole_words, vocabulary.decimal_words, vocabulary.recurring_words,
            vocabulary.doubtful_denominators, vocabulary.before_units, vocabulary.adjacent.get(OF, ()),
            *vocabulary.unit_powers.values(), below_zero,
        )  # fmt: skip
        ranges = vocabulary.hedges.ranges
        self.interval_openings = [word[1:] for word in ranges if not vocabulary.and_words.isdisjoint(ranges[word])]
        """Words such as "between", each without the first letter, which may be a capital."""
        self.contracted = {short: full for full, shorts in vocabulary.contractions.items() for short in shorts}
        """What each contraction stands for."""
        self._corrections = {wrong: right for right, wrongs in vocabulary.misspellings.items() for wrong in wrongs}
        operator_words = {word for phrase in senses for word in phrase.split()}
        self._in_math: dict[tuple[str, bool], Lexeme] = {}
        self._keywords = operator_words.union(
            self._followers, vocabulary.number_joiners, vocabulary.determiners, vocabulary.after_pronouns,
            vocabulary.decimal_words, vocabulary.mixed_joiners, vocabulary.not_before_mixed, vocabulary.fillers,
            vocabulary.links, vocabulary.breaks, vocabulary.alternatives, vocabulary.unknowns, vocabulary.labels,
            vocabulary.negations, vocabulary.short_words, vocabulary.before_units, self._leaders,
            *map(str.split, vocabulary.below_zero),
        )  # fmt: skip
        guessable = {phrase.split()[0] for phrase in senses} | set(vocabulary.misspellings)
        guessable -= set(chain(*vocabulary.multiples.values()))
        self._guessable: dict[tuple[str, int], list[str]] = defaultdict(list)
        """By the first letter and the length of a word that may be one slip from them."""
        for word in sorted(word for word in guessable if len(word) >= _SHORTEST_GUESSED_WORD):
            for length in range(max(len(word) - 1, _SHORTEST_GUESSED_WORD), len(word) + 2):
                self._guessable[word[0], length].append(word)
        self._ones = vocabulary.pronoun_numbers | (vocabulary.articles - vocabulary.fillers)
        self._ordinary = {
            (cased, spaced): Lexeme(
                LexemeKind.WORD, "word" if cased else "", "", spaced, is_word=True, is_ordinary=True
            )
            for cased in (False, True)
            for spaced in (False, True)
        }

    def cut(self, text: str) -> list[str]:
        """Pieces that join up to the text and a final line end. Each holds the space before it."""
        return self._pieces(text + "\n")

    def _pieces(self, text: str) -> list[str]:
        return (self._ascii_tokens if text.isascii() else _unicode_tokens(self.number_style.pattern)).findall(text)

    def read(self, text: str) -> list[Lexeme]:
        """The lexemes of `cut`'s pieces."""
        if not text.isprintable() or _PRINTABLE_UNSEEN in text or _MAY_GROUP_DIGITS.search(text):
            return [self.lexemes[piece] for piece in self.cut(text)]
        # No piece reaches across a space here, so each chunk between spaces is cut once and cached.
        # A chunk keeps the spaces before it. The null character marks the cuts, since printable text has none.
        chunks = (text + "\0\n").replace(" ", "\0 ").replace(" \0", " ").split("\0")
        lexemes: list[Lexeme] = []
        for chunk in chunks:
            for lexeme in self._chunks.get(chunk) or self._chunks[chunk]:
                lexemes.append(lexeme)
        return lexemes

    def spells_word(self, letters: str, among_words: bool = True) -> bool:
        """Whether letters side by side are a word, as "the" is, or variables multiplied, as "lwh" is."""
        word = fold(letters)
        if word in self.vocabulary.constants or word in self.vocabulary.functions or not word.isascii():
            return not all(_VARIABLE.match(letter) for letter in word) or word.isascii()
        if len(word) == 2:
            return among_words and (word in self.vocabulary.short_words or word in self._followers)
        if word in self._keywords or word in self.vocabulary.short_words:
            return True
        vowels = "aeiou" if "x" in word or "z" in word else "aeiouy"
        in_order = word in "abcdefghijklmnopqrstuvwxyz" or (len(word) == 3 and word.endswith(("xy", "yz")))
        return any(vowel in word for vowel in vowels) and not in_order

    def stem(self, word: str) -> str:
        """A folded word without its ending, or an elided word before it, and in one of its accepted spellings."""
        bare, elisions = word, self.vocabulary.elisions
        if word.startswith(elisions):
            bare = word.removeprefix(next(elision for elision in elisions if word.startswith(elision)))
        for pattern, replacement in self._variants if self._any_variant.search(bare) else ():
            bare = pattern.sub(replacement, bare)
        return str(self._stemmer.stemWord(bare)) if self._stemmer else bare

    def _chunk(self, chunk: str) -> tuple[Lexeme, ...]:
        return tuple([self.lexemes[piece] for piece in self._pieces(chunk)])

    def _lexeme(self, piece: str) -> Lexeme:
        text = piece.lstrip(_UNSEEN).strip().lstrip(_UNSEEN).strip()
        is_spaced = piece.startswith(" ") or any(character.isspace() for character in piece)
        lexeme = Lexeme(LexemeKind.WORD, fold(visible(text)), text, is_spaced, width=len(piece))
        lexeme.in_math = lexeme
        if text[:1].isdecimal() or (text[:1] == "." and len(text) > 1):
            lexeme.kind = LexemeKind.NUMBER
            lexeme.term = lexeme.word = self.number_style.canonical(text)
        elif text[:1].isalpha() and text[0] not in SUPERSCRIPTS + "º":
            self._describe_word(lexeme)
        else:
            self._describe_symbol(lexeme)
        lexeme.may_extend_number = bool(
            lexeme.kind in _EXTENDING_KINDS or lexeme.units or lexeme.word in self._extending or text in LETTER_UNITS
        )
        return lexeme

    def _describe_symbol(self, lexeme: Lexeme) -> None:
        text = lexeme.text
        symbol = lexeme.word = unicodedata.normalize("NFKC", text).replace("−", "-")
        if "⁄" in symbol[1:-1] or (len(text) > 2 and text[0] in SUPERSCRIPTS and "/" in text):
            lexeme.kind = LexemeKind.FRACTION
            lexeme.term = lexeme.word = symbol.replace("⁄", "/")
        elif text and text[0] in SUPERSCRIPTS + SUBSCRIPTS and symbol not in ("-", "+"):
            lexeme.kind = LexemeKind.FOLLOWER
            lexeme.term = lexeme.word = ("^" if text[0] in SUPERSCRIPTS else "_") + symbol
        elif (sense := SYMBOL_SENSES.get(symbol)) and sense.infix:
            lexeme.kind = _SIGNS.get(sense.infix.symbol, LexemeKind.SYMBOL)
            lexeme.phrases = (((), sense),)
            lexeme.term = "" if sense.infix.symbol in ":_" else "/" if "/" in symbol else sense.infix.symbol
        elif symbol in _PUNCTUATION or symbol.endswith(">"):
            lexeme.kind = _PUNCTUATION.get(symbol, LexemeKind.STOP)
        elif unicodedata.category(symbol[0]) == "Sc":
            lexeme.kind, lexeme.term, lexeme.units = LexemeKind.LEADER, symbol, (((), symbol),)
        elif units := self._units.get(text) or self._units.get(symbol):
            lexeme.kind, lexeme.term, lexeme.units = LexemeKind.FOLLOWER, units[0][1], units
        elif symbol in self.vocabulary.unknowns or symbol in ("∞", "∅"):
            lexeme.kind, lexeme.term = LexemeKind.LETTERS, symbol
        elif symbol in self._phrases:
            lexeme.kind, lexeme.term, lexeme.phrases = LexemeKind.LEADER, symbol, self._phrases[symbol]
        elif symbol in self.vocabulary.mixed_joiners:
            lexeme.kind = LexemeKind.JOINER

    def _describe_word(self, lexeme: Lexeme) -> None:
        vocabulary = self.vocabulary
        lexeme.is_word = True
        if lexeme.text.endswith(FUNCTION_APPLICATION):
            lexeme.term = lexeme.word = name = lexeme.word[:-1]
            lexeme.kind = LexemeKind.LEADER
            lexeme.phrases = self._phrases.get(name, ())[-1:]
            if not (lexeme.phrases and lexeme.phrases[0][1].function):
                lexeme.phrases = (((), Sense(function=name)),)
            return
        word = lexeme.word = self._corrected("x" if lexeme.word == "х" else lexeme.word)
        seen = visible(lexeme.text)
        lexeme.spelling = lower_case(seen) if not (seen.isascii() and seen.isalpha()) and word == fold(seen) else word
        lexeme.phrases = self._phrases.get(word, ())
        lexeme.units = self._units.get(seen) or self._units.get(word, ())  # Case tells MW from mW.
        lexeme.kind = self._number_kind(lexeme) or self._word_kind(lexeme)
        if lexeme.kind == LexemeKind.NUMBER_WORD or word in vocabulary.pronoun_numbers:
            lexeme.term = str(lexeme.value)
        elif lexeme.units and len(word) > 2 and lexeme.units[-1][1] != "/" and not lexeme.units[-1][0]:
            # Metres are meters.
            lexeme.term = lexeme.units[-1][1]
        else:
            lexeme.term = self.stem(word)
        lexeme.is_ordinary = lexeme.kind == LexemeKind.WORD and word not in self._keywords
        if lexeme.is_ordinary:
            lexeme.in_math = self._ordinary[word[-1].islower(), lexeme.spaced]
        elif word in self._keywords and len(word) > 2:  # "Times", "times" and "timse" are one word.
            lexeme.in_math = self._in_math.setdefault((word, lexeme.spaced), lexeme)

    def _corrected(self, word: str) -> str:
        """The vocabulary's word that this one misspells, or else the word itself."""
        if word in self._keywords or word in self.vocabulary.distinct_words or len(word) < 4:
            return word
        if word in self._corrections:
            return self._corrections[word]
        if word[-1] == word[-2] and (word[:-1] in self._keywords or leading_number([word[:-1]], self.vocabulary)):
            return word[:-1]
        alike = self._guessable.get((word[0], len(word)), ())
        if word not in alike:
            for guess in alike:
                if OSA.distance(word, guess) == 1 and not leading_number([word], self.vocabulary):
                    return guess
        return word

    def _number_kind(self, lexeme: Lexeme) -> str | None:
        vocabulary, word, spelling = self.vocabulary, lexeme.word, lexeme.spelling
        if word in self._ones:
            lexeme.value = 1
            return LexemeKind.ONE
        whole = self._number_before(spelling, vocabulary.half_endings)
        if whole or word in vocabulary.fractions:
            lexeme.word = f"{whole} 1/2" if whole else vocabulary.fractions[word]
            return LexemeKind.FRACTION
        below = vocabulary.denominators.get(word)
        if below := below or self._number_before(spelling, vocabulary.denominator_endings):
            lexeme.value, lexeme.is_denominator = below, True
            return LexemeKind.ORDINAL
        if word in vocabulary.numbers:
            lexeme.value = vocabulary.numbers[word]
            return LexemeKind.NUMBER_WORD
        if word not in vocabulary.distinct_words and (number := leading_number([spelling], vocabulary)):
            lexeme.value = number.value
            lexeme.is_denominator = number.is_ordinal and number.value > 2 and vocabulary.ordinals_are_denominators
            return LexemeKind.ORDINAL if number.is_ordinal else LexemeKind.NUMBER_WORD
        return None

    def _number_before(self, word: str, endings: tuple[str, ...]) -> int | None:
        return number_before_ending(word, endings, self.vocabulary) if word.endswith(endings) else None

    def _word_kind(self, lexeme: Lexeme) -> str:
        vocabulary, word = self.vocabulary, lexeme.word
        if word in vocabulary.pronoun_letters:
            return LexemeKind.PRONOUN_LETTER
        if word in vocabulary.word_letters and fold(lexeme.text) == lexeme.text.lower():
            return LexemeKind.WORD_LETTER
        is_variable = _VARIABLE.fullmatch(word) and (word in self._followers or word not in self._keywords)
        if is_variable or word in vocabulary.constants or word in vocabulary.unknowns:
            return LexemeKind.LETTERS
        senses = [sense for _, sense in lexeme.phrases]
        if senses and any(s.frames or s.prefix or s.function or (s.infix and s.infix.can_be_sign) for s in senses):
            return LexemeKind.LEADER
        if word in self._leaders or (word in vocabulary.labels and word not in self._followers):
            return LexemeKind.LEADER
        if word in vocabulary.alternatives:
            return LexemeKind.ALTERNATIVE
        if (senses and any(sense.postfix in (None, "power") for sense in senses)) or word in vocabulary.decimal_words:
            return LexemeKind.JOINER
        if senses or word in self._followers or (lexeme.units and not word.isascii()):
            return LexemeKind.FOLLOWER
        if word.isascii() and word.isalpha() and word not in vocabulary.hedges.rounding_after:
            is_product = len(word) <= 4 and not self.spells_word(word)
            if is_product or (len(word) == 2 and not lexeme.spaced) or _X_BETWEEN_LETTERS.fullmatch(word):
                return LexemeKind.LETTERS
        return LexemeKind.WORD


def visible(text: str) -> str:
    """A word without its soft hyphens, joiners and direction marks."""
    return text if text.isascii() else text.translate(_WITHOUT_UNSEEN)


def _by_first_word(meanings: dict[str, Meaning]) -> dict[str, tuple[tuple[tuple[str, ...], Meaning], ...]]:
    grouped = defaultdict(list)
    for phrase in sorted(meanings, key=lambda phrase: -phrase.count(" ")):
        first, *rest = phrase.split()
        grouped[first].append((tuple(rest), meanings[phrase]))
    return {first: tuple(entries) for first, entries in grouped.items()}


@lru_cache(maxsize=256)
def lexicon_for(language: str) -> Lexicon:
    """A language that is not known gets symbolic math and no words."""
    return _lexicon(language_tag(language) or "und")


_lexicon = lru_cache(maxsize=256)(Lexicon)
