"""Numbers that are no answer: a bound, an end of a range, one of a choice, and a note on rounding or on sureness."""

import re
from enum import Enum
from functools import lru_cache
from typing import Final

from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.objects.lists import subject_of
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind
from scoring.engine.rules.clauses import first_words

_LONGEST_PHRASE: Final = 4
_MOST_BETWEEN_CHOICES: Final = 6
_CHANGE_REACH: Final = 6
_LONGEST_ARRAY: Final = 40
_KINDS_IN_ARRAYS: Final = (
    LexemeKind.NUMBER + LexemeKind.FRACTION + LexemeKind.DASH + LexemeKind.SYMBOL + LexemeKind.COMMA
)
_FEW_NUMBERS: Final = re.compile(r"n(?:[,.jvaw]?n){1,2}[.!]+")
"""The kinds of a response that may be nothing but a short list, such as "12, 15"."""
_LIST_MARKS: Final = frozenset(",;?")


class Hedge(Enum):
    BOUND = "more than 12, or between 10 and 12"
    ROUNDING = "to 2 decimal places"
    SURENESS = "100% sure"


class Stated:
    """A statement, with its first lexeme, which may be a currency sign, and the one after its last."""

    def __init__(self, node: Node, start: int, first: int, end: int) -> None:
        self.node = node
        self.start = start
        self.first = first
        self.end = end


def stated_math(reading: Reading) -> list[Stated]:
    stated: list[Stated] = []
    for start, statement in reading.statements():
        first = start + statement.node.first
        sign = reading.lexemes[first - 1]
        is_free = not stated or stated[-1].end < first
        if is_free and sign.kind == LexemeKind.LEADER and sign.units and not sign.is_word:
            first -= 1
        stated.append(Stated(statement.node, start, first, start + statement.node.last + 1))
    return stated


def hedge_of(reading: Reading, stated: list[Stated], at: int) -> Hedge | None:
    words, math = reading.lexicon.vocabulary.hedges, stated[at]
    if math.node.op == Op.RELATION:
        return Hedge.BOUND if subject_of(math.node) and _starts_index(reading, stated, at) else None
    if _is_on_rounding(reading, math):
        return Hedge.ROUNDING
    if math.node.unit == "%" and reading.lexemes[math.end].word in words.sureness:
        return Hedge.SURENESS
    is_bound = _follows_bound(reading, math) or (_precedes_bound(reading, math) and not _has_math_soon(stated, at))
    is_in_range = _starts_range(reading, stated, at) or (at > 0 and _starts_range(reading, stated, at - 1))
    return Hedge.BOUND if is_bound or is_in_range else None


def _follows_bound(reading: Reading, math: Stated) -> bool:
    """As in "more than about 12". A * in a listed phrase stands for any one word, as in "plus * que"."""
    words, lexemes = reading.lexicon.vocabulary.hedges, reading.lexemes
    first = math.first - (lexemes[math.first - 1].word in words.approximations)
    has_gap = first >= 3 and f"{lexemes[first - 3].word} * {lexemes[first - 1].word}" in words.bounds_before
    if has_gap or follows_phrase(lexemes, first, words.bounds_before):
        return not _is_name_or_unit(lexemes, first - 1 - (lexemes[first - 1].word == "."))
    return follows_phrase(lexemes, first, words.bounds_or_results) and not (
        _follows_verb(reading, first, 0, words.changes) or _follows_verb(reading, first, 0, words.totals)
    )


def _is_name_or_unit(lexemes: list[Lexeme], at: int) -> bool:
    """As in "Ann gives Max 15" and "it took 5 min. 15 were left"."""
    word, before = lexemes[at], lexemes[at - 1]
    if word.units:
        return before.kind in (LexemeKind.NUMBER, LexemeKind.NUMBER_WORD)
    return word.text == "Max" and (before.kind not in STOPS or lexemes[at + 1].word == ".")


def _precedes_bound(reading: Reading, math: Stated) -> bool:
    """As in "12 or more" and "12 sweets or more"."""
    bounds, lexemes = reading.lexicon.vocabulary.hedges.bounds_after, reading.lexemes
    if _begins_phrase(lexemes, math.end, bounds):
        return True
    return lexemes[math.end].is_ordinary and _begins_phrase(lexemes, math.end + 1, bounds)


