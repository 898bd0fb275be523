"""What each idea costs in each place. One that fits only by chance, or on the wrong side, costs too much."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from authoring.engine.ideas.forms import Form
from authoring.engine.learning.candidates import Pool
from authoring.engine.learning.plan import UNKNOWN, TraitPlan, TraitTarget
from authoring.engine.learning.search_space import Floats
from authoring.engine.learning.settings import Settings

_SHRINKAGE = 0.05
"""The regression's C."""
_TRUSTED = 3
"""A candidate whose coefficient is this many standard deviations in its favour is not doubted at all."""
_DOUBT_OF_MATH = 0.3
"""A calculation is seldom shared by chance, however few responses have it."""


def extra_costs(pool: Pool, plan: TraitPlan, settings: Settings) -> Floats:
    """At [trait, side, candidate], and infinite where a candidate may not stand. The draft's rules cost nothing extra.

    New traits each take one step of the scale. A draft's trait, or one with its own column, may serve any.
    """
    drafted = {rule for _, rule in plan.rubric.rules()}
    ideas = [pool.ideas.get(rule) for rule in pool.rules]
    steps = len(next(iter(pool.ideas.values())).allowed) if pool.ideas else 1
    allowed = np.stack([idea.allowed if idea else np.zeros((steps, 2), np.bool_) for idea in ideas], axis=2)
    weights = np.array([_DOUBT_OF_MATH if idea and idea.form == Form.MATH else 1 for idea in ideas])
    examples = csr_array(pool.present.T).astype(np.float64)
    costs = np.full((len(plan.rubric.traits), 2, len(pool.rules)), np.inf)
    for target in reversed(plan.targets):
        doubts, traits = _doubts(examples, target), np.flatnonzero(target.worth)
        is_stepwise = not drafted and plan.totals.adds_up and len(traits) == steps == len(doubts)
        for step, trait in enumerate(traits):
            doubt = doubts[step] if is_stepwise else doubts.min(axis=0)
            may_stand = allowed[step] if is_stepwise else allowed.any(axis=0)
            costs[trait] = np.where(may_stand, settings.doubt_cost * weights * doubt, np.inf)
    costs[plan.totals.is_penalty] = costs[plan.totals.is_penalty, ::-1]  # A mistake is what earns a penalty.
    costs[:, :, [rule in drafted for rule in pool.rules]] = 0
    return costs


def _doubts(examples: csr_array, target: TraitTarget) -> Floats:
    """At [step, side, candidate]: from 0, for a strong sign of that side, to 2 for a strong sign of the other.

    They come from a logistic regression on all the candidates, which shows what each adds to the others.
    """
    known = np.flatnonzero(target.levels != UNKNOWN)
    weights = np.zeros((target.top, examples.shape[1]))
    for step in range(len(weights)):
        reaches = target.levels[known] > step
        if reaches.any() and not reaches.all():
            with threadpool_limits(1):  # More threads would only spin.
                model = LogisticRegression(C=_SHRINKAGE, tol=1e-3, max_iter=1000).fit(examples[known], reaches)
            # Rounded, so that the last bits of a sum, which vary with the machine, change no rubric.
            weights[step] = model.coef_[0].round(6)
    strength = weights / (weights.std(axis=1, keepdims=True) + 1e-9) / _TRUSTED
    return np.asarray(np.clip(1 - np.stack([strength, -strength], axis=1), 0, 2))
