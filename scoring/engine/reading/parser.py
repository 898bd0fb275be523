"""Builds the expression of a run, in which operands and operators already alternate."""

from typing import Final

from scoring.engine.flags import MAX_NESTING, check_nesting
from scoring.engine.reading import expressions
from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.attempt import Ambiguity, Attempt
from scoring.engine.reading.expressions import Node, Op, binary, call, commutative, number
from scoring.engine.reading.senses import CLOCK, FRACTION, IMPLICIT_TIMES, INTO, JUXTAPOSED, OF, RELATIONS, Infix
from scoring.engine.reading.tokens import Lexeme, LexemeKind, Token, TokenRole

_RELATION: Final = 0
_UNION: Final = 1
_INTERSECTION: Final = 2
_RATIO: Final = 3
_SUM: Final = 4
_PRODUCT: Final = 5
_NOUN: Final = 6
_JUXTAPOSED: Final = 7
_SIGN: Final = 8
_POWER: Final = 9
_PRECEDENCE: Final = {
    **dict.fromkeys(RELATIONS, _RELATION), ":": _RATIO, "+": _SUM, "-": _SUM, "±": _SUM, "*": _PRODUCT,
    "/": _PRODUCT, FRACTION: _PRODUCT, OF: _PRODUCT, JUXTAPOSED: _JUXTAPOSED, "^": _POWER, "_": _POWER + 1,
    Op.UNION: _UNION, Op.INTERSECTION: _INTERSECTION, INTO: _PRODUCT, CLOCK: _POWER,
}  # fmt: skip
_MULTIPLYING: Final = frozenset(("*", OF, JUXTAPOSED))
_BARS: Final = frozenset((FRACTION, "/"))
_END: Final = Token(TokenRole.BREAK, Lexeme(LexemeKind.STOP, "", "", spaced=True), 0, 0)
_FACTORS: Final = {"double": "2", "triple": "3"}
_EXPONENTS: Final = {"square": "2", "cube": "3"}


def parse_run(attempt: Attempt, run: list[Token]) -> Node:
    if len(run) > 2:
        run = _with_fractions(attempt, run)
    if len(run) == 1:
        assert run[0].node
        return run[0].node
    return _Parser(attempt, run).expression(_RELATION)


def _with_fractions(attempt: Attempt, run: list[Token]) -> list[Token]:
    """Makes one operand of each number over a number, so that 2/3 ÷ 1/3 divides two fractions."""
    fused: list[Token] = []
    bar = None
    for index, token in enumerate(run):
        fused.append(token)
        if bar and bar.symbol in _BARS and len(fused) > 2 and not bar.is_reversed:
            _fuse(attempt, fused, run[index + 1 : index + 3], is_fraction=bar.symbol == FRACTION)
        bar = token.infix
    return fused


def _fuse(attempt: Attempt, fused: list[Token], ahead: list[Token], *, is_fraction: bool) -> None:
    """Makes one operand of the last three tokens, if they are a number over a number that nothing else claims."""
    is_operand = is_fraction
    is_in_doubt = len(fused) > 4 and fused[-4].infix and fused[-4].infix.symbol == "*" and not _is_fraction(fused[-5])
    if not (is_operand or is_in_doubt):
        return
    top, bar, bottom = fused[-3:]
    if not (_is_number(top) and _is_number(bottom)):
        return
    if (len(fused) > 3 and _is_claimed_from_left(fused, bar)) or (ahead and _is_claimed_from_right(ahead, bar)):
        return
    if is_fraction and _may_divide_by_letter(bar, bottom, ahead):
        is_operand = attempt.is_formula or attempt.choose(Ambiguity.FACTOR_OR_DIVISOR, True)
    if is_in_doubt and (is_operand or not is_fraction):
        is_operand = attempt.choose(Ambiguity.FRACTION_OR_DIVISION, is_fraction)
    if is_operand:
        assert top.node
        assert bottom.node
        node = (
            expressions.fraction(top.node, bottom.node) if is_fraction else binary(Op.QUOTIENT, top.node, bottom.node)
        )
        fused[-3:] = [Token(TokenRole.OPERAND, top.lexeme, top.first, bottom.last, node)]


