"""Reads one number, however it is written: digits, words, a fraction in words, a mixed number."""

import re
from decimal import Decimal
from typing import Final

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.attempt import Ambiguity, Attempt
from scoring.engine.reading.expressions import Node, Op, fraction, mixed, number
from scoring.engine.reading.numbers.number_words import leading_number
from scoring.engine.reading.numbers.numerals import MAX_DIGITS, NumberStyle, recurring_decimal
from scoring.engine.reading.numbers.subunits import SUBUNITS
from scoring.engine.reading.senses import ARITHMETIC, FRACTION
from scoring.engine.reading.tokens import Lexeme, LexemeKind

_SPELLED: Final = (LexemeKind.NUMBER_WORD, LexemeKind.ONE, LexemeKind.ORDINAL)
_NUMBERS: Final = frozenset((*_SPELLED, LexemeKind.NUMBER, LexemeKind.FRACTION))
_ENDS_PHRASE: Final = (LexemeKind.STOP, LexemeKind.COMMA, LexemeKind.WORD)
_OPERATORS: Final = (LexemeKind.SYMBOL, LexemeKind.DASH)
_MAY_OPERATE: Final = frozenset((*_OPERATORS, LexemeKind.JOINER, LexemeKind.LEADER))
_LONGEST_NUMBER: Final = 24
_MOST_GROUPS: Final = 3
_GROUP: Final = re.compile(r"\d{3}(?:\.\d+)?")


def read_quantity(attempt: Attempt, at: int) -> Node | None:
    """The number that starts at a lexeme. None where the words are no number, as in "the one who"."""
    lexemes = attempt.lexemes
    if lexemes[at].kind == LexemeKind.FRACTION:
        return _fraction_glyph(lexemes[at], at)
    if lexemes[at].kind == LexemeKind.NUMBER and not _may_go_on(attempt, at + 1):
        return number(lexemes[at].word, at, at)
    if lexemes[at].kind == LexemeKind.NUMBER_WORD and _stands_alone(attempt, at):
        return number(str(lexemes[at].value), at, at)
    if lexemes[at].word in attempt.lexicon.vocabulary.articles and lexemes[at + 1].kind not in _NUMBERS:
        if lexemes[at + 1].units and (part := _mixed(attempt, number("1", at, at))):  # "An hour and a half."
            return part
        if _begins_measure(attempt, at + 1):
            return number("1", at, at)
        if lexemes[at].kind != LexemeKind.ONE:
            return None
    if spelled := _fraction_in_words(attempt, at):
        return _of_scale(attempt, spelled)
    whole = _cardinal(attempt, at)
    if not whole or (whole.last == at and lexemes[at].kind == LexemeKind.ONE and not _one_is_number(attempt, at)):
        return None
    if _ordinal_ending(attempt, whole.last + 1):
        # The ending in 3/8ths changes nothing, but 3rd alone is no number.
        whole.last += 1
        bars = (sense.infix for back in (1, 2) for words, sense in lexemes[at - back].phrases if len(words) == back - 1)
        return whole if any(bar and bar.symbol == FRACTION for bar in bars) else None
    with_part = _mixed(attempt, whole)
    return _of_scale(attempt, with_part) if with_part else whole


def _begins_measure(attempt: Attempt, at: int) -> bool:
    """Whether the unit at a lexeme goes on as in "an hour and 30 minutes"."""
    larger, joiner, smaller = attempt.lexemes[at], attempt.lexemes[at + 1], attempt.lexemes[at + 3]
    if not (larger.units and smaller.units and joiner.word in attempt.lexicon.vocabulary.mixed_joiners):
        return False
    return smaller.units[-1][1] in SUBUNITS.get(larger.units[-1][1], ())


def _stands_alone(attempt: Attempt, at: int) -> bool:
    """Whether a number word is all of its number."""
    after = attempt.lexemes[at + 1]
    return not after.may_extend_number and after.word not in attempt.lexicon.vocabulary.number_joiners


