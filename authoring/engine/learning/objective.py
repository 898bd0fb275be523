"""The objective, as a table of what each response gains at each level, and the search space that is built on it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from authoring.engine.learning.candidates import Pool, repeats
from authoring.engine.learning.plan import UNKNOWN, TraitPlan, TraitTarget
from authoring.engine.learning.search_space import Booleans, EncodedRubric, Floats, Integers, SearchSpace, packed
from authoring.engine.learning.settings import Settings
from authoring.engine.paths import EVIDENCE

_GROUP_CAPACITY = 20
_SIZE_EXPONENT = 0.75
_AMPLE = 4000
"""Past this many examples rules get no cheaper: they would only make the rubric longer and the search slower."""


def gains(levels: Sequence[int], traits: int, settings: Settings) -> Floats:
    """What one response with human score h and machine score m adds to λ·UAR + (1−λ)·accuracy, at [h, m]."""
    totals = np.bincount(levels, minlength=traits + 1)
    weights = settings.uar_weight / (np.count_nonzero(totals) * np.maximum(totals, 1))
    weights += (1 - settings.uar_weight) / len(levels)
    spread = (np.arange(traits + 1) - np.mean(levels)) ** 2 * settings.spread_weight / len(levels)
    return np.asarray(weights[:, None] * _merits(traits + 1, settings) + spread - spread[:, None], dtype=np.float64)


def _merits(levels: int, settings: Settings) -> Floats:
    """At [human level, machine level]."""
    distance = np.subtract.outer(np.arange(levels), np.arange(levels))
    return np.asarray((distance == 0) - settings.distance_weight * np.maximum(distance**2 - 1, 0), np.float64)


def _weights_by_total(totals: Integers, settings: Settings) -> Floats:
    """What a response weighs in a part of the score, by its whole score.

    The UAR that counts is the whole score's. A column's own UAR hides a rare score: right answers with a wrong
    explanation are a few among all the wrong explanations.
    """
    counts = np.bincount(totals)
    recall = (counts > 0) / (np.count_nonzero(counts) * np.maximum(counts, 1))
    return np.asarray(settings.uar_weight * recall + (1 - settings.uar_weight) / len(totals))


def gain_tables(targets: Sequence[TraitTarget], settings: Settings) -> Floats:
    """At [target, human level, machine level]. A target weighs as much as its share of the examples."""
    known = [target.levels[target.levels != UNKNOWN] for target in targets]
    top, examples = max(target.top for target in targets), len(targets[0].levels)
    return np.array([gains(own.tolist(), top, settings) * len(own) / examples for own in known])


def human_gains(targets: Sequence[TraitTarget], settings: Settings) -> Floats:
    """At [target, example, sum of the earned traits' worth]."""
    gains_by_sum, sums = [], max(len(target.reached) for target in targets)
    for table, target in zip(gain_tables(targets, settings), targets, strict=True):
        gain = table[target.levels]
        if target.totals is not None:
            weights = _weights_by_total(target.totals, settings)[target.totals]
            gain = weights[:, None] * _merits(len(table), settings)[target.levels]
        reached = np.pad(target.reached, (0, sums - len(target.reached)), "edge")
        gains_by_sum.append(gain[:, reached] * (target.levels != UNKNOWN)[:, None])
    return np.array(gains_by_sum)


def with_responses(space: SearchSpace, present: Booleans, gain: Floats) -> SearchSpace:
    """A rubric that is right everywhere has a fit of 1, however many targets there are."""
    surplus = gain.max(axis=2).sum() - 1 if len(gain) > 1 else 0
    padded = np.pad(gain - surplus / gain[:, :, 0].size, ((0, 0), (0, -gain.shape[1] % 64), (0, 0)))
    return space._replace(present=packed(present), gain=np.ascontiguousarray(padded))


def build_search_space(pool: Pool, plan: TraitPlan, settings: Settings) -> SearchSpace:
    """On the human scores, starting from the plan's rubric."""
    traits = plan.rubric.traits
    drafted = [evidence for trait in traits for *_, evidence in trait.evidence()]
    spare = settings.positive_evidence if settings.ideas else 1
    positives = max(settings.positive_evidence, *(len(trait.positive_evidence) + spare for trait in traits))
    negatives = max(settings.negative_evidence, *(len(trait.negative_evidence) for trait in traits))
    if settings.negative_evidence:
        # Locked evidence takes no new group, so new negative evidence needs a place of its own.
        held = Counter(path[1] for path in {lock[:EVIDENCE] for lock in plan.locks if "negative_evidence" in lock})
        negatives = max(negatives, 1 + max(held.values(), default=0))
    groups = max([settings.groups, *(len(evidence.equations) for evidence in drafted)])
    capacity = _GROUP_CAPACITY + max((len(group) for each in drafted for group in each.equations), default=0)
    shape = (len(traits), positives + negatives, groups)
    start = EncodedRubric(
        np.zeros((*shape, capacity), np.int64), np.zeros(shape, np.int64), np.zeros(shape[:2], np.int64)
    )
    locked, numbers = np.zeros(shape, np.int64), {rule: number for number, rule in enumerate(pool.rules)}
    for path, rule in sorted(plan.rules(), key=lambda entry: not plan.is_held(entry[0])):
        at = (int(path[1]), int(path[3]) + positives * (path[2] == "negative_evidence"), int(path[5]))
        start.members[at][start.sizes[at]] = numbers[rule]
        start.sizes[at] += 1
        locked[at] += plan.is_held(path)
    for number, trait in enumerate(traits):
        for side, place, evidence in trait.evidence():
            start.needed[number, place + positives * (side == "negative_evidence")] = evidence.at_least or 0

    examples = min(pool.present.shape[1], _AMPLE)
    scale = (settings.reference_size / examples) ** _SIZE_EXPONENT if settings.reference_size else 1.0
    # Ideas take two shapes. The last positive evidence counts them. Any other has one list, of which one is enough.
    counts = (np.arange(shape[1]) == positives - 1) & settings.counting
    is_list = ~counts[:, None] & (np.arange(groups) == 0) & ~start.sizes.any(axis=2, keepdims=True)
    # Another idea is no alternative to a drafted one, whose evidence is named for it, unless a lock asks for some.
    room = np.where(is_list | (locked > 0) | (not settings.ideas), capacity, np.maximum(start.sizes, 1))
    blank = SearchSpace(
        present=np.zeros((0, 0), np.uint64),
        gain=np.zeros((0, 0, 0)),
        worth=np.array([target.worth for target in plan.targets], np.int64),
        rule_costs=np.tile(scale * settings.operand_cost * pool.operands, (len(traits), 2, 1)),
        evidence_cost=float(scale * settings.evidence_cost),
        scale=float(scale),
        positives=positives,
        is_open=_open_groups(plan, locked, positives),
        room=room,
        locked=locked,
        may_count=(locked.sum(axis=2) == 0) & counts,
        is_answer=np.array([rule in pool.ideas and pool.ideas[rule].form.is_answer for rule in pool.rules]),
        repeats=repeats(pool) if pool.ideas else np.zeros((len(pool.rules), 0), np.bool_),
        most_rules=settings.most_rules,
        start=start,
    )
    return with_responses(blank, pool.present, human_gains(plan.targets, settings))


def _open_groups(plan: TraitPlan, locked: Integers, positives: int) -> Booleans:
    """Evidence with a locked rule takes only alternatives: one more group to find could switch that rule off."""
    is_open = (locked > 0) | ~locked.any(axis=2, keepdims=True)
    for trait in range(len(is_open)):
        is_open[trait] &= not plan.is_locked(("traits", trait))
        is_open[trait, positives:] &= not plan.has_fixed_negatives(trait)
    return np.asarray(is_open)
