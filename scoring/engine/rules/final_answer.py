"""Which part of a response is its final answer."""

from typing import NamedTuple

from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading

_CUE_REACH = 5


class FinalAnswer(NamedTuple):
    """Places of lexemes. `result` is the 48 of "32+16=48", and is empty if the response has no math."""

    result: range
    sentence: range


class _Candidate(NamedTuple):
    weight: int
    answer: FinalAnswer


def final_answer(reading: Reading) -> FinalAnswer:
    """The last math that is called the answer; else the last outside a "because"; else the last of all."""
    vocabulary = reading.lexicon.vocabulary
    words = [lexeme.word for lexeme in reading.lexemes]
    statements = [(start, statement.node) for start, statement in reading.statements()][::-1]
    best = _Candidate(-1, FinalAnswer(range(0), range(0)))
    announced = False
    for sentence in reading.sentences():
        is_reason, position = False, sentence.start
        if best.weight < 0:
            best = _Candidate(-1, FinalAnswer(range(0), sentence))
        while statements and statements[-1][0] + statements[-1][1].first < sentence.stop:
            start, node = statements.pop()
            first, last = start + node.first, start + node.last
            before = words[position:first]
            for word in before:
                is_reason = word in vocabulary.reason_words or (is_reason and word not in vocabulary.conclusion_words)
            following = statements[-1][0] + statements[-1][1].first if statements else sentence.stop
            after = words[last + 1 : min(last + 1 + _CUE_REACH, sentence.stop)] if following >= sentence.stop else []
            cues = _since_last(before[-_CUE_REACH:], vocabulary.reason_words)
            if set(after).isdisjoint(vocabulary.reason_words | vocabulary.negations):
                cues += after
            is_called = (announced and not before) or not vocabulary.answer_words.isdisjoint(cues)
            is_denied = not vocabulary.negations.isdisjoint(before[-2:]) or node.text.endswith("≠")
            if not is_denied and (is_called or node.op != Op.VARIABLE):
                weight = 2 if is_called else 0 if is_reason else 1
                if weight >= best.weight:
                    result = _result(node)
                    best = _Candidate(
                        weight, FinalAnswer(range(start + result.first, start + result.last + 1), sentence)
                    )
            position, announced = max(position, last + 1), False
        # "Answer:" may stand on a line of its own.
        announced = position == sentence.start and not vocabulary.answer_words.isdisjoint(
            words[position : sentence.stop][-3:]
        )
    return best.answer


def _since_last(words: list[str], stops: frozenset[str]) -> list[str]:
    return words[max((place + 1 for place, word in enumerate(words) if word in stops), default=0) :]


def _result(node: Node) -> Node:
    if node.op != Op.RELATION or node.text[-1] not in "=≈":
        return node
    first, last = node.args[0], node.args[-1]
    return first if first.is_literal and not last.is_literal else last