def _may_go_on(attempt: Attempt, at: int) -> bool:
    """Whether the digits before this lexeme may be only the start of a number. Mostly they are all of it."""
    lexeme, vocabulary = attempt.lexemes[at], attempt.lexicon.vocabulary
    if lexeme.kind in _NUMBERS or lexeme.word in vocabulary.ordinal_endings:
        return True
    after = attempt.lexemes[at + 1]
    if lexeme.kind == LexemeKind.DASH:
        return after.kind in _SPELLED
    if lexeme.word in vocabulary.mixed_joiners:
        if is_slash(attempt.lexemes[at - 2]):  # "1/3 and 2/5"
            return False
        if after.kind == LexemeKind.NUMBER:
            return is_slash(attempt.lexemes[at + 2]) or attempt.lexemes[at + 2].may_extend_number
        return after.kind in _NUMBERS or after.word in vocabulary.articles
    return (
        lexeme.word in vocabulary.whole_words
        or (lexeme.kind == LexemeKind.FOLLOWER and after.word in vocabulary.mixed_joiners)
        or lexeme.word in vocabulary.decimal_words
        or lexeme.word in vocabulary.recurring_words
        or lexeme.word in vocabulary.doubtful_denominators
    )


def is_slash(lexeme: Lexeme) -> bool:
    infix = lexeme.phrases[0][1].infix if lexeme.kind == LexemeKind.SYMBOL else None
    return infix is not None and infix.symbol == FRACTION


def _is_integer(lexeme: Lexeme) -> bool:
    return lexeme.kind == LexemeKind.NUMBER and lexeme.word.isdigit()


def _fraction_glyph(lexeme: Lexeme, at: int) -> Node:
    *whole, top, bottom = (number(digits, at, at) for digits in lexeme.word.replace("/", " ").split())
    part = fraction(top, bottom, sealed=True)
    return mixed(whole[0], part) if whole else part


def _ordinal_ending(attempt: Attempt, at: int) -> bool:
    lexeme = attempt.lexemes[at]
    is_close = not lexeme.spaced or (len(lexeme.word) == 3 and lexeme.word.endswith("s"))  # "10 ths"
    return is_close and lexeme.word in attempt.lexicon.vocabulary.ordinal_endings


def _cardinal(attempt: Attempt, at: int) -> Node | None:
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    if lexemes[at].kind == LexemeKind.NUMBER:
        digits, last = _spaced_groups(attempt, at)
    elif lexemes[at].word in vocabulary.decimal_words and lexemes[at + 1].kind == LexemeKind.NUMBER_WORD:
        digits, last = "0", at - 1
    else:
        value, last, is_ordinal = _spelled(attempt, at)
        if last < at or is_ordinal:
            return None
        digits = str(value)
    if lexemes[last + 1].word in vocabulary.decimal_words and digits.isdigit():
        digits, last = _decimals_in_words(attempt, digits, last)
    if last < at:
        return None
    if lexemes[last + 1].word in vocabulary.recurring_words and "." in digits and "(" not in digits:
        digits, last = _recurring(attempt, digits, lexemes[last].text), last + 1
    scale = lexemes[last + 1]
    if (
        scale.kind == LexemeKind.NUMBER_WORD
        and scale.word in vocabulary.scales
        and len(digits) < 20
        and "(" not in digits
    ):
        digits, last = NumberStyle().canonical(f"{Decimal(digits) * scale.value:f}"), last + 1
    return number(digits, at, last)


def _spaced_groups(attempt: Attempt, at: int) -> tuple[str, int]:
    """The digits and last lexeme of the number at a place, which may be all of "12 500"."""
    lexemes, head = attempt.lexemes, attempt.lexemes[at]
    last = at
    while last - at < _MOST_GROUPS and lexemes[last].text.isdigit() and _is_group(lexemes[last + 1]):
        last += 1
    before, after = lexemes[at - 1], lexemes[last + 1]
    is_in_row = LexemeKind.NUMBER in (before.kind, after.kind) or (len(head.text) == 3 and last > at + 1)
    is_claimed = is_slash(before) or is_slash(after) or before.word == "^" or _ordinal_ending(attempt, last + 1)
    if last == at or len(head.text) > 3 or head.text.startswith("0") or is_in_row or is_claimed:
        return head.word, at
    # In "24 x 3 = 72 120 - 72" one step ends and the next begins.
    is_between_steps = after.kind in _OPERATORS or after.word == "x" or any(sense.infix for _, sense in after.phrases)
    if not attempt.choose(Ambiguity.ONE_NUMBER_OR_TWO, not is_between_steps):
        return head.word, at
    return NumberStyle().canonical("".join([lexeme.text for lexeme in lexemes[at : last + 1]])), last


def _is_group(lexeme: Lexeme) -> bool:
    return lexeme.width == len(lexeme.text) + 1 and _GROUP.fullmatch(lexeme.text) is not None


