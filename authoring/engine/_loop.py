"""The compiled annealing loop. `annealing.py` is the readable face of it, and explains the arrays."""

import math
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

Bits = NDArray[np.uint64]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

ADD, REMOVE, REPLACE, MOVE = range(4)
_NONE = np.uint64(0)


def _typed_popcount(_: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_popcount: Any = intrinsic(_typed_popcount)


@njit(inline="always")
def _uniform(random: Bits) -> float:
    """SplitMix64. A generator of its own makes each restart's path independent of threads and processes."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    z = random[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 9007199254740992.0


@njit(inline="always")
def _below(random: Bits, limit: int) -> int:
    return int(_uniform(random) * limit)


@njit(inline="always")
def _refresh_evidence(
    evidence: int, groups: int, present: Bits, members: Integers, sizes: Integers, found: Bits, scratch: Bits
) -> int:
    """Recomputes where one evidence is found, and returns 1 unless it is empty."""
    words, used = found.shape[1], 0
    for group in range(evidence * groups, (evidence + 1) * groups):
        if sizes[group]:
            for word in range(words):
                scratch[word] = present[members[group, 0], word]
            for member in range(1, sizes[group]):
                for word in range(words):
                    scratch[word] |= present[members[group, member], word]
            for word in range(words):
                found[evidence, word] = found[evidence, word] & scratch[word] if used else scratch[word]
            used = 1
    if not used:
        for word in range(words):
            found[evidence, word] = _NONE
    return used


@njit(inline="always")
def _refresh_trait(
    trait: int, positives: int, found: Bits, earned: Bits, real: Bits, level_of: Integers, gain: Floats, at_level: Bits
) -> float:
    """Recomputes where one trait is earned, and returns the change in the objective."""
    traits = earned.shape[0]
    first, per_trait = trait * (found.shape[0] // traits), found.shape[0] // traits
    change = 0.0
    for word in range(found.shape[1]):
        now = _NONE
        for evidence in range(first, first + positives):
            now |= found[evidence, word]
        for evidence in range(first + positives, first + per_trait):
            now &= ~found[evidence, word]
        flipped = (now ^ earned[trait, word]) & real[word]
        earned[trait, word] = now
        if flipped:
            # at_level[k] becomes the flipped responses that earn exactly k of the other traits.
            at_level[0], top = flipped, 0
            for other in range(traits):
                if other != trait:
                    has = earned[other, word]
                    at_level[top + 1] = at_level[top] & has
                    for level in range(top, 0, -1):
                        at_level[level] = (at_level[level] & ~has) | (at_level[level - 1] & has)
                    at_level[0] &= ~has
                    top += 1
            human = level_of[word]
            for level in range(traits):
                raised = _popcount(at_level[level] & now) - _popcount(at_level[level] & ~now)
                change += raised * (gain[human, level + 1] - gain[human, level])
    return change


@njit(nogil=True, cache=True)
def anneal(
    present: Bits,
    real: Bits,
    level_of: Integers,
    gain: Floats,
    rule_costs: Floats,
    evidence_cost: float,
    traits: int,
    positives: int,
    groups: int,
    members: Integers,
    sizes: Integers,
    best_members: Integers,
    best_sizes: Integers,
    best_objective: float,
    random: Bits,
    temperature: float,
    iterations: int,
    only_removals: bool,
) -> tuple[float, float, float]:
    """Runs at one temperature. Returns the objective, the best so far, and the mean loss of the worse proposals."""
    words, capacity, group_count = present.shape[1], members.shape[1], len(sizes)
    per_trait = group_count // groups // traits
    found = np.zeros((traits * per_trait, words), np.uint64)
    earned = np.zeros((traits, words), np.uint64)
    used = np.zeros(traits * per_trait, np.int64)
    scratch, at_level = np.zeros(words, np.uint64), np.zeros(traits + 1, np.uint64)
    saved_found, saved_earned = np.zeros((2, words), np.uint64), np.zeros((2, words), np.uint64)

    objective, rule_count = 0.0, 0
    for word in range(words):
        objective += _popcount(real[word]) * gain[level_of[word], 0]
    for evidence in range(len(used)):
        used[evidence] = _refresh_evidence(evidence, groups, present, members, sizes, found, scratch)
        objective -= evidence_cost * used[evidence]
    for trait in range(traits):
        objective += _refresh_trait(trait, positives, found, earned, real, level_of, gain, at_level)
    for group in range(group_count):
        rule_count += sizes[group]
        for member in range(sizes[group]):
            objective -= rule_costs[members[group, member]]
    best_objective = max(best_objective, objective)

    loss, losses = 0.0, 0
    for _ in range(iterations):
        if only_removals and not rule_count:
            break
        move = REMOVE if only_removals else _below(random, 4) if rule_count else ADD
        # Every move takes a rule out of `source`, puts one into `target`, or both.
        source, slot, taken = -1, 0, -1
        if move != ADD:
            source, slot = 0, _below(random, rule_count)
            while slot >= sizes[source]:
                slot -= sizes[source]
                source += 1
            taken = members[source, slot]
        target = -1 if move == REMOVE else source if move == REPLACE else _below(random, group_count)
        given = taken if move == MOVE else _below(random, len(present))
        if move != REPLACE and target >= 0 and (target == source or sizes[target] == capacity):
            continue

        change = 0.0
        if source >= 0:
            sizes[source] -= 1
            members[source, slot] = members[source, sizes[source]]
            change += rule_costs[taken]
        if target >= 0:
            members[target, sizes[target]] = given
            sizes[target] += 1
            change -= rule_costs[given]
        one, other = (source if source >= 0 else target) // groups, (target if target >= 0 else source) // groups
        was_used = (used[one], used[other])
        touched = 1 if one == other else 2
        for turn in range(touched):
            evidence = other if turn else one
            for word in range(words):
                saved_found[turn, word] = found[evidence, word]
                saved_earned[turn, word] = earned[evidence // per_trait, word]
            used[evidence] = _refresh_evidence(evidence, groups, present, members, sizes, found, scratch)
            change -= evidence_cost * (used[evidence] - was_used[turn])
            change += _refresh_trait(evidence // per_trait, positives, found, earned, real, level_of, gain, at_level)

        if change < 0:
            loss, losses = loss - change, losses + 1
        if change >= 0 or (temperature > 0 and _uniform(random) < math.exp(change / temperature)):
            objective += change
            rule_count += (target >= 0) - (source >= 0)
            if objective > best_objective + 1e-12:
                best_objective = objective
                for group in range(group_count):
                    best_sizes[group] = sizes[group]
                    for member in range(sizes[group]):
                        best_members[group, member] = members[group, member]
            continue

        for turn in range(touched - 1, -1, -1):
            evidence = other if turn else one
            used[evidence] = was_used[turn]
            for word in range(words):
                found[evidence, word] = saved_found[turn, word]
                earned[evidence // per_trait, word] = saved_earned[turn, word]
        if target >= 0:
            sizes[target] -= 1
        if source >= 0:
            members[source, sizes[source]] = taken
            sizes[source] += 1
    return objective, best_objective, loss / max(losses, 1)
