"""The clusters of an earlier version, which may hold responses that do not say the same."""

from typing import Any

from django.db.models import F, QuerySet
from django.dispatch import receiver

from clustering.clusters.uniform_form import GROUPING_VERSION, ItemForms, form_of
from clustering.engine.colours import Colour, Reason
from clustering.engine.substance import says_the_same
from clustering.models import Cluster, ReviewPlan
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Item, Job
from scoring.scores.final import mark_uncertain
from scoring.scores.human import INDEPENDENT
from scoring.signals import worker_started

_REQUEST = (
    "An earlier version put responses in this cluster that differ in a word that may matter. "
    "Untick any that deserve another score, and decide it again."
)
"""It quotes no response, since the words would outlast a student's deletion."""


@receiver(worker_started)
def _on_start(**_: Any) -> None:
    regroup_outdated(Item.objects.filter(project__memberships__isnull=False))


def regroup_outdated(items: QuerySet[Item]) -> None:
    """Starts the clustering job of each that an earlier version clustered, in the name of whoever started its last."""
    for item in _outdated(items).distinct():
        if last := item.jobs.first():
            start_job(item=item, kind=Job.Kind.CLUSTER, user=last.created_by)


def is_outdated(item: Item) -> bool:
    """Whether an earlier version made its clusters."""
    return _outdated(Item.objects.filter(pk=item.pk)).exists()


def _outdated(items: QuerySet[Item]) -> QuerySet[Item]:
    current = ReviewPlan.objects.filter(basis__startswith=GROUPING_VERSION).values("item")
    return items.filter(pk__in=Cluster.objects.values("item")).exclude(pk__in=current)


def request_mixed_clusters(run: JobAttempt) -> None:
    """Each keeps its members, its decision and their scores, but is yellow until a rater decides it again."""
    for cluster in list(run.job.item.clusters.filter(merged_into=None, request="").select_related("representative")):
        run.checkpoint(0.05)
        if _is_mixed(run, cluster):
            with run.committing():
                Cluster.objects.filter(pk=cluster.pk).update(
                    request=_REQUEST, colour=Colour.YELLOW, reason=Reason.REQUESTED, revision=F("revision") + 1
                )
                mark_uncertain(cluster.member_ids(), True)


def _is_mixed(run: JobAttempt, cluster: Cluster) -> bool:
    """Whether any member says something else, apart from those that a rater merged in."""
    members = cluster.members.filter(response__is_current=True)
    if not members.exclude(response__final__source__in=INDEPENDENT).exists():
        return False
    if cluster.decision():  # Then no member's own score settles another.
        members = members.exclude(response__final__source__in=INDEPENDENT)
    merges = cluster.arrivals.filter(source__merged_into__isnull=False)
    merged = cluster.members.filter(response__in=merges.values("response")).values("variant")
    fields = ("response__text", "response__spans", "response__attributes")
    rows = members.exclude(variant__in=merged).order_by("pk").values_list(*fields)
    item = run.job.item
    representative = form_of(item, cluster.representative)
    item_forms = ItemForms(item)
    forms = {item_forms.of(text, cluster.language, spans, attributes) for text, spans, attributes in rows}
    return not all(says_the_same(form, representative) for form in forms)
