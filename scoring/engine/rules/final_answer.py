"""Which part of a response is its final answer."""

from typing import Final

from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import Vocabulary
from scoring.engine.rules.claims import (
    is_background,
    is_claimed,
    is_condition,
    is_reported,
    is_result,
    names_method,
    works_out,
)
from scoring.engine.rules.denials import Denials
from scoring.engine.rules.hedges import Hedge, Stated, belong_together, hedge_of, result_of, stated_math

_ASIDE: Final = 0
_STATED: Final = 1
_CALLED: Final = 2
_CUE_REACH: Final = 4
_CHANGES_SUBJECT: Final = (LexemeKind.PRONOUN_LETTER, LexemeKind.COMMA, LexemeKind.LEADER, LexemeKind.NUMBER)


class FinalAnswer:
    """Places of lexemes. `result` is the 48 of "32+16=48", and is empty if the response has no math."""

    def __init__(self, result: range, sentence: range) -> None:
        self.result = result
        self.sentence = sentence


def final_answer(reading: Reading, denials: Denials) -> FinalAnswer:
    """The last math that is called the answer or corrects it; else the last that is no aside; else the last of all.

    Math that is denied, a bound or a note on rounding is passed over. A choice is taken whole: no part is the answer.
    The method that follows an answer is an aside, and so are a fact that it rests on and another person's answer.
    """
    vocabulary, lexemes = reading.lexicon.vocabulary, reading.lexemes
    stated = stated_math(reading)
    best, best_weight, best_at = FinalAnswer(range(0), range(0)), -1, -1
    at, position = -1, 0
    has_claim = False
    last_cue = _last_cue(reading, denials)
    for sentence in reading.sentences():
        is_reason = is_method = is_bracketed = is_given = False
        if best_weight < 0:
            best = FinalAnswer(range(0), sentence)
        while at + 1 < len(stated) and stated[at + 1].first < sentence.stop:
            at += 1
            node, start, first, end = stated[at].node, stated[at].start, stated[at].first, stated[at].end
            is_settled = best_weight == _CALLED and min(position, first) > last_cue
            if is_settled and not _may_go_on(reading, stated, best_at, at):
                return best
            since, after = lexemes[position:first], lexemes[end : min(end + _CUE_REACH, sentence.stop)]
            is_called = _follows_cue(since, vocabulary) or _precedes_cue(after, vocabulary)
            if node.op == Op.VARIABLE and not is_called:
                continue
            earliest = max(position, sentence.start)
            before = [lexeme.word for lexeme in lexemes[earliest:first]]
            is_method = has_claim and (is_method or names_method(reading, earliest, first))
            is_concluded = not vocabulary.conclusion_words.isdisjoint(before)
            is_method = is_method and not is_concluded
            for word in before:
                is_reason = word in vocabulary.reason_words or (is_reason and word not in vocabulary.conclusion_words)
                is_bracketed = word == "(" or (is_bracketed and word != ")")
            if is_reported(reading, stated[at], earliest, after_claim=has_claim):
                has_result = best_at >= 0 and stated[best_at].node.op == Op.RELATION
                weight = _ASIDE if has_claim or has_result or position > sentence.start else _STATED
            elif is_called or any(lexeme.word in vocabulary.correction_words for lexeme in since[:_CUE_REACH]):
                weight = _CALLED
            else:
                is_detail = position > sentence.start and (is_bracketed or _is_detail(node, before, vocabulary))
                if position > sentence.start and best_at >= 0:
                    is_given = is_condition(reading, stated[at], stated[best_at], before, after_condition=is_given)
                is_step = is_method and not is_result(reading, stated[at])
                is_fact = (best_at >= 0 and not is_concluded) and is_background(
                    reading, stated[at], stated[best_at], sentence, after_claim=has_claim
                )
                weight = _ASIDE if is_reason or is_detail or is_given or is_step or is_fact else _STATED
            position = max(position, end)
            low, high = result_of(node).place
            result = range(start + low, start + high + 1)
            names_answer = not is_reason and not vocabulary.answer_words.isdisjoint(before[-5:])
            continues = best_at >= 0 and _continues(reading, stated, best_at, at)
            if result[-1] in denials:
                is_taken_back = best_at >= 0 and result_of(stated[best_at].node).key == result_of(node).key
                if is_taken_back and weight > _ASIDE:
                    best, best_weight, best_at = FinalAnswer(range(0), sentence), -1, -1
            elif not (names_answer or continues or weight >= best_weight):
                continue
            elif hedge := hedge_of(reading, stated, at):
                if hedge is Hedge.BOUND and names_answer:
                    best, best_weight, best_at = FinalAnswer(range(0), sentence), _CALLED, -1
            elif continues:
                best, best_at = FinalAnswer(range(best.result.start, result.stop), sentence), at
            elif weight >= best_weight:
                is_working = best_at >= 0 and weight < _CALLED and works_out(stated[at], stated[best_at])
                if is_concluded or not is_working:
                    best, best_weight, best_at = FinalAnswer(result, sentence), weight, at
                    has_claim = is_called or is_claimed(reading, stated[at])
    return best


