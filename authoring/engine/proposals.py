"""The rules that one response suggests. Each comes with a key under which like suggestions are counted."""

import re
from collections.abc import Iterator
from functools import lru_cache

from scoring.engine.reading.expressions import Node, Op, commutative, relation
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.rules.steps import steps_of

MOST_OPERANDS = 6
NEAR_WITHIN = 4
_LONGEST_PHRASE = 3
_WORD = re.compile(r"[^\W\d_]+")

Terms = tuple[str, ...]


def expressions(reading: Reading) -> Iterator[Node]:
    """Every run of up to six operands that is an expression in its own right."""
    for _, stretch in reading.stretches:
        for node in stretch.nodes:
            parts = [node]
            if node.op == Op.RELATION:
                parts = [relation((step.left, step.right), step.sign) for step in steps_of(node)]
            elif node.op in (Op.SUM, Op.PRODUCT) and len(node.args) > 2:
                parts = [
                    commutative(node.op, list(node.args[start:end]))
                    for start in range(len(node.args))
                    for end in range(start + 2, min(start + MOST_OPERANDS, len(node.args)) + 1)
                    if node.args[start].op != Op.SUBTRACTED
                ]
            yield from (part for part in parts if count_operands(part) <= MOST_OPERANDS)


def count_operands(node: Node) -> int:
    return sum(map(count_operands, node.args)) if node.args and not node.is_literal else 1


def words(reading: Reading) -> list[str]:
    return _WORD.findall(reading.normalised.text.lower())


def bare_text(node: Node) -> str:
    """As a rule is written. A number with no unit matches one with any."""
    return to_text(node).replace("%", "").replace("°", "")


def phrases(reading: Reading) -> Iterator[tuple[Terms, Terms]]:
    """Runs of words and lone numbers: their terms, and how they were written."""
    for sentence in _sentences(reading):
        for start, (place, *_) in enumerate(sentence):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(sentence)) + 1):
                if sentence[end - 1][0] - place != end - 1 - start:
                    break
                _, terms, spellings = zip(*sentence[start:end], strict=True)
                if end > start + 1 or not terms[0][0].isdigit():
                    yield terms, spellings


def near_pairs(reading: Reading) -> Iterator[tuple[Terms, Terms]]:
    for sentence in _sentences(reading):
        for start, (place, term, spelling) in enumerate(sentence):
            for later, other_term, other_spelling in sentence[start + 1 : start + 2 + NEAR_WITHIN]:
                if later - place <= NEAR_WITHIN + 1:
                    yield (term, other_term), (spelling, other_spelling)


@lru_cache(maxsize=256)
def glue(lexicon: Lexicon) -> frozenset[str]:
    """Small words, which say nothing of the math."""
    words = lexicon.vocabulary
    small = (words.fillers, words.links, words.breaks, words.articles, words.short_words, words.pronoun_letters)
    return frozenset().union(*small, words.reason_words) - words.negations


def _sentences(reading: Reading) -> Iterator[list[tuple[int, str, str]]]:
    """The words, and the numbers that stand apart from any symbol, each with its place among the terms."""
    kinds, in_symbols = reading.kinds, (LexemeKind.SYMBOL, LexemeKind.DASH)
    for sentence in reading.sentences():
        terms = [at for at in sentence if reading.lexemes[at].term]
        yield [
            (place, lexeme.term, lexeme.spelling or lexeme.word)
            for place, at in enumerate(terms)
            if (lexeme := reading.lexemes[at]).is_word
            or (kinds[at] == LexemeKind.NUMBER and kinds[at - 1] not in in_symbols and kinds[at + 1] not in in_symbols)
        ]
