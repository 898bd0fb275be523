"""Takes responses from a test-delivery system, and scores them while it waits."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from scoring.db.bulk import batched
from scoring.engine.any_rubric import AnyResult
from scoring.engine.errors import InputError
from scoring.engine.parts.division import with_part_columns
from scoring.engine.parts.names import part_in_column
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spans import Span, same_answer
from scoring.engine.text import shortened
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, MachineScore, Response, RubricVersion, User
from scoring.scores.final import refresh_finals
from scoring.scores.held_out import HELD_OUT_SHARE
from scoring.scores.machine import machine_score, results_of, scorer_of
from scoring.scores.review_status import with_scores


@dataclass(frozen=True)
class Posted:
    item: Item
    key: str
    text: str = ""
    spans: Sequence[Span] = ()
    language: str = ""
    """If empty, that of the revision before, or else the default."""
    student_id: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    revision: int | None = None
    """The sender's own count. With it, a late copy of an earlier text cannot replace a later one."""


class DeliveryOutcome(StrEnum):
    CREATED = "created"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    STALE = "stale"
    """A later revision was there already, so nothing was stored."""


class Delivered(NamedTuple):
    outcome: DeliveryOutcome
    response: Response
    """The current revision, with its final score."""
    result: AnyResult | None
    """By the rubric in use. None if there is none, or if what was posted is stale."""
    ignored: list[str]
    """The fields in which an unchanged response differs from the stored one, which is left as it was."""


class ClashError(InputError):
    """A posted response contradicts a stored one, or another in its batch."""

    def __init__(self, place: int, name: str, message: str) -> None:
        super().__init__(message)
        self.place, self.name = place, name


class _Results:
    """Remembers what a delivery has scored, so that the work can be done before any lock is taken."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], AnyResult] = {}

    def of(self, version: RubricVersion, responses: Sequence[Response]) -> list[AnyResult]:
        keys = [(version.pk, each.text, each.language, repr((each.spans, each.attributes))) for each in responses]
        missing = {key: each for key, each in zip(keys, responses, strict=True) if key not in self._known}
        self._known.update(zip(missing, results_of(scorer_of(version), list(missing.values())), strict=True))
        return [self._known[key] for key in keys]


def deliver_responses(*, user: User, posted: Sequence[Posted]) -> list[Delivered]:
    """All are stored, or none. They may be for several items of one project."""
    by_item: dict[Item, dict[int, Posted]] = defaultdict(dict)
    for place, each in enumerate(posted):
        by_item[each.item][place] = each
    results = _Results()
    for item, own in by_item.items():
        if item.version:
            results.of(item.version, [as_response(_with_parts_as_text(each)) for each in own.values()])
    delivered: dict[int, Delivered] = {}
    with transaction.atomic():
        # In the order in which an import locks them, so that neither waits for the other in a ring.
        for item in Item.objects.filter(pk__in=[each.pk for each in by_item]):
            item.lock()
            delivered |= _deliver(item, by_item[item], user, results)
    return [delivered[place] for place in range(len(posted))]


def as_response(posted: Posted, old: Response | None = None) -> Response:
    """Not yet saved. A revision keeps whatever it does not state afresh."""
    return Response(
        item=posted.item,
        key=posted.key,
        revision=posted.revision or (old.revision + 1 if old else 1),
        student_id=posted.student_id or (old.student_id if old else ""),
        text=posted.text,
        spans=[list(span) for span in posted.spans],
        language=posted.language or (old.language if old else DEFAULT_LANGUAGE),
        attributes={**(old.attributes if old else {}), **posted.attributes},
        partition=old.partition if old else _drawn_partition(posted),
    )


def _with_parts_as_text(posted: Posted, old: Response | None = None) -> Posted:
    """As in a file, a response that comes only in parts has them as its text, which is what raters read."""
    if posted.text.strip() or posted.spans or not any(map(part_in_column, posted.attributes)):
        return posted
    attributes = {**(old.attributes if old else {}), **posted.attributes}
    return replace(posted, text=with_part_columns("", tuple(attributes.items())))


def _drawn_partition(posted: Posted) -> str:
    """By the id alone. To top the share up exactly, as an import does, every post would count the whole item."""
    draw = hashlib.sha256(f"{posted.item.project.seed}\n{posted.item.key}\n{posted.key}".encode()).digest()[0] / 256
    return Response.Partition.HELD_OUT if draw < HELD_OUT_SHARE else Response.Partition.DEVELOPMENT


def _deliver(item: Item, posted: Mapping[int, Posted], user: User, results: _Results) -> dict[int, Delivered]:
    """The caller holds the item's lock, so of two equal posts the second finds the first."""
    current = {
        response.key: response
        for keys in batched({each.key for each in posted.values()})
        for response in item.current_responses().filter(key__in=keys)
    }
    posted = {place: _with_parts_as_text(sent, current.get(sent.key)) for place, sent in posted.items()}
    outcomes, fresh, replaced = {}, {}, []
    for place, each in posted.items():
        old = current.get(each.key)
        outcomes[place] = outcome = _outcome(place, each, old)
        if outcome is DeliveryOutcome.REVISED and each.key in fresh:
            raise ClashError(
                place, "response_id", f'"{shortened(each.key)}" is in the batch twice, with other content.'
            )
        if outcome in (DeliveryOutcome.CREATED, DeliveryOutcome.REVISED):
            current[each.key] = fresh[each.key] = as_response(each, old)
            replaced += [old.pk] if old else []
    for ids in batched(replaced):
        Response.objects.filter(pk__in=ids).update(is_current=False)
    Response.objects.bulk_create(fresh.values(), batch_size=1000)
    repeated = {posted[place].key for place, outcome in outcomes.items() if outcome is DeliveryOutcome.UNCHANGED}
    for ids in batched(current[key].pk for key in repeated if current[key].batch_id):
        # The sender is told that these are stored, so undoing the import that brought them must leave them.
        Response.objects.filter(pk__in=ids).update(batch=None)

    responses = list(current.values())
    in_use = _store_scores(item, responses, results)
    refresh_finals(item, [each.pk for each in responses])
    if fresh:
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user, delay=settings.MPT_API_CLUSTER_DELAY_SECONDS)
    stored = with_scores(Response.objects.all()).in_bulk([each.pk for each in responses])
    delivered = {}
    for place, each in posted.items():
        outcome, response = outcomes[place], stored[current[each.key].pk]
        result = None if outcome is DeliveryOutcome.STALE else in_use.get(response.pk)
        if (
            result and item.version and each.text not in ("", response.text)
        ):  # Other line ends move the explanation's spans.
            as_sent = copy(response)
            as_sent.text = each.text
            [result] = results.of(item.version, [as_sent])
        ignored = _ignored(each, response) if outcome is DeliveryOutcome.UNCHANGED else []
        delivered[place] = Delivered(outcome, response, result, ignored)
    return delivered


