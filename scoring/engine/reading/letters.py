"""Decides what letters are: variables, a times sign, or just words."""

import re
from itertools import pairwise
from typing import Final

from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.expressions import variable
from scoring.engine.reading.scanner import word_role
from scoring.engine.reading.senses import IMPLICIT_TIMES, RELATIONS, TIMES
from scoring.engine.reading.tokens import LexemeKind, Token, TokenRole

_ENDS_OPERAND: Final = (TokenRole.OPERAND, TokenRole.CLOSE, TokenRole.POSTFIX)
_X_BETWEEN_LETTERS: Final = re.compile("[a-w](?:x[a-w])+")
_FUNCTION_LETTERS: Final = ("f", "g")
_NEAR: Final = 5


def settle_letters(attempt: Attempt, tokens: list[Token]) -> list[Token]:
    edge = Token(TokenRole.BREAK, attempt.lexemes[-1], 0, 0)
    settled: list[Token] = []
    for index, token in enumerate(tokens):
        if token.role != TokenRole.LETTERS:
            settled.append(token)
            continue
        before = settled[-1] if settled else edge
        ahead = [*tokens[index + 1 : index + 1 + _NEAR], edge, edge]
        word = token.lexeme.word
        if word == "x" and _is_times(token, settled[-_NEAR:], ahead):
            token.role, token.sense, token.infix = TokenRole.INFIX, TIMES, TIMES.infix
            settled.append(token)
        elif word in _FUNCTION_LETTERS and ahead[0].role == TokenRole.OPEN and not ahead[0].lexeme.spaced:
            token.role, token.name = TokenRole.PREFIX, word + "("
            settled.append(token)
        elif _is_math(attempt, token, before, ahead):
            settled += _variables(attempt, token)
        else:
            token.role = TokenRole.INFIX if token.infix else word_role(attempt, token.lexeme)
            settled.append(token)
    return settled


def _is_symbol(token: Token) -> bool:
    return (
        token.role == TokenRole.INFIX
        and token.infix is not None
        and token.infix.is_symbol
        and token.infix.symbol != ":"
    )


def _is_times(token: Token, behind: list[Token], ahead: list[Token]) -> bool:
    after = ahead[0]
    follows_operand = bool(behind) and behind[-1].role in _ENDS_OPERAND
    follows_words = bool(behind) and behind[-1].role >= TokenRole.WORD and not behind[-1].name
    is_spaced = token.lexeme.spaced and after.lexeme.spaced
    if after.role == TokenRole.OPERAND:
        return follows_operand or follows_words or (not behind and not after.lexeme.spaced)
    if after.role == TokenRole.FILLER and after.lexeme.kind != LexemeKind.WORD_LETTER:  # "24 x by 3"
        return any(later.role == TokenRole.OPERAND for later in ahead[1:3]) and (follows_operand or follows_words)
    if not (follows_operand or (follows_words and any(earlier.role == TokenRole.OPERAND for earlier in behind))):
        return False
    if after.role == TokenRole.OPEN:  # 2x(3+4), but not 2x(x+3)
        return is_spaced or not _has_variable(ahead)
    if after.lexeme.kind == LexemeKind.DASH:
        return is_spaced and ahead[1].role == TokenRole.OPERAND and not ahead[1].lexeme.spaced
    return is_spaced and (after.role == TokenRole.LETTERS or after.name.endswith("("))


def _has_variable(tokens: list[Token]) -> bool:
    letters = ((token, after) for token, after in pairwise(tokens) if token.role == TokenRole.LETTERS)
    return any(token.lexeme.word != "x" or after.role != TokenRole.OPERAND for token, after in letters)


