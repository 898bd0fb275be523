"""Prints an expression as plain text that reads back as the same expression."""

from scoring.engine.reading.expressions import Node, Op

_BINDING = {Op.RELATION: 0, Op.RATIO: 1, Op.SUM: 2, Op.PRODUCT: 3, Op.QUOTIENT: 3, Op.NEGATION: 4, Op.POWER: 6}
_LITERAL, _ATOM = 5, 7
_SHOWN_UNITS = ("%", "°")


def to_text(node: Node, space: str = "") -> str:
    """`space` goes on both sides of each operator."""

    def part(operand: Node, binding: int) -> str:
        text = to_text(operand, space)
        return f"({text})" if _binding(operand) < binding else text

    def later(operand: Node, binding: int) -> str:
        text = part(operand, binding)
        return f"({text})" if text.startswith("-") else text

    unit = node.unit if node.unit in _SHOWN_UNITS else ""
    args = node.args
    match node.op:
        case Op.NUMBER | Op.VARIABLE:
            return node.text + unit
        case Op.MIXED:
            return f"{args[0].text} {to_text(args[1])}{unit}"
        case Op.QUOTIENT if node.is_literal:
            return f"{args[0].text}/{args[1].text}{unit}"
        case Op.QUOTIENT:
            return f"{part(args[0], _LITERAL + 1)}{space}/{space}{later(args[1], _LITERAL + 1)}"
        case Op.SUM:
            terms = [("-", term.args[0]) if term.op == Op.SUBTRACTED else ("+", term) for term in args[1:]]
            return part(args[0], 2) + "".join(f"{space}{sign}{space}{later(term, 3)}" for sign, term in terms)
        case Op.SUBTRACTED | Op.NEGATION:
            return "-" + later(args[0], _LITERAL)
        case Op.PRODUCT:
            return f"{space}*{space}".join([part(args[0], 3), *(later(factor, 4) for factor in args[1:])])
        case Op.POWER:
            return f"{later(args[0], _ATOM)}{space}^{space}{later(args[1], _ATOM)}"
        case Op.RATIO:
            return f"{part(args[0], 1)}{space}:{space}{part(args[1], 2)}"
        case Op.CALL if node.text == "_":
            return f"{part(args[0], _ATOM)}_{part(args[1], _ATOM)}"
        case Op.CALL:
            return f"{node.text}({', '.join(to_text(argument, space) for argument in args)})"
        case _:
            steps = zip(node.text, args[1:], strict=True)
            return part(args[0], 1) + "".join(f"{space}{sign}{space}{part(side, 1)}" for sign, side in steps)


def _binding(node: Node) -> int:
    return _LITERAL if node.is_literal and node.args else _BINDING.get(node.op, _ATOM)
