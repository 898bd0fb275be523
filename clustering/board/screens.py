"""Chooses the cards of a rater's next screen, and leases each as a task of the queue.

A blind check stands among the cards that have no proposal, beside at least as many ordinary ones while any are left.
A seeded check gets a proposal as a live cluster does, so a rater who confirms cards unread is found out.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple
from uuid import uuid4

from django.db import transaction
from django.db.models import F, Q, QuerySet

from clustering.board.layout import MOST_CARDS, Chances, screen_size, standing
from clustering.board.proposals import CardProposal, by_meaning, propose_for
from clustering.engine.colours import Colour, Reason
from clustering.models import Check, Cluster, Member, ReviewPlan, Task
from clustering.review.blind_checks import random_draw
from clustering.review.hidden_scores import hidden_scores_for
from clustering.review.queue import NextTask, RaterQueue, lease, may_resume, release_tasks, renew_leases
from clustering.review.seeds import secret_draw
from clustering.review.sending_back import note_for_raters
from scoring.db.prepared import prepared
from scoring.db.prepared_values import id_set
from scoring.models import Item, Response, User

SMALL_ITEM = 200
"""Up to this many responses, confirming the settled ones is less work than a random sample of them."""
_MOST_CANDIDATES = 120
_MOST_SINGLES = MOST_CARDS // 4
"""Referrals and blind checks on a screen that has clusters too."""
_BLIND = (Task.Kind.SECOND, Task.Kind.AUDIT)


class _Card(NamedTuple):
    offer: NextTask
    chances: Chances = ()


def open_screen(item: Item, user: User) -> list[Task]:
    """The tasks of the screen that the rater has open, in its order."""
    tasks = _open_cards(item.pk, user.pk)
    for task in tasks:  # Or each would fetch them again.
        task.item, task.rater = item, user
        if task.cluster:
            task.cluster.item = item
    return tasks


@prepared
def _open_cards(item_id: int, user_id: int) -> QuerySet[Task]:
    tasks = Task.objects.filter(item=item_id, rater=user_id, outcome=Task.Outcome.OPEN, screen__isnull=False)
    related = ("cluster__representative", "response__final__machine", "response__estimate")
    return tasks.select_related(*related).order_by("place")


def clusters_left(rater_queue: RaterQueue) -> QuerySet[Cluster]:
    """Those in the rater's languages that the board is yet to show, whoever has them open."""
    waiting = rater_queue.clusters()
    if not _is_small(rater_queue.item):
        return waiting
    unread = rater_queue.item.clusters.filter(size__gt=0, unrated=F("size"))
    settled = unread.exclude(colour=Colour.YELLOW).exclude(reason=Reason.DECIDED)
    return waiting | settled.filter(rater_queue.membership.in_languages("language"))


def next_screen(*, item: Item, user: User) -> list[Task]:
    """Gives what still stands of the rater's open screen, so that a reload shows the same one, or else a new one."""
    rater_queue = RaterQueue(item, user)
    with transaction.atomic():
        item.lock()
        rater_queue.release_other_languages()
        if tasks := _renewed(item, user):
            return tasks
        release_tasks(item=item, user=user)
    cards = _choose_cards(rater_queue)  # It takes a while, so other raters must not wait for it.
    with transaction.atomic():
        item.lock()
        if tasks := _renewed(item, user):  # Another request of theirs was quicker.
            return tasks
        screen = uuid4()
        for place, (offer, chances) in enumerate(cards):
            lease(item, user, offer, screen=screen, place=place, chances=chances)
        return _renewed(item, user)


def _renewed(item: Item, user: User) -> list[Task]:
    """Lets go of the cards that someone has changed."""
    tasks = open_screen(item, user)
    standing = [task for task in tasks if may_resume(task)]
    if changed := [task.pk for task in tasks if task not in standing]:
        Task.objects.filter(pk__in=changed).update(outcome=Task.Outcome.RELEASED)
    if standing:
        renew_leases(*standing)
    return standing


