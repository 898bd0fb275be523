"""Joins operands and operators into runs across the words between them, and pairs up brackets."""

from typing import Final

from scoring.engine.flags import check_nesting
from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.expressions import Node, Op, call
from scoring.engine.reading.objects.brackets import bracketed, with_coordinates_apart
from scoring.engine.reading.parser import parse_run
from scoring.engine.reading.phrasing import is_calculation
from scoring.engine.reading.senses import ARITHMETIC, FRACTION, IMPLICIT_TIMES, OF, OF_OR_FRACTION, RELATIONS, Infix
from scoring.engine.reading.tokens import LexemeKind, Token, TokenRole, has_role

_STARTS_OPERAND: Final = (TokenRole.OPERAND, TokenRole.PREFIX)
_ENDS_OPERAND: Final = (TokenRole.OPERAND, TokenRole.POSTFIX)
_OF: Final = frozenset((OF, OF_OR_FRACTION))
_LONGEST_LINK: Final = 7
_LONGEST_CARRIED: Final = 200
"""Each step repeats the one before, so an endless chain of them would take quadratic time."""


class Statement:
    """One expression, equation or inequality."""

    __slots__ = ("is_whole", "node", "tokens")

    def __init__(self, node: Node, tokens: list[Token], is_whole: bool) -> None:
        self.node = node
        self.tokens = tokens
        self.is_whole = is_whole
        """Surely one claim: no operator hangs before it, and no spoken one reaches across words."""


Run = tuple[list[Token], bool]
"""A statement before it is parsed: its `tokens` and `is_whole`."""


def read_statements(attempt: Attempt, tokens: list[Token]) -> list[Statement]:
    statements: list[Statement] = []
    levels: list[list[Token]] = [[]]
    for token in tokens:
        if token.role == TokenRole.OPEN:
            levels.append([token])
            check_nesting(len(levels) - 1)
        elif token.role == TokenRole.CLOSE and len(levels) > 1:
            opening, *inside = levels.pop()
            is_arguments = bool(levels[-1]) and levels[-1][-1].name.endswith("(")
            levels[-1].append(_group(attempt, opening, inside, token, statements, is_arguments=is_arguments))
        else:
            levels[-1].append(token)
    # A bracket that never closes ends what came before it.
    statements += parse_runs(attempt, join_runs(attempt, [token for level in levels for token in level]))
    if len(statements) > 1:
        statements.sort(key=_first_lexeme)
    return statements


def _first_lexeme(statement: Statement) -> int:
    return statement.node.first


def parse_runs(attempt: Attempt, runs: list[Run]) -> list[Statement]:
    return [Statement(parse_run(attempt, run), run, is_whole) for run, is_whole in runs]


def _group(
    attempt: Attempt, opening: Token, inside: list[Token], closing: Token, aside: list[Statement], *, is_arguments: bool
) -> Token:
    """An operand if the brackets hold math alone. Otherwise they are an aside, read on its own."""
    if not is_arguments:
        inside = with_coordinates_apart(attempt, opening, inside, closing)
    statements = parse_runs(attempt, join_runs(attempt, inside))
    group = Token(TokenRole.OPERAND, opening.lexeme, opening.first, closing.last)
    commas = sum(token.lexeme.kind == LexemeKind.COMMA for token in inside)
    is_math = (
        len(statements) == commas + 1
        and inside[0].role < TokenRole.BREAK
        and all(t.role != TokenRole.BREAK for t in inside)
    )
    if not is_arguments and (not is_math or any(statement.node.op == Op.RELATION for statement in statements)):
        group.role = TokenRole.BREAK if statements else TokenRole.WORD
    elif not statements:
        group.role = TokenRole.BREAK
    if group.role != TokenRole.OPERAND:
        aside += statements
        return group
    group.arguments = parts = [statement.node for statement in statements]
    if opening.lexeme.kind == LexemeKind.BAR:
        group.node = call("abs", parts, group.first, group.last)
        group.arguments = [group.node]
    elif len(parts) > 1:
        group.node = bracketed(parts, opening, closing)
    else:
        group.node = parts[0]
        group.node.inside = group.node.place
        group.node.first, group.node.last = group.first, group.last
    group.inner = [token for statement in statements for token in statement.tokens]
    return group


