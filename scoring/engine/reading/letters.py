"""Decides what letters are: variables, a times sign, or just words."""

import re
from itertools import pairwise

from scoring.engine.reading.expressions import variable
from scoring.engine.reading.lexemes import Kind
from scoring.engine.reading.scanner import word_role
from scoring.engine.reading.senses import IMPLICIT_TIMES, RELATIONS, TIMES
from scoring.engine.reading.tokens import Attempt, Role, Token

_ENDS_OPERAND = (Role.OPERAND, Role.CLOSE, Role.POSTFIX)
_X_BETWEEN_LETTERS = re.compile("[a-w](?:x[a-w])+")
_FUNCTION_LETTERS = ("f", "g")
_NEAR = 5


def settle_letters(attempt: Attempt, tokens: list[Token]) -> list[Token]:
    edge = Token(Role.BREAK, attempt.lexemes[-1], 0, 0)
    settled: list[Token] = []
    for index, token in enumerate(tokens):
        if token.role != Role.LETTERS:
            settled.append(token)
            continue
        before = settled[-1] if settled else edge
        ahead = [*tokens[index + 1 : index + 1 + _NEAR], edge, edge]
        word = token.lexeme.word
        if word == "x" and _is_times(token, settled[-_NEAR:], ahead):
            token.role, token.sense, token.infix = Role.INFIX, TIMES, TIMES.infix
            settled.append(token)
        elif word in _FUNCTION_LETTERS and ahead[0].role == Role.OPEN and not ahead[0].lexeme.spaced:
            token.role, token.name = Role.PREFIX, word + "("
            settled.append(token)
        elif _is_math(attempt, token, before, ahead):
            settled += _variables(attempt, token)
        else:
            token.role = Role.INFIX if token.infix else word_role(attempt, token.lexeme)
            settled.append(token)
    return settled


def _is_symbol(token: Token) -> bool:
    return token.role == Role.INFIX and token.infix is not None and token.infix.is_symbol and token.infix.symbol != ":"


def _is_times(token: Token, behind: list[Token], ahead: list[Token]) -> bool:
    after = ahead[0]
    follows_operand = bool(behind) and behind[-1].role in _ENDS_OPERAND
    follows_words = bool(behind) and behind[-1].role >= Role.WORD and not behind[-1].name
    is_spaced = token.lexeme.spaced and after.lexeme.spaced
    if after.role == Role.OPERAND:
        return follows_operand or follows_words or (not behind and not after.lexeme.spaced)
    if after.role == Role.FILLER and after.lexeme.kind != Kind.WORD_LETTER:  # "24 x by 3"
        return any(later.role == Role.OPERAND for later in ahead[1:3]) and (follows_operand or follows_words)
    if not (follows_operand or (follows_words and any(earlier.role == Role.OPERAND for earlier in behind))):
        return False
    if after.role == Role.OPEN:  # 2x(3+4), but not 2x(x+3)
        return is_spaced or not _has_variable(ahead)
    if after.lexeme.kind == Kind.DASH:
        return is_spaced and ahead[1].role == Role.OPERAND and not ahead[1].lexeme.spaced
    return is_spaced and (after.role == Role.LETTERS or after.name.endswith("("))


def _has_variable(tokens: list[Token]) -> bool:
    letters = ((token, after) for token, after in pairwise(tokens) if token.role == Role.LETTERS)
    return any(token.lexeme.word != "x" or after.role != Role.OPERAND for token, after in letters)


def _is_math(attempt: Attempt, token: Token, before: Token, ahead: list[Token]) -> bool:
    lexeme, after = token.lexeme, ahead[0]
    vocabulary = attempt.lexicon.vocabulary
    if attempt.is_formula or lexeme.word in vocabulary.constants or lexeme.word in vocabulary.unknowns:
        return True
    if lexeme.kind == Kind.LETTERS and len(lexeme.word) == 1:
        return True
    is_attached = before.role in _ENDS_OPERAND and not lexeme.spaced
    is_hyphenated = after.lexeme.kind == Kind.DASH and not after.lexeme.spaced and ahead[1].role >= Role.WORD
    leads = (_is_symbol(after) and not is_hyphenated) or (
        after.role in (Role.POSTFIX, Role.OPEN) and not after.lexeme.spaced
    )
    if len(lexeme.word) > 1:
        is_short_word = lexeme.word in vocabulary.short_words
        names_a_thing = before.role == Role.OPERAND and lexeme.spaced
        follows = _is_symbol(before) and after.role != Role.OPERAND
        if is_short_word:
            return (follows and after.role < Role.WORD) or (is_attached and leads)
        return is_attached or follows or (leads and not names_a_thing)
    # A letter that is also a word: "a", "I", "y" in Spanish.
    ends = after.role not in (Role.OPERAND, Role.LETTERS, Role.WORD, Role.FILLER) or after.lexeme.word == "x"
    if leads or (is_attached and ends) or ((_is_symbol(before) or before.name.endswith("(")) and ends):
        return not (
            token.infix is None and before.role == Role.OPERAND and lexeme.spaced and after.lexeme.kind == Kind.DASH
        )
    if lexeme.kind == Kind.PRONOUN_LETTER:
        return False
    if before.sense and after.sense and after.sense.phrase in before.sense.frames:  # "Multiply a by 3."
        return True
    if after.infix and after.role == Role.INFIX and ahead[1].role in (Role.OPERAND, Role.LETTERS):
        return before.role != Role.OPERAND or after.infix.symbol in RELATIONS
    is_last = after.role in (Role.BREAK, Role.CLOSE) or (after.role == Role.INFIX and ends)
    return (after.lexeme.word == "x" and ahead[1].role in (Role.OPERAND, Role.LETTERS)) or (
        before.role in (Role.INFIX, Role.OPEN) and is_last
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
    tokens = []
    for name in names:
        times = Token(Role.INFIX, lexeme, at, at)
        times.infix = IMPLICIT_TIMES
        tokens += [Token(Role.OPERAND, lexeme, at, at, variable(name, at, at)), times]
    return tokens[:-1]
