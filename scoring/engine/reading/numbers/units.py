"""Reads the unit after a number, under any of its names, and gives its usual symbol."""

import re
from typing import Final

from scoring.engine.reading.attempt import Ambiguity, Attempt
from scoring.engine.reading.expressions import Node
from scoring.engine.reading.numbers.subunits import COINS, CURRENCIES, LETTER_UNITS, SUBUNITS
from scoring.engine.reading.senses import OF
from scoring.engine.reading.tokens import Lexeme, LexemeKind

POWERS: Final = {"": 1, "²": 2, "³": 3}
_SUPERSCRIPTS: Final = {power: sign for sign, power in POWERS.items()}
# Over the words of some lexemes, each followed by a space.
_EXPONENT: Final = re.compile(r"\^ ?(?:(-? ?[123]) |\( (-? ?[123]) \) )")
_LONGEST_EXPONENT: Final = 5
_LONGEST_BRACKETED: Final = 16
_MOST_FACTORS: Final = 4
_PRODUCTS: Final = (("N", "m"), ("N", "s"), ("kg", "m"), ("kW", "h"), ("W", "h"), ("ft", "lb"), ("ft", "pound"))
"""Other units side by side are more often two things than one."""
_ENDS_MEASURE: Final = (LexemeKind.STOP, LexemeKind.COMMA, LexemeKind.CLOSE, LexemeKind.SYMBOL)
_CLOSE_UP: Final = ("ms", "km/h")
"""Two units with no space between them, when they are written as in ms⁻¹ and kmh⁻¹."""
_CALENDAR: Final = ("day", "week", "month", "year")
_EITHER: Final = ({"pound", "£"}, {"pound", "lb"})
DOUBTFUL: Final = "?"
"""Marks the unit of 12v, which is a product unless a rule asks for that unit."""
_IN_ALGEBRA: Final = (LexemeKind.SYMBOL, LexemeKind.DASH, LexemeKind.NUMBER)

Factor = tuple[str, int]
"""A simple unit and its power."""


def read_unit(attempt: Attempt, at: int) -> tuple[str, int]:
    """The unit that starts at a lexeme, or an empty one, and where it ends."""
    (unit, power), end = _factor(attempt, at)
    lexemes = attempt.lexemes
    if not unit:
        return "", at
    if unit == "°" and (scale := attempt.lexicon.vocabulary.temperature_scales.get(lexemes[end].word)):
        return scale if scale == "K" else unit + scale, end + 1
    if power < 0 and unit in _CLOSE_UP:
        return _symbol([("m", 1), ("s", power)] if unit == "ms" else [("km", 1), ("h", power)]), end
    factors, after = _with_later_factors(attempt, (unit, power), end)
    may_be_variable = lexemes[at].kind == LexemeKind.LETTERS and (end == at + 1 or not lexemes[at].spaced)
    is_rate = len(factors) > 1 and factors[-1][1] < 0
    if power < 0 or (may_be_variable and not is_rate and not _letter_is_unit(attempt, at, unit)):
        return "", at
    return _symbol(factors), after


def read_letter_unit(attempt: Attempt, at: int) -> str:
    """The unit of 12 v and of 100C, for one of the `LETTER_UNITS`. Empty where math goes on after the letter."""
    letter, after = attempt.lexemes[at], attempt.lexemes[at + 1]
    is_attached = not after.spaced and after.kind not in (LexemeKind.STOP, LexemeKind.COMMA, LexemeKind.CLOSE)
    if attempt.is_formula or is_attached or after.kind in _IN_ALGEBRA:
        return ""
    is_likely = letter.spaced and not attempt.has_algebra()
    if attempt.choose(Ambiguity.UNIT_OR_VARIABLE, is_likely):
        return LETTER_UNITS[letter.text] + ("" if is_likely else DOUBTFUL)
    return ""


def has_doubtful_unit(node: Node) -> bool:
    """Whether it rests on reading the letter of 12v as a unit."""
    return any(part.unit.endswith(DOUBTFUL) for part in node.walk())


