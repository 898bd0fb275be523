"""Warnings about what a learned rubric has come to mean, which its figures do not show."""

from collections.abc import Iterator

import numpy as np

from authoring.engine.candidates import Pool
from authoring.engine.material import Material
from authoring.engine.outcome import Labels, Outcome
from authoring.engine.paths import EVIDENCE
from authoring.engine.plan import Plan
from authoring.engine.postings import count
from scoring.engine.plain_words import in_plain_words
from scoring.engine.rubric import Rubric, Rule

_FEW_VETOED = 5
_MOST_NAMED = 5


def cautions(rubric: Rubric, plan: Plan, pool: Pool, material: Material) -> list[str]:
    """`material` has the examples that the pool was found in."""
    find = dict(zip(pool.rules, pool.present, strict=True)).get
    labels = Labels([example.score for example in material.examples])
    before, after = (Outcome(own, find, labels, np.ones_like(labels.is_rated)) for own in (plan.rubric, rubric))
    drafted = {trait.name: at for at, trait in enumerate(material.start.rubric.traits if material.start else ())}
    warnings: list[str] = []
    for number, trait in enumerate(rubric.traits):
        known: set[Rule] = set()
        if (place := drafted.get(trait.name)) is not None:
            if plan.is_locked(("traits", place)):
                continue
            is_taught = any(column.is_for(trait.name) for column in material.columns)
            warnings += _drift(before, place, after, number, is_taught=is_taught)
            warnings += _overruled_locks(plan, before, place, after, number)
            known = {rule for path, rule in plan.rules() if path[1:3] == (place, "negative_evidence")}
        if thin := list(_thin_vetoes(after, number, known)):
            more = f"; and {len(thin) - _MOST_NAMED} more" if len(thin) > _MOST_NAMED else ""
            warnings.append(
                f"Learned vetoes of “{trait.name}” rest on fewer than {_FEW_VETOED} responses, and may be chance: "
                f"{'; '.join(thin[:_MOST_NAMED])}{more}."
            )
    return warnings


def _drift(before: Outcome, place: int, after: Outcome, number: int, *, is_taught: bool) -> Iterator[str]:
    trait, old, new = after.rubric.traits[number], before.found(("traits", place)), after.found(("traits", number))
    if not trait.positive_evidence:
        yield f"The draft's trait “{trait.name}” ended with no rules that earn it, so it is never earned."
    # A column vouches for the responses that a trait gains, so then only losses count.
    elif 2 * count(old & new) < count(old if is_taught else old | new) and old.any():
        yield (
            f"The trait “{trait.name}” now goes mostly to other responses: {count(old):,} earned it in the draft, "
            f"{count(new):,} do now, and {count(old & new):,} in both. Check that its rules still fit its name."
        )


def _overruled_locks(plan: Plan, before: Outcome, place: int, after: Outcome, number: int) -> Iterator[str]:
    """The draft's own vetoes are its author's choice, so what they took does not count."""
    trait, vetoed = plan.rubric.traits[place], after.found(("traits", number, "negative_evidence"))
    for at, evidence in enumerate(trait.positive_evidence):
        path = ("traits", place, "positive_evidence", at)
        found = before.found(path) & before.found(("traits", place))
        if plan.is_locked(path) and 2 * count(found & vetoed) > count(found):
            name = f"“{evidence.name}”" if evidence.name else at + 1
            yield (
                f"Learned negative evidence takes “{trait.name}” from {count(found & vetoed):,} of the "
                f"{count(found):,} responses that earned it by the locked evidence {name}. "
                "Check their human scores, or lock the whole trait."
            )


def _thin_vetoes(outcome: Outcome, number: int, known: set[Rule]) -> Iterator[str]:
    """Each with the number of responses that it takes the trait from."""
    supported = outcome.found(("traits", number, "positive_evidence"))
    rules = [(path, rule) for path, rule in outcome.rubric.rules() if rule not in known]
    for at, evidence in enumerate(outcome.rubric.traits[number].negative_evidence):
        place = ("traits", number, "negative_evidence", at)
        vetoed = outcome.found(place) & supported
        own = [(path, rule) for path, rule in rules if path[:EVIDENCE] == place]
        is_new = len(own) == sum(map(len, evidence.equations))
        if is_new and len(evidence.equations) > 1 and count(vetoed) < _FEW_VETOED:
            yield f"{evidence.name} ({count(vetoed)})"
            continue
        for path, rule in own:
            if (size := count(outcome.found(path) & vetoed)) < _FEW_VETOED:
                yield f"{in_plain_words(rule)} ({size})"
