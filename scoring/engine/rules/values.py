"""Value rules: a stated number, in any of its forms."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.numbers.numerals import MAX_DIGITS
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch
from scoring.engine.reading.vocabulary import available_languages
from scoring.engine.rubric import ValueRule
from scoring.engine.rules.formulas import parse_formula

_LARGEST_EXPONENT = 300
_MOST_CACHED = 10_000
_SCIENTIFIC = (Op.PRODUCT, Op.POWER)
_EITHER = ({"pound", "£"}, {"pound", "lb"})


class ValueTarget(NamedTuple):
    value: Fraction
    tolerance: Fraction
    unit: str
    """A unit that the reader knows, under its usual symbol."""
    thing: str
    """Any other unit, such as "slices". It must be among the words just after the number."""


def parse_target(rule: ValueRule) -> ValueTarget:
    if not rule.value.strip():
        raise InputError("Type a number, such as 0.5 or 1/2.")
    node = parse_formula(rule.value).node
    value = _stated_value(node)
    if value is None:
        raise InputError(f'"{rule.value}" is not one number. For an expression, use an "equal to" rule.')
    unit = _known_unit(rule.unit) if rule.unit.strip() else node.unit
    thing = "" if unit else rule.unit.strip()
    if node.unit == "%" and not rule.unit.strip():
        value, unit = value / 100, ""
    return ValueTarget(value, Fraction(str(rule.tolerance)), unit, thing)


def same_unit(written: str, wanted: str) -> bool:
    return written == wanted or {written, wanted} in _EITHER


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
        self._met: dict[tuple[str, str], list[int]] = {}
        """The rules that a stated number meets, by its key and unit."""

    def __bool__(self) -> bool:
        return bool(self._exact or self._tolerant)

    def add(self, rule: int, target: ValueTarget) -> None:
        self._met.clear()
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
        for _, value in stated_numbers(node):
            # 50% states a half, and it also answers "what percentage?" with 50.
            for stated in (value, Fraction(value, 100)) if node.unit == "%" else (value,):
                close = [pair for pair in self._tolerant if abs(stated - pair[1].value) <= pair[1].tolerance]
                for rule, target in (*self._exact.get(stated.as_integer_ratio(), ()), *close):
                    if not target.unit or (same_unit(node.unit, target.unit) and stated is value):
                        rules.append(rule)
        if node.is_literal and len(node.key) <= MAX_DIGITS:
            if len(self._met) >= _MOST_CACHED:
                self._met.clear()
            self._met[node.key, node.unit] = rules
        return rules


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
        elif node.op == Op.CALL:
            nodes += [] if node.text else node.args
        elif node.op == Op.PRODUCT and Op.VARIABLE in [factor.op for factor in node.args]:
            continue
        elif node.op != Op.POWER:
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
    return "in" if name.strip() == "in" else ""
