"""Tries an unpublished rubric on an item's development responses."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from authoring.editor.responses import IndexedResponses, indexed_responses_of
from authoring.engine.editor.index import Mask
from authoring.engine.editor.outcome import CorpusOutcome
from scoring.engine.errors import InputError
from scoring.engine.flags import Flag
from scoring.engine.metrics import Agreement
from scoring.engine.rubric import Evidence, Path, Rubric, Rule
from scoring.engine.rubric_files import find_problems
from scoring.engine.rules.checks import check_rule
from scoring.engine.scorer import Result, Scorer
from scoring.models import Item, RubricVersion
from scoring.scores.publish import for_item


class Tried(NamedTuple):
    response_id: int
    key: str
    text: str
    language: str
    human: int | None
    result: Result

    @property
    def disagrees(self) -> bool:
        return self.human is not None and self.human != self.result.score


class TriedResponses(Sequence[Tried]):
    """Each is scored and explained only when it is asked for."""

    def __init__(self, development: IndexedResponses, scorer: Scorer, rows: Sequence[int]) -> None:
        self._development, self._scorer, self._rows = development, scorer, rows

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
        return Tried(*self._development.responses[row], self._scorer.score_reading(reading))


class RuleReport(NamedTuple):
    problem: str
    read_as: str
    matches: Counter[int | None]
    """How many responses it matches at each human score."""


@dataclass(frozen=True)
class Trial:
    scorer: Scorer
    tried: Sequence[Tried]
    """At most `MOST_RESPONSES`."""
    total: int
    rules: dict[Path, RuleReport]
    problems: dict[Path, str]
    """Of traits and evidence."""
    development: IndexedResponses
    outcome: CorpusOutcome

    @property
    def agreement(self) -> Agreement:
        return self.outcome.confusion.agreement(self.outcome.unscored)

    @property
    def confusion(self) -> Counter[tuple[int | None, int | None]]:
        """By human score and then the rubric's."""
        return self.outcome.pairs

    @property
    def flags(self) -> dict[Flag, Mask]:
        return self.development.corpus.flags(self.scorer.rubric.prompts.items())

    def among(self, mask: Mask) -> Sequence[Tried]:
        return TriedResponses(self.development, self.scorer, np.flatnonzero(mask).tolist())

    def changes_from(self, version: RubricVersion | None) -> list[tuple[int | None, int | None, int]]:
        """Each move from a version's score to another, with how many responses make it."""
        return try_rubric(version.item, version.rubric).outcome.moves_to(self.outcome) if version else []

    def has_rule(self, each: Tried, rule: Rule) -> bool:
        return each.result.explanation is not None and self.scorer.numbers.get(rule) in each.result.explanation.matches


def try_rubric(item: Item, rubric: Rubric) -> Trial:
    """A rule that cannot be used is left out, as if it had not been typed yet, and the rest still work."""
    development = indexed_responses_of(item)
    problems = dict(find_problems(rubric, probe_patterns=True))
    found: dict[Rule, Mask] = {}
    rules: dict[Path, RuleReport] = {}
    for path, rule in rubric.rules():
        try:
            if path in problems:
                raise InputError(problems.pop(path))
            found[rule] = development.corpus.find(rule)
            rules[path] = RuleReport("", check_rule(rule), development.labels.tally(found[rule]))
        except InputError as error:
            rules[path] = RuleReport(str(error), "", Counter())
    usable = _with_only(found, for_item(rubric, item))
    scorer = Scorer(usable, skip={rule for _, rule in usable.rules() if rule not in found})
    outcome = CorpusOutcome(rubric, found.get, development.labels, development.corpus.is_read)
    tried = TriedResponses(development, scorer, range(len(development.responses)))
    return Trial(scorer, tried, development.total, rules, problems, development, outcome)


def _with_only(usable: Collection[Rule], rubric: Rubric) -> Rubric:
    """A group with no usable rule is emptied, and so ignored. Every part keeps its place."""

    def pruned(evidence: Evidence) -> Evidence:
        groups = tuple(group if any(rule in usable for rule in group) else () for group in evidence.equations)
        at_least = min(evidence.at_least or 0, sum(map(bool, groups))) or None
        return evidence.model_copy(update={"equations": groups, "at_least": at_least})

    sides = ("positive_evidence", "negative_evidence")
    traits = (
        trait.model_copy(update={side: tuple(map(pruned, getattr(trait, side))) for side in sides})
        for trait in rubric.traits
    )
    return rubric.model_copy(update={"traits": tuple(traits)})
