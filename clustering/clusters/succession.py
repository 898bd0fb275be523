"""When a response is revised or deleted, another member takes over its cluster and its checks."""

from django.db.models import Q, QuerySet

from clustering.clusters.uniform_form import form_of
from clustering.models import Check, CheckResult, Cluster, Member
from clustering.review.team import parties_to
from scoring.engine.sequences.lcs import compare
from scoring.models import Coverage, Item, Rating, Response
from scoring.scores.final import refresh_finals
from scoring.scores.human import INDEPENDENT

Leaving = list[Response] | QuerySet[Response]


def hand_over_cluster(cluster: Cluster, leaving: Leaving) -> None:
    """The nearest member represents it from now on. One that a rater merged away takes its new home's."""
    home = cluster
    while home.merged_into:
        home = home.merged_into
    members = home.members.exclude(response__in=leaving).select_related("response")
    if not (successor := members.order_by("-response__is_current", "distance", "pk").first()):
        cluster.delete()
        return
    cluster.representative, cluster.revision = successor.response, cluster.revision + 1
    cluster.save(update_fields=["representative", "revision"])
    if successor.distance and home is cluster:
        _measure_from(successor.response, cluster)


def _measure_from(representative: Response, cluster: Cluster) -> None:
    own = form_of(cluster.item, representative)
    for variant in cluster.members.values_list("variant", flat=True).distinct():
        alike = cluster.members.filter(variant=variant)
        other = form_of(cluster.item, Response.objects.get(pk=alike.values("pk")[:1]))
        alike.update(distance=compare(own.symbols, other.symbols).ndissimilarity)


def hand_over_checks(item: Item, leaving: Leaving) -> None:
    """Each passes to an exact copy. With none, a dispute about a whole cluster stays with the cluster.

    The caller holds the item's lock, and the responses are still members of their clusters.
    """
    checks = item.checks.filter(response__in=leaving, response__member__isnull=False)
    # A second rating that is yet to be given, of one response's own score, has nothing left to check.
    for check in checks.exclude(kind=Check.Kind.SECOND, answer=None, cluster=None):
        member = Member.objects.get(pk=check.response_id)
        staying = member.cluster.members.filter(response__is_current=True).exclude(response__in=leaving).order_by("pk")
        copies = staying.filter(variant=member.variant)
        if copy := copies.exclude(response__final__source__in=INDEPENDENT).first() or copies.first():
            item.checks.filter(pk=check.pk).update(response=copy.pk)
        elif check.is_disputed and check.cluster_id == member.cluster_id and staying.exists():
            if not staying.filter(pk=member.cluster.representative_id).exists():
                hand_over_cluster(member.cluster, leaving)
            _pass_to_representative(check, member.cluster)


def _pass_to_representative(check: Check, cluster: Cluster) -> None:
    """Nobody has read that text, so it takes only the need for a ruling, or the ruling's decision on the cluster."""
    if check.answer:
        _store_results(Check.objects.filter(pk=check.pk))
        check.parties.set(parties_to(check))
        check.kind = Check.Kind.PASSED_ON
        check.answer = None
        check.expected = None
    if check.first and check.first.source != Rating.Source.CLUSTER:
        check.first = None
    check.ruling = check.decision if check.active_ruling else None
    check.response = cluster.representative
    check.save()


def keep_results_of_checks(item: Item, deleted: list[Response]) -> None:
    """Deletes the checks that cannot outlast these responses. What they found stays in the figures."""
    still_applying = Coverage.objects.filter(rating__response__in=deleted).exclude(response__in=deleted)
    decisions = Rating.objects.filter(response__in=deleted, source=Rating.Source.CLUSTER)
    lost_decisions = decisions.exclude(pk__in=still_applying.values("rating"))
    ending = item.checks.filter(Q(response__in=deleted) | Q(first__in=lost_decisions) | Q(ruling__in=lost_decisions))
    _store_results(ending)
    ending.delete()


def _store_results(checks: QuerySet[Check]) -> None:
    CheckResult.objects.bulk_create(CheckResult.of_answered(checks))


def keep_scores_of_checks(item: Item, deleted: list[Response]) -> None:
    """A check that stays would be deleted with any of its scores, so they move to the exact copy that it is now on.

    They change no score there. Only a ruling that the response has already, through its cluster, becomes its own.
    """
    at_risk = Q(first__response__in=deleted) | Q(answer__response__in=deleted) | Q(ruling__response__in=deleted)
    for check in item.checks.filter(at_risk):
        rating_ids = [pk for pk in (check.first_id, check.answer_id, check.ruling_id) if pk]
        scores = Rating.objects.filter(pk__in=rating_ids, response__in=deleted)
        for rating in scores.exclude(source=Rating.Source.CLUSTER):
            is_final = rating == check.active_ruling and check.response.final.rating_id == check.decision_id
            Rating.objects.filter(pk=rating.pk).update(response=check.response, is_second=not is_final)
            Rating.objects.filter(supersedes=rating).update(response=check.response)
        refresh_finals(item, [check.response_id])
