"""Turns an annealed encoding into an ordinary rubric, with its new parts named after their content."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain

import numpy as np

from authoring.engine.ideas.forms import Form
from authoring.engine.ideas.titles import WordedIdea, ideas_name, ideas_trait_name, is_ideas_name, is_learned
from authoring.engine.learning.candidates import Pool
from authoring.engine.learning.plan import TraitPlan
from authoring.engine.learning.search_space import EncodedRubric
from authoring.engine.names import Groups, evidence_name, is_generated, trait_name
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rule_kinds import Rule

Worded = Mapping[Rule, WordedIdea]
"""The rules that are learned ideas."""


def write_rubric(
    encoded: EncodedRubric,
    pool: Pool,
    plan: TraitPlan,
    *,
    positives: int,
    worded: Worded | None = None,
    fixed_names: Collection[str] = (),
) -> Rubric:
    """What came from the draft keeps its place, name and feedback.

    Of the rest the commonest comes first, at every level: it is the one that says most about its part.
    `fixed_names` are those of traits that a level, a pin or a column refers to.
    """
    worded = worded or {}
    earned = encoded.earned(pool.present, positives).sum(axis=1)
    named, unnamed = [], []
    for number, trait in enumerate(plan.rubric.traits):
        if not plan.is_locked(("traits", number)):
            has_locks = any(lock[1] == number for lock in plan.locks)
            positive, negative = (
                _side(encoded, pool, number, slots, drafted, worded, has_locks=has_locks)
                for slots, drafted in (
                    (range(positives), trait.positive_evidence),
                    (range(positives, encoded.sizes.shape[1]), trait.negative_evidence),
                )
            )
            is_moot = not positive and not has_locks
            learned = trait.model_copy(
                update={"positive_evidence": positive, "negative_evidence": () if is_moot else negative}
            )
            trait = learned if trait.name in fixed_names else _renamed(learned, trait)
        if trait.name:
            named.append(trait)
        else:
            unnamed.append((int(earned[number]), trait))
    for _, trait in sorted(unnamed, key=lambda entry: -entry[0]):
        name = f"{len(named) + 1}. {ideas_trait_name(trait) if pool.ideas else trait_name(trait)}"
        while any(name == other.name for other in named):
            name += " (new)"
        named.append(trait.model_copy(update={"name": name}))
    return Rubric(**dict(plan.rubric) | {"traits": tuple(named), "word_order": None})


def _renamed(learned: Trait, drafted: Trait) -> Trait:
    """A trait that an earlier run named after its evidence is named after that which it has now."""
    number, _, name = drafted.name.partition(". ")
    if name != ideas_trait_name(drafted) or not number.isdecimal():
        return learned
    return learned.model_copy(update={"name": f"{number}. {ideas_trait_name(learned)}"})


def _side(
    encoded: EncodedRubric,
    pool: Pool,
    trait: int,
    slots: range,
    drafted: tuple[Evidence, ...],
    worded: Worded,
    *,
    has_locks: bool,
) -> tuple[Evidence, ...]:
    """New evidence is written once. Each idea of a list is evidence of its own, and other lone rules make one list.

    Where the search has added ideas to evidence that an earlier run named, they too become evidence of their own.
    """
    kept, new, enough = [], dict[object, tuple[Groups, int | None]](), list[Rule]()
    for place, slot in enumerate(slots):
        old = drafted[place] if place < len(drafted) else Evidence(equations=())
        filled = [
            _group(encoded.members[trait, slot, at, :size].tolist(), pool, old.equations[at : at + 1])
            for at, size in enumerate(encoded.sizes[trait, slot])
        ]
        if not (groups := tuple(filter(None, filled))):
            continue
        asked = int(encoded.needed[trait, slot])
        at_least = asked if 0 < asked < len(groups) or asked == old.at_least == len(groups) else None
        is_kept = not set(chain(*groups)).isdisjoint(chain(*old.equations))
        if is_kept and is_learned(old) and not (at_least or has_locks or groups == old.equations):
            for version in _one_idea_each(tuple(sorted(groups, key=len, reverse=True)), worded):
                same = (each for each in drafted if not each.at_least and set(each.equations) == set(version))
                kept.append(next(same, None) or _named(version, None, pool, worded))
        elif is_kept:
            groups = _in_words(groups, worded)
            is_changed = (groups, at_least) != (old.equations, old.at_least)
            is_stale = is_generated(old) or (is_changed and is_ideas_name(old.name))
            name = evidence_name(groups, at_least) if is_stale else old.name
            kept.append(old.model_copy(update={"name": name, "equations": groups, "at_least": at_least}))
        elif at_least == 1 or (not at_least and len(set(groups)) == 1):
            enough += chain.from_iterable(groups)
        else:
            for version in [groups] if at_least else _without_implied(_one_idea_each(groups, worded), pool):
                new.setdefault((frozenset(Counter(version).items()), at_least), (version, at_least))
    listed = _group([pool.rules.index(rule) for rule in enough], pool, ())
    entries = [*new.values(), *((version, None) for version in _one_idea_each((listed,), worded) if listed)]
    entries.sort(key=lambda entry: -_count_found(entry[0], entry[1], pool))
    written = (*kept, *(_named(groups, at_least, pool, worded) for groups, at_least in entries))
    return written if has_locks else tuple(dict.fromkeys(written))


def _one_idea_each(groups: Groups, worded: Worded) -> list[Groups]:
    """Evidence that needs all these groups, as several that have one idea of the first group each."""
    first, *others = groups
    lists = [(rule,) for rule in first if rule in worded] + [tuple(rule for rule in first if rule not in worded)]
    return [tuple(dict.fromkeys((rules, *others))) for rules in lists if rules]


def _without_implied(versions: list[Groups], pool: Pool) -> list[Groups]:
    """Evidence that needs "z test" does not also need "test"."""

    def is_implied(group: tuple[Rule, ...], by: tuple[Rule, ...]) -> bool:
        if len(by) > 1 or not all(rule in pool.ideas for rule in (*group, *by)):
            return False
        words = {word for subject in pool.ideas[by[0]].subjects for word in subject.split()}
        is_part = any(pool.ideas[rule].form == Form.WORD and pool.ideas[rule].subjects <= words for rule in group)
        return is_part and _count_found((by, group), None, pool) == _count_found((by,), None, pool)

    return [(first, *(group for group in others if not is_implied(group, first))) for first, *others in versions]


def _count_found(groups: Groups, at_least: int | None, pool: Pool) -> int:
    found = [pool.present[[pool.rules.index(rule) for rule in group]].any(axis=0) for group in groups]
    return int(np.count_nonzero(np.sum(found, axis=0) >= (at_least or len(groups))))


def _named(groups: Groups, at_least: int | None, pool: Pool, worded: Worded) -> Evidence:
    """Where ideas are all needed, the rarest comes first, since it is what sets this evidence apart."""
    if not all(group[0] in worded for group in groups):
        groups = _in_words(groups, worded)
        return Evidence(name=evidence_name(groups, at_least), equations=groups, at_least=at_least)
    groups = tuple(sorted(groups, key=lambda group: _count_found((group,), None, pool), reverse=bool(at_least)))
    name = ideas_name([worded[group[0]].title for group in groups], at_least)
    return Evidence(name=name, equations=_in_words(groups, worded), at_least=at_least)


def _in_words(groups: Groups, worded: Worded) -> Groups:
    rules = (
        chain.from_iterable(worded[rule].rules if rule in worded else (rule,) for rule in group) for group in groups
    )
    return tuple(tuple(dict.fromkeys(group)) for group in rules)


def _group(members: list[int], pool: Pool, drafted: Groups) -> tuple[Rule, ...]:
    rules = [pool.rules[at] for at in sorted(set(members), key=lambda at: (-pool.present[at].sum(), at))]
    return tuple(dict.fromkeys([*(rule for group in drafted for rule in group if rule in rules), *rules]))