def _last_cue(reading: Reading, denials: Denials) -> int:
    """The last place that could overturn a called answer: by calling another, by correcting it or by denying it."""
    answers, corrections = reading.lexicon.vocabulary.answer_words, reading.lexicon.vocabulary.correction_words
    last = -1
    for at, lexeme in enumerate(reading.lexemes):
        if lexeme.word in answers or lexeme.word in corrections:
            last = at
    return max(last, max(denials)) if denials else last


def _may_go_on(reading: Reading, stated: list[Stated], answer: int, at: int) -> bool:
    """Whether any math from `at` onward continues an answer."""
    near = range(at, min(answer + 3, len(stated))) if answer >= 0 else range(0)
    return any(_continues(reading, stated, answer, later) for later in near)


def _continues(reading: Reading, stated: list[Stated], earlier: int, at: int) -> bool:
    """The r of "7 r 2" may have been read as a variable between them."""
    is_next = at == earlier + 1 or (at == earlier + 2 and stated[at - 1].node.op == Op.VARIABLE)
    return is_next and belong_together(reading, stated[earlier], stated[at])


def _follows_cue(before: list[Lexeme], vocabulary: Vocabulary) -> bool:
    """As in "the answer is", but not in "the answer was", "times the answer by" or "to find the answer I did"."""
    nearest = before[-_CUE_REACH:]
    if not any(lexeme.word in vocabulary.answer_words for lexeme in nearest):
        return False
    for distance, lexeme in enumerate(nearest[::-1]):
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


def _precedes_cue(after: list[Lexeme], vocabulary: Vocabulary) -> bool:
    """As in "48 is my answer"."""
    if not any(lexeme.word in vocabulary.answer_words for lexeme in after):
        return False
    words = [lexeme.word for lexeme in after]
    return words[0] in vocabulary.adjacent.get("=", ()) and vocabulary.negations.isdisjoint(words)


def _is_detail(node: Node, before: list[str], vocabulary: Vocabulary) -> bool:
    """Math that qualifies the math before it: "48 slices in 3 days", "48 (32+16)" and "48, see page 3"."""
    is_reference = node.op == Op.NUMBER and not vocabulary.reference_words.isdisjoint(before[-1:])
    if is_reference or node.inside is not None or not vocabulary.aside_words.isdisjoint(before[-2:]):
        return True
    return node.is_literal and _is_earlier_event(before, vocabulary)


def _is_earlier_event(before: list[str], vocabulary: Vocabulary) -> bool:
    """As in "18 are left after giving away 6", but not in "12, and after that 18" or "12 after sharing is 6"."""
    if vocabulary.hedges.earlier_events.isdisjoint(before[-_CUE_REACH:]):
        return False
    words = vocabulary.denial
    goes_on = "," in before or not vocabulary.links.isdisjoint(set(before) - vocabulary.hedges.earlier_events)
    has_result = before[-1] in words.copulas or before[-1] in vocabulary.results.get("=", ())
    return not (goes_on or has_result or before[-1] in words.subjects or before[-1] in vocabulary.claims.getting)
