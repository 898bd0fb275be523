"""Works out final scores. Call it, under the item's lock, after changing a rating, an estimate or the rubric."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from scoring.db.bulk import as_if_read, batched, insert_rows, replace_rows
from scoring.db.prepared import Update, prepared_update
from scoring.db.prepared_values import IdSet, id_set, prepared_values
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
    among = id_set(ids)
    ratings = _deciding_ratings(among)
    machine = _machine_scores(item.version_id, among) if item.version_id else []
    machine_scores = {response: (pk, score) for response, pk, score in machine}
    stored = {row[0]: _Final._make(row[1:]) for row in _stored_finals(among)}
    finals = {pk: _final(ratings.get(pk), machine_scores.get(pk), guesses.get(pk)) for pk in ids}
    if any(pk not in stored or stored[pk].rating_id != final.rating_id for pk, final in finals.items()):
        _restamp(item)
    changed = [(pk, *final) for pk, final in finals.items() if final != stored.get(pk)]
    replace_rows(FinalScore, _FINAL_FIELDS, changed, changed_at=timezone.now())


@prepared_values
def _machine_scores(version_id: int, ids: IdSet) -> QuerySet[MachineScore, tuple[int, int, Score | None]]:
    return MachineScore.objects.filter(version=version_id, response__any_of=ids).values_list("response", "pk", "score")


@prepared_values
def _stored_finals(ids: IdSet) -> QuerySet[FinalScore, tuple[Any, ...]]:
    return FinalScore.objects.filter(pk__any_of=ids).values_list("pk", *_Final._fields)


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
        is_provisional=~(Exists(Estimate.objects.filter(pk=OuterRef("pk"), is_uncertain=False)) & is_scored),
        **taken,
    )
    behind.exclude(rating=None).update(**taken)
    late = item.current_responses().exclude(final__machine__version=item.version_id)
    refresh_finals(item, list(late.values_list("pk", flat=True)))


def record_estimates(item: Item, guesses: Mapping[int, EstimateValues]) -> None:
    """By response id."""
    for ids in batched(guesses):
        stored = _guesses(ids)
        if changed := [pk for pk in ids if stored.get(pk) != guesses[pk]]:
            replace_rows(Estimate, ["response", *EstimateValues._fields], [(pk, *guesses[pk]) for pk in changed])
            # An estimate changes nothing of a rubric's score but whether it is provisional.
            by_rubric = set(_scored_by_rubric(id_set(changed)))
            for is_uncertain in {guesses[pk].is_uncertain for pk in by_rubric}:
                alike = id_set(pk for pk in by_rubric if guesses[pk].is_uncertain == is_uncertain)
                _set_provisional(alike, is_uncertain, timezone.now())
            if others := [pk for pk in changed if pk not in by_rubric]:
                _refresh(item, others, guesses)


@prepared_values
def _scored_by_rubric(ids: IdSet) -> QuerySet[FinalScore, int]:
    return FinalScore.objects.filter(pk__any_of=ids, source=Source.RUBRIC).values_list("pk", flat=True)


def spread_decision(rating: Rating, response_ids: IdSet) -> None:
    """`refresh_finals` for the responses that a new cluster decision covers, in one statement however many they are."""
    _take_decision(response_ids, rating.pk, rating.code, timezone.now())
    _set_uncertain(response_ids, False)
    _restamp(rating.response.item)


@prepared_update
def _take_decision(ids: IdSet, rating_id: int, code: str, now: datetime) -> Update:
    weaker = Source.values[_PRECEDENCE[Source.CLUSTER] :]
    score = Subquery(Rating.objects.filter(pk=rating_id).values("score"))
    decided = {"source": Source.CLUSTER, "score": score, "code": code, "rating": rating_id, "is_provisional": False}
    return _change(FinalScore.objects.filter(pk__any_of=ids, source__in=weaker), decided, now)


def _change(finals: QuerySet[FinalScore], values: dict[str, Any], now: datetime) -> Update:
    """A prepared update passes by `FinalScoreQuerySet.update`, so this one tells the feed of changes itself."""
    return Update(finals, values | {"changed_at": now, "is_announced": False})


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
    mark_uncertain_among(id_set(response_ids.values_list("response", flat=True)), is_uncertain)


def mark_uncertain_among(response_ids: IdSet, is_uncertain: bool) -> None:
    """`mark_uncertain`, given the ids."""
    _set_uncertain(response_ids, is_uncertain)
    _set_provisional(response_ids, is_uncertain, timezone.now())


@prepared_update
def _set_uncertain(ids: IdSet, is_uncertain: bool) -> Update:
    others = Estimate.objects.filter(pk__any_of=ids).exclude(is_uncertain=is_uncertain)
    return Update(others, {"is_uncertain": is_uncertain})


@prepared_update
def _set_provisional(ids: IdSet, is_provisional: bool, now: datetime) -> Update:
    finals = FinalScore.objects.filter(pk__any_of=ids, source__in=(Source.CLUSTER, Source.RUBRIC, Source.INFERRED))
    return _change(finals.exclude(is_provisional=is_provisional), {"is_provisional": is_provisional}, now)


def _restamp(item: Item) -> None:
    item.labels_stamp = uuid4()
    _set_labels_stamp(item.pk, item.labels_stamp)


@prepared_update
def _set_labels_stamp(item_id: int, stamp: UUID) -> Update:
    return Update(Item.objects.filter(pk=item_id), {"labels_stamp": stamp})


def _guesses(ids: list[int]) -> dict[int, EstimateValues]:
    return {pk: EstimateValues(*rest) for pk, *rest in _stored_estimates(id_set(ids))}


@prepared_values
def _stored_estimates(ids: IdSet) -> QuerySet[Estimate, tuple[Any, ...]]:
    return Estimate.objects.filter(pk__any_of=ids).values_list("pk", *EstimateValues._fields)


def _deciding_ratings(ids: IdSet) -> dict[int, _Final]:
    """For each response, the latest active rating from the strongest source."""
    weakest_first = sorted(_active_ratings(ids), key=lambda row: (-_PRECEDENCE[row[2]], row[1]))
    return {
        response: _Final(source, score, code, False, pk, None) for response, pk, source, score, code in weakest_first
    }


@prepared_values
def _active_ratings(ids: IdSet) -> QuerySet[Rating, tuple[Any, ...]]:
    active, fields = Rating.objects.active().filter(is_second=False), ("pk", "source", "score", "code")
    own = active.filter(response__any_of=ids).exclude(source=Source.CLUSTER).values_list("response", *fields)
    covering = active.filter(coverage__response__any_of=ids, coverage__withdrawn_at=None)
    return own.union(covering.values_list("coverage__response", *fields), all=True)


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
