"""Builds the pool of candidate rules, and finds each one in every response with the real matcher."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from authoring.engine import proposals
from authoring.engine.ideas.parts import ideas_by_part, labelled_parts
from authoring.engine.ideas.selection import Candidate, IdeaSources
from authoring.engine.learning.progress import Progress, counted, ignore_progress, part
from authoring.engine.learning.search_space import Booleans
from authoring.engine.learning.settings import Settings
from scoring.engine.answer import Cells
from scoring.engine.errors import InputError
from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import parts_named
from scoring.engine.rule_kinds import MathRule, NearRule, PhraseRule, RegexRule, Rule, TogetherRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.matcher import Matcher

Suggestion = TypeVar("Suggestion")
Counts = NDArray[np.int64]
_FEWEST_RESPONSES = 2
_SHARE_OF_A_REPEAT = 0.4


class Pool(NamedTuple):
    rules: list[Rule]
    present: Booleans
    """One row for each rule, one column for each response."""
    operands: NDArray[np.float64]
    """What each rule counts for in the regularisation."""
    ideas: Mapping[Rule, Candidate] = {}
    """Empty with the paper's method."""


def gather(
    texts: IdeaSources,
    settings: Settings,
    given: Sequence[Rule] = (),
    cells: Sequence[Cells] = (),
    progress: Progress = ignore_progress,
) -> Pool:
    """It begins with the `given` rules, whatever they match. `cells` are those of the responses."""
    readings, ranks, models, *_ = texts
    parts = parts_named(given) or (labelled_parts(readings) if settings.ideas else ())
    ideas = ideas_by_part(texts, parts, settings, part(progress, 0, 0.6)) if settings.ideas else {}
    suggested = list(ideas) if settings.ideas else _as_in_the_paper(readings, ranks, settings)
    rules = list(dict.fromkeys([*given, *sorted(filter(is_usable, dict.fromkeys(suggested)), key=operands)]))
    present = presence(rules, [*readings, *models], cells, part(progress, 0.6, 1))
    in_models, present = present[:, len(readings) :], present[:, : len(readings)]
    is_common = (present.sum(axis=1) >= max(min(_FEWEST_RESPONSES, len(readings) // 50), 1)) | in_models.any(axis=1)
    # Of rules that match the same responses, the simplest is enough.
    rows = np.packbits(np.hstack([present, in_models]), axis=1)
    first_with = {row.tobytes(): at for at, row in reversed(list(enumerate(rows)))}
    kept = sorted({*range(len(set(given))), *(at for at in first_with.values() if is_common[at])})
    rules = [rules[at] for at in kept]
    return Pool(rules, present[kept], np.array([operands(rule) for rule in rules], np.float64), ideas)


def repeats(pool: Pool) -> Booleans:
    """At [rule, rule]: whether two ideas are often found in the same words, so that together they say no more.

    They are if they share a term, and many responses with the rarer have both. The answer repeats only other answers.
    """
    sharing: dict[str, list[int]] = defaultdict(list)
    for number, rule in enumerate(pool.rules):
        if idea := pool.ideas.get(rule):
            for subject in [rule.part] if idea.form.is_answer else idea.subjects:
                sharing[subject].append(number)
    shares = np.zeros((len(pool.rules), len(pool.rules)), np.bool_)
    for numbers in sharing.values():
        shares[np.ix_(numbers, numbers)] = True
    present = csr_array(pool.present).astype(np.int32)
    both = (present @ present.T).toarray()
    return np.asarray(shares & (both >= _SHARE_OF_A_REPEAT * np.minimum.outer(both.diagonal(), both.diagonal())))


def presence(
    rules: Sequence[Rule],
    readings: Sequence[Reading | UnscorableError],
    cells: Sequence[Cells] = (),
    progress: Progress = ignore_progress,
) -> Booleans:
    """At [rule, response]. A response that cannot be read, or lacks a number that the rules need, has none."""
    matcher, present = Matcher(rules), np.zeros((len(rules), len(readings)), np.bool_)
    for column, reading in enumerate(counted(readings, progress)):
        try:
            if isinstance(reading, Reading):
                present[list(matcher.find(reading, cells[column] if column < len(cells) else ())), column] = True
        except UnscorableError as error:
            if error.flag != Flag.BAD_COLUMN:
                raise InputError(f"{error}. Mend or remove that rule of the draft.") from error
    return present


def _as_in_the_paper(readings: Sequence[Reading], ranks: Sequence[int], settings: Settings) -> list[Rule]:
    nodes = _most_informative(
        readings, ranks, lambda reading: ((node.key, node) for node in proposals.expressions(reading))
    )
    words = _most_informative(readings, ranks, lambda reading: ((word, word) for word in proposals.words(reading)))
    return [
        *(MathRule(math=proposals.bare_text(node)) for node in nodes[: settings.expressions]),
        *(RegexRule(regex=rf"\b{re.escape(word)}\b") for word in words[: settings.words]),
    ]


def _most_informative(
    readings: Sequence[Reading],
    ranks: Sequence[int],
    suggest: Callable[[Reading], Iterable[tuple[Hashable, Suggestion]]],
) -> list[Suggestion]:
    """The best first, each in the form in which it was first written."""
    totals = np.bincount(ranks)
    counts: dict[int, Counter[Hashable]] = defaultdict(Counter)
    forms: dict[Hashable, Suggestion] = {}
    for reading, rank in zip(readings, ranks, strict=True):
        suggested = dict(suggest(reading))
        counts[rank].update(suggested.keys())
        for key in [key for key in suggested if key not in forms]:
            forms[key] = suggested[key]
    overall: Counter[Hashable] = sum(counts.values(), Counter())
    keys = [key for key, total in overall.items() if total >= _FEWEST_RESPONSES]
    present = np.array([[counts[rank][key] for rank in range(len(totals))] for key in keys], dtype=np.int64)
    gains = information_gain(present.reshape(-1, len(totals)), totals)
    return [forms[keys[at]] for at in np.argsort(-gains, kind="stable")]


def operands(rule: Rule) -> float:
    """Of two rules that fit alike, the one with fewer is chosen. So two terms count for less than one word."""
    match rule:
        case MathRule() if not rule.placeholders:
            return proposals.count_operands(parse_formula(rule.math).node)
        case TogetherRule() if len(rule.together) == 2:
            return 1.25 + rule.negated / 4
        case PhraseRule() | NearRule() | TogetherRule():
            return 1.5 + rule.negated / 4
    return 1


def information_gain(present: Counts, totals: Counts) -> NDArray[np.float64]:
    """`present[c, k]` counts the responses at score k that have candidate c, of `totals[k]`."""
    return (_spread(totals[None, :]) - _spread(present) - _spread(totals - present)) / int(totals.sum())


def _spread(counts: Counts) -> NDArray[np.float64]:
    """Each row's entropy times its size."""
    sizes = counts.sum(axis=1)
    spread: NDArray[np.float64] = sizes * np.log2(np.maximum(sizes, 1))
    spread -= (counts * np.log2(np.maximum(counts, 1))).sum(axis=1)
    return spread.round(9)  # So that ties are ties on every machine.
