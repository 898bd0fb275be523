"""Chooses what a rater does next, and leases it to them. It reads stored ranks, and never waits for new ones."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from clustering.clusters.decisions import waiting_clusters
from clustering.engine.colours import Reason
from clustering.models import Check, Cluster, ReviewPlan, Task
from clustering.review.blind_checks import current_sample_checks, random_draw, unread_and_settled
from scoring.models import FinalScore, Item, Referral, Response, Role, User
from scoring.scores.referrals import waiting_referrals

LEASE = timedelta(minutes=5)
LEAST_SAMPLE_CHECKS = 30
"""When nothing is yellow, the sample is filled up to this size."""


class NextTask(NamedTuple):
    kind: str
    response_id: int
    cluster: Cluster | None = None
    subject: Check | None = None

    @classmethod
    def again(cls, task: Task) -> "NextTask":
        cluster = Cluster.objects.filter(pk=task.cluster_id or 0).first()
        return cls(task.kind, task.response_id, cluster, Check.objects.filter(pk=task.subject_id or 0).first())


class RaterQueue:
    """What is open to one rater in one item."""

    def __init__(self, item: Item, user: User) -> None:
        self.item, self.user = item, user
        self.membership = user.memberships.get(project=item.project_id)
        self.tasks = Task.objects.filter(item=item, rater=user)

    def clusters(self) -> QuerySet[Cluster]:
        return waiting_clusters(self.item).filter(self.membership.in_languages("language"))

    def questions(self, *, own_too: bool) -> QuerySet[Check]:
        """A dispute goes to a rater who had no part in it. Flags go to owners, who may also rule on their own."""
        checks = Check.objects.filter(self.membership.in_languages("response__language"), item=self.item).open()
        if self.membership.role != Role.OWNER:
            checks, own_too = checks.exclude(kind=Check.Kind.FLAG), False
        return checks if own_too else checks.exclude(created_by=self.user).exclude(answer__created_by=self.user)

    def offers(self, *, adjudicating: bool) -> Iterator[NextTask]:
        """The most pressing first. Each query runs only if those before it have given nothing."""
        mine = self.membership.in_languages("response__language") & self._is_free("response")
        for check in self.questions(own_too=adjudicating).filter(mine).order_by("pk")[:1]:
            yield NextTask(Task.Kind.ADJUDICATION, check.response_id, subject=check)
        if adjudicating:
            return
        flagged = Check.objects.filter(item=self.item, kind=Check.Kind.FLAG).open().values("response")
        mine &= ~Q(response__in=flagged)
        for referral in waiting_referrals(self.item).filter(mine)[:1]:
            yield NextTask(Task.Kind.REFERRAL, referral.response_id)
        seconds = Check.objects.filter(mine, item=self.item).waiting().exclude(created_by=self.user)
        for check in seconds.order_by("pk")[:1]:
            yield NextTask(Task.Kind.SECOND, check.response_id, subject=check)
        for cluster in self.clusters().filter(self._is_free("representative"), reason=Reason.REQUESTED)[:1]:
            yield NextTask(Task.Kind.CLUSTER, cluster.representative_id, cluster)
        plan = ReviewPlan.of(self.item)
        if random_draw("audit", self.item.pk, self.user.pk, self.tasks.count()) < plan.audit_share:
            yield from self._audits(plan)
        ranked = self.item.clusters.filter(self.membership.in_languages("language"), rank__isnull=False, unrated__gt=0)
        for ordered in (ranked.order_by("rank"), self.clusters().order_by("-unrated")):
            for cluster in ordered.filter(self._is_free("representative"))[:1]:
                yield NextTask(Task.Kind.CLUSTER, cluster.representative_id, cluster)
        if plan.audit_share and current_sample_checks(self.item, plan).count() < LEAST_SAMPLE_CHECKS:
            yield from self._audits(plan)

    def _audits(self, plan: ReviewPlan) -> Iterator[NextTask]:
        audited = current_sample_checks(self.item, plan).values("response")
        drawn = unread_and_settled(self.item).filter(self.membership.in_languages("language"), self._is_free("pk"))
        still = set(drawn.filter(pk__in=plan.sample).exclude(pk__in=audited).values_list("pk", flat=True))
        return (NextTask(Task.Kind.AUDIT, pk) for pk in plan.sample if pk in still)

    def _is_free(self, field: str) -> Q:
        """Neither leased to anyone nor skipped by this rater."""
        leased = Task.objects.leased().filter(item=self.item).values("response")
        skipped = self.tasks.filter(outcome=Task.Outcome.SKIPPED).values("response")
        return ~Q(**{f"{field}__in": leased}) & ~Q(**{f"{field}__in": skipped})


@transaction.atomic
def next_task(*, item: Item, user: User, adjudicating: bool = False) -> Task | None:
    """The rater's open task if it still stands, so that a reload shows the same one."""
    item.lock()
    rater_queue = RaterQueue(item, user)
    for task in rater_queue.tasks.filter(outcome=Task.Outcome.OPEN):
        if is_still_needed(task) and (task.kind == Task.Kind.ADJUDICATION or not adjudicating):
            renew_lease(task)
            return task
    release_tasks(item=item, user=user)
    offer = next(rater_queue.offers(adjudicating=adjudicating), None)
    return lease(item, user, offer) if offer else None


def lease(item: Item, user: User, offer: NextTask) -> Task | None:
    """None if another rater holds it. The caller holds the item's lock."""
    held = Task.objects.filter(item=item, response=offer.response_id, outcome=Task.Outcome.OPEN)
    if any(task.expires_at > timezone.now() and is_still_needed(task) for task in held):
        return None
    # An expired lease lasts until someone else wants it, so a rater back from a break seldom loses a decision.
    held.update(outcome=Task.Outcome.RELEASED)
    revision = offer.cluster.revision if offer.cluster else 0
    expiry = timezone.now() + LEASE
    return Task.objects.create(item=item, rater=user, revision=revision, expires_at=expiry, **offer._asdict())


def is_still_needed(task: Task) -> bool:
    """Whether what it asks for is still as the rater saw it."""
    if task.kind == Task.Kind.CLUSTER:
        return Cluster.objects.filter(pk=task.cluster_id or 0, revision=task.revision).exists()
    if task.kind == Task.Kind.REFERRAL:
        return Referral.objects.waiting().filter(response=task.response_id).exists()
    if task.kind == Task.Kind.AUDIT:
        return (
            Response.objects.filter(pk=task.response_id, is_current=True)
            .exclude(final__source=FinalScore.Source.NONE)
            .exists()
        )
    checks = Check.objects.filter(pk=task.subject_id or 0)
    return (checks.waiting() if task.kind == Task.Kind.SECOND else checks.open()).exists()


def renew_lease(task: Task) -> None:
    Task.objects.filter(pk=task.pk, outcome=Task.Outcome.OPEN).update(expires_at=timezone.now() + LEASE)


def release_tasks(*, item: Item, user: User, skipped_too: bool = False) -> None:
    outcomes = [Task.Outcome.OPEN, Task.Outcome.SKIPPED] if skipped_too else [Task.Outcome.OPEN]
    Task.objects.filter(item=item, rater=user, outcome__in=outcomes).update(outcome=Task.Outcome.RELEASED)
