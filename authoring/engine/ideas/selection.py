"""Chooses the ideas that a rubric may use, and says where each may stand."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import reduce
from itertools import chain, compress, islice, zip_longest
from operator import and_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from authoring.engine.ideas.forms import Form, Idea, Wording, ideas_in
from authoring.engine.ideas.sound_math import leads_nowhere
from authoring.engine.ideas.strength import strengths
from authoring.engine.ideas.terms import TermKind, Terms
from authoring.engine.learning.progress import Progress, counted
from authoring.engine.learning.search_space import Booleans, Floats, Integers
from authoring.engine.learning.settings import Settings
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.rule_kinds import MAX_RULE_LENGTH, PhraseRule, Rule
from scoring.engine.rules.matcher import count_words
from scoring.engine.word_order.words import language_code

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
_MORE_FOR_THE_TOPIC_IN_MATH = 1
"""Less, since a method is made of the prompt's own numbers and things."""
_MORE_FOR_A_MISTAKE = 2
_SHARE_FOR_THE_GUIDE = 0.5
"""Of the usual strength, for an idea that the scoring guide states. One word of it states nothing."""
_SHARE_FOR_A_KEY_WORD = 0.6
"""Likewise, for terms of which one goes with good scores by itself."""
_STRENGTH_OF_A_KEY_WORD = 2
_SHARE_AT_ANOTHER_STEP = 0.3
"""Likewise, for an idea that earns one step of the scale. Where ideas add up, each may be any of the points."""
_LEAST_STRENGTH = 2
"""Those shares lower what is needed no further. Below it, an idea is often an accident of wording."""
_LEAST_STRENGTH_OF_A_WORD = 6
"""Below it, a word is often merely on the topic."""
_MANY = 1200
"""Those two are for so many responses in a language. With fewer, sound ideas show less strength too."""
_SHARE_THAT_NAME_AN_ANSWER = 0.8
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
_SHARE_THAT_ARE_BARE = 0.05
"""Of the good responses with a word, if it is to be the answer. Any word of the topic is in a few short ones."""
_FEWEST_RESPONSES = 2
_FEWEST_IN_ONE_WORDING = 3
_SHARE_IN_ONE_WORDING = 0.15
_SHARE_WITH_A_COMMON_NUMBER = 0.35
"""In prose, a number such as 2 stands near any word by chance."""


class Candidate(NamedTuple):
    form: Form
    allowed: Booleans
    """At [step of the scale, side]: whether it may earn that step, and whether it may count against it."""
    subjects: frozenset[str]


class IdeaSources(NamedTuple):
    """What ideas are taken from."""

    responses: Sequence[Reading]
    ranks: Sequence[int]
    """Of each response's score among the different scores, from 0."""
    models: Sequence[Reading] = ()
    """Texts that must earn credit. What they say may earn any step, and counts against none."""
    prompts: Sequence[Reading] = ()
    guides: Sequence[Reading] = ()
    """What a scoring guide says needs less support from the scores."""
    do_numbers_vary: bool = False
    """If each student has numbers of their own, no idea may hold one: it would be right for some students only."""