def _may_divide_by_letter(bar: Token, bottom: Token, ahead: list[Token]) -> bool:
    """1/2x is more often half of x than 1/(2x)."""
    return len(ahead) == 2 and not bar.lexeme.is_word and _is_coefficient([bottom, *ahead])


def _is_coefficient(tokens: list[Token]) -> bool:
    """Whether three tokens are digits and a letter that are written close up, as 2x is."""
    digits, times, letter = tokens
    if digits.lexeme.kind != LexemeKind.NUMBER or times.infix != IMPLICIT_TIMES or letter.lexeme.spaced:
        return False
    return letter.node is not None and letter.node.op == Op.VARIABLE


def _is_number(token: Token) -> bool:
    return token.role == TokenRole.OPERAND and token.node is not None and token.node.op == Op.NUMBER


def _is_fraction(token: Token) -> bool:
    return token.node is not None and token.node.op == Op.QUOTIENT


def _is_claimed_from_left(fused: list[Token], bar: Token) -> bool:
    at = len(fused) - 4
    at -= at >= 0 and fused[at].name == "negative"
    if at < 0:
        return False
    before = fused[at]
    if before.role == TokenRole.PREFIX or not before.infix:
        return before.name.endswith("(") and (before.name in ("sqrt(", "root(") or bool(fused[-3].arguments))
    is_same_bar = before.infix.symbol == FRACTION and before.lexeme.spaced == bar.lexeme.spaced
    return is_same_bar or before.infix.symbol in "^_"


def _is_claimed_from_right(ahead: list[Token], bar: Token) -> bool:
    after = ahead[0]
    if after.role == TokenRole.POSTFIX or not after.infix:
        return not after.lexeme.is_word
    is_tighter_bar = after.infix.symbol == FRACTION and bar.lexeme.spaced and not after.lexeme.spaced
    return after.infix.symbol == "^" or (is_tighter_bar and _is_number(ahead[-1]))


class _Parser:
    """Precedence climbing. Sums, products and chains gather their parts in a list, to stay linear."""

    __slots__ = ("at", "attempt", "depth", "tokens")

    def __init__(self, attempt: Attempt, tokens: list[Token]) -> None:
        self.attempt = attempt
        self.tokens = [*tokens, _END]
        self.at = 0
        self.depth = 0

    def expression(self, loosest: int) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            check_nesting(self.depth)
        tokens = self.tokens
        token = tokens[self.at]
        self.at += 1
        left = self.prefixed(token) if token.role == TokenRole.PREFIX else token.node
        assert left
        while tokens[self.at].role == TokenRole.POSTFIX:
            left = _applied(tokens[self.at], left)
            self.at += 1
        operator = tokens[self.at].infix
        while operator and (level := _level(operator)) >= loosest:
            parts = [left]
            operators: list[Infix] = []
            while operator and (not operators or _level(operator) == level):
                self.at += 1
                operators.append(operator)
                parts.append(self.exponent(parts[-1]) if operator.symbol == "^" else self.expression(level + 1))
                operator = tokens[self.at].infix
            left = _combined(parts, operators)
        self.depth -= 1
        return left

    def exponent(self, base: Node) -> Node:
        """By the rules of notation, e^2x is e² times x. Students often mean e^(2x)."""
        at = self.at + (self.tokens[self.at].name == "negative")
        ahead = self.tokens[at : at + 3]
        may_go_on = (base.key == "e" or base.op == Op.NUMBER) and len(ahead) == 3 and _is_coefficient(ahead)
        if may_go_on and not self.attempt.choose(Ambiguity.FACTOR_OR_EXPONENT, True):
            return self.angle()
        return self.expression(_POWER)

    def prefixed(self, token: Token) -> Node:
        if not token.name.endswith("("):
            return _applied(token, self.expression(_SIGN if token.name in ("negative", "±") else _NOUN))
        name, script = token.name.rstrip("^_("), token.node
        if arguments := self.tokens[self.at].arguments:
            last = self.tokens[self.at].last
            self.at += 1
        else:
            arguments = [self.angle() if name not in ("sqrt", "cbrt", "root") else self.expression(_SIGN)]
            last = arguments[0].last
        if script and token.name.endswith("_("):
            return call(name, [*arguments, script], token.first, last)
        if script and script.key == "-1":
            return call("arc" + name, arguments, token.first, last)
        node = call(name, arguments, token.first, last)
        return binary(Op.POWER, node, script) if script else node

    def angle(self) -> Node:
        """The 2x of sin 2x cos x."""
        factors = [self.expression(_SIGN)]
        while self.tokens[self.at].infix == IMPLICIT_TIMES and self.tokens[self.at + 1].role == TokenRole.OPERAND:
            self.at += 1
            factors.append(self.expression(_SIGN))
        return commutative(Op.PRODUCT, factors)


