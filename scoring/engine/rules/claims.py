"""Tells the answer that a student claims from the method that follows it, from a fact, and from another's answer."""

from typing import Final

from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.numbers.subunits import SUBUNITS
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS
from scoring.engine.rules.clauses import first_words
from scoring.engine.rules.hedges import Stated, follows_phrase, phrases_before, result_of

_SPEAKER_REACH: Final = 6
_FACT_REACH: Final = 4
_METHOD_REACH: Final = 3


def is_claimed(reading: Reading, math: Stated) -> bool:
    """Whether a number is put forward as the answer: after words such as "I got", or alone at the very start."""
    if not math.node.is_literal:
        return False
    if math.first > 0:
        return follows_phrase(reading.lexemes, math.first, reading.lexicon.vocabulary.claims.openings)
    return math.node.key != "1" and not reading.lexemes[math.end].is_ordinary  # A 1 may number the first step.


def names_method(reading: Reading, start: int, end: int) -> bool:
    """Whether some lexemes hold words such as "by doing" or "I used"."""
    methods = reading.lexicon.vocabulary.claims.methods
    lexemes = reading.lexemes
    if first_words(methods).isdisjoint([lexeme.word for lexeme in lexemes[max(start - _METHOD_REACH, 0) : end]]):
        return False
    return any(follows_phrase(lexemes, at + 1, methods) for at in range(start, end))


def is_result(reading: Reading, math: Stated) -> bool:
    """Whether math is an equation, or comes straight after words such as "which makes"."""
    vocabulary, before = reading.lexicon.vocabulary, phrases_before(reading.lexemes, math.first)
    tables = (vocabulary.results, vocabulary.adjacent, vocabulary.verbs)
    is_introduced = any(phrase in table.get("=", ()) for table in tables for phrase in before)
    return math.node.op == Op.RELATION or is_introduced or not vocabulary.claims.openings.isdisjoint(before)


def works_out(calculation: Stated, answer: Stated) -> bool:
    """Whether a calculation with no stated result has the value of a number, as in "24, I did 6 x 4"."""
    result = result_of(answer.node)
    if calculation.node.is_literal or not result.is_literal or calculation.node.op == Op.RATIO:
        return False
    if any(part.key == result.key for part in calculation.node.walk()):
        return False  # In "he eats 1/3, 2/3 - 1/3" the number is an operand, and equal only by chance.
    value, stated_value = value_of(calculation.node), value_of(result)
    return value is not None and stated_value is not None and are_close(value, stated_value)


def is_background(reading: Reading, math: Stated, answer: Stated, sentence: range, *, after_claim: bool) -> bool:
    """Whether math after an answer only gives a fact that it rests on, as "there are 12 in a dozen" does.

    "Each child gets 6" may be the answer itself, so a rate counts only after the student's own claim.
    """
    words, lexemes, node = reading.lexicon.vocabulary.claims, reading.lexemes, math.node
    if node.op == Op.RELATION:
        return _is_conversion(reading, math)
    if not node.is_literal:
        return False
    for at in range(math.end, min(math.end + _FACT_REACH, sentence.stop - 2)):
        if f"{lexemes[at].word} {lexemes[at + 1].word}" in words.containing:
            whole = lexemes[at + 2]
            sizes = [whole.value, *[size for _, unit in whole.units for size in SUBUNITS.get(unit, {}).values()]]
            is_used = answer.node.op == Op.RELATION and node.key in [part.key for part in answer.node.args[0].walk()]
            return after_claim or is_used or value_of(node) in sizes
    nearby = lexemes[max(math.first - _FACT_REACH, sentence.start) : min(math.end + _FACT_REACH, sentence.stop)]
    return after_claim and answer.end <= sentence.start and any(lexeme.word in words.rates for lexeme in nearby)


def is_condition(reading: Reading, math: Stated, answer: Stated, before: list[str], *, after_condition: bool) -> bool:
    """Whether math says when an answer holds, as in "20 when x = 15" and "20 if the width is 15".

    `before` has the words between the two. In "2x = 30 when x = 15" the later math solves the earlier one.
    """
    vocabulary, node = reading.lexicon.vocabulary, math.node
    givens, words = vocabulary.hedges.givens, vocabulary.denial
    if node.op != Op.RELATION:
        is_named = len(before) > 3 and before[-4] in givens and before[-3] in words.definite
        return is_named and before[-1] in words.copulas and answer.node.is_literal and not is_claimed(reading, math)
    letter = node.args[0]
    if letter.op != Op.VARIABLE or any(part.key == letter.key for part in answer.node.walk()):
        return False
    goes_on = after_condition and all(word == "," or word in vocabulary.and_words for word in before)
    return goes_on or not givens.isdisjoint(before[-2:])


def _is_conversion(reading: Reading, math: Stated) -> bool:
    """As in "1 m = 100 cm" and "a dozen is 12"."""
    if math.node.text != "=":
        return False
    one, other = math.node.args
    if any(lexeme.word in reading.lexicon.vocabulary.scales for lexeme in reading.lexemes[math.first : math.end]):
        return one.key == other.key and one.op == Op.NUMBER and len(one.key) < 3
    whole, parts = (one, other) if one.key == "1" else (other, one)
    return whole.key == "1" and parts.key == str(SUBUNITS.get(whole.unit, {}).get(parts.unit))


def is_reported(reading: Reading, math: Stated, earliest: int, *, after_claim: bool) -> bool:
    """Whether math is given as another person's, as in "Ben said 26".

    "Ben got 26" may be the answer to a story about Ben, so it counts only after the student's own claim.
    """
    vocabulary, lexemes = reading.lexicon.vocabulary, reading.lexemes
    words = vocabulary.claims
    for at in range(math.first - 1, max(math.first - _SPEAKER_REACH, earliest) - 1, -1):
        word = lexemes[at].word
        if word in vocabulary.breaks or word in vocabulary.links or lexemes[at].kind in STOPS:
            break
        if word in words.saying or (after_claim and word in words.getting):
            subject = lexemes[max(at - 2, earliest) : at]
            is_named = any(
                lexeme.word in words.people or (lexeme.is_ordinary and lexeme.text.istitle()) for lexeme in subject
            )
            is_unsaid = not subject or subject[-1].word in vocabulary.links or subject[-1].word in vocabulary.breaks
            is_own = any(
                lexeme.word in words.selves or lexeme.word in vocabulary.conclusion_words for lexeme in subject
            )
            return not is_own and not is_unsaid and (is_named or word in words.saying)
        if word in words.getting:  # "Ben said no I got 24"
            break
    return False
