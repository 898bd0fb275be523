"""Reads the notation of calculus. dy/dx and y' become one variable each, and an integral becomes a function.

So do a limit, a sum and a product: the limit of 1/x at 3 is lim(x, 3, 1/x).
"""

import re
from typing import Final

from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.context import FROM_ABOVE, FROM_BELOW, SIDE_WORD
from scoring.engine.reading.expressions import INDEXED, INTEGRAL, LIMIT, variable
from scoring.engine.reading.senses import RELATIONS
from scoring.engine.reading.tokens import LexemeKind, Token, TokenRole

_PRIMES: Final = {"'": "'", "’": "'", "′": "'", "′′": "''"}
_DIFFERENTIALS: Final = frozenset(("dx", "dy", "dz", "dt", "du", "dv", "dr", "dθ"))
_SIGNS_OF_CALCULUS: Final = frozenset((*_PRIMES, *_DIFFERENTIALS))
# Over the words of some lexemes, with a space between each two.
_DERIVATIVE: Final = re.compile(
    r"d(?: \^ ?(?P<order>[23]))? ?(?P<of>[a-zθ])? / (?P<by>d[xyztuvrθ])(?(order) \^ ?[23])(?= )"
)
_LONGEST_DERIVATIVE: Final = 9
_LONGEST_LIMIT: Final = 16
_ORDERS: Final = {"2": "²", "3": "³"}
_SIDES: Final = {
    spelling: name
    for sign, name in (("+", FROM_ABOVE), ("-", FROM_BELOW))
    for spelling in ((sign,), ("^", sign), ("^", "(", sign, ")"))
}
_INTEGRAL_NAME: Final = INTEGRAL + "("
_BOUNDED_NAMES: Final = frozenset([name + "(" for name in (INTEGRAL, *INDEXED)])


def settle_calculus(attempt: Attempt, tokens: list[Token]) -> list[Token]:
    """The same tokens, if they hold no calculus."""
    for token in tokens:
        if token.lexeme.word in _SIGNS_OF_CALCULUS or token.name in _BOUNDED_NAMES:
            written = [part for part in tokens if part.lexeme is not SIDE_WORD]
            return _with_bounds(attempt, _with_derivatives(attempt, written))
    return tokens


def _with_derivatives(attempt: Attempt, tokens: list[Token]) -> list[Token]:
    settled: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        derivative = (_quotient(attempt, token) or _primed(attempt, token)) if token.role == TokenRole.LETTERS else None
        if derivative:
            while index < len(tokens) and _is_part_of(derivative, tokens[index]):
                index += 1
        settled.append(derivative or token)
    return settled


def _is_part_of(derivative: Token, token: Token) -> bool:
    # The token of a mere word does not know its place.
    return token.lexeme.word in _PRIMES if token.role >= TokenRole.WORD else token.last <= derivative.last


def _quotient(attempt: Attempt, token: Token) -> Token | None:
    """dy/dx, d²y/dx² or d/dx."""
    lexemes = attempt.lexemes[token.first : token.first + _LONGEST_DERIVATIVE]
    found = _DERIVATIVE.match("".join([lexeme.word + " " for lexeme in lexemes]))
    if not found:
        return None
    order = _ORDERS.get(found["order"] or "", "")
    name = f"d{order}{found['of'] or ''}/{found['by']}{order}"
    return _named(token, name, token.first + found[0].count(" "), is_function=not found["of"])


def _primed(attempt: Attempt, token: Token) -> Token | None:
    """f'(x) or y''."""
    lexemes, name, last = attempt.lexemes, token.lexeme.text, token.first
    while lexemes[last + 1].word in _PRIMES and not lexemes[last + 1].spaced:
        last += 1
        name += _PRIMES[lexemes[last].word]
    after = lexemes[last + 1]
    is_function = after.kind == LexemeKind.OPEN and not after.spaced
    if last == token.first or len(token.lexeme.word) > 1:
        return None
    return _named(token, name.lower() if is_function else name, last, is_function=is_function)


def _named(start: Token, name: str, last: int, *, is_function: bool) -> Token:
    if not is_function:
        return Token(TokenRole.OPERAND, start.lexeme, start.first, last, variable(name, start.first, last))
    token = Token(TokenRole.PREFIX, start.lexeme, start.first, last)
    token.name = name + "("
    return token


