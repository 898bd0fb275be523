"""Turns the lexemes of a stretch into tokens, joining those that make one number or one phrase."""

from typing import Final

from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.expressions import INDEXED, INTEGRAL, LIMIT, Node, Op, negated, number, variable
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.numbers.measures import read_measure
from scoring.engine.reading.numbers.quantities import read_quantity
from scoring.engine.reading.numbers.subunits import LETTER_UNITS
from scoring.engine.reading.numbers.units import (
    read_bracketed_unit,
    read_letter_unit,
    read_rate,
    read_unit,
    unit_of_part,
)
from scoring.engine.reading.senses import Sense
from scoring.engine.reading.tokens import Habit, Lexeme, LexemeKind, Token, TokenRole

_STARTS_NUMBER: Final = frozenset(
    (LexemeKind.NUMBER, LexemeKind.NUMBER_WORD, LexemeKind.FRACTION, LexemeKind.ONE, LexemeKind.ORDINAL)
)
_ENDS_TERM: Final = frozenset((LexemeKind.SYMBOL, LexemeKind.DASH, LexemeKind.STOP, LexemeKind.CLOSE, LexemeKind.COMMA))
_WITH_UNITS: Final = (LexemeKind.FOLLOWER, LexemeKind.LEADER)
_LETTERS: Final = frozenset((LexemeKind.LETTERS, LexemeKind.WORD_LETTER, LexemeKind.PRONOUN_LETTER))
_NAMES: Final = _LETTERS | {LexemeKind.NUMBER}
_PLUS_AND_MINUS: Final = frozenset("+-")
_PUNCTUATION: Final = {
    LexemeKind.OPEN: TokenRole.OPEN,
    LexemeKind.CLOSE: TokenRole.CLOSE,
    LexemeKind.COMMA: TokenRole.LINK,
    LexemeKind.STOP: TokenRole.BREAK,
    LexemeKind.ALTERNATIVE: TokenRole.BREAK,
}


def scan(attempt: Attempt) -> list[Token]:
    lexemes, length = attempt.lexemes, attempt.length
    tokens: list[Token] = []
    currency = ""
    at = 0
    while at < length:
        lexeme = lexemes[at]
        if lexeme.kind == LexemeKind.NUMBER and not (lexemes[at + 1].may_extend_number or currency):
            tokens.append(
                Token(TokenRole.OPERAND, lexeme, at, at, Node(Op.NUMBER, lexeme.word, at, at, (), lexeme.word))
            )
            at += 1
            continue
        habit = lexeme.habit or _learn_habit(lexeme, attempt.lexicon)
        if (
            habit.is_steady
            and lexemes[at + 1].word not in habit.unless_before
            and lexemes[at - 1].word not in _PLUS_AND_MINUS
        ):
            tokens.append(habit.token or Token(habit.role, lexeme, at, at, None, habit.sense))
            at += 1
        elif (
            _may_start_number(attempt, lexeme)
            and not _is_multiple(attempt, at, tokens)
            and (node := read_quantity(attempt, at))
        ):
            tokens.append(_operand(attempt, at, node, currency))
            at = (tokens[-1].node or node).last + 1
            currency = ""
        elif _is_sign_of_unit(lexeme) and (lexeme.kind == LexemeKind.LEADER or not lexemes[at + 1].spaced):
            currency, at = lexeme.word, at + 1
        else:
            tokens.append(_other_token(attempt, at, tokens))
            at = tokens[-1].last + 1
    return tokens


