"""The job that puts new responses into clusters, and colours and ranks all of an item's clusters afresh."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import QuerySet

from clustering.clusters.assign import dissolve_untouched, place_new_responses
from clustering.clusters.context import context_of
from clustering.clusters.corrections import (
    renew_copies,
    reunite_copies,
    separate_decided_members,
    separate_other_variants,
)
from clustering.clusters.mixed import is_outdated, request_mixed_clusters
from clustering.clusters.pacing import paced_batches, spare_cores
from clustering.clusters.uniform_form import GROUPING_VERSION, ItemForms, basis_of_forms
from clustering.engine.colours import ERROR_LEVELS, Assessment, Colour, Facts, Reason, assess
from clustering.engine.merging import mergeable
from clustering.languages.job import survey_after_scoring
from clustering.models import Check, Cluster, Member, ReviewPlan
from clustering.review.blind_checks import draw_sample
from clustering.review.error_level import RandomSample, send_back_failing
from scoring.db.bulk import large_page_cache, no_wait_for_disk, replace_rows
from scoring.db.prepared_values import IdSet, id_set, prepared_values
from scoring.engine.points import Score
from scoring.engine.sentence_model.model import sentence_model
from scoring.jobs.runner import JobAttempt
from scoring.jobs.turns import Turns
from scoring.models import FinalScore, Item, Rating
from scoring.scores.final import EstimateValues, record_estimates
from scoring.scores.human import INDEPENDENT
from scoring.scores.question_columns import judge_columns, store_grounds
from scoring.scores.second_opinion import opinions_on

_RANKED = 200
"""In each language. Raters get no further before the next ranking, and storing every rank would rewrite every row."""
_LARGE = 25_000
_MANY_NEW = 5_000
_holding_a_large_item = Turns()
_NO_ESTIMATE = (None,) * len(EstimateValues._fields)


class _Row(NamedTuple):
    """The fields of a `Cluster` that identify it, and from `size` on those that the job works out."""

    id: int
    number: int
    language: str
    representative: int
    revision: int
    size: int
    unrated: int
    colour: str
    reason: str
    score: Score | None
    rank: int | None
    risk: float | None
    witness: int | None
    similar: tuple[int, ...]


_ASSESSED = _Row._fields[_Row._fields.index("size") :]


@dataclass(slots=True)
class _Stored:
    """A cluster as the job read it."""

    row: _Row
    facts: Facts
    guesses: dict[int, tuple[Any, ...]] = field(default_factory=dict)
    """By member, its `EstimateValues`."""
    decision_id: int | None = None


class _Write(NamedTuple):
    """A cluster's new values, or else a member's new estimate."""

    cluster: _Stored
    values: _Row | None = None
    estimate: tuple[int, EstimateValues] | None = None


def refresh_clusters(run: JobAttempt) -> None:
    with _room_in_memory(run), large_page_cache(), _with_columns_judged(run):
        _refresh(run)
    survey_after_scoring(item=run.job.item, user=run.job.created_by)


@contextmanager
def _room_in_memory(run: JobAttempt) -> Iterator[None]:
    """One long job at a time in a process. Its threads would otherwise hold several in memory, and be slower."""
    responses = run.job.item.responses
    if not (responses.all()[_LARGE:].exists() or responses.filter(is_current=True, member=None)[_MANY_NEW:].exists()):
        yield
        return
    with run.holding(_holding_a_large_item):
        yield


@contextmanager
def _with_columns_judged(run: JobAttempt) -> Iterator[None]:
    """The job that follows an upgrade leaves the columns to the next, so that opening a project reopens no score."""
    item = run.job.item
    is_upgrade = item.column_grounds is None and is_outdated(item)
    if is_upgrade:
        _set_grounds(run, {})
    elif judge_columns(item) != item.column_grounds:
        with run.committing():
            store_grounds(item)
    yield
    if is_upgrade:
        _set_grounds(run, None)


def _set_grounds(run: JobAttempt, grounds: dict[str, str] | None) -> None:
    with run.committing():
        run.job.item.column_grounds = grounds
        run.job.item.save(update_fields=["column_grounds"])


def _refresh(run: JobAttempt) -> None:
    plan = ReviewPlan.of(run.job.item)
    basis = basis_of_forms(run.job.item)
    dissolved = {}
    if plan.wants_regrouping or basis != plan.basis:
        dissolved = dissolve_untouched(run)
        if basis != plan.basis and run.job.item.column_grounds:
            renew_copies(run)
        if not plan.basis.startswith(GROUPING_VERSION):
            request_mixed_clusters(run)
        ReviewPlan.objects.filter(pk=plan.pk, tolerance=plan.tolerance).update(wants_regrouping=False, basis=basis)
    separate_other_variants(run)
    place_new_responses(run, plan.tolerance, dissolved)
    reunite_copies(run)
    _settle(run, plan)
    while send_back_failing(run.job.item, ReviewPlan.of(run.job.item)):
        _settle(run, plan)


def _settle(run: JobAttempt, plan: ReviewPlan) -> None:
    """Colours the clusters as far as the random sample allows, and draws that from what is then settled."""
    sent_back = {sampled.ground for sampled in RandomSample.of(run.job.item, plan).sent_back}
    if Check.Ground.MEMBER in sent_back:
        separate_decided_members(run)
    run.checkpoint(0.5)
    _recolour(run, None if Check.Ground.COMPUTED in sent_back else plan.error_level)
    draw_sample(run.job.item)


def _recolour(run: JobAttempt, error_level: float | None) -> None:
    """With no `error_level`, nothing is settled without a rater."""
    item = run.job.item
    stored = _read(run)
    clusters = [each for each in stored if each.facts.size]
    facts = [cluster.facts for cluster in clusters]
    model = sentence_model(settings.MPT_EMBEDDING_MODEL)
    context = context_of(item, model.embed)
    assessments = assess(
        facts, item.min_score, error_level or 0, lambda: run.checkpoint(0.7), context=context, cores=spare_cores()
    )
    if model.warning:
        run.result["warning"] = model.warning
    if error_level is None:
        confirmed = _confirmed(item)
        assessments = [
            assessment
            if (cluster.row.id, assessment.score) in confirmed
            else _left_to_a_rater(cluster.facts, assessment)
            for cluster, assessment in zip(clusters, assessments, strict=True)
        ]
    emptied = [
        _Write(each, each.row._replace(size=0, unrated=0, rank=None))
        for each in stored
        if each.row.size and not each.facts.size
    ]
    # The ranks go first, since raters are waiting for them.
    writes = sorted(
        [*emptied, *_writes(clusters, assessments)],
        key=lambda write: not (write.values and (write.values.rank or write.cluster.row.rank)),
    )
    for batch in paced_batches(writes, item):
        run.checkpoint(0.9)
        # Raters would wait for the disk too. After a power cut, the job runs again.
        with no_wait_for_disk(), run.committing():
            _commit(item, batch)


def _confirmed(item: Item) -> set[tuple[int, Score | None]]:
    """The clusters whose score a blind check has confirmed, each with that score. They need not be read again."""
    checks = Check.objects.filter(item=item, kind=Check.Kind.AUDIT, is_disputed=False).exclude(answer=None)
    return set(checks.values_list("cluster", "expected"))


def _left_to_a_rater(facts: Facts, assessment: Assessment) -> Assessment:
    if facts.is_decided or not facts.unrated:
        return assessment
    reason = assessment.reason if assessment.colour is Colour.YELLOW else Reason.UNSURE
    return assessment._replace(colour=Colour.YELLOW, reason=reason, risk=None)


def _read(run: JobAttempt) -> list[_Stored]:
    """Revisions are read first: whatever a rater does to a cluster after that, the job will leave it alone."""
    item, clusters = run.job.item, {}
    shown = ("representative__text", "representative__spans", "representative__attributes")
    forms = ItemForms(item)
    rows = list(item.clusters.order_by("-number").values_list(*_Row._fields, *shown, "is_set_apart", "request"))
    while rows:  # Each row is let go of as it is used.
        *stored, similar, text, spans, attributes, is_set_apart, request = rows.pop()
        run.checkpoint(0.5)
        row = _Row._make([*(sys.intern(cell) if isinstance(cell, str) else cell for cell in stored), tuple(similar)])
        form = forms.of(text, row.language, spans, attributes)
        facts = Facts(form, row.language, is_set_apart=is_set_apart, is_requested=bool(request), text=text)
        clusters[row.id] = _Stored(row, facts)
    opinions = opinions_on(run, progress=0.5)
    decisions = Rating.objects.active().filter(clusters__item=item).order_by("pk")
    for home, pk, score in decisions.values_list("clusters", "pk", "score"):
        if cluster := clusters.get(home):
            cluster.facts.is_decided, cluster.facts.decision, cluster.decision_id = True, score, pk
    rulings = set(Check.objects.filter(item=item).ruled().values_list("decision", flat=True))
    final = (f"response__final__{name}" for name in ("source", "score", "rating", "machine__score", "machine__flag"))
    estimate = (f"response__estimate__{name}" for name in EstimateValues._fields)
    members = Member.objects.filter(cluster__item=item).values_list("pk", "cluster", *final, *estimate)
    for pk, home, source, score, rating_id, by_rubric, flag, *guess in members.order_by("pk").iterator():
        if cluster := clusters.get(home):
            # A member that a person gave a condition code earns no credit.
            human = (item.min_score if score is None else score) if source in INDEPENDENT else None
            cluster.facts.add(human, by_rubric, is_flagged=bool(flag), opinion=opinions.get(pk))
            is_later = source == FinalScore.Source.IMPORTED and cluster.decision_id and rating_id > cluster.decision_id
            if is_later and cluster.decision_id not in rulings:
                cluster.facts.imported_since[score] += 1
            cluster.guesses[pk] = _NO_ESTIMATE if guess[0] is None else tuple(guess)
    for homes in Check.objects.filter(item=item).open().values_list("cluster", "response__member__cluster"):
        for home in clusters.keys() & homes:
            clusters[home].facts.is_questioned = True
    return list(clusters.values())


def _writes(clusters: list[_Stored], assessments: list[Assessment]) -> Iterator[_Write]:
    """Only what differs from what is stored."""
    waiting = [at for at, each in enumerate(assessments) if each.rank and each.reason is not Reason.QUESTIONED]
    seen: Counter[str] = Counter()
    head = set()
    for at in sorted(waiting, key=lambda at: assessments[at].rank or 0):
        seen[clusters[at].facts.language] += 1
        if seen[clusters[at].facts.language] <= _RANKED:
            head.add(at)
    open_ones = [at for at in waiting if not (clusters[at].facts.human or clusters[at].facts.is_set_apart)]
    has_ratings = any(cluster.facts.known_score is not None for cluster in clusters)
    similar = mergeable([each.facts for each in clusters], head, open_ones)
    for at, (cluster, assessment) in enumerate(zip(clusters, assessments, strict=True)):
        facts, risk, witness = cluster.facts, assessment.risk, assessment.witness
        values = cluster.row._replace(
            size=facts.size,
            unrated=facts.unrated,
            colour=assessment.colour,
            reason=assessment.reason,
            score=assessment.score,
            rank=assessment.rank if at in head else None,
            risk=None if risk is None else next((level for level in (0, *ERROR_LEVELS) if risk <= level), None),
            witness=None if witness is None else clusters[witness].row.number,
            similar=tuple(clusters[other].row.number for other in similar.get(at, ())),
        )
        if values != cluster.row:
            yield _Write(cluster, values)
        is_uncertain, basis = assessment.colour is Colour.YELLOW, _basis(facts, assessment, has_ratings)
        guess = EstimateValues(
            cluster.row.number,
            None if facts.is_decided else assessment.inferred,
            is_uncertain,
            basis,
            facts.form.flag,
        )
        yield from (_Write(cluster, estimate=(pk, guess)) for pk, old in cluster.guesses.items() if old != guess)


def _commit(item: Item, batch: list[_Write]) -> None:
    ids = {write.cluster.row.id for write in batch}
    revisions = dict(_revisions(id_set(ids)))
    # A cluster that a rater changed in the meantime is left as it is. That change queued another job.
    batch = [write for write in batch if revisions[write.cluster.row.id] == write.cluster.row.revision]
    # An upsert, because `bulk_update` builds a CASE for every row and is many times slower.
    changed = [(*write.values[:-1], json.dumps(write.values.similar)) for write in batch if write.values]
    replace_rows(Cluster, _Row._fields, changed, only=_ASSESSED, item_id=item.pk)
    record_estimates(item, dict(write.estimate for write in batch if write.estimate))


@prepared_values
def _revisions(ids: IdSet) -> QuerySet[Cluster, tuple[int, int]]:
    return Cluster.objects.filter(pk__any_of=ids).values_list("pk", "revision")


def _basis(facts: Facts, assessment: Assessment, has_ratings: bool) -> str:
    reason = assessment.reason
    if facts.is_decided:
        return ""
    if facts.human:
        return "Inferred from the human scores in its cluster."
    if not facts.form.symbols:
        return "It says nothing, so it has the lowest score."
    if assessment.chances and not has_ratings:
        return "Inferred from the model answers, since nobody has rated a response yet."
    if reason is Reason.CONTRAST:
        return "A guess: it is inferred from rated responses that differ from it in a word that may matter."
    if reason is Reason.UNKNOWN:
        return "A guess: nothing like it has been rated, so it is inferred from less similar responses."
    return "Inferred from the most similar responses that people have scored."