def _recurring(attempt: Attempt, digits: str, written: str) -> str:
    """Words do not say which digits recur. In sixths and twelfths it is the last, and in elevenths it is both."""
    whole, _, decimals = digits.partition(".")
    decimals += "0" * (len(written) - len(written.rstrip("0")))
    last_alone = recurring_decimal(whole, decimals[:-1], decimals[-1])
    together = recurring_decimal(whole, "", decimals)
    if last_alone == together or len(decimals) > MAX_DIGITS:
        return last_alone
    is_last_likelier = decimals[-1] == decimals[-2] or (decimals[-1] in "36" and int(decimals) % 9 != 0)
    return last_alone if attempt.choose(Ambiguity.RECURRING_DIGITS, is_last_likelier) else together


def _spelled(attempt: Attempt, at: int, *, with_ordinal: bool = True) -> tuple[int, int, bool]:
    """The value and last lexeme of the number words at a place, and whether they end in an ordinal."""
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    if lexemes[at].kind not in _SPELLED:
        return 0, at - 1, False
    places: list[int] = []
    index = at
    while lexemes[index].kind in _SPELLED and len(places) < _LONGEST_NUMBER:
        if lexemes[index].kind == LexemeKind.ORDINAL and not with_ordinal:
            break
        places.append(index)
        index += 1
        if lexemes[index - 1].kind == LexemeKind.ORDINAL:
            break
        if lexemes[index].kind == LexemeKind.DASH and not lexemes[index].spaced and not lexemes[index + 1].spaced:
            index += 1
        joined_to = vocabulary.number_joiners.get(lexemes[index].word, ())
        if (
            lexemes[places[-1]].word in joined_to
            and lexemes[index + 1 + (lexemes[index + 1].kind == LexemeKind.DASH)].value
        ):
            places.append(index)
            index += 1 + (lexemes[index + 1].kind == LexemeKind.DASH)
    if not places:
        return 0, at - 1, False
    if len(places) > 1 and (found := leading_number([lexemes[place].spelling for place in places], vocabulary)):
        return found.value, places[found.words - 1], found.is_ordinal
    return lexemes[at].value, at, lexemes[at].kind == LexemeKind.ORDINAL


def _decimals_in_words(attempt: Attempt, whole: str, last: int) -> tuple[str, int]:
    decimals, end = "", last + 1
    if _is_integer(attempt.lexemes[end + 1]):
        decimals, end = attempt.lexemes[end + 1].text, end + 1
    while attempt.lexemes[end + 1].kind in (LexemeKind.NUMBER_WORD, LexemeKind.ONE) and len(decimals) < MAX_DIGITS:
        if attempt.lexemes[end + 1].word in attempt.lexicon.vocabulary.scales:
            break
        value, end, _ = _spelled(attempt, end + 1, with_ordinal=False)
        decimals += str(value)
    return (NumberStyle().canonical(f"{whole}.{decimals}"), end) if decimals else (whole, last)


def _fraction_in_words(attempt: Attempt, at: int) -> Node | None:
    """Such as "three-fifths", "a third", "3 8ths" and "half"."""
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    head = lexemes[at]
    if head.kind == LexemeKind.ORDINAL:
        is_half = head.value == 2 and head.is_denominator and not head.word.endswith("s")
        return fraction(number("1", at, at), number("2", at, at), sealed=True) if is_half else None
    if _is_integer(head) or head.word in vocabulary.articles:
        top, last = head.word if head.kind == LexemeKind.NUMBER else "1", at
        if is_slash(lexemes[at - 1]):
            return None
    else:
        value, last, is_ordinal = _spelled(attempt, at)
        if is_ordinal:  # "Three hundredths" is 3/100, not the 300th.
            value, last, _ = _spelled(attempt, at, with_ordinal=False)
        if last < at:
            return None
        top = str(value)
    start = last + 1 + (lexemes[last + 1].kind == LexemeKind.DASH and not lexemes[last + 1].spaced)
    if _is_integer(lexemes[start]) and start == last + 1 and _ordinal_ending(attempt, start + 1):
        bottom, end = lexemes[start].word, start + 1
    elif below := vocabulary.doubtful_denominators.get(lexemes[start].word):
        if len(top) > 1 or int(top) >= below:
            return None
        # "3 eights are 24"
        is_worked_out = str(int(top) * below) in (lexemes[start + 2].term, lexemes[start + 3].term)
        if is_worked_out or not attempt.choose(Ambiguity.FRACTION_OR_MULTIPLE, True):
            return None
        bottom, end = str(below), start
    else:
        value, end, is_ordinal = _spelled(attempt, start)
        if not (is_ordinal and lexemes[end].is_denominator):
            return None
        bottom = str(value)
    # "A third person" and "the twenty fifth" count places, not parts.
    is_sure = lexemes[end].word.endswith("s") or lexemes[end].word in vocabulary.denominators
    is_sure = (
        is_sure or not vocabulary.ordinals_are_denominators or (top == "1" and head.word not in vocabulary.articles)
    )
    names_a_thing = lexemes[end + 1].is_ordinary
    is_place = head.kind == LexemeKind.NUMBER_WORD and len(top) > 1
    if bottom in ("0", "1") or (not is_sure and (names_a_thing or is_place)):
        return None
    end += lexemes[end + 1].word in vocabulary.after_denominators
    return fraction(number(top, at, last), number(bottom, start, end), sealed=True)