def _learn_habit(lexeme: Lexeme, lexicon: Lexicon) -> Habit:
    alone = Attempt((lexeme,), lexicon, None, is_formula=False)
    habit = Habit(is_steady=False)
    if not (
        _may_start_number(alone, lexeme)
        or _is_sign_of_unit(lexeme)
        or lexeme.kind == LexemeKind.BAR
        or lexeme.word in lexicon.vocabulary.labels
        or lexeme.word in lexicon.vocabulary.letter_products
        or any(sense.function or sense.postfix == "power" for words, sense in lexeme.phrases if not words)
    ):
        token = _other_token(alone, 0, [])
        is_mere_word = token.role >= TokenRole.WORD and not token.sense and lexeme.kind != LexemeKind.COMMA
        onward = frozenset(words[0] for words, _ in lexeme.phrases if words)
        habit = Habit(token.role != TokenRole.POSTFIX, token.role, token.sense, onward, token if is_mere_word else None)
    lexeme.habit = habit
    return habit


def _may_start_number(attempt: Attempt, lexeme: Lexeme) -> bool:
    vocabulary = attempt.lexicon.vocabulary
    return (
        lexeme.kind in _STARTS_NUMBER or lexeme.word in vocabulary.articles or lexeme.word in vocabulary.decimal_words
    )


def _is_multiple(attempt: Attempt, at: int, tokens: list[Token]) -> bool:
    """The "fours" of "six fours" multiplies. On its own, and in "six fours go into 24", it is the number."""
    phrases = attempt.lexemes[at].phrases
    if not (phrases and (phrases[-1][1].postfix or "").isdigit() and tokens and tokens[-1].role == TokenRole.OPERAND):
        return False
    return not any(sense.infix and sense.infix.is_reversed for _, sense in attempt.lexemes[at + 1].phrases)


def _is_sign_of_unit(lexeme: Lexeme) -> bool:
    return bool(lexeme.units) and not lexeme.is_word


def _operand(attempt: Attempt, at: int, node: Node, currency: str) -> Token:
    """The token of a number, with its unit. The token ends where the last number in it does."""
    last = node.last
    _take_unit(attempt, node)
    if currency:
        after = attempt.lexemes[node.last + 1]
        has_pence_sign = currency == "£" and after.text == "p" and not after.spaced  # £3.50p
        node.unit, end = read_rate(attempt, currency, node.last + 1 + has_pence_sign)
        node.last = end - 1
    if node.unit:
        node = read_measure(attempt, node)
    if attempt.lexemes[node.last + 1].may_extend_number:
        node = _below_zero(attempt, node)
    return Token(TokenRole.OPERAND, attempt.lexemes[at], at, node.last if node.op == Op.MEASURE else last, node)


def _below_zero(attempt: Attempt, node: Node) -> Node:
    """The -5 of "5 below zero", or else the number as it was."""
    for phrase in attempt.lexicon.vocabulary.below_zero:
        words = tuple(phrase.split())
        if attempt.has_words(words, node.last + 1):
            before = attempt.lexemes[node.first - 1]
            is_dash = before.kind == LexemeKind.DASH and not attempt.lexemes[node.first].spaced
            is_signed = is_dash or before.word in attempt.lexicon.vocabulary.signs
            node = node if is_signed else negated(node, node.first)
            node.last += len(words)
            _take_unit(attempt, node)
            break
    return node


def _take_unit(attempt: Attempt, node: Node) -> None:
    """Gives a number the unit after it, if there is one."""
    lexemes, at = attempt.lexemes, node.last + 1
    after = lexemes[at]
    if after.text in LETTER_UNITS:
        if unit := read_letter_unit(attempt, at):
            node.unit, node.last = unit, at
    elif (
        after.may_extend_number and after.kind != LexemeKind.WORD_LETTER and (after.units or after.kind in _WITH_UNITS)
    ):
        unit, at = read_unit(attempt, at)
        node.unit = unit or node.unit
        node.last = at - 1
    elif after.word == "(" and not node.unit:
        node.unit, at = read_bracketed_unit(attempt, at)
        node.last = at - 1
    if not node.unit and (lexemes[at + 1].units or lexemes[at + 2].units):
        node.unit = unit_of_part(attempt, node)


