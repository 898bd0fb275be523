"""What each idea costs in each place. One that fits only by chance, or on the wrong side, costs too much."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from authoring.engine.ideas.forms import Form
from authoring.engine.learning.candidates import Pool
from authoring.engine.learning.plan import UNKNOWN, TraitPlan, TraitTarget
from authoring.engine.learning.search_space import Booleans, Floats
from authoring.engine.learning.settings import Settings
from scoring.engine.threads import one_thread

_SHRINKAGE = 0.05
"""The regression's C."""
_TRUSTED = 3
"""A candidate whose coefficient is this many standard deviations in its favour is not doubted at all."""
_DOUBT_OF_MATH = 0.3
"""A calculation is seldom shared by chance, however few responses have it."""


def extra_costs(pool: Pool, plan: TraitPlan, settings: Settings) -> Floats:
    """At [trait, side, candidate], and infinite where a candidate may not stand.

    A draft's rule costs nothing extra in its own trait, so that traits do not change places for no gain.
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
    costs[:, :, [rule in drafted for rule in pool.rules]] = settings.doubt_cost
    for path, rule in plan.rules():
        costs[int(path[1]), :, pool.rules.index(rule)] = 0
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
            # Rounded, so that the last bits of a sum, which vary with the machine, change no rubric.
            weights[step] = logistic_weights(examples[known], reaches).round(6)
    strength = weights / (weights.std(axis=1, keepdims=True) + 1e-9) / _TRUSTED
    return np.asarray(np.clip(1 - np.stack([strength, -strength], axis=1), 0, 2))


def logistic_weights(examples: csr_array, reaches: Booleans) -> Floats:
    """The coefficients of scikit-learn's `LogisticRegression`, which would take a second to load."""
    count, candidates = examples.shape

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[:-1]
        log_odds = examples @ weights + parameters[-1]
        errors = expit(log_odds) - reaches
        loss = np.sum(np.logaddexp(0, log_odds) - reaches * log_odds) + weights @ weights / (2 * _SHRINKAGE)
        return loss / count, np.append(examples.T @ errors + weights / _SHRINKAGE, errors.sum()) / count

    options = {"gtol": 1e-3, "ftol": 64 * np.finfo(float).eps, "maxiter": 1000, "maxls": 50}
    with one_thread():  # More threads would only spin.
        fitted = minimize(loss_and_gradient, np.zeros(candidates + 1), method="L-BFGS-B", jac=True, options=options)
    return np.asarray(fitted.x[:-1])
