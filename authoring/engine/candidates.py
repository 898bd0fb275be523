"""Builds the pool of candidate rules, and finds each one in every response with the real matcher."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from authoring.engine import proposals
from authoring.engine.information import Counts, best_for_each_step, best_overall
from authoring.engine.settings import Settings
from scoring.engine.errors import InputError
from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import MathRule, MinWordsRule, NearRule, PhraseRule, RegexRule, Rule, ValueRule
from scoring.engine.rules.checks import check_rule
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.matcher import Matcher, count_words

Form = TypeVar("Form")
Ranking = Callable[[Counts, Counts, int], list[int]]
_FEWEST_RESPONSES = 2
_LENGTH_STEPS = 12


class Pool(NamedTuple):
    rules: list[Rule]
    present: NDArray[np.bool_]
    """One row for each rule, one column for each response."""
    operands: NDArray[np.float64]
    """What each rule counts for in the regularisation."""


def build_pool(readings: Sequence[Reading], levels: Sequence[int], settings: Settings) -> Pool:
    """`levels` are the scores, counted from 0."""
    survey = _Survey(readings, levels, best_for_each_step if settings.phrases else best_overall)
    nodes = survey.best(
        lambda reading: ((node.key, node) for node in proposals.expressions(reading)), settings.expressions
    )
    rules: list[Rule] = [MathRule(math=to_text(node).replace("%", "").replace("°", "")) for node in nodes]
    if settings.words:
        words = survey.best(lambda reading: ((word, word) for word in proposals.words(reading)), settings.words)
        rules += [RegexRule(regex=rf"\b{re.escape(word)}\b") for word in words]
    if settings.phrases:
        rules += [PhraseRule(phrase=" ".join(run)) for run in survey.best(proposals.phrases, settings.phrases * 2 // 3)]
        pairs = survey.best(proposals.near_pairs, settings.phrases // 3)
        rules += [NearRule(near=pair, within=proposals.NEAR_WITHIN) for pair in pairs]
        rules += [ValueRule(value=to_text(node)) for node in nodes if _is_fractional(node)]
        lengths = np.quantile(
            [count_words(reading) for reading in readings], np.arange(1, _LENGTH_STEPS) / _LENGTH_STEPS
        )
        rules += [MinWordsRule(min_words=length) for length in sorted({int(length) for length in lengths} - {0})]
    rules = sorted(filter(_is_usable, dict.fromkeys(rules)), key=_operands)
    present = np.zeros((len(rules), len(readings)), dtype=np.bool_)
    matcher = Matcher(rules)
    for column, reading in enumerate(readings):
        present[list(matcher.find(reading)), column] = True
    # Of rules that match the same responses, the simplest is enough.
    first_with = {row.tobytes(): at for at, row in reversed(list(enumerate(np.packbits(present, axis=1)))) if row.any()}
    kept = sorted(first_with.values())
    return Pool(
        [rules[at] for at in kept], present[kept], np.array([_operands(rules[at]) for at in kept], dtype=np.float64)
    )


class _Survey:
    def __init__(self, readings: Sequence[Reading], levels: Sequence[int], ranking: Ranking) -> None:
        self.readings, self.levels, self.ranking = readings, levels, ranking
        self.totals = np.bincount(levels)

    def best(self, suggest: Callable[[Reading], Iterable[tuple[Hashable, Form]]], count: int) -> list[Form]:
        """The most informative suggestions, each in the form in which it was first written."""
        counts: dict[int, Counter[Hashable]] = defaultdict(Counter)
        forms: dict[Hashable, Form] = {}
        for reading, level in zip(self.readings, self.levels, strict=True):
            own = dict(suggest(reading))
            counts[level].update(own.keys())
            for key in [key for key in own if key not in forms]:
                forms[key] = own[key]
        overall: Counter[Hashable] = sum(counts.values(), Counter())
        keys = [key for key, total in overall.items() if total >= _FEWEST_RESPONSES]
        present = np.array([[counts[level][key] for level in range(len(self.totals))] for key in keys], dtype=np.int64)
        return [forms[keys[at]] for at in self.ranking(present.reshape(-1, len(self.totals)), self.totals, count)]


def _is_fractional(node: Node) -> bool:
    """Only such a number has other forms that a math rule would miss."""
    value = literal_value(node) if node.is_literal else None
    return value is not None and value.denominator > 1


def _is_usable(rule: Rule) -> bool:
    try:
        check_rule(rule)
    except InputError:
        return False
    return True


def _operands(rule: Rule) -> float:
    match rule:
        case MathRule():
            return proposals.count_operands(parse_formula(rule.math).node)
        case PhraseRule():
            return 1 + rule.phrase.count(" ") / 4
        case NearRule():
            return 1.5
    return 1
