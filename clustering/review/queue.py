"""Chooses what a rater does next, and leases it to them. It reads stored ranks, and never waits for new ones."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from clustering.clusters.changing import clusters_with_id
from clustering.clusters.decisions import waiting_clusters
from clustering.models import Check, Cluster, Member, ReviewPlan, Task
from clustering.review import open_work
from clustering.review.blind_checks import random_draw
from clustering.review.error_level import RandomSample, room_in_sample
from clustering.review.hidden_scores import awaits_check_by, hidden_scores_for, hides, open_tasks
from clustering.review.seeds import Seeding, choose_seeds, seeding_for, seeds_due, unmet_seeds
from clustering.review.sending_back import note_for_raters
from clustering.review.team import Team, checks_with_ids
from scoring.db.bulk import batched
from scoring.db.prepared import Update, prepared, prepared_update
from scoring.db.prepared_values import IdSet, id_set, prepared_exists, prepared_values
from scoring.models import FinalScore, Item, Membership, Referral, Response, Role, User

LEASE = timedelta(minutes=5)
_FEW = 5
"""Checks that are fetched at a time, since the first usually serves."""
_NEXT_IN_SAMPLE = 10
"""A rater is given one of the next few drawn. If they could go further, the sample would lack their own decisions."""


class NextTask(NamedTuple):
    kind: str
    response_id: int
    cluster: Cluster | None = None
    subject: Check | None = None
    left_out: Sequence[str] = ()

    @classmethod
    def again(cls, task: Task) -> "NextTask":
        cluster = Cluster.objects.filter(pk=task.cluster_id or 0).first()
        subject = Check.objects.filter(pk=task.subject_id or 0).first()
        return cls(task.kind, task.response_id, cluster, subject, task.left_out)


@prepared
def _memberships(user_id: int, project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user_id, project=project_id)


class RaterQueue:
    """What is open to one rater in one item."""

    def __init__(self, item: Item, user: User) -> None:
        self.item, self.user = item, user
        self.membership = _memberships(user.pk, item.project_id)[0]
        self.languages = tuple(self.membership.languages)
        self.team = Team(item)

    @property
    def tasks(self) -> QuerySet[Task]:
        return Task.objects.filter(item=self.item, rater=self.user)

    def release_other_languages(self) -> None:
        """Lets go of what the rater took before their languages changed."""
        if readable := self.membership.in_languages("response__language"):
            self.tasks.filter(~readable, outcome=Task.Outcome.OPEN).update(outcome=Task.Outcome.RELEASED)

    def clusters(self) -> QuerySet[Cluster]:
        return waiting_clusters(self.item).filter(self.membership.in_languages("language"))

    def count_clusters(self) -> int:
        return open_work.count_waiting_clusters(self.item.pk, languages=self.languages)

    def questions(self) -> Iterator[Check]:
        """Those that the rater may rule on, the oldest first. One waits if it would show them a hidden score."""
        hidden = None
        for ids in batched(open_work.free_questions(*self._asking(), languages=self.languages), _FEW):
            for check in checks_with_ids(self.item, ids):
                if self.team.may_rule(self.user, check):
                    hidden = hidden or hidden_scores_for(self.item, self.user, self.membership.role)
                    if not hides(hidden, check.response_id):
                        yield check

    def offers(self, *, adjudicating: bool) -> Iterator[NextTask]:
        """The most pressing first. Each query runs only if those before it have given nothing."""
        for check in self.questions() if adjudicating else self._questions_of_others():
            yield NextTask(Task.Kind.ADJUDICATION, check.response_id, subject=check)
        if adjudicating:
            return
        yield from self.asked_for()
        yield from self._decisions(open_work.REQUESTED)
        plan = ReviewPlan.of(self.item)
        turn = open_work.count_tasks(self.item.pk, self.user.pk)
        if random_draw("audit", self.item.pk, self.user.pk, turn) < plan.audit_share:
            yield from self.next_in_sample(plan)
        yield from self._decisions(open_work.RANKED)
        yield from self._decisions(open_work.WAITING)
        yield from self.rest_of_sample(plan)

    @cached_property
    def seeding(self) -> Seeding | None:
        """None unless the rater's work is seeded."""
        return seeding_for(self.item, self.user) if self.membership.role == Role.RATER else None

    def seeds_among(self, sizes: Sequence[int], language: str = "") -> list[Cluster]:
        """The seeded checks to mix with live work on clusters of these sizes, as stand-ins for clusters.

        With no live work, they are those that the rater has put down, since a live task would come back too.
        """
        if not self.seeding:
            return []
        due = seeds_due(self.seeding, self.item, self.user, len(sizes))
        if sizes and not due:
            return []
        seeds = unmet_seeds(self.seeding, self.tasks, self.user).filter(self.is_free("pk"))
        seeds = seeds.filter(language=language) if language else seeds.filter(self.membership.in_languages("language"))
        if not sizes:
            return choose_seeds(seeds.filter(pk__in=self.tasks.values("response")), self.tasks, [1])
        return choose_seeds(seeds, self.tasks, sizes[:: len(sizes) // due][:due])

    def seeded(self, offer: NextTask | None) -> NextTask | None:
        """Gives the offer, or a seeded check in its place. None stands in for a cluster with a note, having none."""
        if not self.seeding or (offer and offer.cluster and note_for_raters(offer.cluster.request)):
            return offer
        language = responses_with_id(offer.response_id)[0].language if offer else ""
        sizes = [offer.cluster.size if offer.cluster else 1] if offer else []
        seeds = self.seeds_among(sizes, language)
        return NextTask(Task.Kind.SEED, seeds[0].representative_id) if seeds else offer

    def next_in_sample(self, plan: ReviewPlan) -> Iterator[NextTask]:
        """The checks of the random sample that may come between other tasks."""
        return self._audits(plan, min(_NEXT_IN_SAMPLE, room_in_sample(self.item, plan))) if plan.sample else iter(())

    def rest_of_sample(self, plan: ReviewPlan) -> Iterator[NextTask]:
        """Those that fill the random sample up, once nothing else is left."""
        return self._audits(plan, RandomSample.of(self.item, plan).lacking) if plan.audit_share else iter(())

    def single_responses_left(self) -> int:
        """How many tasks remain besides the clusters. The random sample may yet grow, if it finds errors."""
        sampled = self.rest_of_sample(ReviewPlan.of(self.item))
        ids = {offer.response_id for offer in (*self.asked_for(), *sampled)}
        return len(ids | {check.response_id for check in self._questions_of_others()})

    def _questions_of_others(self) -> Iterator[Check]:
        """An owner who flags a task has put it aside, so it must not come straight back."""
        return (
            check for check in self.questions() if check.kind != Check.Kind.FLAG or check.created_by_id != self.user.pk
        )

    def asked_for(self) -> Iterator[NextTask]:
        """The responses that authors have sent, and then those that want a second rating."""
        for pk in open_work.free_referrals(*self._asking(), languages=self.languages):
            if any(map(self._may_score, responses_with_id(pk))):
                yield NextTask(Task.Kind.REFERRAL, pk)
        seconds = open_work.free_seconds(*self._asking(), languages=self.languages)
        allowed = self.team.may_check(self.user, Check.Kind.SECOND, {pk: language for _, pk, language in seconds})
        for ids in batched((check_id for check_id, pk, _ in seconds if pk in allowed), _FEW):
            for check in checks_with_ids(self.item, ids):
                yield NextTask(Task.Kind.SECOND, check.response_id, subject=check)

    def may_decide(self, cluster: Cluster) -> bool:
        """Whether the rater may take a cluster that is free, and decide it now."""
        cluster.item = cluster.representative.item = self.item
        return not (self.team.refusal_about(self.user, cluster) or awaits_check_by(self.user, cluster.representative))

    def _decisions(self, among: str) -> Iterator[NextTask]:
        """The clusters are fetched one at a time."""
        seen: list[int] = []
        while ids := open_work.first_free_cluster(*self._asking(), id_set(seen), among=among, languages=self.languages):
            for cluster in filter(self.may_decide, clusters_with_id(ids[0])):
                yield NextTask(Task.Kind.CLUSTER, cluster.representative_id, cluster)
            seen += ids

    def _audits(self, plan: ReviewPlan, count: int) -> Iterator[NextTask]:
        """Among the next `count` that are drawn in the rater's languages."""
        values = (id_set(plan.sample), self.item.pk, self.user.pk, self.item.min_score)
        unread = set(open_work.unread_among(*values, languages=self.languages))
        upcoming = [pk for pk in plan.sample if pk in unread][:count]
        free = dict(open_work.free_among(id_set(upcoming), *self._asking()))
        allowed = self.team.may_check(self.user, Check.Kind.AUDIT, free)
        return (NextTask(Task.Kind.AUDIT, pk) for pk in upcoming if pk in allowed)

    def _may_score(self, response: Response) -> bool:
        checks = Check.objects.bearing_on(response)
        return not (self.team.refusal(self.user, checks) or awaits_check_by(self.user, response))

    def is_free(self, field: str) -> Q:
        """Selects the rows whose response, in that field, the rater may take."""
        return open_work.is_free(field, *self._asking())

    def _asking(self) -> tuple[int, int, datetime]:
        """The item, the rater and the time, as `open_work` takes them."""
        return self.item.pk, self.user.pk, timezone.now()


@prepared
def responses_with_id(pk: int) -> QuerySet[Response]:
    """Gives the response with all that its flags come from, in a list that is empty if it is gone."""
    return Response.objects.filter(pk=pk).select_related("final__machine", "estimate")


@transaction.atomic(savepoint=False)
def next_task(*, item: Item, user: User, adjudicating: bool = False) -> Task | None:
    """The rater's open task if it still stands, so that a reload shows the same one."""
    item.lock()
    rater_queue = RaterQueue(item, user)
    rater_queue.release_other_languages()
    in_hand = open_tasks(item.pk, user.pk)
    for task in in_hand:
        task.item, task.rater = item, user
        if not task.screen and may_resume(task) and (task.kind == Task.Kind.ADJUDICATION or not adjudicating):
            renew_leases(task)
            return task
    if in_hand:
        release_tasks(item=item, user=user)
    offer = next(rater_queue.offers(adjudicating=adjudicating), None)
    if not adjudicating:
        offer = rater_queue.seeded(offer)
    return lease(item, user, offer) if offer else None


def lease(item: Item, user: User, offer: NextTask, **on_board: Any) -> Task | None:
    """None if another rater holds it. The caller holds the item's lock. `on_board` has the fields of a card."""
    for held in _open_tasks_on(offer.response_id):
        if held.expires_at > timezone.now() and is_still_needed(held):
            return None
        # An expired lease lasts until someone else wants it, so a rater back from a break seldom loses a decision.
        Task.objects.filter(pk=held.pk).update(outcome=Task.Outcome.RELEASED)
    revision = offer.cluster.revision if offer.cluster else 0
    expiry = timezone.now() + LEASE
    return Task.objects.create(
        item=item, rater=user, revision=revision, expires_at=expiry, **offer._asdict(), **on_board
    )


@prepared
def _open_tasks_on(response_id: int) -> QuerySet[Task]:
    return Task.objects.filter(response=response_id, outcome=Task.Outcome.OPEN)


def may_resume(task: Task) -> bool:
    """Whether to show an open task again. If a sampled response has turned yellow, it will come with its cluster.

    A rater who has it on their screen can still score it, so that their work is not lost.
    """
    return is_still_needed(task) and not (task.kind == Task.Kind.AUDIT and _is_provisional(task.response_id))


def is_still_needed(task: Task) -> bool:
    """Whether what it asks for is still as the rater saw it."""
    if task.kind == Task.Kind.CLUSTER:
        return _has_revision(task.cluster_id or 0, task.revision)
    if task.kind == Task.Kind.REFERRAL:
        return Referral.objects.waiting().filter(response=task.response_id).exists()
    if task.kind == Task.Kind.SEED:
        return _is_clustered(task.response_id)
    if task.kind == Task.Kind.ADJUDICATION:
        return _is_open(task.subject_id or 0)
    if task.kind == Task.Kind.SECOND and not _is_waiting(task.subject_id or 0):
        return False
    return bool(Team(task.item).may_check(task.rater, task.kind, dict(_language_if_scored(task.response_id))))


@prepared_exists
def _has_revision(cluster_id: int, revision: int) -> QuerySet[Cluster]:
    return Cluster.objects.filter(pk=cluster_id, revision=revision)


@prepared_exists
def _is_clustered(response_id: int) -> QuerySet[Member]:
    return Member.objects.filter(pk=response_id)


@prepared_exists
def _is_open(check_id: int) -> QuerySet[Check]:
    return Check.objects.filter(pk=check_id).open()


@prepared_exists
def _is_waiting(check_id: int) -> QuerySet[Check]:
    return Check.objects.filter(pk=check_id).waiting()


@prepared_exists
def _is_provisional(response_id: int) -> QuerySet[FinalScore]:
    return FinalScore.objects.filter(pk=response_id, is_provisional=True)


@prepared_values
def _language_if_scored(response_id: int) -> QuerySet[Response, tuple[int, str]]:
    scored = Response.objects.filter(pk=response_id, is_current=True).exclude(final__source=FinalScore.Source.NONE)
    return scored.values_list("pk", "language")


def renew_leases(*tasks: Task) -> None:
    _set_expiry(id_set(task.pk for task in tasks), timezone.now() + LEASE)


@prepared_update
def _set_expiry(ids: IdSet, expiry: datetime) -> Update:
    return Update(Task.objects.filter(pk__any_of=ids, outcome=Task.Outcome.OPEN), {"expires_at": expiry})


def release_tasks(*, item: Item, user: User, skipped_too: bool = False) -> None:
    outcomes = [Task.Outcome.OPEN, Task.Outcome.SKIPPED] if skipped_too else [Task.Outcome.OPEN]
    Task.objects.filter(item=item, rater=user, outcome__in=outcomes).update(outcome=Task.Outcome.RELEASED)
