"""The terms of an item's responses: its numbers, and its words with their synonyms and misspellings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple
from unicodedata import numeric

from rapidfuzz import process
from rapidfuzz.distance import OSA

from authoring.engine.ideas.unspaced import UnspacedWord, unspaced_words
from authoring.engine.ideas.words import words_of
from authoring.engine.proposals import bare_text
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rule_kinds import PhraseRule
from scoring.engine.rules.denials import denying_word, find_denials
from scoring.engine.rules.phrases import PhraseIndex
from scoring.engine.word_lists import is_word, may_misspell

_MOST_WORDINGS = 6
_FEWEST_USES = 2
_LONGEST_SYNONYM = 3
_MOST_SLIPS = 2
_RARER = 3
_AFTER_A_LIST_NUMBER = (".", ")", "）", "、", ":", "：", "-")


class TermKind(Enum):
    NUMBER = auto()
    SUBJECT = auto()
    LETTERED = auto()
    """A word with the letter that tells which one is meant, as in "bulb B" and "x axis"."""
    GENERAL = auto()
    """A word such as "more", which means something only beside another term."""


class Use(NamedTuple):
    """One term in one response. Its places count the words, numbers and symbols before it."""

    term: str
    sentence: int
    clause: int
    first: int
    last: int
    is_denied: bool


class Terms:
    """A term is known by a key: a number's text, a word's stem, or the first of some synonyms."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.kinds: dict[str, TermKind] = {}
        self._spellings: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        """For each term and each of its wordings, how that was spelt."""
        self._meant = _corrections(readings)
        self.uses = [list(self._uses_in(*each)) for each in zip(readings, unspaced_words(readings), strict=True)]

    def wordings(self, term: str) -> tuple[str, ...]:
        """The commonest first. One that a single response has is left out."""
        by_use = sorted(self._spellings[term].values(), key=lambda spellings: -spellings.total())
        kept = by_use[:1] + [spellings for spellings in by_use[1:] if spellings.total() >= _FEWEST_USES]
        return tuple(spellings.most_common(1)[0][0] for spellings in kept[:_MOST_WORDINGS])

    def _uses_in(self, reading: Reading, unspaced: Sequence[UnspacedWord]) -> Iterator[Use]:
        places = list(accumulate(bool(lexeme.term) for lexeme in reading.lexemes))
        sentences = list(accumulate(kind in STOPS for kind in reading.kinds))
        links = reading.lexicon.vocabulary.denial.clause_words
        clauses = list(accumulate(word.kind == LexemeKind.COMMA or word.word in links for word in reading.lexemes))
        denials, counted = find_denials(reading), set[tuple[str, str]]()
        for first, last, term, kind, wording, spelling in self._terms_in(reading, unspaced):
            self.kinds.setdefault(term, kind)
            if (term, wording) not in counted:
                counted.add((term, wording))
                self._spellings[term][wording][spelling] += 1
            is_denied = denying_word(denials, first, last) is not None
            yield Use(term, sentences[first], clauses[first], places[first], places[last], is_denied)

    def _terms_in(
        self, reading: Reading, unspaced: Sequence[UnspacedWord]
    ) -> Iterator[tuple[int, int, str, TermKind, str, str]]:
        """Each with its first and last lexeme, its key and kind, and the key and spelling of its wording."""
        numbers: dict[int, tuple[int, str]] = {}
        for start, stretch in reading.stretches:
            for node in stretch.nodes:
                if node.is_literal:
                    numbers.setdefault(start + node.place[0], (start + node.place[1], bare_text(node)))
        words, lexemes, last = words_of(reading.lexicon), reading.lexemes, -1
        stems = tuple(lexeme.term for lexeme in lexemes)
        beginning_at, numbering = {word.first: word for word in unspaced}, list_numbering(lexemes)
        for at, lexeme in enumerate(lexemes):
            if at <= last or at in numbering:
                continue
            if (whole := beginning_at.get(at)) and not (at in numbers and numbers[at][0] >= whole.last):
                last, text = whole.last, whole.text
                if whole.is_term:
                    kind = TermKind.GENERAL if fold(text) in words.general else TermKind.SUBJECT
                    yield at, last, text, kind, text, text
                continue
            if at in numbers:
                last, text = numbers[at]
                if lexeme.kind != LexemeKind.ONE or last > at:
                    yield at, last, text, TermKind.NUMBER, text, text
                continue
            if not lexeme.is_word:
                continue
            runs = (stems[at : at + length] for length in range(_LONGEST_SYNONYM, 1, -1))
            if run := next((run for run in runs if run in words.synonyms), None):
                last, (term, wording) = at + len(run) - 1, words.synonyms[run]
                yield at, last, term, TermKind.SUBJECT, wording, wording
                continue
            meant = lexeme if words.is_small(lexeme) else self._meant.get(lexeme, lexeme)
            if not words.is_small(meant) and not meant.term.isdigit():
                term, _ = words.synonyms.get((meant.term,), (meant.term, ""))
                kind = TermKind.GENERAL if words.is_general(meant) else TermKind.SUBJECT
                written = meant if meant is lexeme or _is_forgiven(lexeme, meant, reading) else lexeme
                yield at, at, term, kind, written.term, written.spelling or written.word
                if kind == TermKind.SUBJECT:
                    yield from _with_letters(lexemes, at)


