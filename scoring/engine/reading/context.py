"""Signs and words whose meaning the rest of a response decides: the ! of 5!, a limit's side, and the like."""

import re
from functools import lru_cache
from typing import Final

from scoring.engine.reading.expressions import LIMIT
from scoring.engine.reading.senses import CLOCK, Infix, Sense
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import Vocabulary

FROM_BELOW: Final = "from below"
FROM_ABOVE: Final = "from above"
SIDE_WORD: Final = Lexeme(LexemeKind.WORD, "word", "", spaced=True, is_word=True, is_ordinary=True)
"""What stands in math for each word of a limit's side."""
_FACTORIAL: Final = Lexeme(LexemeKind.FOLLOWER, "!", "!", spaced=False, width=1)
_FACTORIAL.in_math = _FACTORIAL
_CLOCK_COLON: Final = Lexeme(
    LexemeKind.SYMBOL,
    ":",
    ":",
    spaced=False,
    phrases=(((), Sense(Infix(CLOCK, 0, is_symbol=True))),),
    width=1,
)
_CLOCK_COLON.in_math = _CLOCK_COLON
_TIME_OF_DAY: Final = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-4]):[0-5]\d(?![\d:])")
_MINUTES: Final = re.compile(":[0-5]")
"""It only saves time: a search for one character skips over prose."""
_MARK_AFTER_NUMBER: Final = re.compile("n!(?!!)")
_SIGNED_NUMBER: Final = re.compile("h?(?:n(?:sn)?|[cf])")
_LARGEST_USUAL_FACTORIAL: Final = 12
_REACH: Final = 30
_LONGEST_SIDE: Final = 5


def possible_factorials(lexemes: list[Lexeme], kinds: str) -> list[int]:
    """The places of the marks that may be a factorial or an exclamation. Before an operator, one is a factorial."""
    places = [found.start() + 1 for found in _MARK_AFTER_NUMBER.finditer(kinds)]
    return [
        at
        for at in places
        if lexemes[at].width == 1
        and lexemes[at - 1].word.isdigit()
        and kinds[at + 1] not in (LexemeKind.SYMBOL, LexemeKind.DASH)
    ]


def mark_factorials(lexemes: list[Lexeme], kinds: str, vocabulary: Vocabulary, *, is_likelier: bool) -> None:
    """Marks those that are more likely factorials than exclamations, or else the others."""
    places = possible_factorials(lexemes, kinds)
    is_counting = bool(places) and any(lexeme.word in vocabulary.factorial_words for lexeme in lexemes)
    for at in [at for at in places if _is_factorial(lexemes, at, is_counting=is_counting) == is_likelier]:
        lexemes[at] = _FACTORIAL


def _is_factorial(lexemes: list[Lexeme], at: int, *, is_counting: bool) -> bool:
    """As in "5!", "n = 5!", "6!/5!" and "there are 5! ways", but not in "it is 5!" or "2 + 3 = 5!"."""
    digits = lexemes[at - 1].word
    if len(digits) > 2 or int(digits) > _LARGEST_USUAL_FACTORIAL:
        return False
    start = at - 1
    while start > max(at - _REACH, 0) and lexemes[start - 1].kind != LexemeKind.STOP:
        start -= 1
    before = lexemes[start : at - 1]
    is_result = len(before) > 2 and before[-1].word == "=" and before[-3].kind != LexemeKind.WORD
    is_wordless = not any(lexeme.is_word and len(lexeme.word) > 1 for lexeme in before)
    is_operand = len(before) > 1 and before[-2].word == "!" and before[-1].kind == LexemeKind.SYMBOL
    has_own_stop = lexemes[at + 1].text in (".", ",")
    return is_operand or has_own_stop or (not is_result and (is_wordless or is_counting))


def mark_times_of_day(lexemes: list[Lexeme], text: str, vocabulary: Vocabulary) -> None:
    """Marks the colon of "at 4:30" and "4:30 pm", which state neither 30 nor a ratio. "At 12:4 = 3" divides."""
    for at in range(1, len(lexemes) - 2) if _MINUTES.search(text) and _TIME_OF_DAY.search(text) else ():
        if lexemes[at].word == ":" and lexemes[at].width == lexemes[at + 1].width - 1 == 1:
            after = lexemes[at + 2]
            is_named = lexemes[at - 2].word in vocabulary.clock_words or after.word in vocabulary.clock_words
            if is_named and after.word != "=" and _TIME_OF_DAY.match(f"{lexemes[at - 1].text}:{lexemes[at + 1].text}"):
                lexemes[at] = _CLOCK_COLON


