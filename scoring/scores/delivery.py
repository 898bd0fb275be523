"""Takes responses from a test-delivery system, and scores them while it waits."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from scoring.db.bulk import batched, insert_rows, new_ids
from scoring.db.prepared import prepared
from scoring.engine.errors import InputError
from scoring.engine.explanation_data import ExplanationPayload
from scoring.engine.parts.division import with_part_columns
from scoring.engine.parts.names import part_in_column
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spans import Span, same_answer
from scoring.engine.text import shortened
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, MachineScore, Response, RubricVersion, User
from scoring.scores.final import first_finals, refresh_finals
from scoring.scores.held_out import HELD_OUT_SHARE
from scoring.scores.machine import first_machine_scores, results_of, scorer_of, store_machine_scores
from scoring.scores.machine_values import MachineValues, machine_values
from scoring.scores.review_status import with_first_score, with_scores

_PLAIN_FIELDS = ("id", "key", "revision", "student_id", "text", "language", "partition")
_PLAIN_VALUES = attrgetter(*_PLAIN_FIELDS)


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
    explanation: ExplanationPayload | None
    """By the rubric in use. None if there is none, or if what was posted is stale."""
    ignored: list[str]
    """The fields in which an unchanged response differs from the stored one, which is left as it was."""


class ClashError(InputError):
    """A posted response contradicts a stored one, or another in its batch."""

    def __init__(self, place: int, name: str, message: str) -> None:
        super().__init__(message)
        self.place, self.name = place, name


class _Scored(NamedTuple):
    explanation: ExplanationPayload
    values: MachineValues


class _Results:
    """Remembers what a delivery has scored, so that the work can be done before any lock is taken."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], _Scored] = {}

    def of(self, version: RubricVersion, responses: Sequence[Response]) -> list[_Scored]:
        keys = [(version.pk, sent.text, sent.language, repr((sent.spans, sent.attributes))) for sent in responses]
        missing = {key: sent for key, sent in zip(keys, responses, strict=True) if key not in self._known}
        if missing:
            for key, result in zip(missing, results_of(scorer_of(version), list(missing.values())), strict=True):
                explanation = result.as_data()
                self._known[key] = _Scored(explanation, machine_values(result, explanation["text"]))
        return [self._known[key] for key in keys]


def deliver_responses(*, user: User, posted: Sequence[Posted]) -> list[Delivered]:
    """All are stored, or none. They may be for several items of one project."""
    by_item: dict[Item, dict[int, Posted]] = defaultdict(dict)
    for place, sent in enumerate(posted):
        by_item[sent.item][place] = sent
    results = _Results()
    as_new = [as_response(_with_parts_as_text(sent)) for sent in posted]
    for item, places in by_item.items():
        if item.version:
            results.of(item.version, [as_new[place] for place in places])
    delivered: dict[int, Delivered] = {}
    with transaction.atomic():
        # In the order in which an import locks them, so that neither waits for the other in a ring.
        for item in sorted(by_item, key=attrgetter("pk")):
            delivered |= _deliver(_locked_copy(item), by_item[item], as_new, user, results)
    return [delivered[place] for place in range(len(posted))]


def _locked_copy(item: Item) -> Item:
    """Locking reloads an item, and the caller's would then have to fetch its project and its version again."""
    locked = copy(item)
    locked.lock()
    return locked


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


