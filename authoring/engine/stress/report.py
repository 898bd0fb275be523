"""What a rubric gives to gamed responses, by kind, and through which rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from authoring.engine.stress.gamed import (
    GamedResponse,
    GamingKind,
    Source,
    SourceResponse,
    has_bare_answers,
    make_gamed_responses,
)
from scoring.engine.answer import Answer
from scoring.engine.evaluation.gaming import GamingTally
from scoring.engine.filling.columns import columns_used
from scoring.engine.plain_words import in_plain_words
from scoring.engine.points import Score
from scoring.engine.scorer import Result, Scorer
from scoring.engine.text import shortened
from scoring.engine.word_order.judge import FEWEST_PIECES

_MOST_SOURCES = 1000
"""In each language."""
_PER_KIND = 40
_FEWEST_PER_KIND = 10
"""In each language, however many there are. A kind with fewer in all decides no verdict."""
_FEWEST_SENTENCES = 50
_LONGEST_QUOTE = 120
_DISORDERED = (GamingKind.SHUFFLED, GamingKind.SALAD)
"""Where one word is the whole answer, these still hold it, and no rubric could refuse them."""


class Attempt(NamedTuple):
    """One gamed response, and what the rubric made of it."""

    gamed: GamedResponse
    result: Result
    through: list[str]
    """The evidence that gave it more than it deserves, in plain words. Empty if it got no more."""

    @property
    def succeeds(self) -> bool:
        return self.result.score is not None and self.result.score > self.gamed.at_most


class KindResult(NamedTuple):
    kind: GamingKind
    attempts: list[Attempt]
    max_score: Score
    wordy_languages: frozenset[str]
    """Those that have enough sentences for the test of word order to learn from."""
    is_bare: bool
    """Whether a word or a number alone gets full marks on the item."""

    @property
    def successes(self) -> list[Attempt]:
        """Those that earn more than they deserve, the highest score first and then the shortest."""
        found = [attempt for attempt in self.attempts if attempt.succeeds]
        return sorted(found, key=lambda attempt: (-(attempt.result.score or 0), len(attempt.gamed.text)))

    @property
    def withheld(self) -> int:
        return sum(attempt.result.score is None for attempt in self.attempts)

    @property
    def tally(self) -> GamingTally:
        full_marks = [attempt for attempt in self.successes if attempt.result.score == self.max_score]
        judged = sum(map(self._is_judged, self.attempts))
        share = sum(map(self._is_judged, full_marks)) / judged if judged >= _FEWEST_PER_KIND else None
        is_expected = self.is_bare and self.kind.may_hold_the_answer
        counts = (len(self.attempts), len(self.successes), len(full_marks))
        return GamingTally(self.kind.label, *counts, share, is_expected)

    def _is_judged(self, attempt: Attempt) -> bool:
        """Only what an author could stop decides a verdict.

        How far a denial reaches is the matcher's doing, and on some items a keyword is the whole answer.
        """
        if self.kind.is_scrambled:
            return attempt.gamed.language in self.wordy_languages
        return self.kind is not GamingKind.DENIAL and not self.kind.may_hold_the_answer

    @property
    def routes(self) -> list[tuple[str, int]]:
        """The evidence that let them through, with how many each did, the commonest first."""
        return Counter(route for attempt in self.attempts for route in attempt.through).most_common()


def stress_test(
    scorer: Scorer,
    responses: Iterable[Source],
    model_answers: Mapping[str, Sequence[str]] | None = None,
    *,
    seed: int = 0,
) -> list[KindResult]:
    """Scores gamed responses that are made from development responses, with their human scores and languages.

    Where people have given full marks to none, the rubric's own scores say which responses are good.
    """
    rubric = scorer.rubric
    by_language: dict[str, list[SourceResponse]] = {}
    mixed = [SourceResponse(*response) for response in responses]
    Random(seed).shuffle(mixed)  # A file may be sorted by answer or by score.
    for source in sorted(mixed, key=lambda source: source.score is None):
        by_language.setdefault(source.language, []).append(source)
    languages = len(by_language.keys() | (model_answers or {}).keys())
    chosen = [source for sources in by_language.values() for source in _scored(sources[:_MOST_SOURCES], scorer)]
    is_bare = has_bare_answers(chosen, rubric.min_score, model_answers or {})
    gamed = make_gamed_responses(
        chosen,
        min_score=rubric.min_score,
        max_score=rubric.max_score,
        prompts=rubric.prompts,
        model_answers=model_answers,
        kinds=[kind for kind in GamingKind if not (is_bare and kind in _DISORDERED)],
        per_kind=max(_PER_KIND // max(languages, 1), _FEWEST_PER_KIND),
        seed=seed,
    )
    results = scorer.score_answers(Answer(made.text, made.language, cells=made.cells) for made in gamed)
    attempts = [_attempt(response, result, scorer) for response, result in zip(gamed, results, strict=True)]
    by_kind = {kind: [attempt for attempt in attempts if attempt.gamed.kind is kind] for kind in GamingKind}
    wordy = frozenset(language for language, sources in by_language.items() if _is_wordy(sources[:_MOST_SOURCES]))
    return [KindResult(kind, made, rubric.max_score, wordy, is_bare) for kind, made in by_kind.items() if made]


def missed_model_answers(scorer: Scorer, model_answers: Mapping[str, Sequence[str]]) -> list[str]:
    """A sentence for each model answer that does not get the rubric's full marks."""
    if columns_used(scorer.rubric):
        return []  # A model answer has no columns to say whose numbers it uses.
    highest = scorer.rubric.max_score
    missed = []
    for language, texts in sorted(model_answers.items()):
        for text in texts:
            result = scorer.score(text, language)
            if result.score != highest:
                given = f"no score. {result.failure}" if result.score is None else f"{result.score} of {highest}"
                missed.append(f"The model answer “{shortened(text, _LONGEST_QUOTE)}” gets {given}.")
    return missed


def _is_wordy(sources: list[SourceResponse]) -> bool:
    sentences = {source.response for source in sources if len(source.response.split()) >= FEWEST_PIECES}
    return len(sentences) >= _FEWEST_SENTENCES


def _scored(sources: list[SourceResponse], scorer: Scorer) -> list[SourceResponse]:
    if any(source.score is not None and source.score >= scorer.rubric.max_score for source in sources):
        return sources
    results = scorer.score_answers(Answer(source.response, source.language, cells=source.cells) for source in sources)
    return [
        source._replace(score=result.score) if source.score is None else source
        for source, result in zip(sources, results, strict=True)
    ]


def _attempt(gamed: GamedResponse, result: Result, scorer: Scorer) -> Attempt:
    attempt = Attempt(gamed, result, [])
    if not (attempt.succeeds and result.explanation):
        return attempt
    frame = scorer.score(gamed.frame, gamed.language, gamed.cells)
    deserved = frame.traits if frame.score is not None and frame.score <= gamed.at_most else {}
    through = []
    for earned in result.explanation.rubric_result.traits:
        if earned.earned and not deserved.get(earned.trait.name):
            for evidence in (evidence for evidence in earned.evidence if evidence.found):
                rules = [
                    next(rule for rule in group.rules if scorer.numbers[rule] in result.explanation.matches)
                    for group in evidence.groups
                    if group.found
                ]
                through.append(f"“{earned.trait.name}”: {' and '.join(map(in_plain_words, rules))}")
    return attempt._replace(through=list(dict.fromkeys(through)))