def word_role(attempt: Attempt, lexeme: Lexeme) -> int:
    """The part that a word plays when it is not math."""
    vocabulary, word = attempt.lexicon.vocabulary, lexeme.word
    if word in vocabulary.links:
        return TokenRole.LINK
    if word in vocabulary.breaks or word in vocabulary.alternatives:
        return TokenRole.BREAK
    return TokenRole.FILLER if word in vocabulary.fillers else TokenRole.WORD


def _other_token(attempt: Attempt, at: int, tokens: list[Token]) -> Token:
    lexeme = attempt.lexemes[at]
    kind, following = lexeme.kind, attempt.lexemes[at + 1].word
    if lexeme.is_ordinary:
        return Token(TokenRole.WORD, lexeme, at, at)
    if lexeme.is_word and (special := _special_word(attempt, at)):
        return special
    for words, sense in lexeme.phrases:
        if sense.postfix == "power" and (power := _ordinal_power(attempt, at, words)):
            return power
        if (sense.postfix == "power" and not sense.infix) or (sense.function == LIMIT and not _is_limit(attempt, at)):
            continue
        if not words or (words[0] == following and attempt.has_words(words, at + 1)):
            is_letter = kind in _LETTERS and not words
            role = TokenRole.LETTERS if is_letter else TokenRole.INFIX if sense.infix else word_role(attempt, lexeme)
            token = Token(role, lexeme, at, at + len(words), None, sense)
            if sense.function:
                _read_function(attempt, token, sense)
            return token
    if kind in _LETTERS:
        return Token(TokenRole.LETTERS, lexeme, at, at)
    if kind in _PUNCTUATION:
        return Token(_PUNCTUATION[kind], lexeme, at, at)
    if kind == LexemeKind.BAR:
        closes = bool(tokens) and tokens[-1].role in (
            TokenRole.OPERAND,
            TokenRole.LETTERS,
            TokenRole.CLOSE,
            TokenRole.POSTFIX,
        )
        return Token(TokenRole.CLOSE if closes else TokenRole.OPEN, lexeme, at, at)
    if kind == LexemeKind.EXCLAMATION or (kind == LexemeKind.FOLLOWER and lexeme.word[0] in "^_!"):
        token = Token(TokenRole.POSTFIX, lexeme, at, at, _raised(lexeme.word[1:], at) if lexeme.word[1:] else None)
        token.name = lexeme.word[0]
        return token
    if kind == LexemeKind.NUMBER:  # An ordinal, with its ending.
        return Token(TokenRole.WORD, lexeme, at, at + 1)
    return Token(word_role(attempt, lexeme), lexeme, at, at)


def _is_limit(attempt: Attempt, at: int) -> bool:
    """Whether a letter and its bound follow "lim", which is also a surname."""
    kinds = "".join([lexeme.kind if lexeme.word != "=" else "=" for lexeme in attempt.lexemes[at + 1 : at + 5]])
    return kinds.lstrip(LexemeKind.SYMBOL + LexemeKind.OPEN).startswith(LexemeKind.LETTERS + "=")


def _special_word(attempt: Attempt, at: int) -> Token | None:
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    lexeme = lexemes[at]
    if lexeme.word in vocabulary.labels:  # "Step 1 - 2*16"
        mark, is_name = lexemes[at + 2], lexemes[at + 1].kind in _NAMES
        if is_name and (mark.word == ":" or mark.kind == LexemeKind.DASH) and lexemes[at + 3].spaced:
            return Token(TokenRole.BREAK, lexeme, at, at + 2)
    elif lexeme.word in vocabulary.letter_products and _is_term(attempt, at):
        return Token(TokenRole.LETTERS, lexeme, at, at)
    elif lexemes[at - 1].word in _PLUS_AND_MINUS and len(lexeme.word) == 2 and lexemes[at - 2].kind in _LETTERS:
        is_term = lexemes[at + 1].kind in _ENDS_TERM  # The "by" of "ax + by = c".
        return Token(TokenRole.LETTERS, lexeme, at, at) if is_term else None
    return None