def choose_ideas(texts: IdeaSources, settings: Settings, progress: Progress) -> dict[Rule, Candidate]:
    """Those that go with the scores, and those of the model answers."""
    responses = texts.responses
    readings = [*responses, *texts.models, *texts.prompts, *texts.guides]
    terms = Terms(readings)
    found = (ideas_in(reading, terms.uses[at], terms) for at, reading in enumerate(counted(readings, progress)))
    in_responses, in_models, in_prompts, in_guides = (
        list(islice(found, len(source))) for source in (responses, texts.models, texts.prompts, texts.guides)
    )
    guided = set(chain(*in_guides))
    fewest = max(min(settings.fewest_responses, len(responses) // 50), _FEWEST_RESPONSES)
    ideas, present = _common(in_responses, fewest, guided)
    ranks, lengths = np.array(texts.ranks), np.array([count_words(reading) for reading in responses])
    # Working makes an answer longer, but it is not wordiness.
    is_math = [idea.form == Form.MATH for idea in ideas]
    strength = np.where(is_math, strengths(present, ranks, 0 * lengths), strengths(present, ranks, lengths))
    topic = _topic(terms, texts) | {idea.parts[0] for idea in chain(*in_prompts) if idea.form == Form.MATH}
    is_prose = np.mean(np.array(is_math, np.float64) @ present > 0) < _SHARE_WITH_MATH
    needed = np.array([_strength_needed(idea, topic, len(ranks), is_prose=is_prose) for idea in ideas])
    needed = np.maximum(needed * _shares_needed(ideas, strength, guided, topic), _least(ideas, needed, responses))
    allowed = _allowed(ideas, present, strength, needed, terms, texts.ranks)
    allowed[:, 0] &= ~leads_nowhere(ideas, present, responses, ranks == ranks.max(), [*texts.models, *texts.prompts])
    allowed &= _is_a_phrase(ideas, in_responses, guided, is_prose=is_prose)
    allowed &= ~_is_no_answer(ideas, present)
    allowed &= ~_is_only_the_subject(ideas, terms, texts)
    allowed &= np.array([not (texts.do_numbers_vary and idea.has_numbers) for idea in ideas], np.bool_)

    most = {Form.TERMS: settings.ideas, Form.WORD: settings.words}
    # In prose, "half" says no more than any other word.
    has_digits = np.array([LexemeKind.NUMBER in reading.kinds for reading in responses], np.float64)
    in_words = 2 * (present @ has_digits) < present.sum(axis=1)
    taken: Counter[Form] = Counter()
    chosen: dict[Rule, Candidate] = {}
    for number in _strongest_first(np.abs(strength)[:, None] * allowed):
        idea = ideas[number]
        taken[idea.form] += 1
        if taken[idea.form] <= most.get(idea.form, settings.expressions):
            form = Form.WORD if is_prose and idea.form == Form.NUMBER and in_words[number] else idea.form
            chosen |= dict.fromkeys(idea.rules(terms), Candidate(form, allowed[:, :, number], idea.subjects))
    earns_any = np.tile([True, False], (len(strength), 1))
    for model, stated in zip(texts.models, in_models, strict=True):
        for idea in _fullest(stated, topic):
            chosen |= dict.fromkeys(idea.rules(terms), Candidate(idea.form, earns_any, idea.subjects))
        if not stated:
            whole = PhraseRule(phrase=model.plain.text.strip()[:MAX_RULE_LENGTH])
            chosen[whole] = Candidate(Form.TERMS, earns_any, frozenset())
    return chosen


def _fullest(ideas: Collection[Idea], topic: set[str]) -> list[Idea]:
    """Of a model answer: its ideas that go beyond the topic, else such words, else any idea."""
    new = [idea for idea in ideas if not topic.issuperset(idea.parts)]
    return [idea for idea in new if idea.form != Form.WORD] or new or list(ideas)


def _is_no_answer(ideas: Sequence[Idea], present: csr_array) -> Booleans:
    """Where nearly everyone says which is the answer, a last number that nobody calls so is only where they stopped."""
    is_called = np.array([idea.form == Form.CALLED for idea in ideas], np.float64)
    if np.mean(is_called @ present > 0) < _SHARE_THAT_NAME_AN_ANSWER:
        return np.zeros(len(ideas), np.bool_)
    called = {idea.parts[1] for idea in ideas if idea.form == Form.CALLED}
    return np.array([idea.form == Form.FINAL and idea.parts[0] not in called for idea in ideas], np.bool_)


def _is_only_the_subject(ideas: Sequence[Idea], terms: Terms, texts: IdeaSources) -> Booleans:
    """A word of the prompt is an answer only if it is an option, which some good response gives alone."""
    said = [{use.term for use in uses} for uses in terms.uses]
    good = [*compress(said, texts.ranks), *said[len(texts.responses) :][: len(texts.models)]]
    mere = _prompt_terms(terms, texts).difference(*(own for own in good if len(own) == 1))
    return np.array([idea.form == Form.WORD and idea.parts[0] in mere for idea in ideas], np.bool_)


def _is_a_phrase(
    ideas: Sequence[Idea], found: Sequence[dict[Idea, Wording]], guided: set[Idea], *, is_prose: bool
) -> Booleans:
    """Terms that belong together are often worded alike. Those that merely met in a sentence are not."""
    wordings: dict[Idea, list[Wording]] = {idea: [] for idea in ideas}
    for stated in found:
        for idea in stated.keys() & wordings.keys():
            wordings[idea].append(stated[idea])
    fewest = round(_FEWEST_IN_ONE_WORDING * _leniency(len(found)))
    shares = (_SHARE_IN_ONE_WORDING, _SHARE_WITH_A_COMMON_NUMBER if is_prose else _SHARE_IN_ONE_WORDING)
    return np.array(
        [
            idea in guided
            or idea.is_denied
            or not used[0]
            or max(Counter(used).values()) >= max(fewest, shares[idea.has_common_number] * len(used))
            for idea, used in wordings.items()
        ],
        np.bool_,
    )


def _common(found: Sequence[dict[Idea, Wording]], fewest: int, guided: set[Idea]) -> tuple[list[Idea], csr_array]:
    """The ideas of enough responses, each with a row of those that have it. Math is seldom shared by chance."""
    counts = Counter(chain.from_iterable(found))
    ideas = [
        idea
        for idea, count in counts.items()
        if count >= fewest or (count >= _FEWEST_RESPONSES and (idea.form == Form.MATH or idea in guided))
    ]
    numbers = {idea: number for number, idea in enumerate(ideas)}
    rows = [[numbers[idea] for idea in stated if idea in numbers] for stated in found]
    places, starts = np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)])
    return ideas, csr_array((np.ones(len(places)), places, starts), shape=(len(rows), len(ideas))).T.tocsr()


