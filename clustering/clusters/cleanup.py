"""Takes responses out of their clusters when they are deleted, or their import is undone."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver

from clustering.clusters import display
from clustering.clusters.succession import (
    hand_over_checks,
    hand_over_cluster,
    keep_results_of_checks,
    keep_scores_of_checks,
)
from clustering.models import Check, Cluster, Finding, LinkDecision, Member, Move, ReviewPlan, Survey, Tie
from scoring.db.bulk import delete_rows
from scoring.engine.errors import InputError
from scoring.models import Item, Rating, Response
from scoring.scores.final import mark_uncertain
from scoring.signals import checking_undo, deleting_responses, undoing_item, undoing_responses

_QUOTED = 60
"""Characters that a finding's sentence always has, of a response that it quotes."""

_CHOICES = ("error_level", "tolerance", "second_share", "audit_share", "guidance")


@receiver(deleting_responses)
def remove_from_clusters(item: Item, deleted: list[Response], **_: object) -> None:
    item.checks.filter(response__in=deleted).exclude(note="").update(note="Its response has been deleted.")
    hand_over_checks(item, deleted)
    keep_results_of_checks(item, deleted)
    keep_scores_of_checks(item, deleted)
    for response in deleted:
        successor = _successor(response, deleted)
        for cluster in item.clusters.filter(representative=response):
            hand_over_cluster(cluster, deleted)
        if successor:
            for field in ("response", "partner"):
                LinkDecision.objects.filter(item=item, **{field: response}).update(**{field: successor})
            item.findings.filter(anchor=response).update(anchor=successor)
        if words := display.plain_text(item, response)[:_QUOTED]:
            quoting = item.findings.filter(sentence__contains=f"“{words}")
            quoting.update(sentence="It quoted a response that has been deleted.")


def _successor(response: Response, deleted: list[Response]) -> Response | None:
    home = Member.objects.filter(response=response).values("cluster")
    nearest = Member.objects.filter(cluster__in=home).exclude(response__in=deleted).order_by("distance", "pk").first()
    return nearest.response if nearest else None


@receiver(checking_undo)
def protect_work(item: Item, responses: QuerySet[Response], **_: object) -> None:
    """Refuses an undo that would lose what people did with these responses, or with the clusters that they lead."""
    led = Cluster.objects.filter(representative__in=responses)
    decisions = Rating.objects.active().filter(clusters=OuterRef("pk"))
    work = {
        "flags or checks": Check.objects.filter(Q(response__in=responses) | Q(cluster__in=led), item=item),
        "splits or merges": Move.objects.filter(
            Q(response__in=responses) | Q(source__in=led) | Q(target__in=led), source__item=item
        ),
        "decisions or requests": led.filter(Exists(decisions) | Q(is_edited=True) | ~Q(request="")),
        "decisions on links": LinkDecision.objects.filter(
            Q(response__in=responses) | Q(partner__in=responses), item=item
        ),
        "findings that people worked on": _worked_on(item.findings.filter(anchor__in=responses)),
    }
    for name, rows in work.items():
        if rows.exists():
            raise InputError(f"Its responses to {item} have {name}, which would be lost.")


@receiver(undoing_responses)
def release_responses(item: Item, responses: QuerySet[Response], **_: object) -> None:
    """The sender holds the item's lock, and takes the responses away in the same transaction."""
    led = Cluster.objects.filter(representative__in=responses)  # Given the item too, SQLite reads all its clusters.
    item.tasks.filter(response__in=responses).delete()
    item.tasks.filter(cluster__in=led).update(cluster=None)
    item.findings.filter(anchor__in=responses).delete()
    Cluster.objects.filter(merged_into__in=led).update(merged_into=None)
    delete_rows(Member.objects.filter(response__in=responses))
    freed = Member.objects.filter(cluster__in=led)  # They came in other files, and the next job places them.
    mark_uncertain(freed.values("response"), True)
    undone_decisions = Cluster.decisions.through.objects.filter(cluster__in=led)
    for rows in (freed, Tie.objects.filter(cluster__in=led), undone_decisions, led):
        delete_rows(rows)


@receiver(undoing_item)
def release_item(item: Item, **_: object) -> None:
    plan, default = ReviewPlan.of(item), ReviewPlan()
    if _worked_on(item.findings.all()) or any(getattr(plan, name) != getattr(default, name) for name in _CHOICES):
        raise InputError(f"{item} has been worked on.")
    for model in (Finding, Survey, ReviewPlan):
        model.objects.filter(item=item).delete()


def _worked_on(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return findings.filter(Q(notes__isnull=False) | Q(is_resolved=True) | ~Q(cause=""))
