"""Lays out Content MathML, pragmatic or strict, putting back the brackets that precedence needs."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from scoring.engine.markup import layout
from scoring.engine.markup.elements import TEXT, Element, place, text_of
from scoring.engine.markup.layout import Box

CONTENT_ELEMENTS = frozenset({"apply", "reln", "bind", "cn", "ci", "csymbol", "declare"})

_RELATIONS = {"eq": "=", "neq": "≠", "lt": "<", "gt": ">", "leq": "≤", "geq": "≥", "approx": "≈"}
_CONSTANTS = {"pi": "π", "exponentiale": "e", "e": "e", "imaginaryi": "i", "i": "i", "infinity": "∞"}
_LIKE_THOUSANDS = re.compile(r"(?<=\d)\.(?=\d{3}$)")
_CONNECTIVES = frozenset({"and", "or"})
_WRAPPERS = frozenset({"fn", "degree", "logbase", "bvar", "condition", "lowlimit", "uplimit", "momentabout"})


class Binding(IntEnum):
    """How tightly an expression holds together when it is written in a line."""

    CONNECTIVE = 0
    RELATION = 1
    SUM = 2
    SIGNED = 3
    PRODUCT = 4
    POWER = 5
    ATOM = 6


class Laid(NamedTuple):
    box: Box
    binding: Binding

    def at_least(self, binding: Binding) -> Box:
        return self.box if self.binding >= binding else layout.fenced([self.box], self.box.start, self.box.end)


class ContentReader:
    """`presentation` lays out the Presentation elements that Content MathML may hold."""

    def __init__(self, presentation: Callable[[Element], Box]) -> None:
        self.presentation = presentation

    def expression(self, element: Element) -> Laid:
        name, (start, end) = element.tag, place(element)
        if name in ("apply", "reln", "bind") and len(element):
            return self.application(element)
        if name == "cn":
            return self.number(element)
        if name in ("ci", "csymbol", "cs") and all(child.tag == TEXT for child in element):
            return _token(text_of(element).strip(" \t\r\n") or " ", start, end)
        if name == TEXT:
            return _token((element.text or "").strip(), start, end)
        if name in ("ci", "csymbol") or name in _WRAPPERS:
            parts = [self.expression(child) for child in element]
            return parts[0] if len(parts) == 1 else Laid(layout.row(_listed(parts), start, end), Binding.RELATION)
        if name == "semantics" and len(element):
            return self.expression(element[0])
        if name in ("mi", "mn", "mo", "mtext", "mrow", "msub", "msup", "mfrac", "msqrt", "mover", "mspace"):
            return Laid(self.presentation(element), Binding.RELATION if name == "mrow" else Binding.ATOM)
        if not len(element):
            return Laid(Box("mi", start, end, _CONSTANTS.get(name, name)), Binding.ATOM)
        arguments = [self.expression(child).box for child in element]
        return Laid(layout.call(Box("mi", start, end, name), arguments, start, end), Binding.ATOM)

    def number(self, element: Element) -> Laid:
        start, end = place(element)
        parts = [_token(text_of(child).strip(), *place(child)) for child in element if child.tag != "sep"]
        kind, base = element.get("type", "real"), element.get("base", "10")
        if len(parts) == 2 and kind == "rational":
            return _operation("divide", parts, start, end) or parts[0]
        if len(parts) == 2 and kind == "e-notation":
            scale = Box("msup", start, end, children=(Box("mn", start, end, "10"), parts[1].box))
            return Laid(layout.row([parts[0].box, Box("mo", start, end, "×"), scale], start, end), Binding.SIGNED)
        if len(parts) == 1 and base == "10":
            # Here a point is a decimal point in every language, even where 3.125 would be thousands.
            return _token(_LIKE_THOUSANDS.sub(layout.SURE_POINT, parts[0].box.text), start, end)
        name = Box("mi", start, end, kind.replace("-", "") if base == "10" else "base")
        arguments = [part.box for part in parts] + ([] if base == "10" else [Box("mn", start, end, base)])
        return Laid(layout.call(name, arguments, start, end), Binding.ATOM)

    def application(self, element: Element) -> Laid:
        start, end = place(element)
        head, *rest = element
        strict = head.tag == "csymbol"
        name = text_of(head).strip() if strict else head.tag
        qualifiers = [child for child in rest if child.tag in ("degree", "logbase") and name in ("root", "log")]
        arguments = [self.expression(child) for child in rest if child not in qualifiers]
        arguments += [self.expression(child) for child in qualifiers]
        if strict and name == "log":
            arguments.reverse()  # The strict form puts the base first.
        if known := _operation(name, arguments, start, end):
            return known
        function = self.expression(head).at_least(Binding.POWER)
        return Laid(layout.call(function, [argument.box for argument in arguments], start, end), Binding.ATOM)


def _token(text: str, start: int, end: int) -> Laid:
    is_name = text[:1].isalpha()
    binding = Binding.SIGNED if text.startswith(("-", "−")) else Binding.ATOM
    tag: layout.Tag = "mi" if is_name else "mn" if text.strip() else "mtext"
    return Laid(Box(tag, start, end, "π" if text == "pi" else text), binding)


def _listed(parts: Sequence[Laid]) -> list[Box]:
    return layout.separated([part.box for part in parts], ", ")


def _operation(name: str, arguments: list[Laid], start: int, end: int) -> Laid | None:
    """The usual notation of an operator, or None where it has none for this many arguments."""

    def infix(symbol: str, boxes: list[Box], binding: Binding) -> Laid:
        parts = layout.separated(boxes, symbol)
        if len(boxes) == 2:
            parts[1] = parts[1]._replace(start=start, end=end)
        return Laid(layout.row(parts, start, end), binding)

    def stacked(tag: layout.Tag, boxes: Sequence[Box], binding: Binding) -> Laid:
        return Laid(Box(tag, start, end, children=tuple(boxes)), binding)

    plain = [argument.box for argument in arguments]
    match name, arguments:
        case _, [_, _, *_] if name in _RELATIONS:
            return infix(_RELATIONS[name], [side.at_least(Binding.SUM) for side in arguments], Binding.RELATION)
        case _, [_, _, *_] if name in _CONNECTIVES:
            return infix(f" {name} ", [part.at_least(Binding.RELATION) for part in arguments], Binding.CONNECTIVE)
        case "plus" | "times", [only]:
            return only
        case "plus", [first, *others]:
            terms = [first.at_least(Binding.SUM), *(term.at_least(Binding.PRODUCT) for term in others)]
            return infix("+", terms, Binding.SUM)
        case "minus", [left, right]:
            return infix("−", [left.at_least(Binding.SUM), right.at_least(Binding.PRODUCT)], Binding.SUM)
        case "minus" | "unary_minus", [operand]:
            sign = Box("mo", start, end, "−")
            return Laid(layout.row([sign, operand.at_least(Binding.POWER)], start, end), Binding.SIGNED)
        case "times", [first, *others]:
            factors = [first.at_least(Binding.SIGNED), *(factor.at_least(Binding.PRODUCT) for factor in others)]
            return Laid(_product(factors, start, end), min(max(first.binding, Binding.SIGNED), Binding.PRODUCT))
        case "divide" | "rational", [_, _]:
            return stacked("mfrac", plain, Binding.POWER)
        case "power", [base, exponent]:
            return stacked("msup", [base.at_least(Binding.ATOM), exponent.box], Binding.POWER)
        case "root", [_] | [_, _]:
            return stacked("msqrt" if len(plain) == 1 else "mroot", plain, Binding.POWER)
        case "abs", [_]:
            return Laid(layout.call(Box("mi", start, end, "abs"), plain, start, end), Binding.ATOM)
        case "log", [operand, base]:
            head = Box("msub", start, end, children=(Box("mi", start, end, "log"), base.box))
            return Laid(layout.call(head, [operand.box], start, end), Binding.ATOM)
    return None


def _product(factors: list[Box], start: int, end: int) -> Box:
    """Letters are set side by side, as they were typed, so that those which spell a word can be read as one."""
    parts = layout.separated(factors, "×")
    for index in range(1, len(parts), 2):
        left, right = parts[index - 1], parts[index + 1]
        after_a_word = index > 1 and left.tag == parts[index - 3].tag == "mi"
        if "mtext" in (left.tag, right.tag):
            parts[index] = parts[index]._replace(text="")
        elif (right.tag == "mi" and left.tag in ("mi", "mn")) or after_a_word:
            parts[index] = parts[index]._replace(text=layout.INVISIBLE_TIMES)
        elif len(factors) == 2:
            parts[index] = parts[index]._replace(start=start, end=end)
    return layout.row(parts, start, end)
