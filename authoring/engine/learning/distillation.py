"""Steers annealing away from rules that fit the examples by chance.

Many quick rubrics and a regression, voting together, score new responses far better than any one rubric. They cannot
be read, so they only guide: they score thousands of splices, and the rubric is annealed to agree with those as well
as with the people. A chance word does nothing for the splices, and so is not worth its cost.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from authoring.engine.learning.annealing import AnnealingStep, Restart, Search, run_together
from authoring.engine.learning.candidates import Pool, Sighting
from authoring.engine.learning.objective import (
    build_search_space,
    expected_gains,
    human_gains,
    level_count,
    with_responses,
)
from authoring.engine.learning.plan import UNKNOWN, TraitPlan, TraitTarget
from authoring.engine.learning.progress import Progress, ignore_progress
from authoring.engine.learning.search_space import Booleans, Floats, SearchSpace, by_response, packed
from authoring.engine.learning.settings import Settings
from scoring.engine.rubric import MinWordsRule

_SHRINKAGE = 0.05
"""The regression's C."""
_TRUSTED = 3
"""A candidate whose coefficient is this many standard deviations in its favour is not doubted at all."""
_COMMITTEE_SHARE = 0.6
_SPLICES_PER_EXAMPLE = 20
_MEMBER = {
    "sweeps": True,
    "iterations": 1800,
    "iterations_per_temperature": 60,
    "first_temperature": 0.0027,
    "cooling": 0.93,
    "regularisation": 1,
    "operand_cost": 0.00033,
    "doubt_cost": 0.001,
    "evidence_cost": 0.0013,
    "uar_weight": 0.2,
    "spread_weight": 0,
}
_COMMITTEE_TIME = (0.05, 0.85)
"""About where, in the time that distilling takes, the committee's annealing begins and ends."""
_SHORTLIST = 300
_FIRST_MEMBER = 1_000_000
"""Members are numbered from here, so that none shares its random numbers with a restart."""

_SLIP = 0.12
"""How far the second cut may lie from the first, as a share of the length, so that splices vary in length."""


class _Regression:
    """For one target, the chance that a response reaches each level: a logistic regression for each step."""

    def __init__(self, examples: csr_array, target: TraitTarget) -> None:
        known = np.flatnonzero(target.levels != UNKNOWN)
        steps = max(int(target.worth.sum()), int(target.levels.max()))
        self.weights, self.intercepts = np.zeros((steps, examples.shape[1])), np.zeros(steps)
        for step in range(steps):
            reaches = target.levels[known] > step
            if reaches.all() or not reaches.any():
                self.intercepts[step] = 30 if reaches.all() else -30
                continue
            with threadpool_limits(1):  # More threads would only spin.
                model = LogisticRegression(C=_SHRINKAGE, tol=1e-3, max_iter=1000).fit(examples[known], reaches)
            # Rounded, so that the last bits of a sum, which vary with the number of threads, change no rubric.
            self.weights[step], self.intercepts[step] = model.coef_[0].round(6), model.intercept_[0].round(6)

    def chances(self, responses: csr_array, levels: int) -> Floats:
        """At [response, level]."""
        reaches = np.minimum.accumulate((1 + np.tanh((responses @ self.weights.T + self.intercepts) / 2)) / 2, axis=1)
        return -np.diff(np.pad(reaches, ((0, 0), (0, levels - reaches.shape[1]))), axis=1, prepend=1)

    def penalties(self) -> Floats:
        """At [step, side, candidate]: from 0, for a strong sign of that side, to 2 for a strong sign of the other."""
        strength = self.weights / (self.weights.std(axis=1, keepdims=True) + 1e-9) / _TRUSTED
        return np.asarray(np.clip(1 - np.stack([strength, -strength], axis=1), 0, 2))