def mark_sides(lexemes: list[Lexeme], vocabulary: Vocabulary) -> None:
    """Gives each limit the side that its clause names in words, such as "from the left"."""
    limits: list[int] = []
    sides: list[tuple[range, str]] = []
    for at, lexeme in enumerate(lexemes):
        if lexeme.word == LIMIT:
            limits.append(at)
        elif lexeme.kind in STOPS or lexeme.word in vocabulary.breaks:
            if len(limits) == len(sides):  # One limit with two sides is taken from both.
                for limit, (places, side) in zip(limits, sides, strict=True):
                    lexemes[limit] = _with_side(lexemes[limit], side)
                    for place in places if places.start > limit else range(0):
                        lexemes[place] = _as_side_word(lexemes[place])
            limits, sides = [], []
        elif not (sides and at in sides[-1][0]):
            sides += _sides_at(lexemes, at, vocabulary)


def _sides_at(lexemes: list[Lexeme], at: int, vocabulary: Vocabulary) -> list[tuple[range, str]]:
    """The side whose words begin at a place, with any "of" after them. "From the left and right" names none."""
    words = [lexeme.word for lexeme in lexemes[at : at + _LONGEST_SIDE + 4]]
    for length in range(min(_LONGEST_SIDE, len(words) - 1), 0, -1):
        phrase = " ".join(words[:length])
        if phrase in vocabulary.from_below or phrase in vocabulary.from_above:
            others = vocabulary.from_above if phrase in vocabulary.from_below else vocabulary.from_below
            names_other = any(other.split()[-1] in words[length + 1 : length + 3] for other in others)
            if words[length] in vocabulary.and_words and names_other:
                return []
            has_of = words[length] in vocabulary.denial.prepositions
            return [(range(at, at + length + has_of), FROM_BELOW if phrase in vocabulary.from_below else FROM_ABOVE)]
    return []


@lru_cache(maxsize=256)
def _with_side(limit: Lexeme, side: str) -> Lexeme:
    """The side is kept as its spelling. There is one such lexeme for each side, so that stretches can be cached."""
    sided = Lexeme(
        limit.kind, limit.word, limit.text, limit.spaced, limit.term, is_word=True, spelling=side,
        phrases=limit.phrases, width=limit.width,
    )  # fmt: skip
    sided.in_math = sided
    return sided


def _as_side_word(word: Lexeme) -> Lexeme:
    """Phrase rules still find it, but it does not end the math."""
    return Lexeme(
        LexemeKind.FOLLOWER, word.word, word.text, word.spaced, word.term, is_word=word.is_word,
        spelling=word.spelling, in_math=SIDE_WORD, width=word.width,
    )  # fmt: skip


def spoken_intervals(lexemes: list[Lexeme], vocabulary: Vocabulary) -> list[tuple[int, int, int]]:
    """Each "between 2 and 9", as the places of its first word, of its "and" and of its last number."""
    found = []
    for at, lexeme in enumerate(lexemes):
        if lexeme.word in vocabulary.hedges.ranges:
            link = _after_number(lexemes, at + 1)
            end = _after_number(lexemes, link + 1) if link else 0
            if end and lexemes[link].word in vocabulary.and_words:
                found.append((at, link, end - 1))
    return found


def _after_number(lexemes: list[Lexeme], start: int) -> int:
    """The place after a number such as -2 or 1/2, or 0 if none starts here."""
    kinds = "".join([lexeme.kind for lexeme in lexemes[start : start + 4]])
    number = _SIGNED_NUMBER.match(kinds)
    return start + number.end() if number else 0


def doubtful_negations(lexemes: list[Lexeme], vocabulary: Vocabulary) -> list[int]:
    """The "plus" of the spoken "ya plus d'oxygène", which more likely means "no more" than "more"."""
    words = vocabulary.denial
    places = []
    for at, lexeme in enumerate(lexemes):
        if at and lexeme.word in words.second_halves:
            verb = lexemes[at - 1].word
            # With its subject, as in "il y a plus", it is written French, which would have a "ne".
            is_spoken = f"{lexemes[at - 2].word} {verb}" in words.doubtful_halves
            is_spoken = is_spoken and lexemes[at - 3].word not in words.subjects
            after = lexemes[at + 1 : at + _REACH // 3]
            compares = any(later.word in words.complements for later in after)
            counts = any(later.kind in (LexemeKind.NUMBER, LexemeKind.NUMBER_WORD) for later in after[:2])
            if (is_spoken or verb in words.doubtful_halves) and not (compares or counts):
                places.append(at)
    return places
