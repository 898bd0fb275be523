"""Reads the math that an author writes in a rule, with the reader that reads the students'."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.flags import UnscorableError
from scoring.engine.markup.layout import FUNCTION_APPLICATION
from scoring.engine.markup.plain import PlainText
from scoring.engine.reading.attempt import Ambiguity
from scoring.engine.reading.expressions import Node
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.respelling import respelled
from scoring.engine.reading.stretches import Stretch
from scoring.engine.reading.tokens import Lexeme, LexemeKind

_NAME_BEFORE_BRACKET: Final = re.compile(r"[A-Za-z]{3,}(?=\()")


class Formula(NamedTuple):
    node: Node
    readings: tuple[Node, ...]
    """The node, and its second reading if it has one."""


@lru_cache(maxsize=8192)
def parse_formula(text: str) -> Formula:
    """Rules are written with a decimal point, whatever the language of the responses."""
    lexicon = lexicon_for(DEFAULT_LANGUAGE)
    try:
        plain = PlainText(text, lexicon.spells_word).text.strip()
        named = _NAME_BEFORE_BRACKET.sub(
            lambda name: name[0] + FUNCTION_APPLICATION * lexicon.spells_word(name[0]), plain
        )
        lexemes = lexicon.read(respelled(named, lexicon.number_style).strip())[:-1]
        stretch = Stretch(lexemes, lexicon, is_formula=True)
    except UnscorableError as error:
        raise InputError(f"{error}.") from error
    if len(stretch.statements) == 1:
        statement = stretch.statements[0]
        lead = lexemes[: statement.node.first]
        is_all = statement.node.last == len(lexemes) - 1 and all(
            part.units or part.kind == LexemeKind.LEADER for part in lead
        )
        if is_all and statement.is_whole and not _stray_words(lexemes):
            regrouped = (
                node for ambiguity, node in stretch.alternatives if ambiguity is Ambiguity.FRACTION_OR_DIVISION
            )
            return Formula(statement.node, (statement.node, *regrouped))
    raise InputError(_hint(plain, lexemes))


def is_formula(text: str) -> bool:
    """Whether text that may be words or math is math."""
    if text.isalpha():
        return False
    try:
        parse_formula(text)
    except InputError:
        return False
    return True


def _stray_words(lexemes: list[Lexeme]) -> list[str]:
    return [lexeme.text for lexeme in lexemes if lexeme.is_ordinary]


def _hint(text: str, lexemes: list[Lexeme]) -> str:
    kinds = "".join(lexeme.kind for lexeme in lexemes)
    if not lexemes:
        return "Type some math, such as 2*16."
    if words := _stray_words(lexemes):
        return f'"{words[0]}" is not math. For words, use a phrase rule.'
    if kinds.count(LexemeKind.OPEN) != kinds.count(LexemeKind.CLOSE):
        return f'The brackets in "{text}" do not pair up.'
    if re.search(r"\d,\d", text):
        return "Write decimals with a point, as in 3.5. Responses may use a comma."
    if lexemes[-1].phrases:
        return f'Something must follow "{lexemes[-1].text}".'
    return f'"{text}" cannot be read as one expression or equation.'
