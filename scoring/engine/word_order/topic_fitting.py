"""Finds what an item's responses are about, and how far from that they stray."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, log
from typing import NamedTuple

from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme
from scoring.engine.word_list_files import word_shares
from scoring.engine.word_order.stored import EVERYDAY_WEIGHT, STRANGE_WEIGHT
from scoring.engine.word_order.topic import (
    FULL_WEIGHT,
    Topic,
    TopicWeights,
    can_be_strange,
    harmless_words,
    is_everyday,
    is_remark,
    is_small,
)
from scoring.engine.word_order.weights import FEWEST_WRITERS
from scoring.engine.word_order.words import language_code

_EVERYDAY_ELSEWHERE = 0.8
_STRANGE_ELSEWHERE = 0.2
"""A strange word weighs by how much smaller the share of its like is in the item's own responses than these."""
_LOWEST_LIMIT = 1
"""One unusual word does no harm, unless it is of everyday life."""
_STRANGE_SHARE = 0.15
_FEWEST_BEYOND = 5
"""So many of the item's own responses may lie beyond the limit, or a few who game it would raise it for all."""
_USUAL_SHARE = 0.03
"""An answer that so many give in the same words always passes, although its words are not stored."""

Copied = tuple[Reading, int]
"""A response, and how many have the same words."""


class FittedTopic(NamedTuple):
    weights: TopicWeights
    most_strange: float


def fit_topic(students: Sequence[Sequence[Copied]], models: Sequence[Reading], prompts: Iterable[str]) -> FittedTopic:
    """Its words are those of the model answers and of several students. All the readings are of one language."""
    responses = [response for own in students for response in own]
    lexicon = responses[0][0].lexicon
    writers = Counter(stem for own in students for stem in {word.term for text, _ in own for word in _words_in(text)})
    given = Counter(word for model in models for word in _words_in(model))
    uses: Counter[Lexeme] = Counter()
    for reading, copies in responses:
        for word in _words_in(reading):
            uses[word] += copies
    writers.update(dict.fromkeys((word.term for word in given), FEWEST_WRITERS + 1))
    weights = _weights_for(uses + given, lexicon)
    topic = {stem: weight for stem, weight in weights.items() if writers[stem] >= FEWEST_WRITERS}
    # For one of these students, the topic that the others would have made.
    by_others = harmless_words(prompts, lexicon)
    by_others |= {stem: weight for stem, weight in topic.items() if writers[stem] > FEWEST_WRITERS}
    outside = [word for word in uses if word.term not in by_others]
    everyday = sum(uses[word] for word in outside if is_everyday(word, lexicon))
    strange = sum(uses[word] for word in outside if can_be_strange(word, lexicon))
    written = sum(copies * reading.count_terms(0, len(reading.lexemes)) for reading, copies in responses)
    against = (
        _weight(_EVERYDAY_ELSEWHERE * written / (everyday + 1), EVERYDAY_WEIGHT),
        _weight(_STRANGE_ELSEWHERE * written / (strange + 1), STRANGE_WEIGHT),
    )
    limit = _limit(responses, Topic(TopicWeights(by_others, *against), lexicon))
    return FittedTopic(TopicWeights(topic, *against), limit)


def _words_in(reading: Reading) -> list[Lexeme]:
    return [lexeme for lexeme in reading.lexemes if lexeme.is_word and len(lexeme.word) > 1]


def _weights_for(uses: Counter[Lexeme], lexicon: Lexicon) -> dict[str, int]:
    """By stem: how much commoner it is here than in everyday speech. A small word weighs half, and a hedge nothing."""
    in_speech, total = word_shares(language_code(lexicon.tag)), uses.total()
    forms: dict[str, list[Lexeme]] = defaultdict(list)
    for word in uses:
        forms[word.term].append(word)
    weights = {}
    for stem, words in forms.items():
        here = max(sum(uses[word] for word in words), FEWEST_WRITERS) / total
        elsewhere = sum(in_speech.get(word, 0) for word in {word.word for word in words})
        weight = _weight(here / elsewhere, FULL_WEIGHT) if elsewhere else FULL_WEIGHT
        commonest = max(words, key=lambda word: (uses[word], word.word))
        weights[stem] = 0 if is_remark(commonest, lexicon) else weight // 2 if is_small(commonest, lexicon) else weight
    return weights


def _weight(ratio: float, most: int) -> int:
    return min(round(10 * log(max(ratio, 1))), most)


def _limit(responses: Sequence[Copied], topic: Topic) -> float:
    """It is higher where responses range widely. No rules are known here, so its fullest sentence stands for each."""
    total = sum(copies for _, copies in responses)
    strangeness: list[float] = []
    usual = [0.0]
    for reading, copies in responses:
        fullest = max(topic.sentences(reading), key=lambda sentence: sentence.support)
        if copies >= max(_USUAL_SHARE * total, FEWEST_WRITERS):
            usual.append(fullest.strangeness)
        if fullest.support:  # One with nothing of the topic is unlikely to earn credit.
            strangeness += [fullest.strangeness] * copies
    within = sorted(strangeness, reverse=True)[max(ceil(_STRANGE_SHARE * len(strangeness)), _FEWEST_BEYOND) :]
    return max(ceil(max(usual + within[:1])) / STRANGE_WEIGHT, _LOWEST_LIMIT)
