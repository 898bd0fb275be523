"""Turns an annealed encoding into an ordinary rubric, with its new parts named after their content."""

from collections import Counter

from authoring.engine.learning.candidates import Pool
from authoring.engine.learning.plan import TraitPlan
from authoring.engine.learning.search_space import EncodedRubric
from authoring.engine.names import Groups, evidence_name, is_generated, trait_name
from scoring.engine.rubric import Evidence, Rubric, Rule


def write_rubric(encoded: EncodedRubric, pool: Pool, plan: TraitPlan, *, positives: int) -> Rubric:
    """What came from the draft keeps its place, name and feedback.

    Of the rest the commonest comes first, at every level: it is the one that says most about its part.
    """
    earned = encoded.earned(pool.present, positives).sum(axis=1)
    named, unnamed = [], []
    for number, trait in enumerate(plan.rubric.traits):
        if not plan.is_locked(("traits", number)):
            positive = _side(encoded, pool, number, range(positives), trait.positive_evidence)
            negative = _side(encoded, pool, number, range(positives, encoded.sizes.shape[1]), trait.negative_evidence)
            is_moot = not positive and not any(lock[1] == number for lock in plan.locks)
            trait = trait.model_copy(
                update={"positive_evidence": positive, "negative_evidence": () if is_moot else negative}
            )
        if trait.name:
            named.append(trait)
        else:
            unnamed.append((int(earned[number]), trait))
    for _, trait in sorted(unnamed, key=lambda entry: -entry[0]):
        name = f"{len(named) + 1}. {trait_name(trait)}"
        while any(name == other.name for other in named):
            name += " (new)"
        named.append(trait.model_copy(update={"name": name}))
    return Rubric(min_score=plan.rubric.min_score, prompts=plan.rubric.prompts, traits=tuple(named))


def _side(
    encoded: EncodedRubric, pool: Pool, trait: int, slots: range, drafted: tuple[Evidence, ...]
) -> tuple[Evidence, ...]:
    """New evidence is written once, and the rules that are each enough alone make one list."""
    kept, new, enough = [], dict[object, tuple[int, Evidence]](), list[int]()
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
        if {rule for group in groups for rule in group} & {rule for group in old.equations for rule in group}:
            name = evidence_name(groups, at_least) if is_generated(old) else old.name
            kept.append(old.model_copy(update={"name": name, "equations": groups, "at_least": at_least}))
            continue
        if not at_least:
            groups = tuple(dict.fromkeys(groups))
        if at_least == 1 or len(groups) == 1:
            enough += [
                rule
                for row, size in zip(encoded.members[trait, slot], encoded.sizes[trait, slot], strict=True)
                for rule in row[:size].tolist()
            ]
            continue
        found = int(encoded.found(pool.present, trait, slot).sum())
        evidence = Evidence(name=evidence_name(groups, at_least), equations=groups, at_least=at_least)
        new.setdefault((frozenset(Counter(groups).items()), at_least), (found, evidence))
    entries = list(new.values())
    if enough:
        groups = (_group(enough, pool, ()),)
        entries.append(
            (int(pool.present[enough].any(axis=0).sum()), Evidence(name=evidence_name(groups, None), equations=groups))
        )
    return (*kept, *(evidence for _, evidence in sorted(entries, key=lambda entry: -entry[0])))


def _group(members: list[int], pool: Pool, drafted: Groups) -> tuple[Rule, ...]:
    rules = [pool.rules[at] for at in sorted(set(members), key=lambda at: (-pool.present[at].sum(), at))]
    return tuple(dict.fromkeys([*(rule for group in drafted for rule in group if rule in rules), *rules]))