def distil(
    pool: Pool,
    sightings: Sequence[Sighting],
    scores: Sequence[int],
    plan: TraitPlan,
    settings: Settings,
    *,
    seed: int,
    threads: int | None,
    progress: Progress = ignore_progress,
) -> tuple[Pool, SearchSpace]:
    """The candidates worth keeping, and a search space in which weak ones cost more and splices join the examples."""
    examples = _sparse(pool.present)
    regressions = {at: _Regression(examples, each) for at, each in enumerate(plan.targets) if not each.is_fallback}
    penalties = _penalties(regressions, pool, plan)
    if not (settings.committee and settings.splices):
        return pool, _penalised_space(pool, plan, settings, penalties)

    quick = settings.model_copy(update=_MEMBER)
    search = Search(_penalised_space(pool, plan, quick, penalties), quick)
    members = [Restart(search, seed, _FIRST_MEMBER + number) for number in range(settings.committee)]
    steps = iter(np.linspace(*_COMMITTEE_TIME, settings.committee * quick.steps // quick.restarts).tolist())

    def tell(_: AnnealingStep) -> bool:
        progress(next(steps))
        return True

    run_together(members, tell, threads)

    count = min(settings.splices, _SPLICES_PER_EXAMPLE * len(scores))
    splices, worth = splice(pool, sightings, scores, count, seed), search.space.worth
    votes = np.array([worth @ member.encoded.earned(splices, search.space.positives) for member in members])
    levels, listed, chances = level_count(plan.targets), _sparse(splices), {}
    for at, regression in regressions.items():
        voted = np.stack([(votes[:, at] == level).mean(axis=0) for level in range(levels)], axis=1)
        chances[at] = _COMMITTEE_SHARE * voted + (1 - _COMMITTEE_SHARE) * regression.chances(listed, levels)
    gain = expected_gains(plan.targets, chances, settings) * settings.splice_weight * len(scores) / count
    human = human_gains(plan.targets, settings)
    human[list(regressions)] *= 1 - settings.splice_weight

    kept = _shortlist(penalties, members)
    pool = Pool([pool.rules[at] for at in kept], pool.present[kept], pool.operands[kept])
    space = _penalised_space(pool, plan, settings, penalties[:, :, kept])
    return pool, with_responses(space, np.hstack([pool.present, splices[kept]]), np.hstack([human, gain]))


def _penalised_space(pool: Pool, plan: TraitPlan, settings: Settings, penalties: Floats) -> SearchSpace:
    space = build_search_space(pool, plan, settings)
    return space._replace(rule_costs=space.rule_costs + space.scale * settings.doubt_cost * penalties)


def _shortlist(penalties: Floats, members: Sequence[Restart]) -> list[int]:
    """The candidates that a member used, and the least doubted, among them all of the draft's."""
    least = penalties.min(axis=(0, 1))
    kept = {*np.argsort(least, kind="stable")[:_SHORTLIST].tolist(), *np.flatnonzero(least == 0).tolist()}
    for member in members:
        kept.update(
            rule for trait in member.encoded.structure for evidence in trait for group in evidence for rule in group
        )
    return sorted(kept)


def _penalties(regressions: dict[int, _Regression], pool: Pool, plan: TraitPlan) -> Floats:
    """At [trait, side, candidate]. New traits each take one step of the scale; a draft's may serve any."""
    penalties = np.ones((len(plan.rubric.traits), 2, len(pool.rules)))
    drafted = {rule for _, rule in plan.rubric.rules()}
    for at, regression in regressions.items():
        by_step = regression.penalties()
        for step, trait in enumerate(np.flatnonzero(plan.targets[at].worth)):
            penalties[trait] = by_step.min(axis=0) if drafted else by_step[step]
    penalties[:, :, [rule in drafted for rule in pool.rules]] = 0
    return penalties


def _sparse(present: Booleans) -> csr_array:
    starts, rules = by_response(packed(present))
    parts = (np.ones(len(rules)), rules.astype(np.int32), starts[: present.shape[1] + 1].astype(np.int32))
    return csr_array(parts, shape=present.shape[::-1])


def splice(pool: Pool, sightings: Sequence[Sighting], scores: Sequence[int], count: int, seed: int) -> Booleans:
    """At [candidate, splice]. Both halves have the same score, which keeps a splice like something a student wrote."""
    random, by_score = np.random.default_rng(seed), np.array(scores)
    firsts = np.resize(random.permutation(len(sightings)), count)
    seconds = np.zeros(count, np.intp)
    for score in np.unique(by_score):
        alike = by_score[firsts] == score
        seconds[alike] = random.choice(np.flatnonzero(by_score == score), np.count_nonzero(alike))
    ends = random.uniform(0.1, 0.9, count)
    starts = np.clip(ends + random.uniform(-_SLIP, _SLIP, count), 0, 1)
    present = np.zeros((count, len(pool.rules)), np.bool_)
    for row, first, second, end, start in zip(present, firsts.tolist(), seconds.tolist(), ends, starts, strict=True):
        head, tail = sightings[first], sightings[second]
        row[head.rules[head.first_ends <= end]] = row[tail.rules[tail.last_starts >= start]] = True
    words = np.array([sighting.words for sighting in sightings])
    lengths = words[firsts] * ends + words[seconds] * (1 - starts)
    for number, rule in enumerate(pool.rules):
        if isinstance(rule, MinWordsRule):
            present[:, number] = lengths.round() >= rule.min_words
    return np.ascontiguousarray(present.T)
