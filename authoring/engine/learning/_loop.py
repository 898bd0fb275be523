"""The compiled annealing loops. `annealing.py` calls them, and `search_space.py` explains the arrays.

They are in one file because numba's cache notices a change only in the file of the function that was called.
They use plain loops, since each NumPy function would be compiled too, and the first learning run waits for that.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from authoring.engine.learning.search_space import Bits, EncodedRubric, Floats, Integers, Lists, SearchSpace

Function = TypeVar("Function", bound=Callable[..., Any])
ADD, REMOVE, REPLACE, MOVE = range(4)
_NO_BITS, _ONE, _ALL_BITS = np.uint64(0), np.uint64(1), ~np.uint64(0)
# NumPy's values, since numba would compile a function again for each of Python's own constants that it is given.
_NOTHING, _KEEP, _ONLY_WEIGH = cast("tuple[int, bool, bool]", (np.int64(-1), np.True_, np.False_))
_NEGLIGIBLE = 12
"""A choice this many temperatures behind the best is never drawn."""


class State(NamedTuple):
    """What follows from an encoded rubric."""

    holds: Bits
    """Where each group is present."""
    found: Bits
    """The same, for each evidence."""
    earned: Bits
    levels: Integers
    """What each target's traits add up to, for each response."""
    at_least: Bits
    """Scratch: row k is where at least k groups of one evidence are present."""


