"""Warnings about what a learned rubric has come to mean, which its figures do not show."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from authoring.engine.editor.index import Mask, count
from authoring.engine.editor.outcome import CorpusOutcome, HumanScores
from authoring.engine.learning.candidates import presence
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.plan import TraitPlan
from authoring.engine.paths import EVIDENCE
from scoring.engine.plain_words import in_plain_words
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.checks import is_usable

_FEW_OVERRIDDEN = 5
_MOST_NAMED = 5
_NOTABLE_LOSS = 0.05


def learning_warnings(
    rubric: Rubric, plan: TraitPlan, readings: Sequence[Reading], training: TrainingData
) -> list[str]:
    """`readings` are those of the training data's examples."""
    rules = list(dict.fromkeys(rule for _, rule in (*plan.rules(), *rubric.rules()) if is_usable(rule)))
    find = dict(zip(rules, presence(rules, readings, training.cells), strict=True)).get
    labels = HumanScores([example.score for example in training.examples])
    before, after = (CorpusOutcome(own, find, labels, np.ones_like(labels.is_rated)) for own in (plan.rubric, rubric))
    drafted = {trait.name: at for at, trait in enumerate(training.start.rubric.traits if training.start else ())}
    places = {number: drafted[trait.name] for number, trait in enumerate(rubric.traits) if trait.name in drafted}
    warnings: list[str] = []
    was, now = (outcome.agreement.accuracy or 0 for outcome in (before, after))
    if plan.rules() and now < was - _NOTABLE_LOSS:
        warnings.append(
            f"It gives people's score to {now:.0%} of these responses, and the draft gave it to "
            f"{was:.0%}. Pins and model answers count for more than agreement, so check them."
        )
    for number, trait in enumerate(rubric.traits):
        place = places.get(number)
        if place is not None and plan.is_locked(("traits", place)):
            continue
        if not trait.positive_evidence:
            warnings.append(f"The trait “{trait.name}” ended with no rules that earn it, so it is never earned.")
        elif place is not None:
            is_taught = any(column.is_for(trait.name) for column in training.columns)
            warnings += _drift(before, after, places, number, is_taught=is_taught)
        known = {rule for path, rule in plan.rules() if path[1:3] == (place, "negative_evidence")}
        if thin := list(_thin_negatives(after, number, known)):
            more = f"; and {len(thin) - _MOST_NAMED} more" if len(thin) > _MOST_NAMED else ""
            warnings.append(
                f"In “{trait.name}”, these learned “unless” rules each decide fewer than {_FEW_OVERRIDDEN} responses, "
                f"and may be chance: {'; '.join(thin[:_MOST_NAMED])}{more}."
            )
    return warnings


def _drift(
    before: CorpusOutcome, after: CorpusOutcome, places: Mapping[int, int], number: int, *, is_taught: bool
) -> list[str]:
    """`places` has, for each learned trait that came from the draft, its place there."""
    traits, advice = after.rubric.traits, "Check that its rules still fit its name."
    news = [after.found(("traits", at)) for at in range(len(traits))]
    olds = [before.found(("traits", places[at])) if at in places else np.zeros_like(own) for at, own in enumerate(news)]
    old, new = olds[number], news[number]
    if not old.any():
        return []
    # Traits often go mostly to the same responses, so two can change places and each keep most of its own.
    for other, their_old, their_new in zip(traits, olds, news, strict=True):
        if _overlap(old, their_new) + _overlap(their_old, new) > _overlap(old, new) + _overlap(their_old, their_new):
            return [f"The trait “{traits[number].name}” seems to have changed places with “{other.name}”. {advice}"]
    # A column vouches for the responses that a trait gains, so then only losses count.
    if 2 * count(old & new) < count(old if is_taught else old | new):
        return [
            f"The trait “{traits[number].name}” now goes to other responses: {count(old):,} earned it in the draft, "
            f"{count(new):,} do now, and {count(old & new):,} in both. {advice}"
        ]
    return []


def _overlap(one: Mask, other: Mask) -> float:
    return count(one & other) / max(count(one | other), 1)


def _thin_negatives(outcome: CorpusOutcome, number: int, known: set[Rule]) -> Iterator[str]:
    """Each with the number of responses that it takes the trait from."""
    supported = outcome.found(("traits", number, "positive_evidence"))
    rules = [(path, rule) for path, rule in outcome.rubric.rules() if rule not in known]
    for at, evidence in enumerate(outcome.rubric.traits[number].negative_evidence):
        place = ("traits", number, "negative_evidence", at)
        overridden = outcome.found(place) & supported
        own = [(path, rule) for path, rule in rules if path[:EVIDENCE] == place]
        is_new = len(own) == sum(map(len, evidence.equations))
        if is_new and len(evidence.equations) > 1 and count(overridden) < _FEW_OVERRIDDEN:
            yield f"{evidence.name} ({count(overridden)})"
            continue
        for path, rule in own:
            if (size := count(outcome.found(path) & overridden)) < _FEW_OVERRIDDEN:
                yield f"{in_plain_words(rule)} ({size})"