def _is_term(attempt: Attempt, at: int) -> bool:
    """Whether a word stands where only math can, as "by" does in "2by + 1" and in "c = by"."""
    lexeme, before, after = attempt.lexemes[at], attempt.lexemes[at - 1], attempt.lexemes[at + 1]
    is_attached = before.kind == LexemeKind.NUMBER and not lexeme.spaced
    if after.kind not in _ENDS_TERM or (after.kind == LexemeKind.DASH and before.kind == LexemeKind.DASH):  # 3-by-4
        return False
    begins = before.kind in (LexemeKind.STOP, LexemeKind.OPEN) and after.word in ("+", "=")
    return attempt.is_formula or is_attached or begins or before.word in ("+", "-", "=")


def _ordinal_power(attempt: Attempt, at: int, words: tuple[str, ...]) -> Token | None:
    """The end of "2 to the 5th power"."""
    place = at + 1 + len(words)
    ordinal = attempt.lexemes[place]
    last = place + 1 + (ordinal.kind == LexemeKind.NUMBER)
    vocabulary, after = attempt.lexicon.vocabulary, attempt.lexemes[last]
    is_ordinal = ordinal.kind == LexemeKind.ORDINAL or attempt.lexemes[last - 1].word in vocabulary.ordinal_endings
    if ordinal.kind not in (LexemeKind.NUMBER, LexemeKind.ORDINAL):
        return None
    if (
        not (is_ordinal and attempt.has_words(words, at + 1)) or after.is_ordinary or after.value
    ):  # "From 2 to the fifth row."
        return None
    last -= after.word not in vocabulary.power_words
    exponent = ordinal.word if ordinal.kind == LexemeKind.NUMBER else str(ordinal.value)
    token = Token(TokenRole.POSTFIX, attempt.lexemes[at], at, last, number(exponent, place, last))
    token.name = "^"
    return token


def _raised(text: str, at: int) -> Node:
    unsigned = text.lstrip("+-")
    node = number(unsigned, at, at) if unsigned.isdigit() else variable(unsigned or text, at, at)
    return negated(node, at) if text.startswith("-") else node


def _read_function(attempt: Attempt, token: Token, sense: Sense) -> None:
    """Takes in the script of log_2 8, log2(8) and sin² x."""
    lexemes, at = attempt.lexemes, token.last + 1
    token.name = f"{sense.function}("
    if sense.function == INTEGRAL or sense.function in INDEXED:  # Its scripts are its limits.
        return
    mark, script = lexemes[at], ""
    if mark.kind == LexemeKind.FOLLOWER and mark.word[0] in "^_":
        script, token.last = mark.word, at
    elif mark.word in attempt.lexicon.vocabulary.base_words and lexemes[at + 1].kind == LexemeKind.NUMBER:
        script, token.last = "_" + lexemes[at + 1].word, at + 1 + (lexemes[at + 2].kind == LexemeKind.JOINER)
    elif mark.word in ("^", "_"):
        is_bracketed = lexemes[at + 1].kind == LexemeKind.OPEN
        start = at + 1 + is_bracketed
        end = start + 1 + (lexemes[start].kind == LexemeKind.DASH)
        if not is_bracketed or lexemes[end].kind == LexemeKind.CLOSE:
            script = mark.word + "".join(lexeme.word for lexeme in lexemes[start:end])
            token.last = end - 1 + is_bracketed
    elif (
        sense.function == "log"
        and mark.kind == LexemeKind.NUMBER
        and not mark.spaced
        and lexemes[at + 1].kind in (LexemeKind.OPEN, LexemeKind.NUMBER)
    ):
        script, token.last = "_" + mark.word, at
    if script[1:]:
        token.name, token.node = f"{sense.function}{script[0]}(", _raised(script[1:], token.last)
