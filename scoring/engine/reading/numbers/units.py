"""Reads the unit after a number. Units are recognised under their many names, and never converted."""

from scoring.engine.reading.attempt import Ambiguity, Attempt
from scoring.engine.reading.expressions import Node
from scoring.engine.reading.senses import OF
from scoring.engine.reading.tokens import LexemeKind

_POWERS = {"^2": "²", "^3": "³"}


def read_unit(attempt: Attempt, at: int) -> tuple[str, int]:
    """The unit that starts at a lexeme, or an empty one, and where it ends."""
    unit, end = _powered_unit(attempt, at)
    lexemes = attempt.lexemes
    if unit == "°" and lexemes[end].word in ("c", "f"):
        return unit + lexemes[end].word.upper(), end + 1
    if unit and (lexemes[end].word == "/" or _simple_unit(attempt, end)[0] == "/"):
        below, after = _powered_unit(attempt, end + 1)
        if below:
            return f"{unit}/{below}", after
    may_be_variable = unit and lexemes[at].kind == LexemeKind.LETTERS and (end == at + 1 or not lexemes[at].spaced)
    if may_be_variable and not _letter_is_unit(attempt, at):
        return "", at
    return unit, end


def unit_of_part(attempt: Attempt, part: Node) -> str:
    """The unit of "half a kilo" and "0.6 of a mile"."""
    lexemes, vocabulary, at = attempt.lexemes, attempt.lexicon.vocabulary, part.last + 1
    is_of = lexemes[at].word in vocabulary.adjacent.get(OF, ())
    if (is_of or part.is_sealed) and lexemes[at + is_of].word in vocabulary.articles:
        return _powered_unit(attempt, at + is_of + 1)[0]
    return ""


def _powered_unit(attempt: Attempt, at: int) -> tuple[str, int]:
    lexemes = attempt.lexemes
    power = _power_word(attempt, at)
    unit, end = _simple_unit(attempt, at + bool(power))
    if not unit or unit == "/":
        return "", at
    if not power and unit.isalpha():
        if power := _POWERS.get(lexemes[end].word) or _power_word(attempt, end):
            end += 1
        elif power := _POWERS.get(lexemes[end].word + lexemes[end + 1].word, ""):
            end += 2
        elif len(unit) > 1 and not lexemes[end].spaced and (power := _POWERS.get("^" + lexemes[end].word, "")):
            end += 1
    return unit + power, end


def _simple_unit(attempt: Attempt, at: int) -> tuple[str, int]:
    lexemes = attempt.lexemes
    is_next_price = lexemes[at].kind == LexemeKind.LEADER and lexemes[at].spaced and not lexemes[at + 1].spaced
    if not (is_next_price and lexemes[at + 1].kind == LexemeKind.NUMBER):
        for words, unit in lexemes[at].units:
            if not words or attempt.has_words(words, at + 1):
                return unit, at + 1 + len(words)
    return "", at


def _power_word(attempt: Attempt, at: int) -> str:
    word = attempt.lexemes[at].word
    for power, words in attempt.lexicon.vocabulary.unit_powers.items():
        if word in words:
            return power
    return ""


def _letter_is_unit(attempt: Attempt, at: int) -> bool:
    """5 m is a length. 5m is a product where there is algebra about."""
    in_algebra = attempt.is_formula or any(lexeme.word in ("+", "-", "=") for lexeme in attempt.lexemes)
    return attempt.choose(Ambiguity.UNIT_OR_VARIABLE, attempt.lexemes[at].spaced or not in_algebra)