def belong_together(reading: Reading, left: Stated, right: Stated) -> bool:
    """Whether neither of two neighbours is an answer alone: "15 or 12", "5 to 7", "[1 3]" and "7 remainder 2"."""
    between = reading.lexemes[left.end : right.first]
    if len(between) > _MOST_BETWEEN_CHOICES or any(lexeme.kind in STOPS for lexeme in between[1:]):
        return False
    vocabulary = reading.lexicon.vocabulary
    if " ".join([lexeme.word for lexeme in between if lexeme.term][-2:]) in vocabulary.hedges.remainders:
        return True
    if _is_bare_range(reading, left, right) or _are_entries(reading, left, right):
        return True
    words = [lexeme.word for lexeme in between]
    is_choice = (
        not vocabulary.alternatives.isdisjoint(words)
        or _are_both_offered(reading, left, right)
        or (bool(_FEW_NUMBERS.fullmatch(reading.kinds)) and (_LIST_MARKS | vocabulary.and_words).issuperset(words))
    )
    is_argued = not (vocabulary.conclusion_words.isdisjoint(words) and vocabulary.reason_words.isdisjoint(words))
    return is_choice and not is_argued and not may_be_same(result_of(left.node), result_of(right.node))


def may_be_same(left: Node, right: Node) -> bool:
    """Whether one may restate the other, as in "1/2 or 50%" and "2 kg or 2000 g"."""
    if left.key == right.key or (left.unit and right.unit and left.unit != right.unit):
        return True
    values = [value_of(left), value_of(right)]
    if values[0] is None or values[1] is None:
        return not (left.is_literal or right.is_literal) and Op.RELATION not in (left.op, right.op)
    # A decimal may be the other one, rounded or cut short.
    places = [len(node.text.partition(".")[2]) + 2 * (node.unit == "%") for node in (left, right)]
    rounding = 10.0 ** -min(filter(None, places), default=99) if left.op != right.op or left.unit != right.unit else 0
    return are_close(values[0], values[1]) or abs(values[0] - values[1]) < rounding


def result_of(node: Node) -> Node:
    """The 48 of 32+16=48."""
    if node.op != Op.RELATION or node.text[-1] not in "=≈":
        return node
    first, last = node.args[0], node.args[-1]
    return first if first.is_literal and not last.is_literal else last


def _is_on_rounding(reading: Reading, math: Stated) -> bool:
    words = reading.lexicon.vocabulary.hedges
    if follows_phrase(reading.lexemes, math.first, words.rounding_before):
        return True
    if reading.lexemes[math.end].word in words.precision.get(reading.lexemes[math.first - 1].word, ()):
        return True
    first = reading.lexemes[math.first]
    is_count = first.term.isdigit() and len(first.term) <= 2  # The reader may take "3 s.f." for 3 seconds.
    return is_count and _begins_phrase(reading.lexemes, math.first + 1, words.rounding_after)


def _starts_range(reading: Reading, stated: list[Stated], at: int) -> bool:
    vocabulary, low = reading.lexicon.vocabulary, stated[at]
    before = reading.lexemes[low.first - 1]  # Before the first lexeme stands the last, which is a stop.
    links = vocabulary.hedges.ranges.get(before.word, ())
    if not links:
        return False
    is_from_to = not vocabulary.hedges.range_links.isdisjoint(links)
    if is_from_to and _follows_verb(reading, low.first, stated[at - 1].end if at else 0, vocabulary.hedges.changes):
        return False
    if any(lexeme.word in links for lexeme in reading.lexemes[low.first : low.end]):
        return True  # The reader takes "2 to 5" for a ratio.
    if not _has_math_soon(stated, at):
        return False
    return reading.lexemes[stated[at + 1].first - 1].word in links


def _starts_index(reading: Reading, stated: list[Stated], at: int) -> bool:
    """As in "from i=1 to 3"."""
    return at + 1 < len(stated) and stated[at + 1].first == stated[at].end + 1 and _starts_range(reading, stated, at)


