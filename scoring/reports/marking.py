"""What any version of a rubric makes of responses, whether or not it was in use when they came."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scoring.batches import batched
from scoring.engine.scorer import Result
from scoring.machine_scores import results_of, scorer_for
from scoring.models import Item, RubricVersion


class Marked(NamedTuple):
    score: int | None
    flag: str
    traits: Mapping[str, int]


def stored_marks(version: RubricVersion, partition: str) -> dict[int, Marked]:
    stored = version.machine_scores.filter(response__is_current=True, response__partition=partition)
    return {pk: Marked(*rest) for pk, *rest in stored.values_list("response", *Marked._fields)}


def marks(item: Item, version: RubricVersion, partition: str, ids: Sequence[int]) -> list[Marked]:
    """Scores that are not stored are worked out here. Only the scoring job stores any."""
    known = stored_marks(version, partition)
    if missing := [pk for pk in ids if pk not in known]:
        known |= _score(item, version, missing)
    return [known[pk] for pk in ids]


def _score(item: Item, version: RubricVersion, ids: Sequence[int]) -> dict[int, Marked]:
    responses = [response for own in batched(ids) for response in item.responses.filter(pk__in=own)]
    results = results_of(scorer_for(version.any_rubric), responses)
    return {
        response.pk: Marked(result.score, result.flag, result.traits if isinstance(result, Result) else {})
        for response, result in zip(responses, results, strict=True)
    }
