"""Builds and ranks the pool of candidate rules, and finds each one in every response with the real matcher."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from authoring.engine import proposals
from authoring.engine.learning.progress import Progress, counted, ignore_progress, part
from authoring.engine.learning.settings import Settings
from scoring.engine.errors import InputError
from scoring.engine.flags import UnscorableError
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import MathRule, MinWordsRule, NearRule, PhraseRule, RegexRule, Rule, ValueRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.matcher import Matcher, count_words
from scoring.engine.rules.patterns import compile_pattern, find_pattern

Form = TypeVar("Form")

Counts = NDArray[np.int64]
Ranking = Callable[[Counts, Counts, int], list[int]]
_FEWEST_RESPONSES = 2
_LENGTH_STEPS = 16
_LITERAL = re.compile(r"\\b([^\W\d_]+)(?:\\b)?")


class Pool(NamedTuple):
    rules: list[Rule]
    present: NDArray[np.bool_]
    """One row for each rule, one column for each response."""
    operands: NDArray[np.float64]
    """What each rule counts for in the regularisation."""


class Sighting(NamedTuple):
    """The candidates in one response, and where they lie, as shares of its length."""

    rules: NDArray[np.intp]
    first_ends: NDArray[np.float32]
    last_starts: NDArray[np.float32]
    words: int


def gather(
    readings: Sequence[Reading],
    levels: Sequence[int],
    settings: Settings,
    given: Sequence[Rule] = (),
    progress: Progress = ignore_progress,
) -> tuple[Pool, list[Sighting]]:
    """The pool, which begins with the `given` rules whatever they match, and what each response has of it."""
    suggested = _proposed(readings, levels, settings, part(progress, 0, 0.5))
    proposed = sorted(filter(is_usable, dict.fromkeys(suggested)), key=operands)
    rules = list(dict.fromkeys([*given, *proposed]))
    sightings = sight(rules, readings, part(progress, 0.5, 1))
    present = presence(sightings, len(rules))
    fewest = max(min(settings.fewest_responses, len(readings) // 50), 1)
    is_common = present.sum(axis=1) >= fewest
    # Of rules that match the same responses, the simplest is enough.
    first_with = {row.tobytes(): at for at, row in reversed(list(enumerate(np.packbits(present, axis=1))))}
    kept = sorted({*range(len(set(given))), *(at for at in first_with.values() if is_common[at])})
    numbers = np.full(len(rules), -1)
    numbers[kept] = range(len(kept))
    for at, (found, ends, starts, words) in enumerate(sightings):
        is_kept = numbers[found] >= 0
        sightings[at] = Sighting(numbers[found[is_kept]], ends[is_kept], starts[is_kept], words)
    pool = Pool([rules[at] for at in kept], present[kept], np.array([operands(rules[at]) for at in kept], np.float64))
    return pool, sightings


def sight(rules: Sequence[Rule], readings: Sequence[Reading], progress: Progress = ignore_progress) -> list[Sighting]:
    """Hundreds of patterns would be slow, so one that is plain letters is tried only where those letters occur."""
    literals = {
        at: (found[1].casefold(), compile_pattern(rule.regex))
        for at, rule in enumerate(rules)
        if isinstance(rule, RegexRule) and not rule.final and (found := _LITERAL.fullmatch(rule.regex))
    }
    matcher = Matcher([None if at in literals else rule for at, rule in enumerate(rules)])
    sightings = []
    for reading in counted(readings, progress):
        try:
            matches = matcher.find(reading)
        except UnscorableError as error:
            raise InputError(f"{error}. Mend or remove that rule of the draft.") from error
        text = f"{reading.plain.text} {reading.normalised.text}".casefold() if literals else ""
        folds_oddly = "ı" in text or "i̇" in text
        for at, (letters, pattern) in literals.items():
            if (letters in text or folds_oddly) and (spans := find_pattern(pattern, reading)):
                matches[at] = spans
        # A rule about length has no place, and so lies in no part of the response.
        places = [(spans[0][1], spans[-1][0]) if spans else (np.inf, -np.inf) for spans in matches.values()]
        ends, starts = np.array(places, np.float32).reshape(-1, 2).T / (len(reading.plain.text) + 1)
        sightings.append(Sighting(np.array(list(matches), np.intp), ends, starts, count_words(reading)))
    return sightings


def presence(sightings: Sequence[Sighting], rules: int) -> NDArray[np.bool_]:
    present = np.zeros((rules, len(sightings)), dtype=np.bool_)
    for column, sighting in enumerate(sightings):
        present[sighting.rules, column] = True
    return present


def _proposed(readings: Sequence[Reading], levels: Sequence[int], settings: Settings, progress: Progress) -> list[Rule]:
    passes = sum(map(bool, (settings.expressions, settings.words, settings.beginnings))) + 5 * bool(settings.phrases)
    ranking = best_for_each_step if settings.phrases else best_overall
    ranker = _Ranker(readings, levels, ranking, lambda done: progress(done / passes))
    nodes = ranker.best(
        lambda reading: ((node.key, node) for node in proposals.expressions(reading)), settings.expressions
    )
    rules: list[Rule] = [MathRule(math=proposals.bare_text(node)) for node in nodes]
    words = ranker.best(lambda reading: ((word, word) for word in proposals.words(reading)), settings.words)
    rules += [RegexRule(regex=rf"\b{re.escape(word)}\b") for word in words]
    starts = ranker.best(lambda reading: ((word, word) for word in proposals.beginnings(reading)), settings.beginnings)
    rules += [RegexRule(regex=rf"\b{re.escape(start)}") for start in starts]
    if settings.phrases:
        # Ranked together, the many longer phrases that look good by chance would crowd out the single words.
        runs = ranker.best(proposals.lone_words, settings.phrases * 3 // 10)
        runs += ranker.best(proposals.telling_phrases, settings.phrases * 4 // 10)
        rules += [PhraseRule(phrase=" ".join(run)) for run in runs]
        denied = ranker.best(proposals.denied_words, settings.phrases // 20)
        rules += [PhraseRule(phrase=word, negated=True) for (word,) in denied]
        for within, tenths in ((0, 1), (proposals.NEAR_WITHIN, 2)):
            pairs = ranker.best(partial(proposals.pairs_with_math, within=within), settings.phrases * tenths // 10)
            rules += [NearRule(near=pair, within=within) for pair in pairs]
        rules += [ValueRule(value=to_text(node)) for node in nodes if node.is_literal]
        lengths = np.quantile(
            [count_words(reading) for reading in readings], np.arange(1, _LENGTH_STEPS) / _LENGTH_STEPS
        )
        rules += [MinWordsRule(min_words=length) for length in sorted({int(length) for length in lengths} - {0})]
    return rules


class _Ranker:
    def __init__(
        self, readings: Sequence[Reading], levels: Sequence[int], ranking: Ranking, on_pass: Callable[[int], None]
    ) -> None:
        """`on_pass` hears how many passes over the responses have been made."""
        self.readings, self.levels, self.ranking, self.on_pass = readings, levels, ranking, on_pass
        self.totals, self.passes = np.bincount(levels), 0

    def best(self, suggest: Callable[[Reading], Iterable[tuple[Hashable, Form]]], count: int) -> list[Form]:
        """The most informative suggestions, each in the form in which it was first written."""
        if not count:
            return []
        counts: dict[int, Counter[Hashable]] = defaultdict(Counter)
        forms: dict[Hashable, Form] = {}
        for reading, level in zip(self.readings, self.levels, strict=True):
            own = dict(suggest(reading))
            counts[level].update(own.keys())
            for key in [key for key in own if key not in forms]:
                forms[key] = own[key]
        self.passes += 1
        self.on_pass(self.passes)
        overall: Counter[Hashable] = sum(counts.values(), Counter())
        keys = [key for key, total in overall.items() if total >= _FEWEST_RESPONSES]
        present = np.array([[counts[level][key] for level in range(len(self.totals))] for key in keys], dtype=np.int64)
        return [forms[keys[at]] for at in self.ranking(present.reshape(-1, len(self.totals)), self.totals, count)]


def operands(rule: Rule) -> float:
    match rule:
        case MathRule():
            return proposals.count_operands(parse_formula(rule.math).node)
        case PhraseRule():
            return 1 + (rule.phrase.count(" ") + rule.negated) / 4
        case NearRule():
            return 1.5
        case RegexRule() if not rule.regex.endswith(r"\b"):
            return 1.25
    return 1


def information_gain(present: Counts, totals: Counts) -> NDArray[np.float64]:
    """`present[c, k]` counts the responses at score k that have candidate c, of `totals[k]`."""
    return (_spread(totals[None, :]) - _spread(present) - _spread(totals - present)) / int(totals.sum())


def best_overall(present: Counts, totals: Counts, count: int) -> list[int]:
    return [int(index) for index in np.argsort(-information_gain(present, totals), kind="stable")[:count]]


def best_for_each_step(present: Counts, totals: Counts, count: int) -> list[int]:
    """Takes in turn the best for telling each score from the next, so that an easy step cannot fill the pool."""
    used = np.flatnonzero(totals)
    rankings = [best_overall(present, totals, count)]
    rankings += [
        best_overall(present[:, used[at : at + 2]], totals[used[at : at + 2]], count) for at in range(len(used) - 1)
    ]
    return [index for index in dict.fromkeys(chain(*zip_longest(*rankings))) if index is not None][:count]


def _spread(counts: Counts) -> NDArray[np.float64]:
    """Each row's entropy times its size."""
    sizes = counts.sum(axis=1)
    spread: NDArray[np.float64] = sizes * np.log2(np.maximum(sizes, 1))
    spread -= (counts * np.log2(np.maximum(counts, 1))).sum(axis=1)
    return spread.round(9)  # So that ties are ties on every machine.
