"""Chooses the ideas that a rubric may use, and says where each may stand."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain, zip_longest
from operator import and_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from authoring.engine.ideas.forms import Form, Idea, ideas_in
from authoring.engine.ideas.strength import strengths
from authoring.engine.ideas.terms import TermKind, Terms
from authoring.engine.learning.progress import Progress, counted
from authoring.engine.learning.search_space import Booleans, Floats, Integers
from authoring.engine.learning.settings import Settings
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import MAX_RULE_LENGTH, PhraseRule, Rule
from scoring.engine.rules.matcher import count_words

_STRENGTH_NEEDED = {
    Form.MATH: 0.5,
    Form.FALSE: 1,
    Form.FINAL: 2,
    Form.CALLED: 2,
    Form.VERDICT: 2,
    Form.NUMBER: 2,
    Form.TERMS: 2.25,
    Form.WORD: 4,
}
"""In standard deviations. The less that a form says, the surer it must be."""
_MORE_FOR_THREE_TERMS = 0.5
_MORE_FOR_THE_TOPIC = 2
"""For an idea that has only words which anyone would use, since they are the prompt's or poor answers have them."""
_MORE_FOR_A_MISTAKE = 2
_AMPLE = 300
"""With fewer responses, even the best idea cannot show such strength, so less is asked."""
_LEAST_COHESION = 0.25
_SHARE_WITH_A_TOPIC_WORD = 0.3
_SHARE_WITH_MATH = 0.15
"""Where fewer responses calculate, what reads as math is often a slip, and must be as sure as words."""
_SHARES_WITH_AN_ANSWER = {Form.FINAL: 0.4, Form.CALLED: 0.1, Form.VERDICT: 0.1}
"""Of the responses that reach the step. The last number of a piece of prose is often no answer at all."""
_CREDIT_OF_A_MISTAKE = 0.35
"""A mistake's responses reach the step at no more than this share of the usual rate."""
_MOST_TERMS_IN_A_BARE_ANSWER = 3
_FEWEST_RESPONSES = 2


class Candidate(NamedTuple):
    form: Form
    allowed: Booleans
    """At [step of the scale, side]: whether it may earn that step, and whether it may count against it."""


class Texts(NamedTuple):
    """What ideas are taken from."""

    responses: Sequence[Reading]
    ranks: Sequence[int]
    """Of each response's score among the different scores, from 0."""
    models: Sequence[Reading] = ()
    """Texts that must earn credit. What they say may earn any step, and counts against none."""
    prompts: Sequence[Reading] = ()


def choose_ideas(texts: Texts, settings: Settings, progress: Progress) -> dict[Rule, Candidate]:
    """Those that go with the scores, and those of the model answers."""
    responses = texts.responses
    terms = Terms([*responses, *texts.models, *texts.prompts])
    found = [ideas_in(reading, terms.uses[at], terms) for at, reading in enumerate(counted(responses, progress))]
    ideas, present = _common(found, max(min(settings.fewest_responses, len(responses) // 50), _FEWEST_RESPONSES))
    ranks, lengths = np.array(texts.ranks), np.array([count_words(reading) for reading in responses])
    # Working makes an answer longer, but it is not wordiness.
    is_math = [idea.form == Form.MATH for idea in ideas]
    strength = np.where(is_math, strengths(present, ranks, 0 * lengths), strengths(present, ranks, lengths))
    topic = _topic(terms, texts)
    allowed = _allowed(ideas, present, strength, terms, topic, texts.ranks)

    most = {Form.TERMS: settings.ideas, Form.WORD: settings.words}
    taken: Counter[Form] = Counter()
    chosen: dict[Rule, Candidate] = {}
    for number in _strongest_first(np.abs(strength)[:, None] * allowed):
        idea = ideas[number]
        taken[idea.form] += 1
        if taken[idea.form] <= most.get(idea.form, settings.expressions):
            chosen |= dict.fromkeys(idea.rules(terms), Candidate(idea.form, allowed[:, :, number]))
    earns_any = np.tile([True, False], (len(strength), 1))
    for at, model in enumerate(texts.models, len(responses)):
        forms = _of_a_model(model, ideas_in(model, terms.uses[at], terms), terms, topic)
        chosen |= {rule: Candidate(form, earns_any) for rule, form in forms.items()}
    return chosen


def _of_a_model(model: Reading, ideas: Iterable[Idea], terms: Terms, topic: set[str]) -> dict[Rule, Form]:
    """The fullest that it has: ideas that go beyond the topic, else such words, else any idea, else its whole text."""
    stated = list(ideas)
    new = [idea for idea in stated if not topic.issuperset(idea.parts)]
    fullest = [idea for idea in new if idea.form != Form.WORD] or new or stated
    whole: dict[Rule, Form] = {PhraseRule(phrase=model.plain.text.strip()[:MAX_RULE_LENGTH]): Form.TERMS}
    return {rule: idea.form for idea in fullest for rule in idea.rules(terms)} or whole


def _common(found: Sequence[dict[Idea, None]], fewest: int) -> tuple[list[Idea], csr_array]:
    """The ideas of enough responses, each with a row of those that have it. Math is seldom shared by chance."""
    counts = Counter(chain.from_iterable(found))
    ideas = [
        idea for idea, count in counts.items() if count >= (_FEWEST_RESPONSES if idea.form == Form.MATH else fewest)
    ]
    numbers = {idea: number for number, idea in enumerate(ideas)}
    rows = [[numbers[idea] for idea in stated if idea in numbers] for stated in found]
    places, starts = np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)])
    return ideas, csr_array((np.ones(len(places)), places, starts), shape=(len(rows), len(ideas))).T.tocsr()


