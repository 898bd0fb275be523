"""Expression trees. Two trees have the same key when they differ only by what commutativity allows."""

from collections.abc import Iterable, Sequence
from typing import Final

from scoring.engine.flags import MAX_NESTING, check_nesting

INTEGRAL: Final = "∫"
PLUS_OR_MINUS: Final = "±"
"""These two are names of calls."""
LIMIT: Final = "lim"
INDEXED: Final = (LIMIT, "∑", "∏")
"""So are these, whose first arguments are their letter and its bounds."""


class Op:
    NUMBER: Final = "number"
    VARIABLE: Final = "variable"
    MIXED: Final = "mixed"
    MEASURE: Final = "measure"
    """One number in mixed units, such as 2 hours 30 minutes."""
    SUM: Final = "+"
    SUBTRACTED: Final = "subtracted"
    """A term of a sum with its minus sign. It is not a negative number: 20-8 does not state -8."""
    PRODUCT: Final = "*"
    QUOTIENT: Final = "/"
    POWER: Final = "^"
    RATIO: Final = ":"
    NEGATION: Final = "negation"
    CALL: Final = "call"
    RELATION: Final = "relation"
    TUPLE: Final = "tuple"
    """A point or an interval. Its text is its two brackets."""
    SET: Final = "set"
    UNION: Final = "∪"
    INTERSECTION: Final = "∩"
    AND: Final = "and"
    """Bounds that hold together."""
    OR: Final = "or"
    """Solutions, or bounds of which one holds."""


class Node:
    """`first` and `last` are the lexemes of its stretch that it runs over."""

    __slots__ = ("args", "depth", "first", "inside", "is_literal", "is_sealed", "key", "last", "op", "text", "unit")

    def __init__(self, op: str, key: str, first: int, last: int, args: Sequence["Node"] = (), text: str = "") -> None:
        self.op = op
        self.key = key
        self.first = first
        self.last = last
        self.args = tuple(args)
        self.text = text
        """A number's digits, a variable's or function's name, or a relation's signs."""
        self.unit = ""
        self.is_literal = not self.args and op == Op.NUMBER
        """Whether it is one stated number, as 3/4 is and 3÷4 is not."""
        self.is_sealed = False
        """Whether its parts are no numbers in their own right, as the 2 in "half" and in 2 3/4."""
        self.inside: tuple[int, int] | None = None
        """Its lexemes without the brackets around it, if it has any."""
        self.depth = 0
        if self.args:
            for part in self.args:
                if part.depth >= self.depth:
                    self.depth = part.depth + 1
            if self.depth > MAX_NESTING:
                check_nesting(self.depth)

    def __repr__(self) -> str:
        return f"Node({self.key})"

    @property
    def place(self) -> tuple[int, int]:
        """What a match marks. Brackets are left out, because those of a numerator stand for the whole fraction."""
        return self.inside or (self.first, self.last)

    def count_from(self, origin: int) -> None:
        """Makes the lexeme at `origin` number 0. Only for a tree that nothing shares yet, and that has no brackets."""
        self.first -= origin
        self.last -= origin
        for part in self.args:
            part.count_from(origin)

    def walk(self) -> list["Node"]:
        """This node and every part that stands in its own right."""
        nodes = [self]
        for node in nodes:
            if node.args and not node.is_sealed:
                if node.op == Op.SUM:
                    nodes += [part.args[0] if part.op == Op.SUBTRACTED else part for part in node.args]
                else:
                    nodes += node.args
        return nodes


def number(digits: str, first: int, last: int) -> Node:
    return Node(Op.NUMBER, digits, first, last, (), digits)


def variable(name: str, first: int, last: int) -> Node:
    # Pupils write A = l x w and a = L x W alike.
    return Node(Op.VARIABLE, name.lower(), first, last, (), name)


def fraction(top: Node, bottom: Node, *, sealed: bool = False) -> Node:
    node = binary(Op.QUOTIENT, top, bottom)
    node.is_literal, node.is_sealed, node.unit = True, sealed, bottom.unit or top.unit
    return node


def mixed(whole: Node, part: Node) -> Node:
    node = Node(Op.MIXED, f"({whole.key} {part.key})", whole.first, part.last, (whole, part))
    node.is_literal = node.is_sealed = True
    return node


