"""A math rubric tried on an item's development responses."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, overload

import numpy as np

from authoring.editor.responses import IndexedResponses, indexed_responses_of
from authoring.engine.editor.corpus import Corpus
from authoring.engine.editor.diff import Difference, Reasons, differences
from authoring.engine.editor.index import Mask
from authoring.engine.editor.outcome import CorpusOutcome, harm_warnings
from authoring.engine.editor.scored import needs_scorer
from authoring.engine.editor.warnings import trait_warnings, unknown_column_warning
from authoring.engine.pins import Pin, PinCheck, check_pin, letting_pins_pass
from scoring.display.responses import Shown, show_scored
from scoring.engine.answer import Cells
from scoring.engine.errors import InputError
from scoring.engine.evaluation.metrics import Agreement
from scoring.engine.filling.columns import columns_used
from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.flags import Flag
from scoring.engine.points import Score, as_score
from scoring.engine.review_flags import flag_basis
from scoring.engine.rubric import SIDES, Evidence, Level, Path, Rubric
from scoring.engine.rubric_files import RubricProblem, find_problems
from scoring.engine.rule_kinds import EquivalentRule, Rule
from scoring.engine.rules.checks import check_rule
from scoring.engine.scorer import Result, Scorer
from scoring.engine.word_order.fitting import with_word_order
from scoring.engine.word_order.judge import OBJECTIONS
from scoring.models import Item
from scoring.scores.attributes import answer_columns
from scoring.scores.human import HumanScored
from scoring.scores.publish import for_item

_LEFT_OUT = EquivalentRule(equivalent="")
"""It keeps the place of a rule that cannot be used, whose part may be wrong and whose column may be hidden."""


class Tried(NamedTuple):
    response_id: int
    key: str
    text: str
    language: str
    human: Score | None
    result: Result
    cells: Cells
    """Those of its columns that the rubric uses."""

    @property
    def disagrees(self) -> bool:
        return None not in (self.human, self.result.score) and self.human != self.result.score


class TriedResponses(Sequence[Tried]):
    """Each is scored and explained only when it is asked for."""

    def __init__(self, development: IndexedResponses, scorer: Scorer, rows: Sequence[int]) -> None:
        self._development, self._scorer, self._rows = development, scorer, rows
        self._cells = development.corpus.cells(scorer.rubric)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Tried: ...
    @overload
    def __getitem__(self, at: slice) -> list[Tried]: ...
    def __getitem__(self, at: int | slice) -> Tried | list[Tried]:
        if isinstance(at, slice):
            return [self[place] for place in range(len(self))[at]]
        row = self._rows[at]
        reading = self._development.corpus.readings[row]
        cells = self._cells[row]
        return Tried(*self._development.responses[row], self._scorer.score_reading(reading, cells), cells)


class RuleReport(NamedTuple):
    problem: str
    read_as: str
    matches: Counter[Score | None]
    """How many responses it matches at each human score."""


@dataclass(frozen=True)
class MathTrial:
    scorer: Scorer
    tried: Sequence[Tried]
    """At most `MOST_RESPONSES`."""
    total: int
    rules: dict[Path, RuleReport]
    problems: dict[Path, str]
    """Of traits, evidence and levels."""
    development: IndexedResponses
    outcome: CorpusOutcome

    @property
    def rubric(self) -> Rubric:
        return self.outcome.rubric

    @property
    def scores(self) -> list[Score | None]:
        pairs = zip(self.outcome.scores.tolist(), self.outcome.is_scored.tolist(), strict=True)
        return [as_score(score) if is_scored else None for score, is_scored in pairs]

    @property
    def human_scores(self) -> list[Score | None]:
        return [response.human for response in self.development.responses]

    @property
    def errors(self) -> list[str]:
        problems = {**self.problems, **{path: report.problem for path, report in self.rules.items() if report.problem}}
        data = self.rubric.to_data()
        return [RubricProblem(path, message).describe(data) for path, message in problems.items()]

    @property
    def warnings(self) -> list[str]:
        return [
            *map(unknown_column_warning, self.unknown_columns),
            *trait_warnings(self.rubric),
            *harm_warnings(self.outcome),
        ]

    @property
    def unknown_columns(self) -> list[str]:
        """Those that the rubric uses and no development response has. An item without responses may yet get any."""
        used = columns_used(self.scorer.rubric) if self.tried else ()
        return [column for column in used if column not in self.development.columns]

    @property
    def agreement(self) -> Agreement:
        return self.outcome.agreement

    @property
    def flags(self) -> dict[Flag, Mask]:
        """As the scorer gives them: word order is tested only where there is credit and no other flag."""
        corpus, rubric = self.development.corpus, self.scorer.rubric
        if needs_scorer(self.scorer):
            return corpus.scored(self.scorer).flags
        flags = corpus.flags(flag_basis(rubric))
        is_tested = np.all([self.outcome.scores > rubric.min_score, *(~mask for mask in flags.values())], axis=0)
        objections = {flag: mask & is_tested for flag, mask in corpus.objections(self.scorer).items()}
        return flags | {flag: mask for flag, mask in objections.items() if mask.any()}

    def among(self, mask: Mask) -> Sequence[Tried]:
        return TriedResponses(self.development, self.scorer, np.flatnonzero(mask).tolist())

    def as_scored(self) -> Self:
        return self

    def check_pins(self, pins: Sequence[Pin]) -> list[PinCheck]:
        return [check_pin(pin, self.scorer) for pin in pins]

    def response(self, row: int) -> HumanScored:
        return self.development.responses[row]

    def show(self, row: int) -> Shown:
        tried = self.tried[row]
        return show_scored(tried.text, tried.language, tried.result)

    def differences_from(self, old: Self) -> list[Difference]:
        return differences(old.rubric, self.rubric)

    def reasons_for_change(self, old: Self, row: int) -> list[str]:
        before, after = old.tried[row].result, self.tried[row].result
        reasons = [f"{after.failure}."] if after.failure else []
        if OBJECTIONS.intersection(before.flags) and not after.failure:
            reasons.append("The test of word order no longer withholds its credit.")
        if before.explanation and after.explanation:
            traits = Reasons(old.scorer.rubric, self.scorer.rubric)
            reasons[:0] = traits.between(before.explanation.as_data(), after.explanation.as_data())
        return reasons


def try_math_rubric(item: Item, rubric: Rubric, pins: Sequence[Pin] = (), *, is_draft: bool = True) -> MathTrial:
    """A rule that cannot be used is left out, as if it had not been typed yet, and the rest still work.

    A draft gets the test of word order that publishing it with those pins would give it, and a version keeps its own.
    """
    development = indexed_responses_of(item)
    corpus = development.corpus
    problems = dict(find_problems(rubric, probe_patterns=True)) | _hidden_columns_used(item, rubric)
    problems |= _slow_patterns(corpus, [(path, rule) for path, rule in rubric.rules() if path not in problems])
    usable_rules = {rule for path, rule in rubric.rules() if path not in problems}
    usable = _with_distinct_names(_with_usable_levels(_with_only(usable_rules, for_item(rubric, item)), problems))
    if is_draft:
        usable = with_word_order(usable, development.word_order)
    unusable = {rule for _, rule in usable.rules() if rule not in usable_rules}
    scorer = Scorer(usable, skip=unusable)
    if is_draft and (lenient := letting_pins_pass(scorer, pins)) is not usable:
        scorer = Scorer(lenient, skip=unusable)
    find = corpus.scored(scorer).find if needs_scorer(scorer) else corpus.find
    found = {rule: find(rule) for rule in usable_rules}
    rules = {
        path: RuleReport(problems.pop(path), "", Counter())
        if path in problems
        else RuleReport("", check_rule(rule), development.labels.tally(found[rule]))
        for path, rule in rubric.rules()
    }
    outcome = corpus.outcome(scorer, development.labels, rubric, found.get)
    tried = TriedResponses(development, scorer, range(len(development.responses)))
    return MathTrial(scorer, tried, development.total, rules, problems, development, outcome)


def _slow_patterns(corpus: Corpus, rules: Sequence[tuple[Path, Rule]]) -> dict[Path, str]:
    """Each rule is tried in the indexes, where it has a time limit for all the responses together."""
    problems = {}
    for path, rule in rules:
        try:
            if (anywhere := rule.model_copy(update={"part": ""})).is_plain:
                corpus.find(anywhere)
        except InputError as error:
            problems[path] = str(error)
    return problems


def _hidden_columns_used(item: Item, rubric: Rubric) -> dict[Path, str]:
    """A rule is shown filled in, and some of the answers to another item are held out."""
    hidden = set(map(placeholder_key, answer_columns(item))) if columns_used(rubric) else set()
    return {
        path: f"The column “{column}” holds answers to another item, so a rule cannot use it."
        for path, rule in rubric.rules()
        for column in hidden.intersection(rule.placeholders)
    }


def _with_usable_levels(rubric: Rubric, problems: Collection[Path]) -> Rubric:
    """A level that has a problem gives nothing, and keeps its place."""
    nothing = Level(score=rubric.min_score)
    levels = (nothing if ("levels", number) in problems else level for number, level in enumerate(rubric.levels))
    return rubric.model_copy(update={"levels": tuple(levels)})


def _with_distinct_names(rubric: Rubric) -> Rubric:
    """Scores go by the traits' names, and two may have the same name while one is being typed."""
    names: list[str] = []
    for trait in rubric.traits:
        name = trait.name
        while name in names:
            name += " "
        names.append(name)
    traits = (trait.model_copy(update={"name": name}) for trait, name in zip(rubric.traits, names, strict=True))
    return rubric.model_copy(update={"traits": tuple(traits)})


def _with_only(usable: Collection[Rule], rubric: Rubric) -> Rubric:
    """A group with no usable rule is emptied, and so ignored. Every part keeps its place."""
    is_plain = all(rule.is_plain for _, rule in rubric.rules())

    def kept(group: tuple[Rule, ...]) -> tuple[Rule, ...]:
        rules = tuple(rule if rule in usable or is_plain else _LEFT_OUT for rule in group)
        return rules if any(rule in usable for rule in group) else ()

    def pruned(evidence: Evidence) -> Evidence:
        groups = tuple(map(kept, evidence.equations))
        at_least = min(evidence.at_least or 0, sum(map(bool, groups))) or None
        return evidence.model_copy(update={"equations": groups, "at_least": at_least})

    traits = (
        trait.model_copy(update={side: tuple(map(pruned, getattr(trait, side))) for side in SIDES})
        for trait in rubric.traits
    )
    return rubric.model_copy(update={"traits": tuple(traits)})
