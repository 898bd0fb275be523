"""Reads the x1 and x2 of "x1 = 2 x2 = -3" as the names of solutions, and not as multiplications."""

from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.expressions import call, number, variable
from scoring.engine.reading.tokens import LexemeKind, Token, TokenRole


def settle_numbered_letters(attempt: Attempt, tokens: list[Token]) -> list[Token]:
    """The tokens, with each such name as one operand. A letter must be numbered from 1, and more than once."""
    series: dict[str, list[tuple[int, int, str]]] = {}
    for index, token in enumerate(tokens):
        if token.role == TokenRole.LETTERS and len(token.lexeme.word) == 1:
            digit, last = _number_after(attempt, token.first)
            if digit:
                names = series.setdefault(token.lexeme.word, [])
                before = tokens[index - 1].role if index else TokenRole.BREAK
                is_apart = token.lexeme.spaced or before != TokenRole.OPERAND
                may_begin = bool(names) or before not in (TokenRole.OPERAND, TokenRole.CLOSE)  # Not "5 x1 = 5".
                if digit == str(len(names) + 1) and is_apart and may_begin and before != TokenRole.INFIX:
                    names.append((index, last, digit))
    found = {index: (last, digit) for names in series.values() if len(names) > 1 for index, last, digit in names}
    if not found:
        return tokens
    settled: list[Token] = []
    skipped = 0
    for index, token in enumerate(tokens):
        if index in found:
            last, digit = found[index]
            parts = (variable(token.lexeme.text, token.first, token.first), number(digit, last, last))
            name = call("_", parts, token.first, last)
            name.is_sealed = True
            settled.append(Token(TokenRole.OPERAND, token.lexeme, token.first, last, name))
            skipped = last - token.first
        elif skipped:
            skipped -= 1
        else:
            settled.append(token)
    return settled


def _number_after(attempt: Attempt, at: int) -> tuple[str, int]:
    """The number of x1, x_1 or x₁ before an equals sign, and its lexeme. Empty if there is none."""
    lexemes = attempt.lexemes
    last = at + 1 + (lexemes[at + 1].word == "_")
    mark = lexemes[last]
    is_number = mark.kind == LexemeKind.NUMBER or mark.word.startswith("_")
    is_name = is_number and not mark.spaced and lexemes[last + 1].word == "="
    return mark.word.removeprefix("_") if is_name else "", last
