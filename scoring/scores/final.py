"""Works out final scores. Call it, under the item's lock, after changing a rating, an estimate or the rubric."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from scoring.db.bulk import as_if_read, batched, insert_rows, replace_rows
from scoring.db.prepared import Update, prepared_update
from scoring.engine.points import Score
from scoring.models import Estimate, FinalScore, Item, MachineScore, Rating, Response

Source = FinalScore.Source
_PRECEDENCE = {source: rank for rank, source in enumerate(Source.values)}
_FINAL_FIELDS = ("response", "source", "score", "code", "is_provisional", "rating", "machine")


class _Final(NamedTuple):
    """The fields of a `FinalScore`, in their order."""

    source: str
    score: Score | None
    code: str
    is_provisional: bool
    rating_id: int | None
    machine_id: int | None


class EstimateValues(NamedTuple):
    """The fields of an `Estimate`."""

    cluster: int
    score: Score | None
    is_uncertain: bool
    basis: str = ""
    flag: str = ""


def refresh_finals(item: Item, response_ids: Iterable[int] | None = None) -> None:
    """For some responses, or for all of the item's. Only rows that change are written."""
    if response_ids is None:
        response_ids = list(item.current_responses().values_list("pk", flat=True))
    for ids in batched(response_ids):
        _refresh(item, ids, _guesses(ids))


def _refresh(item: Item, ids: list[int], guesses: Mapping[int, EstimateValues]) -> None:
    ratings = _deciding_ratings(ids)
    machine = MachineScore.objects.filter(version=item.version_id, response__among=ids)
    machine_scores = {response: (pk, score) for response, pk, score in machine.values_list("response", "pk", "score")}
    rows = FinalScore.objects.filter(pk__among=ids).values_list("pk", *_Final._fields)
    stored = {row[0]: _Final._make(row[1:]) for row in rows}
    finals = {pk: _final(ratings.get(pk), machine_scores.get(pk), guesses.get(pk)) for pk in ids}
    if any(pk not in stored or stored[pk].rating_id != final.rating_id for pk, final in finals.items()):
        _restamp(item)
    changed = [(pk, *final) for pk, final in finals.items() if final != stored.get(pk)]
    replace_rows(FinalScore, _FINAL_FIELDS, changed, changed_at=timezone.now())


def first_finals(item: Item, machine_scores: Mapping[int, MachineScore | None]) -> dict[int, FinalScore]:
    """`refresh_finals` for responses that this transaction has made, of which only the rubric can know anything.

    Both what it takes and what it returns are by response id.
    """
    now = timezone.now()
    rows, finals = [], {}
    for pk, machine in machine_scores.items():
        final = _final(None, (machine.pk, machine.score) if machine else None, None)
        rows.append((pk, *final))
        finals[pk] = as_if_read(FinalScore, pk, *final, now, False)
        FinalScore.machine.field.set_cached_value(finals[pk], machine)
    insert_rows(FinalScore, _FINAL_FIELDS, rows, changed_at=now)
    _restamp(item)
    return finals


def take_machine_scores(item: Item) -> None:
    """`refresh_finals` when only the rubric's scores have changed, in a few statements however large the item is."""
    machine = MachineScore.objects.filter(version=item.version_id, response=OuterRef("pk"))
    behind = FinalScore.objects.filter(
        Exists(machine.exclude(pk=Coalesce(OuterRef("machine"), 0))), pk__in=item.current_responses().values("pk")
    )
    taken = {"machine": machine.values("pk"), "changed_at": timezone.now()}
    is_scored = Exists(machine.exclude(score=None))
    behind.filter(rating=None).update(
        source=Case(When(is_scored, Value(Source.RUBRIC)), default=Value(Source.NONE)),
        score=machine.values("score"),
        is_provisional=~(is_scored & Exists(Estimate.objects.filter(pk=OuterRef("pk"), is_uncertain=False))),
        **taken,
    )
    behind.update(**taken)
    late = item.current_responses().exclude(final__machine__version=item.version_id)
    refresh_finals(item, list(late.values_list("pk", flat=True)))


def record_estimates(item: Item, guesses: Mapping[int, EstimateValues]) -> None:
    """By response id."""
    for ids in batched(guesses):
        stored = _guesses(ids)
        if changed := [pk for pk in ids if stored.get(pk) != guesses[pk]]:
            replace_rows(Estimate, ["response", *EstimateValues._fields], [(pk, *guesses[pk]) for pk in changed])
            _refresh(item, changed, guesses)


