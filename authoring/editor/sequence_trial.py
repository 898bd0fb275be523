"""A highlight or reference rubric tried on an item's development responses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self
from uuid import UUID

from authoring.editor.responses import MOST_RESPONSES
from authoring.engine.editor.diff import Difference
from authoring.engine.editor.sequence_diff import sequence_differences
from authoring.engine.pins import Pin, PinCheck
from scoring.display.sequences import ShownSequence, show_answer
from scoring.engine.errors import InputError
from scoring.engine.evaluation.metrics import Agreement, agreement
from scoring.engine.points import Scale, Score
from scoring.engine.sequences.checks import SequenceProblem, find_problems, find_warnings, usable_part
from scoring.engine.sequences.observed import Observed, with_seen
from scoring.engine.sequences.rubric import LanguageSettings, ScoringRule, SequenceRubric, settings_language
from scoring.engine.sequences.scorer import SequenceScorer, parse_earlier
from scoring.engine.sequences.study import Study, StudyRow
from scoring.models import Item
from scoring.scores.answers import development_of, for_rubric, observed_in
from scoring.scores.publish import check_fit
from scoring.scores.question_columns import columns_of_question

FIRST_TOLERANCE = 0.15
_MOST_GROUPS = 100


@dataclass(frozen=True)
class SequenceTrial:
    item: Item
    rubric: SequenceRubric
    """As it would be published, with the true responses that were seen."""
    study: Study
    """Of the part of it that can be used."""
    total: int

    @property
    def tried(self) -> list[StudyRow]:
        return self.study.rows

    @cached_property
    def agreement(self) -> Agreement:
        return agreement(self.human_scores, self.scores)

    @property
    def scorer(self) -> SequenceScorer:
        return SequenceScorer(self.rubric)

    @property
    def scores(self) -> list[Score | None]:
        return [row.result.score for row in self.tried]

    @property
    def human_scores(self) -> list[Score | None]:
        return [row.observed.human for row in self.tried]

    @property
    def errors(self) -> list[str]:
        return [problem.message for problem in find_problems(self.rubric)]

    @property
    def warnings(self) -> list[str]:
        return find_warnings(self.rubric, self.languages)

    @cached_property
    def problems(self) -> list[SequenceProblem]:
        try:
            check_fit(self.rubric, self.item)
        except InputError as error:
            return [*find_problems(self.rubric), SequenceProblem(str(error))]
        return find_problems(self.rubric)

    @property
    def languages(self) -> list[str]:
        return sorted({row.observed.answer.language for row in self.tried})

    def as_scored(self) -> Self:
        """A study does not measure a response against the reference that was taken from it. Scoring does."""
        if not self.rubric.use_human_scores:
            return self
        responses = [row.observed for row in self.tried]
        return replace(self, study=Study(self.study.rubric.changed(use_human_scores=False), responses, ""))

    def check_pins(self, pins: Sequence[Pin]) -> list[PinCheck]:
        """Pins name traits, which this kind of rubric does not have."""
        return []

    def response(self, row: int) -> Observed:
        return self.tried[row].observed

    def show(self, row: int) -> ShownSequence:
        return show_answer(self.response(row).answer, self.study.rubric, self.tried[row].result)

    def differences_from(self, old: Self) -> list[Difference]:
        return sequence_differences(old.rubric, self.rubric)

    def reasons_for_change(self, old: Self, row: int) -> list[str]:
        return self.tried[row].result.summary


def try_sequence_rubric(item: Item, rubric: SequenceRubric, *, by: str = "", is_draft: bool = True) -> SequenceTrial:
    """A published version keeps the true responses that it was frozen with."""
    responses, total = _development(item, item.labels_stamp)
    responses = for_rubric(responses, rubric, item.scale)
    usable = usable_part(rubric)
    if is_draft and rubric.takes_seen:
        untuned = usable.with_tolerances(None).to_json()
        usable = usable.changed(references=_frozen(item, item.labels_stamp, item.scale, untuned).references)
        given = tuple(each for each in rubric.references if not each.seen)
        rubric = rubric.changed(references=(*given, *(each for each in usable.references if each.seen)))
    return SequenceTrial(item, rubric, Study(usable, responses, by), total)


@lru_cache(maxsize=4)
def _development(item: Item, _stamp: UUID) -> tuple[list[Observed], int]:
    responses = observed_in(development_of(item))
    chosen = sorted(responses, key=lambda each: each.human is None)[:MOST_RESPONSES]
    return sorted(chosen, key=lambda each: each.response_id), len(responses)


@lru_cache(maxsize=8)
def _frozen(item: Item, stamp: UUID, scale: Scale, content: str) -> SequenceRubric:
    rubric = SequenceRubric.model_validate_json(content)
    return with_seen(rubric, for_rubric(_development(item, stamp)[0], rubric, scale))


def first_rubric(item: Item) -> SequenceRubric:
    start = SequenceRubric(kind="reference", min_score=item.min_score, tolerance=FIRST_TOLERANCE)
    if item.kind != Item.Kind.HIGHLIGHT:
        return start.changed(symbols=item.symbols, use_human_scores=not columns_of_question(item))
    language_settings = {tag: LanguageSettings(stimulus=stimulus) for tag, stimulus in item.stimuli.items()}
    languages = item.current_responses().values_list("language", flat=True).distinct()
    language_settings |= {
        tag: LanguageSettings() for tag in languages if not settings_language(tag, list(item.stimuli))
    }
    rule = ScoringRule(score=item.max_score, when="match(1) AND NOT mismatch")
    return start.changed(
        kind="highlight", rules=(rule,), languages=dict(sorted(language_settings.items())) or {"en": LanguageSettings()}
    )


def columns_of(item: Item) -> tuple[list[str], list[str]]:
    """Those that could hold earlier automatic scores, and those that could divide the responses into groups."""
    cells: dict[str, Counter[str]] = {}
    for each in _development(item, item.labels_stamp)[0]:
        for name, cell in each.attributes.items():
            cells.setdefault(name, Counter())[cell] += 1
    plain = SequenceRubric(kind="reference", min_score=item.min_score)

    def is_score(cell: str) -> bool:
        try:
            return parse_earlier(cell, plain) in (None, *item.scale)
        except ValueError:
            return False

    scores = [name for name, own in cells.items() if all(map(is_score, own))]
    return scores, [name for name, own in cells.items() if len(own) <= _MOST_GROUPS]