def _is_small(item: Item) -> bool:
    return not item.current_responses()[SMALL_ITEM:].exists()


def _choose_cards(rater_queue: RaterQueue) -> list[_Card]:
    """All are in one language, that of the most pressing work."""
    item = rater_queue.item
    hidden = hidden_scores_for(item, rater_queue.user, rater_queue.membership.role)
    clusters = clusters_left(rater_queue).filter(rater_queue.is_free("representative"))
    clusters = clusters.exclude(pk__in=Member.objects.filter(pk__in=hidden.response_ids).values("cluster"))
    language = _first_language(rater_queue, clusters)
    singles = _singles(rater_queue, language)
    single_ids = [offer.response_id for offer in singles]
    checked = Member.objects.filter(pk__in=single_ids).values("cluster")
    clusters = clusters.filter(language=language).exclude(pk__in=checked)
    unseen = hidden.responses | Q(pk__in=single_ids) | Q(member__cluster__in=checked)
    room = MOST_CARDS - len(singles)
    candidates = _candidates(rater_queue, clusters)
    seeds = _seeds_among(rater_queue, candidates[:room], language) if language or not singles else []
    waiting = clusters.count() + len(singles) + len(seeds)
    proposals = propose_for(item, [*seeds, *candidates], unseen, certain=len(seeds))
    size = screen_size(waiting, has_proposals=any(proposal.chances for proposal in proposals))
    chosen = proposals[: min(max(size - len(singles), len(singles)), room)]
    seeded = {cluster.pk for cluster in seeds}
    if rater_queue.seeding:
        chosen = _with_seeds_like_the_rest(chosen, seeded)
    return _arranged(rater_queue, singles, chosen, seeded)


def _seeds_among(rater_queue: RaterQueue, live: Sequence[Cluster], language: str) -> list[Cluster]:
    """None is mixed with clusters that have a note, since it would have none."""
    sizes = [cluster.size for cluster in live if not note_for_raters(cluster.request)]
    return rater_queue.seeds_among(sizes, language) if sizes or not live else []


def _with_seeds_like_the_rest(chosen: Sequence[CardProposal], seeded: set[int]) -> list[CardProposal]:
    """Some live cards have no proposal, such as those that were sent back. So the same share of the seeded has none."""
    seeds = sorted((card for card in chosen if card.cluster.pk in seeded), key=lambda card: bool(card.chances))
    live = [card for card in chosen if card.cluster.pk not in seeded]
    bare = round(len(seeds) * sum(not card.chances for card in live) / len(live)) if live else 0
    mixed = [*(card._replace(chances=()) for card in seeds[:bare]), *seeds[bare:], *live]
    return sorted(mixed, key=lambda card: secret_draw("order", card.cluster.pk))  # Or they would lead their rows.


def _first_language(rater_queue: RaterQueue, clusters: QuerySet[Cluster]) -> str:
    """It is empty if no cluster is left for the rater."""
    in_order = _by_urgency(clusters)
    while (first := in_order.first()) and not rater_queue.may_decide(first):
        in_order = in_order.exclude(pk=first.pk)
    return first.language if first else ""


def _by_urgency(clusters: QuerySet[Cluster]) -> QuerySet[Cluster]:
    is_yellow = Q(colour=Colour.YELLOW)
    ordered = clusters.alias(is_requested=Q(reason=Reason.REQUESTED), is_yellow=is_yellow)
    return ordered.order_by("-is_requested", "-is_yellow", F("rank").asc(nulls_last=True), "-unrated", "number")