def binary(op: str, left: Node, right: Node) -> Node:
    first = left.first if left.first < right.first else right.first
    last = left.last if left.last > right.last else right.last
    return Node(op, f"({left.key}{op}{right.key})", first, last, (left, right))


def commutative(op: str, parts: list[Node]) -> Node:
    """A sum or a product. One inside another of its kind is merged with it."""
    if len(parts) == 1:
        return parts[0]
    first, last = parts[0].first, parts[0].last
    args: list[Node] = []
    for part in parts:
        first = first if first < part.first else part.first
        last = last if last > part.last else part.last
        args += part.args if part.op == op else (part,)
    return Node(op, f"({op.join(sorted(operand_keys(op, args)))})", first, last, args)


def ratio(parts: Sequence[Node]) -> Node:
    """All of its parts side by side, so that 3:5:7 does not hold 3:5."""
    return Node(Op.RATIO, f"({':'.join([part.key for part in parts])})", parts[0].first, parts[-1].last, parts)


def listed(op: str, members: Sequence[Node]) -> Node:
    """Statements that are joined by "and" or by "or", in any order."""
    key = f" {op} ".join(sorted([member.key for member in members]))
    return Node(op, f"({key})", members[0].first, members[-1].last, members)


def operand_keys(op: str, args: Iterable[Node]) -> list[str]:
    return [_term_key(part) if op == Op.SUM and part.args else part.key for part in args]


def subtracted(term: Node) -> Node:
    return Node(Op.SUBTRACTED, "-" + _term_key(term), term.first, term.last, (term,))


def _term_key(term: Node) -> str:
    """The key with the term's sign drawn to the front, so that 3-2x and -2x+3 have the same terms."""
    if "-" in term.key and term.op in (Op.PRODUCT, Op.QUOTIENT):
        keys = [_term_key(part) for part in term.args]
        if sum(key.startswith("-") for key in keys) == 1:
            keys = [key.removeprefix("-") for key in keys]
            return f"-({term.op.join(sorted(keys) if term.op == Op.PRODUCT else keys)})"
    return term.key


def negated(operand: Node, first: int) -> Node:
    """A sign before a number is part of it: -48 does not hold 48."""
    if operand.op == Op.NUMBER and not operand.text.startswith("-"):
        node = number("-" + operand.text, first, operand.last)
    elif operand.op == Op.QUOTIENT and not operand.args[0].key.startswith("-"):
        node = binary(Op.QUOTIENT, negated(operand.args[0], first), operand.args[1])
    elif operand.op == Op.MIXED and not operand.args[0].key.startswith("-"):
        node = mixed(negated(operand.args[0], first), operand.args[1])
    elif operand.op == Op.PRODUCT and sum(factor.is_literal for factor in operand.args) == 1:  # -(2x) is -2x.
        node = commutative(Op.PRODUCT, [negated(part, first) if part.is_literal else part for part in operand.args])
    else:
        node = Node(Op.NEGATION, "-" + operand.key, first, operand.last, (operand,))
        if operand.is_literal:  # -(-3) states 3.
            node.is_literal = True
            node.unit = operand.unit
        return node
    node.last, node.unit, node.is_literal, node.is_sealed = (
        operand.last,
        operand.unit,
        operand.is_literal,
        operand.is_sealed,
    )
    return node


def call(name: str, args: Sequence[Node], first: int, last: int) -> Node:
    if name == "root" and (len(args) == 1 or args[1].key == "2"):
        name, args = "sqrt", args[:1]
    elif name == "cbrt":
        name, args = "root", (args[0], number("3", first, first))
    return Node(Op.CALL, f"{name}({','.join(part.key for part in args)})", first, last, args, name)


def relation(sides: Sequence[Node], signs: str) -> Node:
    if len(sides) == 2:
        key = step_key(sides[0].key, signs, sides[1].key)
    else:
        key = sides[0].key + "".join(sign + side.key for sign, side in zip(signs, sides[1:], strict=True))
    return Node(Op.RELATION, key, sides[0].first, sides[-1].last, sides, signs)


def step_key(left: str, sign: str, right: str) -> str:
    """Sides of = swap, and 4<9 is 9>4."""
    if sign in ">≥":
        return f"{right}{'<' if sign == '>' else '≤'}{left}"
    if sign in "=≈≠" and right < left:
        left, right = right, left
    return f"{left}{'=' if sign == '≈' else sign}{right}"
