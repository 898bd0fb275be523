"""Other ways of writing what a rule looks for. Each is put to the matcher, so none is a false promise."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache

from scoring.engine.reading.arithmetic import literal_value, value_of
from scoring.engine.reading.expressions import Node, Op, commutative, relation
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import EquivalentRule, MathRule, NearRule, PhraseRule, Rule, ValueRule
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.matcher import Matcher
from scoring.engine.rules.values import parse_target
from scoring.engine.scorer import try_reading

MOST_EXAMPLES = 4
_SPOKEN = {
    "*": "times", "/": "divided by", "+": "plus", "-": "minus", "=": "equals", "<": "is less than",
    ">": "is more than",
}  # fmt: skip
_POWERS = {"2": ("²", " squared"), "3": ("³", " cubed")}
_MIRRORED = str.maketrans("<>≤≥", "><≥≤")
_ENDINGS = (("ed", "ing"), ("ing", "ed"), ("ify", "ified"), ("ply", "plied"), ("s", ""), ("", "s"))
_DENIALS = ("not {}", "{} is wrong")
_LONGEST_EXAMPLE = 60
_LEAST_USES = 250


@lru_cache(maxsize=4096)
def also_accepted(rule: Rule) -> tuple[str, ...]:
    """In English, for a usable rule."""
    if not isinstance(rule, MathRule | ValueRule | EquivalentRule | PhraseRule | NearRule):
        return ()
    own, matcher = _tight(_as_typed(rule)), Matcher([rule])
    variants = (denial.format(_as_typed(rule)) for denial in _DENIALS) if rule.negated else _variants(rule)
    examples = {_tight(text): text for text in variants if len(text) <= _LONGEST_EXAMPLE}
    readings = ((text, try_reading(text)) for key, text in examples.items() if key != own)
    return tuple(text for text, read in readings if isinstance(read, Reading) and matcher.find(read))[:MOST_EXAMPLES]


def _tight(text: str) -> str:
    return text.replace(" ", "").lower()


def _as_typed(rule: MathRule | ValueRule | EquivalentRule | PhraseRule | NearRule) -> str:
    if isinstance(rule, NearRule):
        return " ".join(rule.near)
    return str(next(getattr(rule, kind) for kind in ("math", "value", "equivalent", "phrase") if hasattr(rule, kind)))


def _variants(rule: MathRule | ValueRule | EquivalentRule | PhraseRule | NearRule) -> Iterator[str]:
    match rule:
        case MathRule():
            yield from _notations(parse_formula(rule.math).node)
        case ValueRule():
            target = parse_target(rule)
            unit = f" {target.unit or target.thing}".rstrip()
            edges = (target.value - target.tolerance, target.value + target.tolerance)
            yield from (_decimal(edge) + unit for edge in edges)
            yield from (form + unit for form in _forms_of(target.value))
        case EquivalentRule():
            yield from _rearranged(parse_formula(rule.equivalent).node)
        case PhraseRule():
            yield from _misspelt(rule.phrase)
        case NearRule():
            yield " … ".join(rule.near).replace("…", "is the", 1).replace("…", "and")
            yield from _misspelt(" ".join(rule.near))


def _notations(node: Node) -> Iterator[str]:
    text = to_text(node, " ")
    yield to_text(_reordered(node), " ").replace("*", "×")
    yield re.sub(r"(?<= )\S(?= )", lambda sign: _SPOKEN.get(sign[0], sign[0]), text)
    if "x" not in text:
        yield text.replace("*", "x")
    if node.op == Op.NUMBER and not node.unit:
        yield from (text + ("0" if "." in text else ".0"), f"{text} cm", f"x = {text}")
    elif node.op == Op.POWER and node.args[1].key in _POWERS:
        yield from (to_text(node.args[0]) + power for power in _POWERS[node.args[1].key])
    elif node.op == Op.QUOTIENT:
        top, bottom = (to_text(part) for part in node.args)
        yield from (f"{top} {bar} {bottom}" for bar in ("÷", "over", "out of"))
    elif node.op == Op.PRODUCT and node.depth == 1 and len(node.args) == 2:
        yield "multiply {} by {}".format(*map(to_text, node.args))
    elif node.op == Op.SUM and len(node.args) == 2 and "*" not in text:
        first, second = to_text(node.args[0]), to_text(node.args[1])
        yield f"take {second[1:]} from {first}" if node.args[1].op == Op.SUBTRACTED else f"add {first} and {second}"


def _reordered(node: Node) -> Node:
    if node.op == Op.RELATION:
        return relation(node.args[::-1], node.text[::-1].translate(_MIRRORED))
    if node.op in (Op.SUM, Op.PRODUCT) and node.args[-1].op != Op.SUBTRACTED:
        return commutative(node.op, list(node.args[::-1]))
    return node


def _decimal(value: Fraction) -> str:
    return f"{(Decimal(value.numerator) / value.denominator).normalize():f}"


def _forms_of(value: Fraction) -> Iterator[str]:
    whole, part = divmod(value, 1)
    yield str(value)
    if whole > 0 and part:
        yield f"{whole} {part}"
    yield f"{value.numerator * 2}/{value.denominator * 2}"
    yield f"{_decimal(value * 100)}%" if 0 < value < 1 else f"{_decimal(value)}{'0' if part else '.0'}"
    yield f"{value.numerator * 3}/{value.denominator * 3}"


def _rearranged(node: Node) -> Iterator[str]:
    if node.op == Op.RELATION:
        left, right = (to_text(side, " ") for side in node.args)
        yield to_text(_reordered(node), " ")
        yield from (f"{left} - ({right}) {node.text} 0", f"2({left}) {node.text} 2({right})")
        return
    if (value := value_of(node)) is not None:
        yield from _forms_of(Fraction(value).limit_denominator(1000))
    sums = [part for part in node.args if part.op == Op.SUM] if node.op == Op.PRODUCT else []
    if len(sums) == 1:
        others = [part for part in node.args if part is not sums[0]]
        terms = [("-", term.args[0]) if term.op == Op.SUBTRACTED else ("+", term) for term in sums[0].args]
        yield " ".join(f"{sign} {_product([*others, term])}" for sign, term in terms).removeprefix("+ ")
    yield from _notations(node)


def _product(factors: list[Node]) -> str:
    values = [literal_value(factor) if factor.is_literal else None for factor in factors]
    if len(values) == 2 and values[0] is not None and values[1] is not None:
        return str(values[0] * values[1])
    return re.sub(r"(?<=\d)\*(?=[a-z])", "", to_text(commutative(Op.PRODUCT, factors)))


def _other_forms(word: str) -> list[str]:
    """The words in real use that it gives with another ending."""
    forms = (word.removesuffix(ending) + other for ending, other in _ENDINGS if word.endswith(ending))
    return [form for form in forms if form in _words_in_use()]


@cache
def _words_in_use() -> frozenset[str]:
    """The list also has forms that hardly anyone writes, such as "whens" and "sames"."""
    from spellchecker import SpellChecker  # Slow to load, and only phrases need it.

    counts = SpellChecker(language="en").word_frequency.items()
    return frozenset(word for word, count in counts if count >= _LEAST_USES)


def _misspelt(phrase: str) -> Iterator[str]:
    phrase = " ".join(phrase.split())
    words = phrase.split()
    if words[-1].isascii() and words[-1].isalpha() and len(words[-1]) > 3:
        yield from (" ".join([*words[:-1], form]) for form in _other_forms(words[-1].lower())[:1])
    if (longest := max(words, key=len)).isalpha() and len(longest) > 5:
        middle = len(longest) // 2
        yield phrase.replace(longest, longest[:middle] + longest[middle + 1 :], 1)
    if len(words) == 2:
        yield "-".join(words)
