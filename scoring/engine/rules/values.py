"""Value rules: a stated number, in any of its forms."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Final, NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.numbers.numerals import MAX_DIGITS
from scoring.engine.reading.numbers.subunits import COINS, CURRENCIES, SUBUNITS
from scoring.engine.reading.numbers.units import DOUBTFUL, same_unit
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch
from scoring.engine.reading.vocabulary import available_languages
from scoring.engine.rule_kinds import ValueRule
from scoring.engine.rules.conversion import converted, is_convertible
from scoring.engine.rules.formulas import parse_formula

_LARGEST_EXPONENT: Final = 300
_MOST_CACHED: Final = 10_000
_SCIENTIFIC: Final = (Op.PRODUCT, Op.POWER)


class ValueTarget(NamedTuple):
    value: Fraction
    tolerance: Fraction
    unit: str
    """A unit that the reader knows, under its usual symbol."""
    thing: str
    """Any other unit, such as "slices". It must be among the words just after the number."""
    converts: bool = False
    is_percentage: bool = False
    """Whether the rule is written as 25%, which 0.25% then does not meet."""

    def is_near(self, value: Fraction | int) -> bool:
        return abs(value - self.value) <= self.tolerance


def parse_target(rule: ValueRule) -> ValueTarget:
    if not rule.value.strip():
        raise InputError("Type a number, such as 0.5 or 1/2.")
    node = parse_formula(rule.value).node
    value = _stated_value(node)
    if value is None:
        raise InputError(f'"{rule.value}" is not one number. For an expression, use an "equal to" rule.')
    unit = _known_unit(rule.unit) if rule.unit.strip() else _unit_of(node)
    thing = "" if unit else rule.unit.strip()
    if rule.convert and not is_convertible(unit):
        problem = f'"{thing or unit}" cannot be converted' if thing or unit else "There is no unit to convert"
        raise InputError(f'{problem}. Give a unit such as kg or km/h, or leave out "convert".')
    is_percentage = node.unit == "%" and not rule.unit.strip()
    if is_percentage:
        value, unit = value / 100, ""
    return ValueTarget(value, Fraction(str(rule.tolerance)), unit, thing, rule.convert, is_percentage)


def names_thing(reading: Reading, last: int, thing: str) -> bool:
    wanted = [lexeme.term for lexeme in reading.lexicon.read(thing) if lexeme.term]
    after = reading.lexemes[last + 1 : last + 3 + len(wanted)]
    words = [lexeme.term for lexeme in after[: next((n for n, part in enumerate(after) if not part.is_word), None)]]
    return any(words[skipped : skipped + len(wanted)] == wanted for skipped in range(3))


class ValueIndex:
    def __init__(self) -> None:
        # Keyed by numerator and denominator, which hash far faster than a Fraction.
        self._exact: dict[tuple[int, int], list[tuple[int, ValueTarget]]] = defaultdict(list)
        self._tolerant: list[tuple[int, ValueTarget]] = []
        self._converting: list[tuple[int, ValueTarget]] = []
        self._met: dict[tuple[str, str], list[int]] = {}
        """The rules that a stated number meets, by its key and unit."""

    def __bool__(self) -> bool:
        return bool(self._exact or self._tolerant)

    def add(self, rule: int, target: ValueTarget) -> None:
        self._met.clear()
        if target.converts and target.unit:
            self._converting.append((rule, target))
        (self._tolerant if target.tolerance else self._exact[target.value.as_integer_ratio()]).append((rule, target))

    def find(self, root: Node) -> Iterator[tuple[int, int, int]]:
        for node in _entire_numbers(root):
            rules = self._met.get((node.key, node.unit)) if node.is_literal else None
            if rules is None:
                rules = self._rules_met(node)
            for rule in rules:
                yield rule, *node.place

    def _rules_met(self, node: Node) -> list[int]:
        rules = []
        unit = _unit_of(node).removesuffix(DOUBTFUL)
        needs_unit = unit != _unit_of(node)
        for _, value in stated_numbers(node):
            for stated, stated_unit in _amounts(value, unit):
                close = [pair for pair in self._tolerant if pair[1].is_near(stated)]
                for rule, target in (*self._exact.get(stated.as_integer_ratio(), ()), *close):
                    if _has_unit(target, stated_unit, unit) and (target.unit or not needs_unit):
                        rules.append(rule)
            for rule, target in self._converting if unit else ():
                amount = converted(Fraction(value), unit, target.unit)
                if amount is not None and target.is_near(amount):
                    rules.append(rule)
        if node.is_literal and len(node.key) <= MAX_DIGITS:
            if len(self._met) >= _MOST_CACHED:
                self._met.clear()
            self._met[node.key, node.unit] = rules
        return rules


def _amounts(value: Fraction | int, unit: str) -> list[tuple[Fraction | int, str]]:
    """What a number states, each with its unit. 50% states a half, and it also answers "what percentage?" with 50."""
    amounts: list[tuple[Fraction | int, str]] = [(value, unit)]
    if unit == "%":
        amounts.append((Fraction(value, 100), ""))
    elif unit in COINS:
        amounts += [(Fraction(value, 100), currency) for currency in CURRENCIES if unit in SUBUNITS[currency]]
    elif unit in CURRENCIES:
        amounts += [(value * 100, coin) for coin in COINS if coin in SUBUNITS[unit]]
    return amounts


def _has_unit(target: ValueTarget, unit: str, written: str) -> bool:
    """Whether an amount in `unit`, of a number that was `written` with that unit or another, suits the rule."""
    if target.unit:
        return same_unit(unit, target.unit) and not (written == "p" and target.unit == "lb")
    if unit in COINS and unit != written:  # 75¢ states 0.75, but $0.75 does not state 75.
        return False
    return not (target.is_percentage and unit == "%")


def _unit_of(number: Node) -> str:
    """The unit of 3 × 10^8 m is read with the 8."""
    while number.op in _SCIENTIFIC:
        number = number.args[-1]
    return number.unit


def stated_numbers(root: Node) -> Iterator[tuple[Node, Fraction | int]]:
    """Entire numbers only: 3/4 states neither 3 nor 4, and 3π does not state 3."""
    for node in _entire_numbers(root):
        if node.op == Op.NUMBER and len(node.text) < 16 and node.text.isdigit():
            yield node, int(node.text)
        elif (value := _stated_value(node)) is not None:
            yield node, value


def _entire_numbers(root: Node) -> list[Node]:
    nodes, numbers = [root], []
    for node in nodes:
        if node.is_literal or (node.op in _SCIENTIFIC and _stated_value(node) is not None):
            numbers.append(node)
        elif node.op == Op.PRODUCT and Op.VARIABLE in [factor.op for factor in node.args]:
            continue
        elif node.op not in (Op.POWER, Op.CALL) and not (node.op == Op.RATIO and node.is_sealed):
            nodes += node.args
    return numbers


def _stated_value(node: Node) -> Fraction | None:
    if node.is_literal:
        return literal_value(node)
    mantissa, power = node.args if node.op == Op.PRODUCT and len(node.args) == 2 else (None, node)
    if power.op == Op.POWER and power.args[0].key == "10" and power.args[1].op == Op.NUMBER:
        exponent = literal_value(power.args[1])
        factor = literal_value(mantissa) if mantissa and mantissa.op == Op.NUMBER else None if mantissa else Fraction(1)
        if (
            factor is not None
            and exponent is not None
            and exponent.denominator == 1
            and abs(exponent) < _LARGEST_EXPONENT
        ):
            return factor * Fraction(10) ** int(exponent)
    return None


def _known_unit(name: str) -> str:
    for language in (DEFAULT_LANGUAGE, *available_languages()):
        lexicon = lexicon_for(language)
        lexemes = lexicon.read("7 " + name.strip())[:-1]
        for statement in Stretch(lexemes, lexicon).statements[:1]:
            if statement.node.unit and statement.node.last == len(lexemes) - 1:
                return statement.node.unit
    return ""
