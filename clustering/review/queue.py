"""Chooses what a rater does next, and leases it to them. It reads stored ranks, and never waits for new ones."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from clustering.clusters.decisions import waiting_clusters
from clustering.engine.colours import Reason
from clustering.models import Check, Cluster, Member, ReviewPlan, Task
from clustering.review.blind_checks import left_to_sample, random_draw
from clustering.review.error_level import RandomSample
from clustering.review.hidden_scores import awaits_check_by, hidden_scores_for
from clustering.review.seeds import Seeding, choose_seeds, seeding_for, seeds_due, unmet_seeds
from clustering.review.sending_back import note_for_raters
from clustering.review.team import Team
from scoring.db.prepared import prepared
from scoring.models import FinalScore, Item, Membership, Referral, Response, Role, User
from scoring.scores.referrals import waiting_referrals

LEASE = timedelta(minutes=5)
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


# Most keys find none of these, and it takes far longer to put together the queries that say which are the rater's.
@prepared
def _open_questions(item_id: int) -> QuerySet[Check]:
    return Check.objects.filter(item=item_id).open()[:1]


@prepared
def _waiting_seconds(item_id: int, user_id: int) -> QuerySet[Check]:
    return Check.objects.filter(item=item_id).waiting().exclude(created_by=user_id)[:1]


@prepared
def _waiting_referrals(item_id: int) -> QuerySet[Referral]:
    # Adding 0 hides the index, as in `waiting_referrals`.
    return Referral.objects.waiting().alias(item_id=F("response__item") + 0).filter(item_id=item_id)[:1]


@prepared
def _members_in_hand(item_id: int, besides_id: int, now: datetime) -> QuerySet[Member]:
    leased = Task.objects.filter(item=item_id, outcome=Task.Outcome.OPEN, expires_at__gt=now)
    return Member.objects.filter(pk__in=leased.exclude(rater=besides_id).values("response"))


@prepared
def _memberships(user_id: int, project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user_id, project=project_id)


class RaterQueue:
    """What is open to one rater in one item."""

    def __init__(self, item: Item, user: User) -> None:
        self.item, self.user = item, user
        self.membership = _memberships(user.pk, item.project_id)[0]
        self.tasks = Task.objects.filter(item=item, rater=user)
        self.team = Team(item)

    def release_other_languages(self) -> None:
        """Lets go of what the rater took before their languages changed."""
        if readable := self.membership.in_languages("response__language"):
            self.tasks.filter(~readable, outcome=Task.Outcome.OPEN).update(outcome=Task.Outcome.RELEASED)

    def clusters(self) -> QuerySet[Cluster]:
        return waiting_clusters(self.item).filter(self.membership.in_languages("language"))

    def questions(self) -> Iterator[Check]:
        """Those that the rater may rule on, the oldest first. One waits if it would show them a hidden score."""
        if not _open_questions(self.item.pk):
            return iter(())
        checks = Check.objects.filter(self.membership.in_languages("response__language"), item=self.item).open()
        checks = checks.filter(self.is_free("response")).select_related("response").order_by("pk")
        allowed = (check for check in checks if self.team.may_rule(self.user, check))
        return (check for check in allowed if not self._is_hidden(check.response_id))

    def offers(self, *, adjudicating: bool) -> Iterator[NextTask]:
        """The most pressing first. Each query runs only if those before it have given nothing."""
        for check in self.questions() if adjudicating else self._questions_of_others():
            yield NextTask(Task.Kind.ADJUDICATION, check.response_id, subject=check)
        if adjudicating:
            return
        yield from self.asked_for()
        yield from self._decisions(self.clusters().filter(reason=Reason.REQUESTED))
        plan = ReviewPlan.of(self.item)
        if random_draw("audit", self.item.pk, self.user.pk, self.tasks.count()) < plan.audit_share:
            yield from self.next_in_sample(plan)
        ranked = self.item.clusters.filter(self.membership.in_languages("language"), rank__isnull=False, unrated__gt=0)
        yield from self._decisions(ranked.order_by("rank"))
        yield from self._decisions(self.clusters().order_by("-unrated"))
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
        language = Response.objects.values_list("language", flat=True).get(pk=offer.response_id) if offer else ""
        sizes = [offer.cluster.size if offer.cluster else 1] if offer else []
        seeds = self.seeds_among(sizes, language)
        return NextTask(Task.Kind.SEED, seeds[0].representative_id) if seeds else offer

    def next_in_sample(self, plan: ReviewPlan) -> Iterator[NextTask]:
        """The checks of the random sample that may come between other tasks."""
        return self._audits(plan, min(_NEXT_IN_SAMPLE, RandomSample.of(self.item, plan).room))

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
        has_referrals = bool(_waiting_referrals(self.item.pk))
        has_seconds = bool(_waiting_seconds(self.item.pk, self.user.pk))
        if not (has_referrals or has_seconds):
            return
        flagged = Check.objects.filter(item=self.item, kind=Check.Kind.FLAG).open().values("response")
        mine = self.membership.in_languages("response__language") & self.is_free("response") & ~Q(response__in=flagged)
        for referral in waiting_referrals(self.item).filter(mine) if has_referrals else ():
            if self._may_score(referral.response):
                yield NextTask(Task.Kind.REFERRAL, referral.response_id)
        yield from self._seconds(Check.objects.filter(mine, item=self.item).waiting().exclude(created_by=self.user))

    def scorable(self, clusters: QuerySet[Cluster]) -> Iterator[Cluster]:
        """Those of the clusters that the rater may take and decide now, fetched one at a time."""
        free = clusters.filter(self.is_free("representative")).select_related("representative")
        while cluster := next(iter(free[:1]), None):
            cluster.item = cluster.representative.item = self.item
            if not (self.team.refusal_about(self.user, cluster) or awaits_check_by(self.user, cluster.representative)):
                yield cluster
            free = free.exclude(pk=cluster.pk)

    def _decisions(self, clusters: QuerySet[Cluster]) -> Iterator[NextTask]:
        return (NextTask(Task.Kind.CLUSTER, cluster.representative_id, cluster) for cluster in self.scorable(clusters))

    def _seconds(self, waiting: QuerySet[Check]) -> Iterator[NextTask]:
        responses = Response.objects.filter(pk__in=waiting.values("response"))
        if allowed := self.team.may_check(self.user, Check.Kind.SECOND, responses):
            for check in waiting.filter(response__in=allowed).order_by("pk"):
                yield NextTask(Task.Kind.SECOND, check.response_id, subject=check)

    def _audits(self, plan: ReviewPlan, count: int) -> Iterator[NextTask]:
        """Among the next `count` that are drawn in the rater's languages."""
        drawn = left_to_sample(self.item).filter(self.membership.in_languages("language"), pk__in=plan.sample)
        skipped = self.tasks.filter(outcome=Task.Outcome.SKIPPED).values("response")
        unread = set(drawn.exclude(pk__in=skipped).values_list("pk", flat=True))
        upcoming = [pk for pk in plan.sample if pk in unread][:count]
        free = Response.objects.filter(self.is_free("pk"), pk__in=upcoming)
        allowed = self.team.may_check(self.user, Check.Kind.AUDIT, free)
        return (NextTask(Task.Kind.AUDIT, pk) for pk in upcoming if pk in allowed)

    def _may_score(self, response: Response) -> bool:
        checks = Check.objects.bearing_on(response)
        return not (self.team.refusal(self.user, checks) or awaits_check_by(self.user, response))

    def _is_hidden(self, response_id: int) -> bool:
        hidden = hidden_scores_for(self.item, self.user, self.membership.role)
        return Response.objects.filter(hidden.responses, pk=response_id).exists()

    def is_free(self, field: str) -> Q:
        """Neither skipped by this rater or sent back from them, nor in a cluster in which someone else has a task.

        One task can settle or reopen a whole cluster, and the score for another would then be refused.
        """
        leased = Q(outcome=Task.Outcome.OPEN, expires_at__gt=timezone.now()) & ~Q(rater=self.user)
        put_aside = Q(outcome__in=(Task.Outcome.SKIPPED, Task.Outcome.SENT_BACK), rater=self.user)
        outcomes = (Task.Outcome.OPEN, Task.Outcome.SKIPPED, Task.Outcome.SENT_BACK)  # For the index.
        taken = Task.objects.filter(leased | put_aside, item=self.item, outcome__in=outcomes)
        home = "member__cluster" if field == "pk" else f"{field}__member__cluster"
        held = [member.cluster_id for member in _members_in_hand(self.item.pk, self.user.pk, timezone.now())]
        return ~Q(**{f"{field}__in": taken.values("response")}) & ~Q(**{f"{home}__in": held})


