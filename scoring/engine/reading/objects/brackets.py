"""Reads what brackets make of several parts: a point, an interval or a set."""

import re
from collections.abc import Sequence
from typing import Final

from scoring.engine.reading.attempt import Ambiguity, Attempt
from scoring.engine.reading.expressions import Node, Op, number
from scoring.engine.reading.numbers.numerals import NumberStyle
from scoring.engine.reading.tokens import LexemeKind, Token, TokenRole

_COORDINATES: Final = re.compile(r"(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*))+(?:\.\d+)?")
_POINT_WORD_REACH: Final = 4


def bracketed(parts: Sequence[Node], opening: Token, closing: Token) -> Node:
    """The order of a set's members does not matter. The kind of an interval's brackets does."""
    brackets = opening.lexeme.word + closing.lexeme.word
    if brackets == "{}":
        members = ",".join(sorted({part.key for part in parts}))
        return Node(Op.SET, f"{{{members}}}", opening.first, closing.last, parts, brackets)
    key = brackets[0] + ",".join([part.key for part in parts]) + brackets[1]
    return Node(Op.TUPLE, key, opening.first, closing.last, parts, brackets)


def with_coordinates_apart(attempt: Attempt, opening: Token, inside: list[Token], closing: Token) -> list[Token]:
    """The tokens between two brackets, with the "2,150" of (2,150) as two numbers if that is what it is."""
    if not inside or len(inside) > 1 + (inside[0].lexeme.kind == LexemeKind.DASH):
        return inside
    token = inside[-1]
    is_bare_number = token.node is not None and not token.node.unit and token.first == token.last
    if not (is_bare_number and _COORDINATES.fullmatch(token.lexeme.text) and _is_pair(attempt, opening, closing)):
        return inside
    at = token.first
    tokens = inside[:-1]
    for digits in token.lexeme.text.split(","):
        tokens.append(Token(TokenRole.OPERAND, token.lexeme, at, at, number(NumberStyle().canonical(digits), at, at)))
        tokens.append(Token(TokenRole.LINK, attempt.lexicon.lexemes[","], at, at))
    return tokens[:-1]


def _is_pair(attempt: Attempt, opening: Token, closing: Token) -> bool:
    lexemes, lexicon = attempt.lexemes, attempt.lexicon
    if opening.lexeme.kind == LexemeKind.BAR:
        return False
    before, after = lexemes[opening.first - 1], lexemes[closing.last + 1]
    is_named = before.kind in (LexemeKind.LETTERS, LexemeKind.WORD_LETTER) and before.text.isupper()
    is_factor = not opening.lexeme.spaced and before.kind in (LexemeKind.NUMBER, LexemeKind.CLOSE, LexemeKind.LETTERS)
    is_operand = before.term in ("+", "-", "*", "/", "^") or after.term in ("+", "-", "*", "/", "^")
    if is_operand or (is_factor and not is_named) or (after.kind == LexemeKind.OPEN and not after.spaced):
        return False
    lead = lexemes[max(opening.first - _POINT_WORD_REACH, 0) : opening.first]
    if attempt.is_formula or is_named or opening.lexeme.word + closing.lexeme.word != "()":
        return True
    if any(lexeme.word in lexicon.vocabulary.point_words for lexeme in lead):
        return True
    return attempt.choose(Ambiguity.POINT_OR_NUMBER, True)