def join_runs(attempt: Attempt, tokens: list[Token]) -> list[Run]:
    """For tokens with no brackets left among them."""
    return _Joiner(attempt).read(tokens)


class _Joiner:
    __slots__ = ("attempt", "is_whole", "run", "runs")

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.runs: list[Run] = []
        self.run: list[Token] = []
        self.is_whole = True

    def read(self, tokens: list[Token]) -> list[Run]:
        gap: list[Token] = []
        has_operand = False
        for index, token in enumerate(tokens):
            role = token.role
            if role >= TokenRole.WORD:
                gap.append(token)
                continue
            if role in _STARTS_OPERAND:
                if has_operand:
                    if not gap and _multiplies(self.run, token, tokens[index + 1 : index + 2]):
                        times = Token(TokenRole.INFIX, token.lexeme, token.first, token.first)
                        times.infix = IMPLICIT_TIMES
                        self.run.append(times)
                    else:
                        self.finish()
                elif gap and self.run and has_role(gap, TokenRole.WORD):
                    self.is_whole = False
                self.run.append(token)
                has_operand = role == TokenRole.OPERAND
            elif role == TokenRole.INFIX:
                operator = token.infix
                if has_operand and not gap and operator and not operator.is_result and operator.symbol not in _OF:
                    self.run.append(token)  # By far the commonest case.
                elif not self.add_infix(token, gap, has_operand=has_operand):
                    gap.append(token)
                    continue
                has_operand = False
            elif role == TokenRole.POSTFIX and has_operand and not gap:
                self.run.append(token)
            else:
                self.finish()
                self.is_whole = token.infix is None or not token.infix.is_symbol
                has_operand = False
            if gap:
                gap = []
        self.finish()
        return self.runs

    def finish(self) -> None:
        run = self.run
        while run and run[-1].role not in _ENDS_OPERAND:
            run.pop()
        if run:
            self.runs.append((run, self.is_whole))
            self.run = []
        self.is_whole = True

    def add_infix(self, token: Token, gap: list[Token], *, has_operand: bool) -> bool:
        """False where it turns out to be an ordinary word."""
        operator = token.infix
        assert operator
        if not has_operand or (token.is_sign and gap and _is_tight_sign(token, self.attempt)):
            self.start_afresh(token, has_operand=has_operand)
            return True
        if operator.symbol in _OF:
            is_part = _is_part(self.run)
            if gap or not (is_part or operator.symbol == OF_OR_FRACTION):
                return False
            token.infix = operator = operator._replace(symbol=OF if is_part else FRACTION)
        is_linked = has_role(gap, TokenRole.LINK)
        if self.reaches(token, gap, is_linked=is_linked):
            self.is_whole = self.is_whole and (operator.is_symbol or not gap)
            self.run.append(token)
        elif is_linked and len(gap) <= _LONGEST_LINK and _can_carry_on(token, operator):
            self.carry_on(token)
        elif operator.symbol == FRACTION and not operator.words_before:  # "3 people over 5 hours"
            return False
        else:
            self.start_afresh(token, has_operand=True)
        return True

    def start_afresh(self, token: Token, *, has_operand: bool) -> None:
        """For an operator with no left operand: it is a sign, or it is dropped."""
        operator = token.infix
        assert operator
        if has_operand or not (token.is_sign or operator.symbol == "+"):
            self.finish()
        if token.is_sign:
            token.role, token.name = TokenRole.PREFIX, "negative" if operator.symbol == "-" else "±"
            self.run.append(token)
        elif not self.run:
            self.is_whole = not operator.is_symbol or operator.symbol in RELATIONS

    def reaches(self, token: Token, gap: list[Token], *, is_linked: bool) -> bool:
        operator = token.infix
        assert operator
        if gap and operator.symbol in RELATIONS:
            negations = self.attempt.lexicon.vocabulary.negations
            for word in gap[-2:]:
                if word.lexeme.word in negations:  # "x can't equal 5"
                    return operator.is_symbol and gap[-1].lexeme.word not in negations
        if operator.symbol == "=" and (gap or operator.is_result) and is_calculation(self.run):
            is_bare_verb = not (operator.words_before or operator.is_result)
            return len(gap) <= (3 if not is_linked else 0 if is_bare_verb else 4)
        return not operator.is_result and not is_linked and len(gap) <= operator.words_before

    def carry_on(self, token: Token) -> None:
        """Starts a new step from the last result, as in "... is 24 and then times by 3"."""
        self.finish()
        previous = parse_run(self.attempt, self.runs[-1][0])
        result = previous.args[-1] if previous.op == Op.RELATION else previous
        if len(result.key) > _LONGEST_CARRIED:
            return
        carried = Token(TokenRole.OPERAND, token.lexeme, result.first, result.last, result)
        carried.arguments = [result]
        self.run, self.is_whole = [carried, token], False