def _outcome(place: int, posted: Posted, old: Response | None) -> DeliveryOutcome:
    if not old:
        return DeliveryOutcome.CREATED
    name = f'"{shortened(posted.key)}"'
    if posted.student_id and old.student_id not in ("", posted.student_id):
        raise ClashError(place, "student_id", f"The id {name} is that of another student's response to this item.")
    is_same = same_answer(old.text, old.spans, posted.text, posted.spans)
    if posted.revision is None:
        return DeliveryOutcome.UNCHANGED if is_same else DeliveryOutcome.REVISED
    if posted.revision != old.revision:
        return DeliveryOutcome.REVISED if posted.revision > old.revision else DeliveryOutcome.STALE
    if not is_same:
        raise ClashError(place, "revision", f"Revision {old.revision} of {name} is there already, with other content.")
    return DeliveryOutcome.UNCHANGED


def _ignored(posted: Posted, stored: Response) -> list[str]:
    differs = {
        "language": posted.language not in ("", stored.language),
        "student_id": posted.student_id not in ("", stored.student_id),
        "attributes": not posted.attributes.items() <= stored.attributes.items(),
    }
    return [name for name, is_other in differs.items() if is_other]


def _store_scores(item: Item, responses: list[Response], results: _Results) -> dict[int, AnyResult]:
    """Gives those of the version in use, by response.

    Later versions score them too: the job that will put one in use may have made its list of responses already.
    """
    in_use = {}
    for version in item.versions.filter(pk__gte=item.version_id or 0).defer("content"):
        own = dict(zip(responses, results.of(version, responses), strict=True))
        scores = [machine_score(response, version, result) for response, result in own.items()]
        MachineScore.objects.bulk_create(scores, batch_size=1000, ignore_conflicts=True)
        if version.pk == item.version_id:
            in_use = {response.pk: result for response, result in own.items()}
    return in_use