def _of_scale(attempt: Attempt, part: Node) -> Node:
    """The number that "half a million" is, or else the fraction as it was."""
    vocabulary = attempt.lexicon.vocabulary
    last = part.last + 1 + (attempt.lexemes[part.last + 1].word in vocabulary.articles)
    scale = attempt.lexemes[last]
    if scale.word in vocabulary.scales:
        value = (literal_value(part) or 0) * scale.value
        if value and value.denominator == 1:
            return number(str(value), part.first, last)
    return part


def _one_is_number(attempt: Attempt, at: int) -> bool:
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    before, after = lexemes[at - 1], lexemes[at + 1]
    if after.kind in _OPERATORS and (after.spaced or not lexemes[at + 2].is_word):
        return True
    if lexemes[at].word in vocabulary.articles:
        is_operator = any(sense.infix and not words for words, sense in after.phrases)
        return is_operator or bool(after.units) or after.kind in (LexemeKind.STOP, LexemeKind.COMMA, LexemeKind.CLOSE)
    is_described = before.is_ordinary and lexemes[at - 2].word in vocabulary.determiners
    return not (before.word in vocabulary.determiners or is_described or after.word in vocabulary.after_pronouns)


def _mixed(attempt: Attempt, whole: Node) -> Node | None:
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    before, at = lexemes[whole.first - 1], whole.last + 1
    if not whole.text.isdigit() or is_slash(before) or before.word == "^":
        return None
    # "2 wholes and 3/4", and "two hours and a half".
    units = lexemes[at].units if lexemes[at].kind == LexemeKind.FOLLOWER else ()
    at += bool(units) or lexemes[at].word in vocabulary.whole_words
    is_joined = lexemes[at].word in vocabulary.mixed_joiners
    at += is_joined
    part: Node | None = None
    if lexemes[at].kind == LexemeKind.FRACTION:
        part = _fraction_glyph(lexemes[at], at)
    elif _is_integer(lexemes[at]) and is_slash(lexemes[at + 1]) and _is_integer(lexemes[at + 2]):
        is_division = lexemes[at + 1].spaced and (
            is_joined or lexemes[at + 3].kind in (LexemeKind.SYMBOL, LexemeKind.JOINER)
        )
        if not (is_division or is_slash(lexemes[at + 3]) or lexemes[at + 3].word.startswith("^")):
            last = at + 2 + _ordinal_ending(attempt, at + 3)
            part = fraction(number(lexemes[at].word, at, at), number(lexemes[at + 2].word, at + 2, last))
    elif is_joined:
        part = _fraction_in_words(attempt, at)
    if not part or part.op != Op.QUOTIENT:
        return None
    if units and not (is_joined and part.is_sealed and lexemes[part.last + 1].kind in _ENDS_PHRASE):
        return None
    top, bottom = (side.text for side in part.args)
    if (len(top), top) >= (len(bottom), bottom):
        return None
    # In "120/5 is 24 and 3/5 is 72" the fraction begins a new thought.
    if is_joined and not part.is_sealed and _is_apart(attempt, before, lexemes[part.last + 1]):
        return None
    node = mixed(whole, part)
    node.unit = units[-1][1] if units else ""
    return node


def _is_apart(attempt: Attempt, before: Lexeme, after: Lexeme) -> bool:
    senses = [sense for _, sense in before.phrases]
    follows_operator = any(sense.frames or (sense.infix and sense.infix.symbol in ARITHMETIC) for sense in senses)
    goes_on = after.kind in _MAY_OPERATE or after.word == "x"
    return follows_operator or goes_on or before.word in attempt.lexicon.vocabulary.not_before_mixed
