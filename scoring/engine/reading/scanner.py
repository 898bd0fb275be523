"""Turns the lexemes of a stretch into tokens, joining those that make one number or one phrase."""

from dataclasses import dataclass

from scoring.engine.reading.expressions import Node, Op, negated, number, variable
from scoring.engine.reading.lexemes import Kind, Lexeme
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.quantities import read_quantity
from scoring.engine.reading.senses import Sense
from scoring.engine.reading.tokens import Attempt, Role, Token
from scoring.engine.reading.units import read_unit, unit_of_part

_STARTS_NUMBER = frozenset((Kind.NUMBER, Kind.NUMBER_WORD, Kind.FRACTION, Kind.ONE, Kind.ORDINAL))
_ENDS_TERM = frozenset((Kind.SYMBOL, Kind.DASH, Kind.STOP, Kind.CLOSE, Kind.COMMA))
_WITH_UNITS = (Kind.FOLLOWER, Kind.LEADER)
_LETTERS = frozenset((Kind.LETTERS, Kind.WORD_LETTER, Kind.PRONOUN_LETTER))
_NAMES = _LETTERS | {Kind.NUMBER}
_PLUS_AND_MINUS = frozenset("+-")
_PUNCTUATION = {
    Kind.OPEN: Role.OPEN, Kind.CLOSE: Role.CLOSE, Kind.COMMA: Role.LINK, Kind.STOP: Role.BREAK,
    Kind.ALTERNATIVE: Role.BREAK,
}  # fmt: skip


@dataclass(slots=True)
class Habit:
    """What a lexeme is on its own. Most are the same wherever they stand, which saves working it out each time."""

    is_steady: bool
    """If not, its neighbours always decide."""
    role: int = Role.WORD
    sense: Sense | None = None
    unless_before: frozenset[str] = frozenset()
    """The words with which it may make a phrase."""
    token: Token | None = None
    """Of a mere word. Nothing changes it or asks its place, so one token serves for all."""


def scan(attempt: Attempt) -> list[Token]:
    lexemes, length = attempt.lexemes, attempt.length
    tokens: list[Token] = []
    currency = ""
    at = 0
    while at < length:
        lexeme = lexemes[at]
        if lexeme.kind == Kind.NUMBER and not (lexemes[at + 1].may_extend_number or currency):
            tokens.append(Token(Role.OPERAND, lexeme, at, at, Node(Op.NUMBER, lexeme.word, at, at, (), lexeme.word)))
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
        elif _may_start_number(attempt, lexeme) and (node := read_quantity(attempt, at)):
            tokens.append(Token(Role.OPERAND, lexeme, at, node.last, node))
            at = _take_unit(attempt, node)
            if currency:
                node.unit, currency = currency, ""
        elif _is_sign_of_unit(lexeme) and (lexeme.kind == Kind.LEADER or not lexemes[at + 1].spaced):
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
        or lexeme.kind == Kind.BAR
        or lexeme.word in lexicon.vocabulary.labels
        or any(sense.function or sense.postfix == "power" for words, sense in lexeme.phrases if not words)
    ):
        token = _other_token(alone, 0, [])
        is_mere_word = token.role >= Role.WORD and not token.sense and lexeme.kind != Kind.COMMA
        onward = frozenset(words[0] for words, _ in lexeme.phrases if words)
        habit = Habit(token.role != Role.POSTFIX, token.role, token.sense, onward, token if is_mere_word else None)
    lexeme.habit = habit
    return habit


def _may_start_number(attempt: Attempt, lexeme: Lexeme) -> bool:
    vocabulary = attempt.lexicon.vocabulary
    return (
        lexeme.kind in _STARTS_NUMBER or lexeme.word in vocabulary.articles or lexeme.word in vocabulary.decimal_words
    )


def _is_sign_of_unit(lexeme: Lexeme) -> bool:
    return bool(lexeme.units) and not lexeme.is_word


def _take_unit(attempt: Attempt, node: Node) -> int:
    """Gives a number the unit after it, if there is one. Returns where they end."""
    lexemes, at = attempt.lexemes, node.last + 1
    if lexemes[at].kind != Kind.WORD_LETTER and (lexemes[at].units or lexemes[at].kind in _WITH_UNITS):
        if lexemes[at].may_extend_number:
            unit, at = read_unit(attempt, at)
            node.unit = unit or node.unit
            node.last = at - 1
    elif lexemes[at + 1].units or lexemes[at + 2].units:
        node.unit = node.unit or unit_of_part(attempt, node)
    return at


def word_role(attempt: Attempt, lexeme: Lexeme) -> int:
    """The part that a word plays when it is not math."""
    vocabulary, word = attempt.lexicon.vocabulary, lexeme.word
    if word in vocabulary.links:
        return Role.LINK
    if word in vocabulary.breaks or word in vocabulary.alternatives:
        return Role.BREAK
    return Role.FILLER if word in vocabulary.fillers else Role.WORD