def _allowed(
    ideas: Sequence[Idea], present: csr_array, strength: Floats, terms: Terms, topic: set[str], ranks: Sequence[int]
) -> Booleans:
    """At [step, side, idea]."""
    reaches = (np.array(ranks)[:, None] > np.arange(len(strength))).astype(np.float64)
    counts, reached = present.sum(axis=1), (present @ reaches).T
    is_math = np.array([idea.form == Form.MATH for idea in ideas], np.float64)
    is_prose = np.mean(is_math @ present > 0) < _SHARE_WITH_MATH
    needed = np.array([_strength_needed(idea, topic, len(ranks), is_prose=is_prose) for idea in ideas])
    shares = np.array([_SHARES_WITH_AN_ANSWER.get(idea.form, 0) for idea in ideas])
    may_be_all = np.array([idea.form in (Form.WORD, Form.FINAL) for idea in ideas], np.bool_)

    is_bare = np.array([len(uses) <= _MOST_TERMS_IN_A_BARE_ANSWER for uses in terms.uses[: len(reaches)]], np.float64)
    bare_reached = (present @ (reaches * is_bare[:, None])).T
    is_an_answer = may_be_all & (bare_reached >= _FEWEST_RESPONSES) & (2 * bare_reached > present @ is_bare)
    is_usual = reached >= shares * reaches.sum(axis=0)[:, None]
    earns = ((strength > needed) & is_usual) | (is_an_answer & (strength > 0))
    earns &= np.array([idea.form != Form.FALSE for idea in ideas], np.bool_)
    seldom_earns = reached < _CREDIT_OF_A_MISTAKE * counts * reaches.mean(axis=0)[:, None]
    is_mistake = (strength < -needed - _MORE_FOR_A_MISTAKE * _leniency(len(ranks))) & seldom_earns
    belongs_together = _cohesion(ideas, counts, terms) >= _LEAST_COHESION
    return np.stack([earns & belongs_together, is_mistake & belongs_together], axis=1)


def _topic(terms: Terms, texts: Texts) -> set[str]:
    """The general words, the terms of the prompt, and the words that many of the poorest answers have."""
    poorest = [uses for uses, rank in zip(terms.uses, texts.ranks, strict=False) if not rank]
    counts = Counter(term for uses in poorest for term in {use.term for use in uses})
    common = (term for term, count in counts.items() if count >= _SHARE_WITH_A_TOPIC_WORD * len(poorest))
    topic = {term for term in common if terms.kinds[term] != TermKind.NUMBER}
    topic.update(use.term for uses in terms.uses[len(texts.responses) + len(texts.models) :] for use in uses)
    topic.update(term for term, kind in terms.kinds.items() if kind == TermKind.GENERAL)
    return topic


def _strength_needed(idea: Idea, topic: set[str], responses: int, *, is_prose: bool) -> float:
    needed = _STRENGTH_NEEDED[Form.TERMS if is_prose and idea.form in (Form.MATH, Form.NUMBER) else idea.form]
    needed += _MORE_FOR_THREE_TERMS * (len(idea.parts) > 2)
    if not topic.issuperset(idea.parts) or (idea.form.is_answer and not is_prose):
        return needed if idea.form == Form.WORD else needed * _leniency(responses)
    return needed + _MORE_FOR_THE_TOPIC if len(idea.parts) > 1 or idea.form.is_answer else np.inf


def _leniency(responses: int) -> float:
    return math.sqrt(min(responses / _AMPLE, 1))


def _cohesion(ideas: Sequence[Idea], counts: Integers, terms: Terms) -> NDArray[np.float64]:
    """Of the responses that have all of an idea's terms, the share that have them together. For other forms, 1."""
    users: dict[str, int] = defaultdict(int)  # One bit for each response.
    for response, uses in enumerate(terms.uses):
        for term in {use.term for use in uses}:
            users[term] |= 1 << response
    return np.array(
        [
            count / reduce(and_, [users[term] for term in idea.parts]).bit_count()
            if idea.form == Form.TERMS and not idea.is_denied
            else 1
            for idea, count in zip(ideas, counts, strict=True)
        ]
    )


def _strongest_first(merits: Floats) -> list[int]:
    """Takes in turn from each step and from the mistakes, so that an easy step cannot fill the pool."""
    rows = [*merits[:, 0], merits[:, 1].max(axis=0)]
    rankings = [np.argsort(-row, kind="stable")[: np.count_nonzero(row)].tolist() for row in rows]
    return [number for number in dict.fromkeys(chain(*zip_longest(*rankings))) if number is not None]
