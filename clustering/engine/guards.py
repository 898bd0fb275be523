"""The few symbols that turn a response's meaning, and so keep it apart from others however alike they look."""

from collections.abc import Iterator

import regex

from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.sequences.symbols import IN_WORD, folded
from scoring.engine.sequences.words.guard_words import guard_words

NEGATION = "¬"
"""A guard has one for each negation."""
_SHORTEST_NEGATED_WORD = 4
_HYPHENATED = regex.compile(r"(\p{L}+)[-‐‑]\p{L}")
_ORDINAL = regex.compile(r"\b(\d+)(?:st|nd|rd|th)\b", regex.IGNORECASE)
_DASH_OR_MINUS = regex.compile(r"\s*[-−–]\s+\d")
_TERM = regex.compile(rf"-?\d+(?:[./]\d+)*|{IN_WORD}+|\p{{L}}")


def guard_of(reading: Reading, language: str) -> str:
    """Its math with the units, its negating prefixes, and how many negations it has."""
    vocabulary, known, text = reading.lexicon.vocabulary, guard_words(language), reading.plain.text
    nodes = [each.node for _, each in reading.statements() if each.node.op != Op.VARIABLE]
    math = {node.key for node in nodes} | {f"[{unit}]" for node in nodes for unit in _units(node)}
    math.update(f"{number}." for number in _ORDINAL.findall(text))
    if _DASH_OR_MINUS.match(text):  # The reader takes it for a bullet, and a rater may not.
        math.add("-")
    words = [lexeme.word for lexeme in reading.lexemes if lexeme.is_word]
    negations = sum(word in vocabulary.negations for word in words)
    if not vocabulary.negations:  # The reader has no words of this language, and the guards of rescue may.
        negations = len(known.negations(text))
        spelled = (each.value for each in (*known.words(text), *known.numerals(text)) if not each.text.isdecimal())
        math.update(filter(None, spelled))
    # "Unfair" is two letters from "fair". A word that only looks negated, as "united" does, merely splits more.
    prefixed = {
        prefix
        for word in words
        if word.startswith(known.prefixes)
        for prefix in known.prefixes
        if word.startswith(prefix) and len(word) - len(prefix) >= _SHORTEST_NEGATED_WORD
    }
    prefixed.update(part for part in map(folded, _HYPHENATED.findall(text)) if part in known.prefixes)
    return " ".join([*sorted(math), *sorted(prefixed), NEGATION * negations])


def scope_of(reading: Reading, language: str) -> str:
    """For each negation, the term after it and how often that came before: "48, not 46" is not "46, not 48".

    A word counts by its first letter, so that a typing error seldom matters.
    """
    text, denied = reading.normalised.text, []
    for negation in guard_words(language).negations(text):
        if following := _TERM.search(text, negation.end):
            term = folded(following[0])
            earlier = _TERM.findall(folded(text[: negation.start])).count(term)
            denied.append(f"{term[0] if term[0].isalpha() else term}:{earlier}")
    return " ".join(denied)


def _units(node: Node) -> Iterator[str]:
    if node.unit:
        yield node.unit
    for argument in node.args:
        yield from _units(argument)
