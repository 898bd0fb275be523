"""Tries an unpublished rubric on an item's development responses."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from scoring.engine.metrics import Agreement, agreement
from scoring.engine.rubric import Path, Rubric, Rule
from scoring.engine.rubric_files import find_problems
from scoring.engine.rules.checks import check_rule
from scoring.engine.scorer import Result, Scorer, try_reading
from scoring.labels import development_responses
from scoring.models import Item, RubricVersion
from scoring.publishing import for_item

MOST_RESPONSES = 5000
_read = lru_cache(maxsize=2 * MOST_RESPONSES)(try_reading)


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


class RuleReport(NamedTuple):
    problem: str
    read_as: str
    matches: Counter[int | None]
    """How many responses it matches at each human score."""


@dataclass(frozen=True)
class Trial:
    scorer: Scorer
    tried: list[Tried]
    """The first `MOST_RESPONSES`, so that the editor stays quick."""
    total: int
    rules: dict[Path, RuleReport]
    problems: dict[Path, str]
    """Of traits and evidence."""

    @property
    def agreement(self) -> Agreement:
        return agreement([each.human for each in self.tried], [each.result.score for each in self.tried])

    @property
    def confusion(self) -> Counter[tuple[int | None, int | None]]:
        """By human score and then the rubric's."""
        return Counter((each.human, each.result.score) for each in self.tried)

    def changes_from(self, version: RubricVersion | None) -> list[tuple[int | None, int | None, int]]:
        """Each move from a version's score to another, with how many responses make it."""
        if not version:
            return []
        before = dict(version.machine_scores.values_list("response", "score"))
        moves = Counter(
            (before[each.response_id], each.result.score) for each in self.tried if each.response_id in before
        )
        return [(old, new, count) for (old, new), count in moves.most_common() if old != new]

    def has_rule(self, each: Tried, rule: Rule) -> bool:
        return each.result.explanation is not None and self.scorer.numbers[rule] in each.result.explanation.matches


def try_rubric(item: Item, rubric: Rubric) -> Trial:
    """A rule that cannot be used matches nothing, and the rest still work."""
    problems = dict(find_problems(rubric, probe_patterns=True))
    scorer = Scorer(for_item(rubric, item), skip={rule for path, rule in rubric.rules() if path in problems})
    responses = development_responses(item)
    tried = [Tried(*each, scorer.score_reading(_read(each.text, each.language))) for each in responses[:MOST_RESPONSES]]
    matches: dict[int, Counter[int | None]] = defaultdict(Counter)
    for each in tried:
        for number in each.result.explanation.matches if each.result.explanation else ():
            matches[number][each.human] += 1
    rules = {
        path: RuleReport(problems.pop(path), "", Counter())
        if path in problems
        else RuleReport("", check_rule(rule), matches[scorer.numbers[rule]])
        for path, rule in rubric.rules()
    }
    return Trial(scorer, tried, len(responses), rules, problems)