@transaction.atomic
def next_task(*, item: Item, user: User, adjudicating: bool = False) -> Task | None:
    """The rater's open task if it still stands, so that a reload shows the same one."""
    item.lock()
    rater_queue = RaterQueue(item, user)
    rater_queue.release_other_languages()
    for task in rater_queue.tasks.filter(outcome=Task.Outcome.OPEN, screen=None):
        if is_still_needed(task) and (task.kind == Task.Kind.ADJUDICATION or not adjudicating):
            renew_lease(task)
            return task
    release_tasks(item=item, user=user)
    offer = next(rater_queue.offers(adjudicating=adjudicating), None)
    if not adjudicating:
        offer = rater_queue.seeded(offer)
    return lease(item, user, offer) if offer else None


def lease(item: Item, user: User, offer: NextTask, **on_board: Any) -> Task | None:
    """None if another rater holds it. The caller holds the item's lock. `on_board` has the fields of a card."""
    held = Task.objects.filter(item=item, response=offer.response_id, outcome=Task.Outcome.OPEN)
    if any(task.expires_at > timezone.now() and is_still_needed(task) for task in held):
        return None
    # An expired lease lasts until someone else wants it, so a rater back from a break seldom loses a decision.
    held.update(outcome=Task.Outcome.RELEASED)
    revision = offer.cluster.revision if offer.cluster else 0
    expiry = timezone.now() + LEASE
    return Task.objects.create(
        item=item, rater=user, revision=revision, expires_at=expiry, **offer._asdict(), **on_board
    )


