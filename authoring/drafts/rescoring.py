"""Scoring an item again after an upgrade of the scoring engine, and counting beforehand what that would change."""

import time
from collections import Counter
from dataclasses import dataclass, field

from django.db import transaction

from authoring.drafts.drafts import pins_as_data, pins_of
from authoring.editor.word_order import as_published
from authoring.models import VersionPins
from scoring.engine.any_rubric import AnyRubric, make_scorer, require_any_usable
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import ENGINE_VERSION
from scoring.models import Item, RubricVersion, User
from scoring.scores.machine import results_of
from scoring.scores.publish import add_version, earlier_engine

_BATCH = 500
_SECONDS_AT_A_TIME = 1.5


@dataclass
class ChangeCount:
    """How far the comparison of a version's stored scores with the present engine's has come."""

    last_response: int = 0
    compared: int = 0
    moves: Counter[tuple[Score | None, Score | None]] = field(default_factory=Counter)
    """How many responses go from one score to another."""
    is_done: bool = False


def outdated_version(item: Item) -> RubricVersion | None:
    """The version in use, if an earlier engine gave its scores."""
    return item.version if item.version and earlier_engine(item.version) else None


def count_more_changes(version: RubricVersion, count: ChangeCount) -> None:
    """Carries a count on for a moment, over held-out responses too. It stores nothing."""
    scorer = make_scorer(_rubric_to_score_with(version))
    deadline = time.monotonic() + _SECONDS_AT_A_TIME
    while not count.is_done:
        later = version.item.current_responses().filter(pk__gt=count.last_response)
        responses = list(later.order_by("pk")[:_BATCH])
        stored = dict(version.machine_scores.filter(response__in=responses).values_list("response", "score"))
        scored = [response for response in responses if response.pk in stored]
        for response, result in zip(scored, results_of(scorer, scored), strict=True):
            if result.score != stored[response.pk]:
                count.moves[stored[response.pk], result.score] += 1
        count.compared += len(scored)
        count.last_response = responses[-1].pk if responses else count.last_response
        count.is_done = len(responses) < _BATCH
        if time.monotonic() > deadline:
            return


@transaction.atomic
def score_again(*, item: Item, user: User) -> RubricVersion:
    """Publishes the rubric in use, with its pins, as the next version. The earlier scores stay with their own."""
    item.lock()
    if not (version := outdated_version(item)):
        raise InputError("This item has no scores in use from an earlier engine.")
    if (latest := item.versions.first()) != version:
        raise InputError(f"The item has {latest} already, which takes over once it has scored every response.")
    require_any_usable(version.any_rubric, probe_patterns=True)
    rubric = _rubric_to_score_with(version)
    note = f"{str(version).capitalize()}, scored again by engine {ENGINE_VERSION}"
    added = add_version(item=item, rubric=rubric, user=user, note=note)
    VersionPins.objects.create(version=added, pinned=pins_as_data(pins_of(version)))
    item.drafts.filter(base_version=version.number).update(base_version=added.number)
    return added


def _rubric_to_score_with(version: RubricVersion) -> AnyRubric:
    rubric = version.any_rubric
    if not isinstance(rubric, Rubric):
        return rubric
    return as_published(rubric, version.item, pins_of(version))