def read_bracketed_unit(attempt: Attempt, at: int) -> tuple[str, int]:
    """The same for the (m/s) of 12(m/s), which is what an editor makes of a unit that is typed as a fraction."""
    written, depth, end = "", 0, at
    for lexeme in attempt.lexemes[at : at + _LONGEST_BRACKETED]:
        depth += (lexeme.kind == LexemeKind.OPEN) - (lexeme.kind == LexemeKind.CLOSE)
        written += "" if lexeme.word in "()*" else lexeme.text  # The km of km/h arrives as (k*m).
        end += 1
        if not depth:
            break
    if depth or "/" not in written or not written[0].isalpha():
        return "", at
    inner = Attempt(attempt.lexicon.read(written)[:-1], attempt.lexicon, None, is_formula=False)
    unit, length = read_unit(inner, 0)
    if length == inner.length and attempt.choose(Ambiguity.UNIT_OR_VARIABLE, not attempt.is_formula):
        return unit, end
    return "", at


def read_rate(attempt: Attempt, currency: str, at: int) -> tuple[str, int]:
    """The whole unit of "$5 per hour", whose currency stands before the number, and where it ends."""
    factors, end = _with_later_factors(attempt, (currency, 1), at)
    return _symbol(factors), end


def unit_of_part(attempt: Attempt, part: Node) -> str:
    """The unit of "half a kilo", "0.6 of a mile" and "3 more days", which other words keep from its number."""
    lexemes, vocabulary, at = attempt.lexemes, attempt.lexicon.vocabulary, part.last + 1
    is_of = lexemes[at].word in vocabulary.adjacent.get(OF, ())
    is_share = (is_of or part.is_sealed) and lexemes[at + is_of].word in vocabulary.articles
    if not (is_share or lexemes[at].word in vocabulary.before_units):
        return ""
    factor, _ = _factor(attempt, at + is_of + 1)
    return _symbol([factor]) if factor[0] and factor[1] > 0 else ""


def same_unit(written: str, wanted: str) -> bool:
    """A price for each hour is still a price, and "5 km a day" is still a distance."""
    amount, _, period = written.partition("/")
    if "/" not in wanted and (amount in CURRENCIES or period in _CALENDAR):
        written = amount
    return written == wanted or {written, wanted} in _EITHER


def _symbol(factors: list[Factor]) -> str:
    powers: dict[str, int] = {}
    for unit, power in factors:
        key = unit if power > 0 else "/" + unit
        powers[key] = powers.get(key, 0) + abs(power)
    written = [unit + _SUPERSCRIPTS.get(power, f"^{power}") for unit, power in powers.items()]
    return "·".join(written).replace("·/", "/")


def _with_later_factors(attempt: Attempt, first: Factor, at: int) -> tuple[list[Factor], int]:
    lexemes, factors = attempt.lexemes, [first]
    while len(factors) < _MOST_FACTORS:
        divides = lexemes[at].word == "/" or _simple_unit(attempt, at)[0] == "/"
        is_joined = lexemes[at].term == "*" or (lexemes[at].kind == LexemeKind.DASH and not lexemes[at].spaced)
        (unit, power), end = _factor(attempt, at + (divides or is_joined), is_below=divides, is_later=True)
        if not unit or unit in COINS or not (divides or power < 0 or (factors[-1][0], unit) in _PRODUCTS):
            break
        factors.append((unit, -power if divides else power))
        at = end
    return factors, at


