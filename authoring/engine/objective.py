"""The objective, as a table of what each response gains at each level, and the terrain that is built on it."""

from collections.abc import Sequence

import numpy as np

from authoring.engine.candidates import Pool
from authoring.engine.plan import UNKNOWN, Plan, Target
from authoring.engine.settings import Settings
from authoring.engine.terrain import Floats, Layout, Terrain, Truths, packed

_GROUP_CAPACITY = 20
_SIZE_EXPONENT = 0.75
_AMPLE = 4000
"""Past this many examples rules get no cheaper: they would only make the rubric longer and the search slower."""


def gains(levels: Sequence[int], traits: int, settings: Settings) -> Floats:
    """What one response with human score h and machine score m adds to λ·UAR + (1−λ)·accuracy, at [h, m]."""
    totals = np.bincount(levels, minlength=traits + 1)
    weights = settings.uar_weight / (np.count_nonzero(totals) * np.maximum(totals, 1))
    weights += (1 - settings.uar_weight) / len(levels)
    distance = np.subtract.outer(np.arange(traits + 1), np.arange(traits + 1))
    merit = (distance == 0) - settings.distance_weight * np.maximum(distance**2 - 1, 0)
    spread = (np.arange(traits + 1) - np.mean(levels)) ** 2 * settings.spread_weight / len(levels)
    return np.asarray(weights[:, None] * merit + spread - spread[:, None], dtype=np.float64)


def level_count(targets: Sequence[Target]) -> int:
    return 1 + max(int(max(target.worth.sum(), target.levels.max())) for target in targets)


def gain_tables(targets: Sequence[Target], settings: Settings) -> Floats:
    """At [target, human level, machine level]. A target weighs as much as its share of the examples."""
    known = [target.levels[target.levels != UNKNOWN] for target in targets]
    top, examples = level_count(targets) - 1, len(targets[0].levels)
    return np.array([gains(own.tolist(), top, settings) * len(own) / examples for own in known])


def human_gains(targets: Sequence[Target], settings: Settings) -> Floats:
    """At [target, example, machine level]."""
    tables = gain_tables(targets, settings)
    own = [table[each.levels] * (each.levels != UNKNOWN)[:, None] for table, each in zip(tables, targets, strict=True)]
    return np.array(own)


def with_responses(terrain: Terrain, present: Truths, gain: Floats) -> Terrain:
    """A rubric that is right everywhere has a fit of 1, however many targets there are."""
    surplus = gain.max(axis=2).sum() - 1 if len(gain) > 1 else 0
    padded = np.pad(gain - surplus / gain[:, :, 0].size, ((0, 0), (0, -gain.shape[1] % 64), (0, 0)))
    return terrain._replace(present=packed(present), gain=np.ascontiguousarray(padded))


def build_terrain(pool: Pool, plan: Plan, settings: Settings) -> Terrain:
    """On the human scores, starting from the plan's rubric."""
    traits = plan.rubric.traits
    drafted = [evidence for trait in traits for *_, evidence in trait.evidence()]
    positives = max(settings.positive_evidence, *(len(trait.positive_evidence) + 1 for trait in traits))
    negatives = max(settings.negative_evidence, *(len(trait.negative_evidence) for trait in traits))
    groups = max([settings.groups, *(len(evidence.equations) for evidence in drafted)])
    capacity = _GROUP_CAPACITY + max((len(group) for each in drafted for group in each.equations), default=0)
    shape = (len(traits), positives + negatives, groups)
    start = Layout(np.zeros((*shape, capacity), np.int64), np.zeros(shape, np.int64), np.zeros(shape[:2], np.int64))
    locked, numbers = np.zeros(shape, np.int64), {rule: number for number, rule in enumerate(pool.rules)}
    for path, rule in sorted(plan.rules(), key=lambda entry: not plan.is_locked(entry[0])):
        at = (int(path[1]), int(path[3]) + positives * (path[2] == "negative_evidence"), int(path[5]))
        start.members[at][start.sizes[at]] = numbers[rule]
        start.sizes[at] += 1
        locked[at] += plan.is_locked(path)
    for number, trait in enumerate(traits):
        for side, place, evidence in trait.evidence():
            start.needed[number, place + positives * (side == "negative_evidence")] = evidence.at_least or 0

    examples = min(pool.present.shape[1], _AMPLE)
    scale = (settings.reference_size / examples) ** _SIZE_EXPONENT if settings.reference_size else 1.0
    blank = Terrain(
        present=np.zeros((0, 0), np.uint64),
        gain=np.zeros((0, 0, 0)),
        worth=np.array([target.worth for target in plan.targets], np.int64),
        rule_costs=np.tile(scale * settings.operand_cost * pool.operands, (len(traits), 2, 1)),
        evidence_cost=float(scale * settings.evidence_cost),
        scale=float(scale),
        positives=positives,
        is_open=np.array([not plan.is_locked(("traits", number)) for number in range(len(traits))]),
        locked=locked,
        may_count=(locked.sum(axis=2) == 0) & settings.counting,
        most_rules=settings.most_rules,
        start=start,
    )
    return with_responses(blank, pool.present, human_gains(plan.targets, settings))