def _level(operator: Infix) -> int:
    return _NOUN if operator.is_noun else _PRECEDENCE[operator.symbol]


def _combined(parts: list[Node], operators: list[Infix]) -> Node:
    """Parts joined by operators of one precedence."""
    symbol = operators[0].symbol
    if symbol in RELATIONS:
        signs = symbol if len(operators) == 1 else "".join([operator.symbol for operator in operators])
        if signs == "∈":  # A match of the interval marks all of "x ∈ [2, 9)", which says no more.
            parts[1].inside = (parts[0].first, parts[1].last)
        return expressions.relation(parts, signs)
    if symbol == Op.RATIO:
        return expressions.ratio(parts)
    if symbol == CLOCK:  # It has a ratio's key, since a rule's 4:30 may be either.
        time = expressions.ratio(parts)
        time.is_sealed = True
        time.unit = "h"
        return time
    if symbol in (Op.UNION, Op.INTERSECTION):
        return commutative(symbol, parts)
    if len(operators) == 1 and not operators[0].is_reversed:  # The commonest cases.
        if symbol == "/":
            return binary(Op.QUOTIENT, parts[0], parts[1])
        if symbol == "+" or symbol in _MULTIPLYING:
            return commutative(Op.SUM if symbol == "+" else Op.PRODUCT, parts)
    gathered, gathering = [parts[0]], Op.SUM
    for operator, right in zip(operators, parts[1:], strict=True):
        symbol = operator.symbol
        op = Op.SUM if symbol in "+-" else Op.PRODUCT if symbol in _MULTIPLYING else ""
        if op != gathering or operator.is_reversed:
            gathered = [commutative(gathering, gathered)]
        if operator.is_reversed or (operator.is_noun and symbol == "-" and _is_less(gathered[0], right)):
            gathered, right = [right], gathered[0]
        if op:
            gathered.append(expressions.subtracted(right) if symbol == "-" else right)
            gathering = op
        elif symbol in ("_", "±", INTO):
            gathered = [_scripted(symbol, gathered[0], right)]
        elif symbol == FRACTION and gathered[0].op == right.op == Op.NUMBER and right.text.startswith("-"):
            gathered = [expressions.fraction(gathered[0], right)]
        else:
            gathered = [binary(Op.QUOTIENT if symbol == FRACTION else symbol, gathered[0], right)]
    return commutative(gathering, gathered)


def _is_less(left: Node, right: Node) -> bool:
    """The difference between 10 and 15 is 15-10."""
    values = [literal_value(node) if node.is_literal else None for node in (left, right)]
    return values[0] is not None and values[1] is not None and values[0] < values[1]


def _scripted(name: str, left: Node, right: Node) -> Node:
    node = call(name, (left, right), left.first, right.last)
    node.is_sealed = name == "_"  # The 1 of x₁ is part of a name.
    return node


def _applied(token: Token, operand: Node) -> Node:
    """A prefix or a postfix on its operand."""
    name = token.name
    first, last = min(token.first, operand.first), max(token.last, operand.last)
    if name == "negative":
        node = expressions.negated(operand, first)
        node.last = last
        return node
    if name in _FACTORS or name.isdigit():
        return commutative(Op.PRODUCT, [number(_FACTORS.get(name, name), token.first, token.last), operand])
    if name == "halve":
        return binary(Op.QUOTIENT, operand, number("2", token.first, token.last))
    if token.node and name == "_":
        return _scripted(name, operand, token.node)
    if token.node or name in _EXPONENTS:
        return binary(Op.POWER, operand, token.node or number(_EXPONENTS[name], token.first, token.last))
    return call("factorial" if name == "!" else name, [operand], first, last)
