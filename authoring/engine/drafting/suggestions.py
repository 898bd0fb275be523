"""Finds the other ways in which an item's students say a rubric's ideas. It uses no human score."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from authoring.engine.drafting.clauses import clauses_of
from authoring.engine.drafting.likeness import Resemblance, are_contrasting, likeness_in_writing, look_paired
from authoring.engine.drafting.vocabulary import Stems, vocabulary_of
from authoring.engine.drafting.wordings import Group, with_wording, wordings_in
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import PhraseRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.matcher import Matcher
from scoring.engine.scorer import Result, Scorer
from scoring.engine.sentence_model.model import Embed, no_model
from scoring.engine.word_lists import is_word

_CLOSE = 0.55
"""The least cosine between two words for one to be offered."""
_CLOSE_WHEN_CENTRED = 0.35
_FEW_WORDS = 3
"""The average of so few counts only by half."""
_MARGIN = 0.1
"""By how much a word must be closer to a term than to any contrast of that term."""
_MOST_EMBEDDED = 400
_MOST_COMPARED = 30
_LONGEST_COMPARED = 400
_LEAST_LIKE = 0.35
"""The share of the responses that count as the least like a model answer."""
_MOST_TRIED = 40
_MOST_BESIDE_THE_TERM = 1 / 3
"""A word that is written beside the term more often than this is about it, and is not it."""


class WordingUse(NamedTuple):
    """What a suggestion would do to one response."""

    response: Reading
    before: Result
    after: Result


class SuggestedWording(NamedTuple):
    term: str
    wording: str
    likeness: Resemblance
    traits: list[str]
    """The names of those that have the term."""
    uses: list[WordingUse]
    """The responses that have the wording. Those whose score would change come first, and then those whose traits."""

    @property
    def rescored(self) -> int:
        """How many responses would get another score."""
        return sum(use.before.score != use.after.score for use in self.uses)

    @property
    def with_other_traits(self) -> int:
        """How many responses would earn other traits."""
        return sum(use.before.traits != use.after.traits for use in self.uses)


class _Used(NamedTuple):
    """A wording, with the responses that have it."""

    wording: str
    lexicon: Lexicon
    rows: list[int]


class _Offer(NamedTuple):
    term: str
    candidate: _Used
    likeness: Resemblance


def suggest_wordings(
    rubric: Rubric,
    responses: Sequence[Reading],
    *,
    prompts: Sequence[Reading] = (),
    model_answers: Sequence[str] = (),
    embed: Embed = no_model,
    rejected: Collection[tuple[str, str]] = (),
) -> list[SuggestedWording]:
    """Those that would change most scores come first. `rejected` has pairs of a term and a wording.

    The rubric's rules must be usable. A word of a prompt is never offered, and neither is a contrast of the term.
    """
    if not responses:
        return []
    terms = _idea_terms(rubric, responses[0].lexicon)
    used = _unknown_wordings(rubric, responses, prompts)
    by_meaning = _alike_in_meaning(list(terms), used, embed)
    found = chain(
        _alike_in_writing(list(terms), used),
        (offer for offer in by_meaning if _stands_in(offer, responses, model_answers, embed)),
    )
    offers: dict[str, _Offer] = {}
    for offer in found:
        if not are_contrasting(offer.term, offer.candidate.wording, offer.candidate.lexicon):
            offers.setdefault(offer.candidate.wording, offer)
    open_offers = [offer for wording, offer in offers.items() if (offer.term, wording) not in rejected]
    tried = sorted(open_offers, key=lambda offer: -len(offer.candidate.rows))[:_MOST_TRIED]
    matcher = Matcher([PhraseRule(phrase=offer.candidate.wording) for offer in tried])
    present = [{*found.matches, *found.denied} for found in map(matcher.find_all, responses)]
    scorer = Scorer(rubric)
    suggestions = []
    for number, (term, candidate, likeness) in enumerate(tried):
        users = [reading for reading, numbers in zip(responses, present, strict=True) if number in numbers]
        uses = _uses(scorer, Scorer(with_wording(rubric, term, candidate.wording)), users)
        suggestion = SuggestedWording(term, candidate.wording, likeness, terms[term], uses)
        # A response may need two new wordings before it earns a trait, and then neither changes anything alone.
        if suggestion.with_other_traits or any(_lacks(use.before, terms[term]) for use in uses):
            suggestions.append(suggestion)
    return sorted(suggestions, key=lambda suggestion: (-suggestion.rescored, -suggestion.with_other_traits))


def _idea_terms(rubric: Rubric, lexicon: Lexicon) -> dict[str, list[str]]:
    """The first wording of each term that earns credit, with the names of its traits."""
    credited = {name for level in rubric.levels for name in level.traits}
    terms: dict[str, dict[str, None]] = defaultdict(dict)
    for trait in rubric.traits:
        if trait.name in credited if rubric.levels else trait.points > 0:
            for group in (group for evidence in trait.positive_evidence for group in evidence.equations if group):
                for term in _terms_of(group, lexicon):
                    terms[term][trait.name] = None
    return {term: list(traits) for term, traits in terms.items() if any(map(str.isalpha, term))}


def _terms_of(group: Group, lexicon: Lexicon) -> Iterator[str]:
    """Its wordings, but for the listed synonyms and opposites of an earlier one."""
    vocabulary = vocabulary_of(lexicon)
    covered: set[str] = set()
    for first, *_ in chain.from_iterable(map(wordings_in, group)):
        if first not in covered:
            meaning = vocabulary.meaning(vocabulary.stems(first))
            covered.update(meaning.same, meaning.opposites)
            yield first


def _unknown_wordings(rubric: Rubric, responses: Sequence[Reading], prompts: Sequence[Reading]) -> list[_Used]:
    """The words that students use and that neither the rubric nor a prompt has, the commonest first."""
    used: dict[Stems, _Used] = {}
    for row, reading in enumerate(responses):
        for term in (term for clause in clauses_of(reading) for term in clause.terms if not term.is_general):
            rows = used.setdefault(term.stems, _Used(term.text.lower(), reading.lexicon, [])).rows
            if row not in rows[-1:]:
                rows.append(row)
    texts = {text for _, rule in rubric.rules() for wordings in wordings_in(rule) for text in wordings}
    known = Matcher([rule for text in sorted(texts) if is_usable(rule := PhraseRule(phrase=text))])
    asked = {lexeme.term for prompt in prompts for lexeme in prompt.lexemes}
    unknown = [
        candidate
        for stems, candidate in used.items()
        if not asked.issuperset(stems) and not known.find(Reading(candidate.wording, candidate.lexicon.tag))
    ]
    return sorted(unknown, key=lambda candidate: -len(candidate.rows))


def _alike_in_writing(terms: list[str], used: list[_Used]) -> Iterator[_Offer]:
    for candidate in used:
        for term in terms:
            if likeness := likeness_in_writing(term, candidate.wording, candidate.lexicon):
                yield _Offer(term, candidate, likeness)


def _alike_in_meaning(terms: list[str], used: list[_Used], embed: Embed) -> Iterator[_Offer]:
    """Some words lie near all others, so a pair must be close also once the item's average word is taken away."""
    common = [candidate for candidate in used if is_word(fold(candidate.wording), candidate.lexicon.tag)]
    common = common[:_MOST_EMBEDDED]
    terms = [term for term in terms if common and not vocabulary_of(common[0].lexicon).is_general(term)]
    vectors = embed([*terms, *(candidate.wording for candidate in common)]) if terms else None
    if vectors is None:
        return
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + _FEW_WORDS)
    centred = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    for place, candidate in enumerate(common, start=len(terms)):
        nearest = int(np.argmax(centred[: len(terms)] @ centred[place]))
        term = terms[nearest]
        cosine = vectors[nearest] @ vectors[place]
        is_close = cosine >= _CLOSE and centred[nearest] @ centred[place] >= _CLOSE_WHEN_CENTRED
        if is_close and not look_paired(term, candidate.wording, candidate.lexicon):
            vocabulary = vocabulary_of(candidate.lexicon)
            contrasts = embed(vocabulary.meaning(vocabulary.stems(term)).contrasts)
            if contrasts is None or (contrasts @ vectors[place]).max() <= cosine - _MARGIN:
                yield _Offer(term, candidate, Resemblance.MEANING)


