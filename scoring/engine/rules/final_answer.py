"""Which part of a response is its final answer."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import Vocabulary

_ASIDE, _STATED, _CALLED = range(3)
_CUE_REACH = 4
_CHANGES_SUBJECT = (LexemeKind.PRONOUN_LETTER, LexemeKind.COMMA, LexemeKind.LEADER, LexemeKind.NUMBER)


class FinalAnswer(NamedTuple):
    """Places of lexemes. `result` is the 48 of "32+16=48", and is empty if the response has no math."""

    result: range
    sentence: range


def final_answer(reading: Reading) -> FinalAnswer:
    """The last math that is called the answer or corrects it; else the last that is no aside; else the last of all."""
    vocabulary, lexemes = reading.lexicon.vocabulary, reading.lexemes
    waiting = [(start, statement.node) for start, statement in reading.statements()][::-1]
    best, best_weight = FinalAnswer(range(0), range(0)), -1
    position = 0
    for sentence in reading.sentences():
        is_reason = False
        if best_weight < 0:
            best = FinalAnswer(range(0), sentence)
        while waiting and waiting[-1][0] + waiting[-1][1].first < sentence.stop:
            start, node = waiting.pop()
            first, end = start + node.first, start + node.last + 1
            since, after = lexemes[position:first], lexemes[end : min(end + _CUE_REACH, sentence.stop)]
            is_called = _follows_cue(since, vocabulary) or _precedes_cue(after, vocabulary)
            if node.op == Op.VARIABLE and not is_called:
                continue
            before = [lexeme.word for lexeme in lexemes[max(position, sentence.start) : first]]
            for word in before:
                is_reason = word in vocabulary.reason_words or (is_reason and word not in vocabulary.conclusion_words)
            if is_called or any(lexeme.word in vocabulary.correction_words for lexeme in since[:_CUE_REACH]):
                weight = _CALLED
            else:
                is_detail = position > sentence.start and _is_detail(node, before, vocabulary)
                weight = _ASIDE if is_reason or is_detail else _STATED
            is_denied = not vocabulary.negations.isdisjoint(before[-2:]) or node.text.endswith("≠")
            if weight >= best_weight and not is_denied:
                low, high = _result(node).place
                best, best_weight = FinalAnswer(range(start + low, start + high + 1), sentence), weight
            position = max(position, end)
    return best


def _follows_cue(before: Sequence[Lexeme], vocabulary: Vocabulary) -> bool:
    """As in "the answer is", but not in "the answer was", "times the answer by" or "to find the answer I did"."""
    for distance, lexeme in enumerate(reversed(before[-_CUE_REACH:])):
        word = lexeme.word
        if word in vocabulary.answer_words:
            return True
        is_link = not distance and any(word in frame.links for frame in vocabulary.frames)
        ends = (
            vocabulary.reason_words,
            vocabulary.breaks,
            vocabulary.negations,
            vocabulary.past_words,
            vocabulary.links,
        )
        if is_link or lexeme.kind in _CHANGES_SUBJECT or any(word in words for words in ends):
            break
    return False


def _precedes_cue(after: Sequence[Lexeme], vocabulary: Vocabulary) -> bool:
    """As in "48 is my answer"."""
    words = [lexeme.word for lexeme in after]
    is_copula = bool(words) and words[0] in vocabulary.adjacent.get("=", ())
    return is_copula and not vocabulary.answer_words.isdisjoint(words) and vocabulary.negations.isdisjoint(words)


def _is_detail(node: Node, before: list[str], vocabulary: Vocabulary) -> bool:
    """Math that qualifies the math before it: "48 slices in 3 days", and "48 (32+16)"."""
    return node.inside is not None or before[-1:] == ["("] or not vocabulary.aside_words.isdisjoint(before[-2:])


def _result(node: Node) -> Node:
    if node.op != Op.RELATION or node.text[-1] not in "=≈":
        return node
    first, last = node.args[0], node.args[-1]
    return first if first.is_literal and not last.is_literal else last