def _allowed(
    ideas: Sequence[Idea], present: csr_array, strength: Floats, needed: Floats, terms: Terms, ranks: Sequence[int]
) -> Booleans:
    """At [step, side, idea]."""
    reaches = (np.array(ranks)[:, None] > np.arange(len(strength))).astype(np.float64)
    counts, reached = present.sum(axis=1), (present @ reaches).T
    shares = np.array([_SHARES_WITH_AN_ANSWER.get(idea.form, 0) for idea in ideas])
    may_be_all = np.array([idea.form in (Form.WORD, Form.FINAL) for idea in ideas], np.bool_)

    is_bare = np.array([len(uses) <= _MOST_TERMS_IN_A_BARE_ANSWER for uses in terms.uses[: len(reaches)]], np.float64)
    bare_reached = (present @ (reaches * is_bare[:, None])).T
    fewest_bare = np.maximum(_SHARE_THAT_ARE_BARE * reached, _FEWEST_RESPONSES)
    is_an_answer = may_be_all & (bare_reached >= fewest_bare) & (2 * bare_reached > present @ is_bare)
    is_usual = reached >= shares * reaches.sum(axis=0)[:, None]
    earns = ((strength > needed) & is_usual) | (is_an_answer & (strength > 0))
    earns |= earns.any(axis=0) & (strength > _SHARE_AT_ANOTHER_STEP * needed) & is_usual
    earns &= np.array([idea.form != Form.FALSE for idea in ideas], np.bool_)
    seldom_earns = reached < _CREDIT_OF_A_MISTAKE * counts * reaches.mean(axis=0)[:, None]
    is_mistake = (strength < -needed - _MORE_FOR_A_MISTAKE * _leniency(len(ranks))) & seldom_earns
    belongs_together = _cohesion(ideas, counts, terms) >= _LEAST_COHESION
    return np.stack([earns & belongs_together, is_mistake & belongs_together], axis=1)


def _topic(terms: Terms, texts: IdeaSources) -> set[str]:
    """The general words, the terms of the prompt, and the words that many of the poorest answers have."""
    poorest = [uses for uses, rank in zip(terms.uses, texts.ranks, strict=False) if not rank]
    counts = Counter(term for uses in poorest for term in {use.term for use in uses})
    common = (term for term, count in counts.items() if count >= _SHARE_WITH_A_TOPIC_WORD * len(poorest))
    topic = {term for term in common if terms.kinds[term] != TermKind.NUMBER}
    topic.update(_prompt_terms(terms, texts))
    topic.update(term for term, kind in terms.kinds.items() if kind == TermKind.GENERAL)
    return topic


def _prompt_terms(terms: Terms, texts: IdeaSources) -> set[str]:
    in_prompts = terms.uses[len(texts.responses) + len(texts.models) :][: len(texts.prompts)]
    return {use.term for uses in in_prompts for use in uses}


def _strength_needed(idea: Idea, topic: set[str], responses: int, *, is_prose: bool) -> float:
    may_be_a_slip = (is_prose and idea.form in (Form.MATH, Form.NUMBER)) or idea.has_letters
    needed = _STRENGTH_NEEDED[Form.TERMS if may_be_a_slip else idea.form]
    needed += _MORE_FOR_THREE_TERMS * (len(idea.parts) > 2)
    if not topic.issuperset(idea.parts) or (idea.form.is_answer and not is_prose):
        return needed if idea.form == Form.WORD else needed * _leniency(responses)
    more = _MORE_FOR_THE_TOPIC if is_prose else _MORE_FOR_THE_TOPIC_IN_MATH
    return needed + more if len(idea.parts) > 1 or idea.form.is_answer else np.inf


def _shares_needed(ideas: Sequence[Idea], strength: Floats, guided: set[Idea], topic: set[str]) -> Floats:
    """Of the usual strength. A rare wording cannot show much, so other grounds for believing it count too."""
    words = (idea for idea in compress(ideas, strength.max(axis=0) > _STRENGTH_OF_A_KEY_WORD) if not idea.is_denied)
    key_words = {idea.parts[0] for idea in words if idea.form == Form.WORD} - topic
    is_guided = [idea in guided and idea.form != Form.WORD and not topic.issuperset(idea.parts) for idea in ideas]
    has_key_word = [
        idea.form == Form.TERMS and not idea.is_denied and not key_words.isdisjoint(idea.parts) for idea in ideas
    ]
    return np.where(is_guided, _SHARE_FOR_THE_GUIDE, 1.0) * np.where(has_key_word, _SHARE_FOR_A_KEY_WORD, 1.0)


def _least(ideas: Sequence[Idea], needed: Floats, responses: Sequence[Reading]) -> Floats:
    """The strength that each needs, whatever other grounds there are for believing it."""
    most_in_a_language = max(Counter(language_code(reading.lexicon.tag) for reading in responses).values())
    share = math.sqrt(min(most_in_a_language / _MANY, 1))
    is_word = [idea.form == Form.WORD for idea in ideas]
    return np.where(is_word, _LEAST_STRENGTH_OF_A_WORD * share, np.minimum(needed, _LEAST_STRENGTH * share))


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
