"""A highlight or reference rubric tried on an item's development responses."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from uuid import UUID

from authoring.editor.responses import MOST_RESPONSES
from authoring.models import Draft
from scoring.engine.any_rubric import parse_sequence_rubric
from scoring.engine.errors import InputError
from scoring.engine.metrics import Agreement, agreement
from scoring.engine.sequences.checks import SequenceProblem, find_problems, usable_part
from scoring.engine.sequences.observed import Observed, with_seen
from scoring.engine.sequences.rubric import LanguageSettings, ScoringRule, SequenceRubric, settings_language
from scoring.engine.sequences.scorer import parse_earlier
from scoring.engine.sequences.study import Study, StudyRow
from scoring.engine.sequences.symbols import Symbols
from scoring.models import Item, RubricVersion
from scoring.scores.answers import development_of, for_rubric, observed_in
from scoring.scores.publish import check_fit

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
        return agreement([row.observed.human for row in self.tried], [row.result.score for row in self.tried])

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


def try_stored(source: Draft | RubricVersion) -> SequenceTrial:
    rubric = parse_sequence_rubric(source.content).without_blanks()
    return try_sequence_rubric(source.item, rubric, is_draft=isinstance(source, Draft))


@lru_cache(maxsize=4)
def _development(item: Item, _stamp: UUID) -> tuple[list[Observed], int]:
    responses = observed_in(development_of(item))
    chosen = sorted(responses, key=lambda each: each.human is None)[:MOST_RESPONSES]
    return sorted(chosen, key=lambda each: each.response_id), len(responses)


@lru_cache(maxsize=8)
def _frozen(item: Item, stamp: UUID, scale: range, content: str) -> SequenceRubric:
    rubric = SequenceRubric.model_validate_json(content)
    return with_seen(rubric, for_rubric(_development(item, stamp)[0], rubric, scale))


def first_rubric(item: Item) -> SequenceRubric:
    start = SequenceRubric(kind="reference", min_score=item.min_score, tolerance=FIRST_TOLERANCE)
    if item.kind != Item.Kind.HIGHLIGHT:
        symbols = Symbols.ACTIONS if item.kind == Item.Kind.ACTIONS else Symbols.GRAPHEMES
        return start.changed(symbols=symbols, use_human_scores=True)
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