def is_still_needed(task: Task) -> bool:
    """Whether what it asks for is still as the rater saw it."""
    if task.kind == Task.Kind.CLUSTER:
        return Cluster.objects.filter(pk=task.cluster_id or 0, revision=task.revision).exists()
    if task.kind == Task.Kind.REFERRAL:
        return Referral.objects.waiting().filter(response=task.response_id).exists()
    if task.kind == Task.Kind.SEED:
        return Member.objects.filter(pk=task.response_id).exists()
    checks = Check.objects.filter(pk=task.subject_id or 0)
    if task.kind == Task.Kind.ADJUDICATION:
        return checks.open().exists()
    if task.kind == Task.Kind.SECOND and not checks.waiting().exists():
        return False
    scored = Response.objects.filter(pk=task.response_id, is_current=True).exclude(final__source=FinalScore.Source.NONE)
    return bool(Team(task.item).may_check(task.rater, task.kind, scored))


def renew_lease(task: Task) -> None:
    Task.objects.filter(pk=task.pk, outcome=Task.Outcome.OPEN).update(expires_at=timezone.now() + LEASE)


def release_tasks(*, item: Item, user: User, skipped_too: bool = False) -> None:
    outcomes = [Task.Outcome.OPEN, Task.Outcome.SKIPPED] if skipped_too else [Task.Outcome.OPEN]
    Task.objects.filter(item=item, rater=user, outcome__in=outcomes).update(outcome=Task.Outcome.RELEASED)