def _stands_in(offer: _Offer, responses: Sequence[Reading], model_answers: Sequence[str], embed: Embed) -> bool:
    """Whether the wording is used in place of the term, in responses that are not among the least like an answer."""
    users = [responses[row] for row in offer.candidate.rows[:_MOST_COMPARED]]
    matcher = Matcher([PhraseRule(phrase=offer.term)])
    beside = sum(bool(found.matches or found.denied) for found in map(matcher.find_all, users))
    if beside > _MOST_BESIDE_THE_TERM * len(users):
        return False
    sample = responses[:: math.ceil(len(responses) / _MOST_COMPARED)]
    answers = embed(model_answers)
    vectors = embed([reading.plain.text[:_LONGEST_COMPARED] for reading in (*users, *sample)])
    if answers is None or vectors is None:
        return True
    likeness = (vectors @ answers.T).max(axis=1)
    return bool(likeness[: len(users)].mean() >= np.quantile(likeness[len(users) :], _LEAST_LIKE))


def _uses(scorer: Scorer, wider: Scorer, responses: Sequence[Reading]) -> list[WordingUse]:
    uses = [WordingUse(reading, scorer.score_reading(reading), wider.score_reading(reading)) for reading in responses]
    return sorted(uses, key=lambda use: (use.before.score == use.after.score, use.before.traits == use.after.traits))


def _lacks(result: Result, traits: Sequence[str]) -> bool:
    return not all(map(result.traits.get, traits))