def _is_math(attempt: Attempt, token: Token, before: Token, ahead: list[Token]) -> bool:
    lexeme, after = token.lexeme, ahead[0]
    vocabulary = attempt.lexicon.vocabulary
    if attempt.is_formula or lexeme.word in vocabulary.constants or lexeme.word in vocabulary.unknowns:
        return True
    if lexeme.word in vocabulary.letter_products:  # The scanner has seen that it stands among symbols.
        return True
    is_conjunction = lexeme.word in vocabulary.and_words or lexeme.word in vocabulary.or_words
    if is_conjunction and lexeme.spaced and before.role == TokenRole.OPERAND and after.lexeme.is_word:
        return False  # "mayor que 3 y menor que 5"
    if len(lexeme.word) == 1:
        return lexeme.kind == LexemeKind.LETTERS or _word_letter_is_variable(token, before, ahead)
    is_attached = before.role in _ENDS_OPERAND and not lexeme.spaced
    follows_symbol = _is_symbol(before) and after.role != TokenRole.OPERAND
    if lexeme.word in vocabulary.short_words:  # "u+at", "2at+1"
        return (follows_symbol and after.role < TokenRole.WORD) or (is_attached and _leads_symbol(ahead))
    names_a_thing = before.role == TokenRole.OPERAND and lexeme.spaced  # "2 pkg * 16"
    return is_attached or follows_symbol or (_leads_symbol(ahead) and not names_a_thing)


def _leads_symbol(ahead: list[Token]) -> bool:
    after = ahead[0]
    if after.role in (TokenRole.POSTFIX, TokenRole.OPEN):
        return not after.lexeme.spaced
    is_hyphen = after.lexeme.kind == LexemeKind.DASH and not after.lexeme.spaced and ahead[1].role >= TokenRole.WORD
    return _is_symbol(after) and not is_hyphen


def _word_letter_is_variable(token: Token, before: Token, ahead: list[Token]) -> bool:
    """For a letter that is also a word: "a", "I", or "y" in Spanish."""
    lexeme, after = token.lexeme, ahead[0]
    if before.role == TokenRole.OPERAND and lexeme.spaced and after.lexeme.kind == LexemeKind.DASH:  # "3 y -4"
        return False
    is_factor = lexeme.text == "i" and (after.name.endswith("(") or after.lexeme.word in ("π", "pi"))  # i√3
    if lexeme.text == "i" and after.lexeme.kind == LexemeKind.NUMBER and not after.lexeme.spaced:  # 3 - i4
        return _is_symbol(before)
    if is_factor and not after.lexeme.spaced:
        return True
    ends = (
        after.role not in (TokenRole.OPERAND, TokenRole.LETTERS, TokenRole.WORD, TokenRole.FILLER)
        or after.lexeme.word == "x"
        or is_factor
    )
    is_attached = before.role in _ENDS_OPERAND and not lexeme.spaced
    if _leads_symbol(ahead) or (ends and (is_attached or _is_symbol(before) or before.name.endswith("("))):
        return True
    if lexeme.kind == LexemeKind.PRONOUN_LETTER:
        return False
    if before.sense and after.sense and after.sense.phrase in before.sense.frames:  # "multiply a by 3"
        return True
    if ahead[1].role in (TokenRole.OPERAND, TokenRole.LETTERS):
        if after.infix and after.role == TokenRole.INFIX:  # "a plus b", but not "5 a plus"
            return before.role != TokenRole.OPERAND or after.infix.symbol in RELATIONS
        if after.lexeme.word == "x":
            return True
    return before.role in (TokenRole.INFIX, TokenRole.OPEN) and after.role in (
        TokenRole.BREAK,
        TokenRole.CLOSE,
        TokenRole.INFIX,
    )


def _variables(attempt: Attempt, token: Token) -> list[Token]:
    """A variable for each letter, with times signs between."""
    vocabulary, lexeme, at = attempt.lexicon.vocabulary, token.lexeme, token.first
    if lexeme.word in vocabulary.constants or lexeme.word in vocabulary.unknowns:
        names = [vocabulary.constants.get(lexeme.word, "□")]
    else:
        names = list(lexeme.text if lexeme.text.isascii() else lexeme.word)
        if _X_BETWEEN_LETTERS.fullmatch(lexeme.word):
            names = names[::2]
    tokens: list[Token] = []
    for name in names:
        if tokens:
            tokens.append(Token(TokenRole.INFIX, lexeme, at, at))
            tokens[-1].infix = IMPLICIT_TIMES
        tokens.append(Token(TokenRole.OPERAND, lexeme, at, at, variable(name, at, at)))
    return tokens