def list_numbering(lexemes: Sequence[Lexeme]) -> set[int]:
    """The places of the numbers in "1) heat it 2) stir it", which say nothing of the subject."""
    marked = [
        at
        for at, number in enumerate(lexemes[:-2])
        if lexemes[at + 1].text in _AFTER_A_LIST_NUMBER and lexemes[at + 2].word[:1].isalpha()
        if len(number.text) == 1 and number.text.isnumeric()
    ]
    counts_up = all(numeric(lexemes[at].text) == count for count, at in enumerate(marked, 1))
    return set(marked) if len(marked) > 1 and counts_up else set()


def _with_letters(lexemes: Sequence[Lexeme], at: int) -> Iterator[tuple[int, int, str, TermKind, str, str]]:
    """The word at a place, with the letter that is before it or after it."""
    word = lexemes[at]
    before = at - 2 if at > 1 and lexemes[at - 1].kind == LexemeKind.DASH and not word.spaced else at - 1
    if before >= 0 and lexemes[before].kind == LexemeKind.LETTERS and len(letter := lexemes[before].word) == 1:
        key = f"{letter} {word.term}"
        yield before, at, key, TermKind.LETTERED, key, f"{letter} {word.spelling or word.word}"
    after = lexemes[at + 1]
    # The article and the pronoun are letters too, so there only a capital A counts.
    if len(after.word) == 1 and after.spaced and (after.kind == LexemeKind.LETTERS or after.text == "A"):
        key = f"{word.term} {after.word}"
        yield at, at + 1, key, TermKind.LETTERED, key, f"{word.spelling or word.word} {after.word.upper()}"


def _corrections(readings: Sequence[Reading]) -> dict[Lexeme, Lexeme]:
    """For each misspelling, the real word that the item's other responses show to be meant."""
    meant = {}
    for lexicon in dict.fromkeys(reading.lexicon for reading in readings):
        lexemes = Counter(
            lexeme for reading in readings if reading.lexicon is lexicon for lexeme in reading.lexemes if lexeme.is_word
        )
        counts: Counter[str] = Counter()
        for lexeme, count in lexemes.items():
            counts[lexeme.word] += count
        by_word = {lexeme.word: lexeme for lexeme in lexemes}
        real = [word for word, count in counts.most_common() if count >= _FEWEST_USES and is_word(word, lexicon.tag)]
        for lexeme in lexemes:
            word = lexeme.word
            if len(word) >= 4 and not is_word(word, lexicon.tag):
                slips = min(len(word) // 3, _MOST_SLIPS)
                nearest = process.extractOne(word, real, scorer=OSA.distance, score_cutoff=slips)
                # What many write, or begin with another letter, is a term that the word list lacks, such as tRNA.
                is_slip = nearest and nearest[0][0] == word[0] and counts[nearest[0]] >= _RARER * counts[word]
                if nearest and is_slip and may_misspell(word, nearest[0], lexicon.tag):
                    meant[lexeme] = by_word[nearest[0]]
    return meant


def _is_forgiven(written: Lexeme, meant: Lexeme, reading: Reading) -> bool:
    """Whether a phrase rule takes the misspelling as it is, so that it need not be listed."""
    index = PhraseIndex({0: PhraseRule(phrase=meant.word)}, reading.lexicon)
    return bool(index.places([written, *reading.lexicon.read("")]))
