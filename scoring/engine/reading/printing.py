"""Prints an expression as plain text that reads back as the same expression."""

from typing import Final

from scoring.engine.reading.expressions import INTEGRAL, PLUS_OR_MINUS, Node, Op

_BINDING: Final = {
    Op.RELATION: 0, Op.UNION: 1, Op.INTERSECTION: 1, Op.RATIO: 1, Op.SUM: 2, Op.PRODUCT: 3, Op.QUOTIENT: 3,
    Op.NEGATION: 4, Op.POWER: 6,
}  # fmt: skip
_LITERAL, _ATOM = 5, 7
_SHOWN_UNITS: Final = ("%", "°")


def to_text(node: Node, space: str = "") -> str:
    """`space` goes on both sides of each operator."""
    return _Printer(space).text(node)


class _Printer:
    def __init__(self, space: str) -> None:
        self._space = space

    def _part(self, operand: Node, binding: int) -> str:
        text = self.text(operand)
        return f"({text})" if _binding(operand) < binding else text

    def _later(self, operand: Node, binding: int) -> str:
        text = self._part(operand, binding)
        return f"({text})" if text.startswith("-") else text

    def text(self, node: Node) -> str:
        unit = node.unit if node.unit in _SHOWN_UNITS else ""
        args, space = node.args, self._space
        match node.op:
            case Op.NUMBER if node.text.endswith(")"):
                fixed, _, block = node.text[:-1].partition("(")
                return fixed + "".join([digit + "\u0305" for digit in block]) + unit
            case Op.NUMBER | Op.VARIABLE:
                return node.text + unit
            case Op.MIXED:
                return f"{args[0].text} {to_text(args[1])}{unit}"
            case Op.MEASURE:
                return " ".join([f"{to_text(amount)} {amount.unit}" for amount in args])
            case Op.QUOTIENT if node.is_literal:
                return f"{args[0].text}/{args[1].text}{unit}"
            case Op.QUOTIENT:
                return f"{self._part(args[0], _LITERAL + 1)}{space}/{space}{self._later(args[1], _LITERAL + 1)}"
            case Op.SUM:
                terms = [("-", term.args[0]) if term.op == Op.SUBTRACTED else ("+", term) for term in args[1:]]
                return self._part(args[0], 2) + "".join(
                    f"{space}{sign}{space}{self._later(term, 3)}" for sign, term in terms
                )
            case Op.SUBTRACTED | Op.NEGATION:
                return "-" + self._later(args[0], _LITERAL)
            case Op.PRODUCT:
                return f"{space}*{space}".join(
                    [self._part(args[0], 3), *(self._later(factor, 4) for factor in args[1:])]
                )
            case Op.POWER:
                return f"{self._later(args[0], _ATOM)}{space}^{space}{self._later(args[1], _ATOM)}"
            case Op.RATIO | Op.UNION | Op.INTERSECTION:
                return f"{space}{node.op}{space}".join([self._part(operand, 2) for operand in args])
            case Op.TUPLE | Op.SET:
                return node.text[0] + ", ".join([self.text(member) for member in args]) + node.text[1]
            case Op.AND | Op.OR:
                return f" {node.op} ".join([self.text(member) for member in args])
            case Op.CALL if node.text == PLUS_OR_MINUS:
                return (
                    f"{self._part(args[0], 2)}{space}±{space}{self._later(args[1], 3)}"
                    if args[1:]
                    else "±" + self._later(args[0], _LITERAL)
                )
            case Op.CALL if node.text == INTEGRAL:
                limits = f"_{self._part(args[0], _ATOM)}^{self._part(args[1], _ATOM)}" if len(args) > 2 else ""
                return f"∫{limits} " + " ".join([self._part(operand, 3) for operand in args[2 if limits else 0 :]])
            case Op.CALL if node.text == "_":
                return f"{self._part(args[0], _ATOM)}_{self._part(args[1], _ATOM)}"
            case Op.CALL:
                return f"{node.text}({', '.join(self.text(argument) for argument in args)})"
            case _:
                steps = zip(node.text, args[1:], strict=True)
                return self._part(args[0], 1) + "".join(
                    f"{space}{sign}{space}{self._part(side, 1)}" for sign, side in steps
                )


def _binding(node: Node) -> int:
    if node.text == PLUS_OR_MINUS:
        return _BINDING[Op.SUM if len(node.args) == 2 else Op.NEGATION]
    return _LITERAL if node.is_literal and node.args and node.op != Op.NEGATION else _BINDING.get(node.op, _ATOM)