def _typed_lowest_bit(_: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(word), build


_lowest_bit: Any = intrinsic(_typed_lowest_bit)


def _decorator(**options: Any) -> Callable[[Function], Function]:
    """numba's, typed so that callers are checked against the function's own signature."""
    # Nothing compiled makes an array, so nothing counts references to them, which would cost more than a move does.
    options |= {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast("Callable[[Function], Function]", njit(**options))


_entry = _decorator(nogil=True, cache=True)
_compiled = _decorator(no_cpython_wrapper=True)
_inlined = _decorator(inline="always")


@_compiled
def _uniform(random: Bits) -> float:
    """SplitMix64. A generator of its own makes each restart's path independent of threads and processes."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    z = random[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 9007199254740992.0


@_inlined
def _below(random: Bits, limit: int) -> int:
    return int(_uniform(random) * limit)


@_compiled
def _fill(row: Bits, value: np.uint64) -> None:
    for word in range(len(row)):
        row[word] = value


@_compiled
def _total(numbers: Integers) -> int:
    total = 0
    for number in numbers.flat:
        total += int(number)
    return total


@_compiled
def _refresh_group(present: Bits, members: Integers, size: int, holds: Bits) -> None:
    _fill(holds, _NO_BITS)
    for member in range(size):
        row = present[members[member]]
        for word in range(len(holds)):
            holds[word] |= row[word]


@_compiled
def _tally(holds: Bits, sizes: Integers, skipped: int, at_least: Bits) -> int:
    """Fills `at_least` from one evidence's groups, and counts those that are neither empty nor skipped."""
    count, words = 0, holds.shape[1]
    _fill(at_least[0], _ALL_BITS)
    for group in range(len(sizes)):
        if sizes[group] and group != skipped:
            count += 1
            _fill(at_least[count], _NO_BITS)
            for k in range(count, 0, -1):
                for word in range(words):
                    at_least[k, word] |= at_least[k - 1, word] & holds[group, word]
    _fill(at_least[count + 1], _NO_BITS)
    return count


@_inlined
def _needed(asked: int, groups: int) -> int:
    """Never 0, so that evidence with no groups is never found."""
    return max(min(asked, groups) if asked else groups, 1)


@_compiled
def _refresh_evidence(encoded: EncodedRubric, state: State, trait: int, evidence: int) -> None:
    groups = _tally(state.holds[trait, evidence], encoded.sizes[trait, evidence], _NOTHING, state.at_least)
    found, enough = state.found[trait, evidence], state.at_least[_needed(encoded.needed[trait, evidence], groups)]
    for word in range(len(found)):
        found[word] = enough[word]


@_compiled
def _weigh_trait(space: SearchSpace, state: State, trait: int, keeps: bool) -> float:
    """The change in the fit that follows from a trait's evidence as it is now. If it `keeps`, the state follows too."""
    found, earned, levels = state.found[trait], state.earned[trait], state.levels
    gain, worth, change = space.gain, space.worth, 0.0
    for word in range(len(earned)):
        now = _NO_BITS
        for each in range(space.positives):
            now |= found[each, word]
        for each in range(space.positives, len(found)):
            now &= ~found[each, word]
        flipped = now ^ earned[word]
        if keeps:
            earned[word] = now
        while flipped:
            place = _lowest_bit(flipped)
            flipped &= flipped - _ONE
            response, sign = word * 64 + place, 1 if now >> np.uint64(place) & _ONE else -1
            for target in range(len(gain)):
                level = levels[target, response] + sign * worth[target, trait]
                change -= gain[target, response, levels[target, response]]
                change += gain[target, response, level]
                if keeps:
                    levels[target, response] = level
    return change


@_compiled
def _cost(space: SearchSpace, encoded: EncodedRubric, trait: int, evidence: int) -> float:
    sizes, side, cost = encoded.sizes[trait, evidence], int(evidence >= space.positives), 0.0
    for group in range(len(sizes)):
        for member in range(sizes[group]):
            cost += space.rule_costs[trait, side, encoded.members[trait, evidence, group, member]]
    return cost + (space.evidence_cost if _total(sizes) else 0.0)


@_entry
def _settle(space: SearchSpace, encoded: EncodedRubric, state: State, strictness: float) -> float:
    """Fills in a state that is all zeros. Returns the objective."""
    traits, per_trait, groups = encoded.sizes.shape
    objective = 0.0
    for target in range(len(space.gain)):
        for response in range(space.gain.shape[1]):
            objective += space.gain[target, response, 0]
    for trait in range(traits):
        for evidence in range(per_trait):
            for group in range(groups):
                at = (trait, evidence, group)
                _refresh_group(space.present, encoded.members[at], encoded.sizes[at], state.holds[at])
            _refresh_evidence(encoded, state, trait, evidence)
            objective += _weigh_trait(space, state, trait, _KEEP)
            objective -= strictness * _cost(space, encoded, trait, evidence)
    return objective


def begin(space: SearchSpace, encoded: EncodedRubric, strictness: float) -> tuple[State, float]:
    """The state of an encoded rubric, and its objective."""
    traits, per_trait, groups = encoded.sizes.shape
    words = space.present.shape[1]
    state = State(
        holds=np.zeros((traits, per_trait, groups, words), np.uint64),
        found=np.zeros((traits, per_trait, words), np.uint64),
        earned=np.zeros((traits, words), np.uint64),
        levels=np.zeros((len(space.gain), words * 64), np.int64),
        at_least=np.zeros((groups + 2, words), np.uint64),
    )
    return state, _settle(space, encoded, state, strictness)


@_compiled
def _copy(source: EncodedRubric, copy: EncodedRubric) -> None:
    _copy_numbers(source.members, copy.members)
    _copy_numbers(source.sizes, copy.sizes)
    _copy_numbers(source.needed, copy.needed)


@_compiled
def _copy_numbers(source: Integers, copy: Integers) -> None:
    for at in range(source.size):
        copy.flat[at] = source.flat[at]


@_compiled
def _swap(
    space: SearchSpace, encoded: EncodedRubric, state: State, at: tuple[int, int, int], slot: int, rule: int
) -> float:
    """Takes the rule in `slot` out of a group and puts `rule` in, either unless -1. Returns the change in the cost.

    The state follows as far as the evidence.
    """
    trait, evidence, _ = at
    members, cost = encoded.members[at], _cost(space, encoded, trait, evidence)
    if slot >= 0:
        encoded.sizes[at] -= 1
        members[slot] = members[encoded.sizes[at]]
    if rule >= 0:
        members[encoded.sizes[at]] = rule
        encoded.sizes[at] += 1
    _refresh_group(space.present, members, encoded.sizes[at], state.holds[at])
    _refresh_evidence(encoded, state, trait, evidence)
    return _cost(space, encoded, trait, evidence) - cost


@_inlined
def _alter(
    space: SearchSpace,
    encoded: EncodedRubric,
    state: State,
    strictness: float,
    at: tuple[int, int, int],
    slot: int,
    rule: int,
) -> float:
    """A `_swap` that is kept. Returns the objective's change."""
    cost = _swap(space, encoded, state, at, slot, rule)
    return _weigh_trait(space, state, at[0], _KEEP) - strictness * cost


@_inlined
def _group_at(number: int, shape: tuple[int, ...]) -> tuple[int, int, int]:
    return number // (shape[1] * shape[2]), number // shape[2] % shape[1], number % shape[2]


def objective_of(space: SearchSpace, encoded: EncodedRubric, strictness: float) -> float:
    return begin(space, encoded, strictness)[1]


@_entry
def walk(
    space: SearchSpace,
    open_groups: Integers,
    encoded: EncodedRubric,
    state: State,
    objective: float,
    best: EncodedRubric,
    best_objective: float,
    random: Bits,
    strictness: float,
    temperature: float,
    iterations: int,
) -> tuple[float, float, float]:
    """The paper's four moves, at one temperature.

    Returns the objective, the best so far, and the mean loss of the proposals that were worse.
    """
    best_objective = max(best_objective, objective)
    shape, sizes, locked = encoded.sizes.shape, encoded.sizes.flat, space.locked.flat
    movable, loss, losses = _total(encoded.sizes) - _total(space.locked), 0.0, 0
    for _ in range(iterations):
        # Every move takes a rule out of `source`, puts one into `target`, or both.
        move, source, slot, taken = _below(random, 4) if movable else ADD, _NOTHING, _NOTHING, _NOTHING
        if move != ADD:
            source, slot = 0, _below(random, movable)
            while slot >= sizes[source] - locked[source]:
                slot -= int(sizes[source] - locked[source])
                source += 1
            slot += int(locked[source])
            taken = encoded.members[_group_at(source, shape)][slot]
        target = (
            _NOTHING if move == REMOVE else source if move == REPLACE else open_groups[_below(random, len(open_groups))]
        )
        given = taken if move == MOVE else _below(random, len(space.present))
        if move in (ADD, MOVE) and (target == source or sizes[target] == encoded.members.shape[3]):
            continue

        # Most moves are refused. So the last change is only weighed, and undoing it visits no response.
        change = (
            _alter(space, encoded, state, strictness, _group_at(target, shape), _NOTHING, given) if move == MOVE else 0
        )
        at = _group_at(target if move == ADD else source, shape)
        cost = _swap(space, encoded, state, at, slot, given if move in (ADD, REPLACE) else _NOTHING)
        change += _weigh_trait(space, state, at[0], _ONLY_WEIGH) - strictness * cost
        if change < 0:
            loss, losses = loss - change, losses + 1
        if change >= 0 or (temperature > 0 and _uniform(random) < math.exp(change / temperature)):
            _weigh_trait(space, state, at[0], _KEEP)
            objective += change
            movable += (move == ADD) - (move == REMOVE)
            if objective > best_objective + 1e-12:
                best_objective = objective
                _copy(encoded, best)
            continue
        _swap(space, encoded, state, at, int(sizes[target]) - 1 if move in (ADD, REPLACE) else _NOTHING, taken)
        if move == MOVE:
            _alter(space, encoded, state, strictness, _group_at(target, shape), int(sizes[target]) - 1, _NOTHING)
    return objective, best_objective, loss / max(losses, 1)


@_compiled
def _draw_place(space: SearchSpace, encoded: EncodedRubric, random: Bits, places: Integers) -> tuple[int, int]:
    """A group and a slot: one that holds a rule, the next of a group, or the first of one new group in an evidence."""
    shape, sizes, locked = encoded.sizes.shape, encoded.sizes.flat, space.locked.flat
    is_open, room, capacity, count = space.is_open.flat, space.room.flat, encoded.members.shape[3], 0
    for first in range(0, len(sizes), shape[2]):
        has_new_group = False
        for group in range(first, first + shape[2]):
            if is_open[group] and (sizes[group] or not has_new_group):
                has_new_group |= sizes[group] == 0
                for slot in range(locked[group], min(sizes[group] + 1, room[group])):
                    places[count] = group * capacity + slot
                    count += 1
    place = int(places[_below(random, count)])
    return place // capacity, place % capacity


@_compiled
def _charge_candidates(
    space: SearchSpace, encoded: EncodedRubric, at: tuple[int, int, int], strictness: float, merits: Floats
) -> None:
    """Sets each entry of `merits` to less that rule's cost, which is infinite if the group may not have the rule."""
    trait, evidence, group = at
    costs, counts = space.rule_costs[trait, int(evidence >= space.positives)], space.may_count[trait, evidence]
    for rule in range(len(merits)):
        is_allowed = costs[rule] < math.inf and not (counts and space.is_answer[rule])
        merits[rule] = -strictness * costs[rule] if is_allowed else -math.inf
    for other in range(encoded.sizes.shape[2]):
        for slot in range(encoded.sizes[trait, evidence, other] if other != group else 0):
            repeats = space.repeats[encoded.members[trait, evidence, other, slot]]
            for rule in range(len(repeats)):
                if repeats[rule]:
                    merits[rule] = -math.inf


@_compiled
def _weigh_candidates(
    space: SearchSpace,
    lists: Lists,
    state: State,
    at: tuple[int, int, int],
    needed: int,
    otherwise: int,
    merits: Floats,
) -> float:
    """What one more rule in a group would add to the fit is the number returned, plus that rule's entry in `merits`.

    With it, the evidence needs `needed` groups. Without it, an empty group leaves the others needing `otherwise`.
    """
    trait, evidence, _ = at
    found, earned, holds, at_least = state.found[trait], state.earned[trait], state.holds[at], state.at_least
    gain, worth, levels, starts, rules = space.gain, space.worth, state.levels, lists.starts, lists.rules
    is_negative, shared = evidence >= space.positives, 0.0
    for word in range(len(earned)):
        supported = overridden = _NO_BITS
        for other in range(len(found)):
            if other != evidence and other < space.positives:
                supported |= found[other, word]
            elif other != evidence:
                overridden |= found[other, word]
        decides = (supported if is_negative else ~supported) & ~overridden
        anyway = at_least[needed, word] | (at_least[needed - 1, word] & holds[word])
        hinges = at_least[needed - 1, word] & ~anyway & decides
        differs = (anyway ^ at_least[otherwise, word]) & decides if otherwise else _NO_BITS
        remaining = hinges | differs
        while remaining:
            place = _lowest_bit(remaining)
            remaining &= remaining - _ONE
            response, bit, stake = word * 64 + place, _ONE << np.uint64(place), 0.0
            for target in range(len(gain)):
                without = levels[target, response] - (worth[target, trait] if earned[word] & bit else 0)
                stake += gain[target, response, without + worth[target, trait]] - gain[target, response, without]
            stake = -stake if is_negative else stake
            if differs & bit:
                shared += stake if anyway & bit else -stake
            if hinges & bit:
                for entry in range(starts[response], starts[response + 1]):
                    merits[rules[entry]] += stake
    return shared


@_compiled
def _draw_rule(merits: Floats, merit_of_none: float, temperature: float, random: Bits) -> int:
    """By the Boltzmann distribution, with the Gumbel trick. No rule at all is -1."""
    floor = merit_of_none
    for merit in merits:
        floor = max(floor, merit)
    floor -= _NEGLIGIBLE * temperature
    chosen, highest = _NOTHING, merit_of_none - temperature * math.log(-math.log(_uniform(random) + 1e-300))
    for rule in range(len(merits)):
        if merits[rule] >= floor:
            merit = merits[rule] - temperature * math.log(-math.log(_uniform(random) + 1e-300))
            if merit > highest:
                chosen, highest = rule, merit
    return chosen


@_entry
def sweep(
    space: SearchSpace,
    lists: Lists,
    merits: Floats,
    places: Integers,
    encoded: EncodedRubric,
    state: State,
    objective: float,
    best: EncodedRubric,
    best_objective: float,
    random: Bits,
    strictness: float,
    temperature: float,
    iterations: int,
) -> tuple[float, float]:
    """Heat-bath moves: each empties one slot, weighs every candidate for it at once, and draws one or none.

    Returns the objective and the best so far. `merits` and `places` are scratch, as long as the candidates and slots.
    """
    best_objective = max(best_objective, objective)
    # There are many rules and one way to have none. Unless that is offset, a warm rubric fills with chance words.
    crowding = temperature * math.log(len(merits)) / 2
    for _ in range(iterations):
        number, slot = _draw_place(space, encoded, random, places)
        at = trait, evidence, group = _group_at(number, encoded.sizes.shape)
        was_filled = slot < encoded.sizes[at]
        if was_filled:
            objective += _alter(space, encoded, state, strictness, at, slot, _NOTHING)
        others = _tally(state.holds[trait, evidence], encoded.sizes[trait, evidence], group, state.at_least)
        asked = with_rule = without_rule = encoded.needed[trait, evidence]
        if others and not encoded.sizes[at] and space.may_count[trait, evidence]:
            # A group that comes or goes either is one more to find, or one more to choose from.
            with_rule = without_rule = _needed(asked, others + was_filled)
            with_rule += 0 if was_filled else _below(random, 2)
            without_rule = min(max(without_rule - (_below(random, 2) if was_filled else 0), 1), others)
        _charge_candidates(space, encoded, at, strictness, merits)
        otherwise = 0 if encoded.sizes[at] else _needed(without_rule, others)
        shared = _weigh_candidates(space, lists, state, at, _needed(with_rule, others + 1), otherwise, merits)
        if not others and not encoded.sizes[at]:
            shared -= strictness * space.evidence_cost
        has_room = _total(encoded.sizes) - _total(space.locked) < space.most_rules
        rule = _draw_rule(merits, crowding - shared, temperature, random) if has_room else _NOTHING
        encoded.needed[trait, evidence] = with_rule if rule >= 0 else without_rule
        if rule >= 0 or without_rule != asked:
            objective += _alter(space, encoded, state, strictness, at, _NOTHING, rule)
        if objective > best_objective + 1e-12:
            best_objective = objective
            _copy(encoded, best)
    return objective, best_objective