def _candidates(rater_queue: RaterQueue, clusters: QuerySet[Cluster]) -> list[Cluster]:
    """The most urgent first. Only those with a ruling or a question can be barred to the rater."""
    related = ("representative__final__machine", "representative__estimate")
    # The ids first, or every waiting cluster would be joined to its scores before the sort.
    ids = id_set(_by_urgency(clusters).values_list("pk", flat=True)[:_MOST_CANDIDATES])
    first = _by_urgency(Cluster.objects.filter(pk__any_of=ids)).select_related(*related)
    standing_checks = Check.objects.filter(item=rater_queue.item).standing()
    limited = {pk for homes in standing_checks.values_list("cluster", "response__member__cluster") for pk in homes}
    return [
        cluster
        for cluster in first
        if cluster.pk not in limited or not rater_queue.team.refusal_about(rater_queue.user, cluster)
    ]


def _singles(rater_queue: RaterQueue, language: str) -> list[NextTask]:
    """Referrals and blind checks, at most one from a cluster. With no language, only they are left to do."""
    is_last = not language
    item, plan = rater_queue.item, ReviewPlan.of(rater_queue.item)
    offers = list(islice(rater_queue.asked_for(), _MOST_CANDIDATES))
    if plan.audit_share and not _is_small(item):
        turn = rater_queue.tasks.count()
        draws = (random_draw("audit", item.pk, rater_queue.user.pk, turn + place) for place in range(MOST_CARDS))
        drawn = sum(draw < plan.audit_share for draw in draws)
        offers += rater_queue.rest_of_sample(plan) if is_last else islice(rater_queue.next_in_sample(plan), drawn)
    responses = Response.objects.filter(pk__in=[offer.response_id for offer in offers])
    found = {pk: (tag, home) for pk, tag, home in responses.values_list("pk", "language", "member__cluster")}
    by_home: dict[int, NextTask] = {}
    for offer in offers:
        tag, home = found[offer.response_id]
        language = language or tag
        if tag == language:
            by_home.setdefault(home or -offer.response_id, offer)
    return list(by_home.values())[: MOST_CARDS if is_last else _MOST_SINGLES]


def _arranged(
    rater_queue: RaterQueue, singles: Sequence[NextTask], proposals: Sequence[CardProposal], seeded: set[int]
) -> list[_Card]:
    """The cards with no proposal come first, in an order that says nothing of their kinds."""
    unaided = _to_show_unaided(rater_queue, proposals, sum(offer.kind in _BLIND for offer in singles))
    cards = [_Card(offer) for offer in singles]
    for cluster, chances, _ in by_meaning(rater_queue.item, proposals):
        offer = NextTask(Task.Kind.CLUSTER, cluster.representative_id, cluster)
        if cluster.pk in seeded:
            offer = NextTask(Task.Kind.SEED, cluster.representative_id)
        cards.append(_Card(offer, () if cluster.pk in unaided else chances))
    if singles:
        cards.sort(key=lambda card: 0 if card.chances else random_draw("place", card.offer.response_id))
    return sorted(cards, key=lambda card: standing(card.chances))


def _to_show_unaided(rater_queue: RaterQueue, proposals: Sequence[CardProposal], checks: int) -> set[int]:
    """Gives the ids of clusters that lose their proposal: one for each blind check, the most doubtful first.

    One that the rater has seen without a proposal stays so, or its return would show that it was no check.
    """
    put_down = rater_queue.tasks.filter(
        screen__isnull=False, chances=[], outcome__in=(Task.Outcome.RELEASED, Task.Outcome.SKIPPED)
    )
    ids = [proposal.cluster.pk for proposal in proposals]
    earlier = set(
        Member.objects.filter(pk__in=put_down.values("response"), cluster__in=ids).values_list("cluster", flat=True)
    )
    varied = set(Member.objects.filter(cluster__in=ids, distance__gt=0).values_list("cluster", flat=True))

    def unlikeness_to_a_check(proposal: CardProposal) -> tuple[bool, bool, float]:
        cluster, chances, _ = proposal
        return cluster.pk in varied or bool(cluster.request), cluster.pk not in earlier, chances[0][1] if chances else 0

    return earlier | {proposal.cluster.pk for proposal in sorted(proposals, key=unlikeness_to_a_check)[:checks]}