def _deliver(
    item: Item, posted: Mapping[int, Posted], as_new: Sequence[Response], user: User, results: _Results
) -> dict[int, Delivered]:
    """The caller holds the item's lock, so of two equal posts the second finds the first.

    `as_new` has, by place, each response as it is to be stored if its id is new.
    """
    keys = {sent.key for sent in posted.values()}
    current = {response.key: response for some in batched(keys) for response in _current_responses(item.pk, some)}
    posted = {place: _with_parts_as_text(sent, current.get(sent.key)) for place, sent in posted.items()}
    outcomes, fresh, replaced = {}, {}, []
    for place, sent in posted.items():
        old = current.get(sent.key)
        outcomes[place] = outcome = _outcome(place, sent, old)
        if outcome is DeliveryOutcome.REVISED and sent.key in fresh:
            raise ClashError(
                place, "response_id", f'"{shortened(sent.key)}" is in the batch twice, with other content.'
            )
        if outcome in (DeliveryOutcome.CREATED, DeliveryOutcome.REVISED):
            current[sent.key] = fresh[sent.key] = as_response(sent, old) if old else as_new[place]
            replaced += [old.pk] if old else []
    for ids in batched(replaced):
        Response.objects.filter(pk__in=ids).update(is_current=False)
    repeated = {posted[place].key for place, outcome in outcomes.items() if outcome is DeliveryOutcome.UNCHANGED}
    for ids in batched(current[key].pk for key in repeated if current[key].batch_id):
        # The sender is told that these are stored, so undoing the import that brought them must leave them.
        Response.objects.filter(pk__in=ids).update(batch=None)

    # Later versions score them too: the job that will put one in use may have made its list of responses already.
    versions = _versions_from(item.pk, item.version_id or 0)
    if kept := [response for key, response in current.items() if key not in fresh]:
        current |= {response.key: response for response in _brought_up_to_date(item, kept, versions, results)}
    if fresh:
        _store(item, list(fresh.values()), versions, results)
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user, delay=settings.MPT_API_CLUSTER_DELAY_SECONDS)

    places = [place for place, outcome in outcomes.items() if outcome is not DeliveryOutcome.STALE]
    explanations = {}
    if in_use := next((version for version in versions if version.pk == item.version_id), None):
        as_sent = [_with_line_ends_of(posted[place], current[posted[place].key]) for place in places]
        explanations = dict(zip(places, (scored.explanation for scored in results.of(in_use, as_sent)), strict=True))
    delivered = {}
    for place, sent in posted.items():
        outcome, response = outcomes[place], current[sent.key]
        ignored = _ignored(sent, response) if outcome is DeliveryOutcome.UNCHANGED else []
        delivered[place] = Delivered(outcome, response, explanations.get(place), ignored)
    return delivered


@prepared
def _current_responses(item_id: int, keys: list[str]) -> QuerySet[Response]:
    return Response.objects.filter(item=item_id, is_current=True, key__in=keys)


@prepared
def _versions_from(item_id: int, first_id: int) -> QuerySet[RubricVersion]:
    return RubricVersion.objects.filter(item=item_id, pk__gte=first_id).defer("content")


def _with_line_ends_of(posted: Posted, stored: Response) -> Response:
    """Other line ends make no revision, but they move the explanation's spans."""
    if posted.text in ("", stored.text):
        return stored
    as_sent = copy(stored)
    as_sent.text = posted.text
    return as_sent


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


def _store(item: Item, responses: list[Response], versions: list[RubricVersion], results: _Results) -> None:
    """Stores new responses, and gives them their ids and scores. Nothing need be read back."""
    for pk, response in zip(new_ids(Response, len(responses)), responses, strict=True):
        response.pk = pk
    rows = ((*_PLAIN_VALUES(new), json.dumps(new.spans), json.dumps(new.attributes)) for new in responses)
    insert_rows(Response, [*_PLAIN_FIELDS, "spans", "attributes"], rows, item_id=item.pk)
    in_use: Mapping[int, MachineScore] = {}
    for version in versions:
        stored = first_machine_scores(version, _values_by_id(version, responses, results))
        if version.pk == item.version_id:
            in_use = stored
    finals = first_finals(item, {response.pk: in_use.get(response.pk) for response in responses})
    for response in responses:
        with_first_score(response, finals[response.pk])


def _brought_up_to_date(
    item: Item, responses: list[Response], versions: list[RubricVersion], results: _Results
) -> Iterable[Response]:
    """Responses that were there already, with their scores. Those of a recent import may have had none yet."""
    for response in responses:
        response.item = item
    for version in versions:
        scores = _values_by_id(version, responses, results)
        store_machine_scores(version, {pk: values.as_stored() for pk, values in scores.items()})
    ids = [response.pk for response in responses]
    refresh_finals(item, ids)
    return with_scores(item.responses.all()).in_bulk(ids).values()


def _values_by_id(version: RubricVersion, responses: list[Response], results: _Results) -> dict[int, MachineValues]:
    pairs = zip(responses, results.of(version, responses), strict=True)
    return {response.pk: scored.values for response, scored in pairs}