def _factor(attempt: Attempt, at: int, *, is_below: bool = False, is_later: bool = False) -> tuple[Factor, int]:
    lexemes = attempt.lexemes
    power = _power_word(attempt, at)
    unit, end = _simple_unit(attempt, at + bool(power))
    if not unit or unit == "/":
        return ("", 1), at
    if power or not unit.replace("/", "").isalpha():
        return (unit, power or 1), end
    if power := _power_word(attempt, end):
        return (unit, power), end + 1
    if lexemes[end].word.startswith("^"):
        words = "".join([lexeme.word + " " for lexeme in lexemes[end : end + _LONGEST_EXPONENT]])
        if found := _EXPONENT.match(words):
            return (unit, int((found[1] or found[2]).replace(" ", ""))), end + found[0].count(" ")
    elif (is_later or unit in _CLOSE_UP) and not is_below and _is_bare_exponent(attempt, end):
        return (unit, -int(lexemes[end + 1].text)), end + 2
    elif (len(unit) > 1 or is_below) and not lexemes[end].spaced and lexemes[end].text in ("2", "3"):  # 36cm2
        has_subunit = any(smaller in SUBUNITS.get(unit, ()) for _, smaller in lexemes[end + 1].units)
        if lexemes[end + 1].spaced or not has_subunit:  # But not 5ft3in.
            return (unit, int(lexemes[end].text)), end + 1
    return (unit, 1), end


def _is_bare_exponent(attempt: Attempt, at: int) -> bool:
    """Whether the -1 of "m s-1" starts at a lexeme, and no subtraction such as 10ms-1ms."""
    dash, digit, after = attempt.lexemes[at : at + 3]
    if dash.kind != LexemeKind.DASH or dash.spaced or digit.spaced or digit.text not in ("1", "2", "3"):
        return False
    return after.word != attempt.lexemes[at - 1].word and (after.spaced or not after.is_word)


def _simple_unit(attempt: Attempt, at: int) -> tuple[str, int]:
    lexemes = attempt.lexemes
    lexeme, after = lexemes[at], lexemes[at + 1]
    is_next_price = lexeme.kind == LexemeKind.LEADER and lexeme.spaced and not after.spaced
    if is_next_price and after.kind == LexemeKind.NUMBER:
        return "", at
    if lexeme.word in attempt.lexicon.vocabulary.closing_units:  # "12 in." but not "12 in all".
        before = lexemes[at - 1]
        follows_number = before.kind in (LexemeKind.NUMBER, LexemeKind.FRACTION)
        follows_unit = before.word == "/" or _is_per(before) or bool(_power_word(attempt, at - 1))
        if not ((follows_number or follows_unit) and (after.kind in _ENDS_MEASURE or after.word.startswith("^"))):
            return "", at
    for words, unit in lexeme.units:
        if not words or attempt.has_words(words, at + 1):
            return unit, at + 1 + len(words)
    return "", at


def _is_per(lexeme: Lexeme) -> bool:
    return ((), "/") in lexeme.units


def _power_word(attempt: Attempt, at: int) -> int:
    """The power that a word such as "square" gives a unit, or 0."""
    word = attempt.lexemes[at].word
    for power, words in attempt.lexicon.vocabulary.unit_powers.items():
        if word in words:
            return POWERS[power]
    return 0


def _letter_is_unit(attempt: Attempt, at: int, unit: str) -> bool:
    """5 m is a length. 5m is a product where there is algebra about, unless a measure goes on, as in 5m 20cm."""
    lexemes = attempt.lexemes
    if unit in COINS:
        amount = lexemes[at - 1].text
        if lexemes[at].text.isupper() or not amount.isdigit() or (len(amount) == 1 and attempt.has_algebra()):
            return False
        if lexemes[at].spaced and (unit == "¢" or lexemes[at + 1].kind not in _ENDS_MEASURE):  # "b is 62 c is 60"
            return False
    if lexemes[at + 1].kind == LexemeKind.NUMBER:
        smaller = lexemes[at + 2].units[-1][1] if lexemes[at + 2].units else ""
        if smaller in SUBUNITS.get(unit, ()) or (unit == "h" and len(lexemes[at + 1].text) == 2):
            return True
    return attempt.choose(Ambiguity.UNIT_OR_VARIABLE, lexemes[at].spaced or not attempt.has_algebra())