def _other_token(attempt: Attempt, at: int, tokens: list[Token]) -> Token:
    lexeme = attempt.lexemes[at]
    kind, following = lexeme.kind, attempt.lexemes[at + 1].word
    if lexeme.is_ordinary:
        return Token(Role.WORD, lexeme, at, at)
    if lexeme.is_word and (special := _special_word(attempt, at)):
        return special
    for words, sense in lexeme.phrases:
        if sense.postfix == "power":
            if power := _ordinal_power(attempt, at, words):
                return power
        elif not words or (words[0] == following and attempt.has_words(words, at + 1)):
            is_letter = kind in _LETTERS and not words
            role = Role.LETTERS if is_letter else Role.INFIX if sense.infix else word_role(attempt, lexeme)
            token = Token(role, lexeme, at, at + len(words), None, sense)
            if sense.function:
                _read_function(attempt, token, sense)
            return token
    if kind in _LETTERS:
        return Token(Role.LETTERS, lexeme, at, at)
    if kind in _PUNCTUATION:
        return Token(_PUNCTUATION[kind], lexeme, at, at)
    if kind == Kind.BAR:
        closes = bool(tokens) and tokens[-1].role in (Role.OPERAND, Role.LETTERS, Role.CLOSE, Role.POSTFIX)
        return Token(Role.CLOSE if closes else Role.OPEN, lexeme, at, at)
    if kind == Kind.EXCLAMATION or (kind == Kind.FOLLOWER and lexeme.word[0] in "^_"):
        token = Token(Role.POSTFIX, lexeme, at, at, _raised(lexeme.word[1:], at) if lexeme.word[1:] else None)
        token.name = lexeme.word[0]
        return token
    if kind == Kind.NUMBER:  # An ordinal, with its ending.
        return Token(Role.WORD, lexeme, at, at + 1)
    return Token(word_role(attempt, lexeme), lexeme, at, at)


def _special_word(attempt: Attempt, at: int) -> Token | None:
    lexemes, vocabulary = attempt.lexemes, attempt.lexicon.vocabulary
    lexeme = lexemes[at]
    if lexeme.word in vocabulary.labels:  # "Step 1 - 2*16"
        mark, is_name = lexemes[at + 2], lexemes[at + 1].kind in _NAMES
        if is_name and (mark.word == ":" or mark.kind == Kind.DASH) and lexemes[at + 3].spaced:
            return Token(Role.BREAK, lexeme, at, at + 2)
    elif lexemes[at - 1].word in _PLUS_AND_MINUS and len(lexeme.word) == 2 and lexemes[at - 2].kind in _LETTERS:
        is_term = lexemes[at + 1].kind in _ENDS_TERM  # The "by" of "ax + by = c".
        return Token(Role.LETTERS, lexeme, at, at) if is_term else None
    return None


def _ordinal_power(attempt: Attempt, at: int, words: tuple[str, ...]) -> Token | None:
    """The end of "2 to the 5th power"."""
    place = at + 1 + len(words)
    ordinal = attempt.lexemes[place]
    last = place + 1 + (ordinal.kind == Kind.NUMBER)
    vocabulary, after = attempt.lexicon.vocabulary, attempt.lexemes[last]
    is_ordinal = ordinal.kind == Kind.ORDINAL or attempt.lexemes[last - 1].word in vocabulary.ordinal_endings
    if ordinal.kind not in (Kind.NUMBER, Kind.ORDINAL):
        return None
    if (
        not (is_ordinal and attempt.has_words(words, at + 1)) or after.is_ordinary or after.value
    ):  # "From 2 to the fifth row."
        return None
    last -= after.word not in vocabulary.power_words
    exponent = ordinal.word if ordinal.kind == Kind.NUMBER else str(ordinal.value)
    token = Token(Role.POSTFIX, attempt.lexemes[at], at, last, number(exponent, place, last))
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
    mark, script = lexemes[at], ""
    if mark.kind == Kind.FOLLOWER and mark.word[0] in "^_":
        script, token.last = mark.word, at
    elif mark.word in attempt.lexicon.vocabulary.base_words and lexemes[at + 1].kind == Kind.NUMBER:
        script, token.last = "_" + lexemes[at + 1].word, at + 1 + (lexemes[at + 2].kind == Kind.JOINER)
    elif mark.word in ("^", "_"):
        is_bracketed = lexemes[at + 1].kind == Kind.OPEN
        start = at + 1 + is_bracketed
        end = start + 1 + (lexemes[start].kind == Kind.DASH)
        if not is_bracketed or lexemes[end].kind == Kind.CLOSE:
            script = mark.word + "".join(lexeme.word for lexeme in lexemes[start:end])
            token.last = end - 1 + is_bracketed
    elif sense.function == "log" and mark.kind == Kind.NUMBER and not mark.spaced and lexemes[at + 1].kind == Kind.OPEN:
        script, token.last = "_" + mark.word, at
    if script[1:]:
        token.name, token.node = f"{sense.function}{script[0]}(", _raised(script[1:], token.last)