def _follows_verb(reading: Reading, first: int, earliest: int, verbs: frozenset[str]) -> bool:
    """Whether one of some verbs, such as "adds" or "rose", comes shortly before a lexeme, in its sentence."""
    for lexeme in reversed(reading.lexemes[max(first - _CHANGE_REACH, earliest) : first]):
        if lexeme.kind in STOPS or lexeme.word in reading.lexicon.vocabulary.breaks:
            break
        if lexeme.word in verbs:
            return True
    return False


def _is_bare_range(reading: Reading, low: Stated, high: Stated) -> bool:
    """As in "it is 5 to 7", which may also be a ratio."""
    vocabulary, before = reading.lexicon.vocabulary, reading.lexemes[low.first - 1]
    words = vocabulary.hedges
    if high.first == low.end + 1 and reading.lexemes[low.end].word in words.range_signs:
        return not _is_rounded(low.node, high.node)
    if high.first != low.end + 1 or reading.lexemes[low.end].word not in words.range_links:
        return False
    is_opened = before.word in words.range_or_ratio_words and not _follows_verb(reading, low.first, 0, words.changes)
    start = low.node.args[1] if subject_of(low.node) else low.node
    is_rising = start.op == high.node.op == Op.NUMBER and (value_of(start) or 0) < (value_of(high.node) or 0)
    return is_rising and (is_opened or before.kind in STOPS or before.word in vocabulary.denial.copulas)


def _is_rounded(exact: Node, rough: Node) -> bool:
    """Whether the sign between them means "about", as in "14.9 ~ 15", "148 ~ 150" and "44/3 ~ 15"."""
    value, rounded = value_of(result_of(exact)), value_of(rough)
    if value is None or rounded is None or result_of(exact).op != Op.NUMBER or value >= rounded:
        return True
    whole, _, decimals = rough.text.partition(".")
    places = len(decimals) or len(whole.rstrip("0")) - len(whole)
    return abs(value - rounded) <= min(10.0 ** -max(places, -9) / 2, abs(rounded) / 20)


def _are_both_offered(reading: Reading, left: Stated, right: Stated) -> bool:
    """As in "could be 12 could be 15"."""
    offers, lexemes = reading.lexicon.vocabulary.hedges.offers, reading.lexemes
    if not follows_phrase(lexemes, right.first, offers):
        return False
    return bool(offers.intersection(phrases_before(lexemes, right.first), phrases_before(lexemes, left.first)))


def _are_entries(reading: Reading, left: Stated, right: Stated) -> bool:
    """As in "[1 3]" and "[1 2; 3 4]", whose brackets hold nothing but numbers."""
    if reading.kinds[left.end : right.first] not in ("", LexemeKind.COMMA):
        return False
    before = reading.kinds[max(left.first - _LONGEST_ARRAY, 0) : left.first]
    return before.rstrip(_KINDS_IN_ARRAYS).endswith(LexemeKind.OPEN) and right.node.op != Op.RELATION


def _has_math_soon(stated: list[Stated], at: int) -> bool:
    return at + 1 < len(stated) and stated[at + 1].first - stated[at].end <= 3


def phrases_before(lexemes: list[Lexeme], end: int) -> list[str]:
    """The last word before a place, the last two words, and so on."""
    words = [lexeme.word for lexeme in lexemes[max(end - _LONGEST_PHRASE, 0) : end]]
    return [" ".join(words[start:]) for start in range(len(words))]


def follows_phrase(lexemes: list[Lexeme], end: int, phrases: frozenset[str]) -> bool:
    """Whether one of some phrases stands just before a place."""
    return lexemes[end - 1].word in _last_words(phrases) and not phrases.isdisjoint(phrases_before(lexemes, end))


@lru_cache(maxsize=256)
def _last_words(phrases: frozenset[str]) -> frozenset[str]:
    return frozenset([phrase.split()[-1] for phrase in phrases])


def _begins_phrase(lexemes: list[Lexeme], start: int, phrases: frozenset[str]) -> bool:
    """Full stops are left out, for the sake of "d.p."."""
    if lexemes[start].word not in first_words(phrases):
        return False
    words = [lexeme.word for lexeme in lexemes[start : start + _LONGEST_PHRASE] if lexeme.word != "."]
    return any(" ".join(words[: end + 1]) in phrases for end in range(len(words)))