def _with_bounds(attempt: Attempt, tokens: list[Token]) -> list[Token]:
    """Puts an integral's limits, its integrand and its dx in brackets, as the arguments of a function.

    A limit or a sum has no dx, so it takes in all that follows on its side of an equation.
    """
    settled: list[Token] = []
    unclosed = index = last = 0
    letters: set[str] = set()
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if token.name in _BOUNDED_NAMES:
            settled += [token, _mark(attempt, TokenRole.OPEN, "(", token.last)]
            unclosed += 1
            for script in "_^":
                is_index = script == "_" and token.name != _INTEGRAL_NAME
                limit, index = _index(attempt, tokens, index) if is_index else _limit(tokens, index, script)
                side = token.lexeme.spelling
                if is_index and limit and side in _SIDES.values() and not _ends_in_side(limit):
                    limit.append(_mark(attempt, TokenRole.BREAK, ",", token.last))
                    limit.append(_named(token, side, token.last, is_function=False))
                letters.update([part.lexeme.word for part in limit[:1] if is_index])
                settled += [*limit, _mark(attempt, TokenRole.BREAK, ",", token.last)] if limit else []
        elif unclosed and token.role == TokenRole.LETTERS and token.lexeme.word in _DIFFERENTIALS:
            settled.append(_mark(attempt, TokenRole.BREAK, ",", token.first))
            settled.append(_named(token, token.lexeme.word, token.last, is_function=False))
            settled.append(_mark(attempt, TokenRole.CLOSE, ")", token.last))
            unclosed -= 1
        elif unclosed and token.role == TokenRole.LETTERS and token.lexeme.word in letters:
            settled.append(_named(token, token.lexeme.word, token.last, is_function=False))  # The i is no pronoun.
        else:
            if token.role == TokenRole.BREAK or (token.infix and token.infix.symbol in RELATIONS):
                settled += [_mark(attempt, TokenRole.CLOSE, ")", last) for _ in range(unclosed)]
                unclosed = 0
            settled.append(token)
        last = max(last, token.last)
    return settled + [_mark(attempt, TokenRole.CLOSE, ")", last) for _ in range(unclosed)]


def _ends_in_side(limit: list[Token]) -> bool:
    return limit[-1].node is not None and limit[-1].node.key in _SIDES.values()


def _limit(tokens: list[Token], at: int, script: str) -> tuple[list[Token], int]:
    """The tokens of the limit that is written with `script` at a place, and where they end."""
    if at >= len(tokens) or not tokens[at].lexeme.word.startswith(script):
        return [], at
    mark = tokens[at]
    if mark.node:  # As in ∫₀¹.
        return [Token(TokenRole.OPERAND, mark.lexeme, mark.first, mark.last, mark.node)], at + 1
    limit, end = _group(tokens, at + 1)
    return limit, end if limit else at


def _group(tokens: list[Token], at: int) -> tuple[list[Token], int]:
    """One signed operand or all that is in one pair of brackets, and where it ends."""
    depth = 0
    for end in range(at, min(at + _LONGEST_LIMIT, len(tokens))):
        depth += (tokens[end].role == TokenRole.OPEN) - (tokens[end].role == TokenRole.CLOSE)
        if not depth and tokens[end].lexeme.kind != LexemeKind.DASH:
            return tokens[at : end + 1], end + 1
    return [], at


def _index(attempt: Attempt, tokens: list[Token], at: int) -> tuple[list[Token], int]:
    """The letter and the bound of a limit or a sum, and where they end. Their "i=1" states no equation."""
    letter = at + (at < len(tokens) and tokens[at].lexeme.word == "_")
    if letter == at and tokens[at - 1].name != LIMIT + "(":  # The F of ΣF = 0 is what is summed.
        return _limit(tokens, at, "_")
    is_opened = letter < len(tokens) and tokens[letter].role == TokenRole.OPEN
    letter += is_opened
    if letter + 2 >= len(tokens) or tokens[letter].role != TokenRole.LETTERS or tokens[letter + 1].lexeme.word != "=":
        return _limit(tokens, at, "_")
    name, start = tokens[letter], letter + 2
    head = [
        _named(name, name.lexeme.word, name.last, is_function=False),
        _mark(attempt, TokenRole.BREAK, ",", name.last),
    ]
    if is_opened:
        inside, end = _group(tokens, letter - 1)
        bound = inside[3:-1]
        for length in range(1, len(bound)):
            side, side_end = _side(attempt, bound, length)
            if side and side_end == len(bound):
                return [*head, *bound[:length], *side], end
        return ([*head, *bound], end) if inside else ([], at)
    bound, end = _group(tokens, start)
    side, side_end = _side(attempt, tokens, end)
    return ([*head, *bound, *side], side_end) if bound else ([], at)


def _side(attempt: Attempt, tokens: list[Token], at: int) -> tuple[list[Token], int]:
    """The side of a limit, written at a place as in 0⁺, 0^(+) or 0+, as one more argument. And where it ends."""
    words = [token.lexeme.word for token in tokens[at : at + 4]]
    for spelling, name in _SIDES.items():
        if tuple(words[: len(spelling)]) == spelling:
            sign = tokens[at + len(spelling) - 1]
            after = attempt.lexemes[sign.last + 1]
            is_attached = not sign.lexeme.spaced and (after.spaced or after.kind == LexemeKind.CLOSE)
            if len(spelling) > 1 or is_attached or sign.lexeme.text in "⁺⁻":  # The sign of "lim x→2 -x" is none.
                comma = _mark(attempt, TokenRole.BREAK, ",", sign.first)
                return [comma, _named(sign, name, sign.last, is_function=False)], at + len(spelling)
    return [], at


def _mark(attempt: Attempt, role: int, sign: str, at: int) -> Token:
    return Token(role, attempt.lexicon.lexemes[sign], at, at)