def _is_tight_sign(token: Token, attempt: Attempt) -> bool:
    """After words, the dash of "from 3 to -4" begins a new number."""
    return token.lexeme.kind == LexemeKind.DASH and token.lexeme.spaced and not attempt.lexemes[token.last + 1].spaced


def _can_carry_on(token: Token, operator: Infix) -> bool:
    has_own_operands = operator.is_reversed or token.verb is not None
    return operator.symbol in ARITHMETIC and not has_own_operands and token.lexeme.kind != LexemeKind.DASH


def _is_part(run: list[Token]) -> bool:
    """Whether the last operand is a fraction or a percentage, after which "of" multiplies."""
    node = run[-1].node
    if len(run) > 2 and run[-2].infix and run[-2].infix.symbol == FRACTION:
        return True
    return node is not None and (node.op in (Op.QUOTIENT, Op.MIXED) or node.unit == "%" or node.text.startswith("0."))


def _multiplies(run: list[Token], token: Token, ahead: list[Token]) -> bool:
    """Whether an operand that directly follows another is multiplied by it."""
    left = run[-1]
    is_tight = not token.lexeme.spaced
    if token.role == TokenRole.PREFIX:
        return token.name.endswith("(") and (is_tight or token.first == token.last or token.node is not None)
    assert token.node
    next_sign = ahead[0].infix if ahead and ahead[0].role == TokenRole.INFIX else None
    next_symbol = next_sign.symbol if next_sign and next_sign.is_symbol else ""
    if token.node.op in (Op.TUPLE, Op.SET) and (left.lexeme.text.isupper() or left.arguments):  # The point A(2, 5).
        return False
    if token.arguments:
        is_algebra = any(node.op == Op.VARIABLE for node in token.node.walk()) and token.node.args
        has_unit = left.node is not None and left.node.unit.isalpha()
        return not has_unit and bool(
            is_tight or left.arguments or is_algebra or (next_symbol in RELATIONS and next_symbol)
        )
    if left.lexeme.kind == LexemeKind.ORDINAL and len(run) == 1:  # "Half 24 is 12."
        return True
    if token.node.op != Op.VARIABLE:
        return is_tight and (bool(left.arguments) or left.lexeme.text == "i")
    if is_tight or token.node.key == "π" or (left.node is not None and left.node.key == "π"):
        return True
    has_relation = any(earlier.infix and earlier.infix.symbol in RELATIONS for earlier in run[-8:])
    if next_symbol and next_symbol in RELATIONS:
        # "2 y = 24" is one equation, and "2y=24 y=12" is two.
        return not has_relation and (len(run) == 1 or bool(run[-2].infix and run[-2].infix.symbol in "+-"))
    return bool(next_symbol) or bool(ahead and ahead[0].role == TokenRole.POSTFIX) or (has_relation and not ahead)