def spread_decision(rating: Rating, response_ids: QuerySet[Any, Any]) -> None:
    """`refresh_finals` for the responses that a new cluster decision covers, in one statement however many they are."""
    weaker = Source.values[_PRECEDENCE[Source.CLUSTER] :]
    FinalScore.objects.filter(pk__in=response_ids, source__in=weaker).update(
        source=Source.CLUSTER,
        score=rating.score,
        code=rating.code,
        is_provisional=False,
        rating=rating,
        changed_at=timezone.now(),
    )
    Estimate.objects.filter(pk__in=response_ids, is_uncertain=True).update(is_uncertain=False)
    _restamp(rating.response.item)


def start_finals(response_ids: Iterable[int], imported: Mapping[int, tuple[Any, ...]]) -> None:
    """`refresh_finals` for responses that are being imported. `imported` has their rating's id, score and code."""
    scored, unscored = (Source.IMPORTED.value, False), (Source.NONE.value, True, None, None, "")
    rows = ((pk, *scored, *imported[pk]) if pk in imported else (pk, *unscored) for pk in response_ids)
    fields = ["response", "source", "is_provisional", "rating", "score", "code"]
    insert_rows(FinalScore, fields, rows, changed_at=timezone.now())


def announce_finals(item: Item, responses: QuerySet[Response]) -> None:
    """These responses were hidden, so to everyone else their final scores are new now."""
    FinalScore.objects.filter(pk__in=responses.values("pk")).update(changed_at=timezone.now())
    _restamp(item)


def mark_uncertain(response_ids: QuerySet[Any, Any], is_uncertain: bool) -> None:
    """Their cluster has turned yellow, or no longer is. Their scores stay."""
    Estimate.objects.filter(pk__in=response_ids, is_uncertain=not is_uncertain).update(is_uncertain=is_uncertain)
    FinalScore.objects.filter(
        pk__in=response_ids,
        source__in=(Source.CLUSTER, Source.RUBRIC, Source.INFERRED),
        is_provisional=not is_uncertain,
    ).update(is_provisional=is_uncertain, changed_at=timezone.now())


def _restamp(item: Item) -> None:
    item.labels_stamp = uuid4()
    _set_labels_stamp(item.pk, item.labels_stamp)


@prepared_update
def _set_labels_stamp(item_id: int, stamp: UUID) -> Update:
    return Update(Item.objects.filter(pk=item_id), {"labels_stamp": stamp})


def _guesses(ids: list[int]) -> dict[int, EstimateValues]:
    return {
        pk: EstimateValues(*rest)
        for pk, *rest in Estimate.objects.filter(pk__among=ids).values_list("pk", *EstimateValues._fields)
    }


def _deciding_ratings(ids: list[int]) -> dict[int, _Final]:
    """For each response, the latest active rating from the strongest source."""
    active, fields = Rating.objects.active().filter(is_second=False), ("pk", "source", "score", "code")
    own = active.filter(response__among=ids).exclude(source=Source.CLUSTER).values_list("response", *fields)
    covering = active.filter(coverage__response__among=ids, coverage__withdrawn_at=None)
    spread = covering.values_list("coverage__response", *fields)
    weakest_first = sorted([*own, *spread], key=lambda row: (-_PRECEDENCE[row[2]], row[1]))
    return {
        response: _Final(source, score, code, False, pk, None) for response, pk, source, score, code in weakest_first
    }


def _final(rated: _Final | None, machine: tuple[int, Score | None] | None, guess: EstimateValues | None) -> _Final:
    machine_id, machine_score = machine or (None, None)
    if rated:
        is_questioned = rated.source == Source.CLUSTER and guess is not None and guess.is_uncertain
        return rated._replace(machine_id=machine_id, is_provisional=is_questioned)
    is_provisional = guess is None or guess.is_uncertain
    if machine_score is not None:
        return _Final(Source.RUBRIC, machine_score, "", is_provisional, None, machine_id)
    # Where the rubric failed, the response waits for a rater: a failure never becomes a score.
    if not machine and guess and guess.score is not None:
        return _Final(Source.INFERRED, guess.score, "", is_provisional, None, None)
    return _Final(Source.NONE, None, "", True, None, machine_id)


class FinalsSummary(NamedTuple):
    total: int
    provisional: int
    by_source: list[tuple[FinalScore.Source, int]]
    by_score: list[tuple[Score, int]]

    @property
    def settled(self) -> int:
        return self.total - self.provisional


def summarise_finals(item: Item) -> FinalsSummary:
    finals = FinalScore.objects.filter(response__item=item, response__is_current=True)
    rows = list(finals.values_list("source", "score", "is_provisional").annotate(n=Count("pk")))
    by_source = [(source, sum(count for own, *_, count in rows if own == source)) for source in Source]
    return FinalsSummary(
        total=sum(row[-1] for row in rows),
        provisional=sum(count for *_, is_provisional, count in rows if is_provisional),
        by_source=[pair for pair in by_source if pair[1]],
        by_score=[(score, sum(count for _, own, _, count in rows if own == score)) for score in item.scale],
    )
