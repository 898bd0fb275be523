"""The members that the clustering job moves out of clusters that it otherwise leaves alone."""

from django.db.models import Count, F, OuterRef, QuerySet, Subquery

from clustering.clusters.question_columns import REOPENING
from clustering.clusters.split_merge import move_within_job, set_apart
from clustering.clusters.variants import renew_digests, set_strangers_apart, strangers_in
from clustering.models import Check, Cluster, Member, Task
from scoring.jobs.runner import JobAttempt
from scoring.models import FinalScore, Item
from scoring.scores.question_columns import columns_of_question, columns_of_rubric


def reunite_copies(run: JobAttempt) -> None:
    """Exact copies belong in one cluster. They can be apart in an old database, or if a rater split as they arrived."""
    item = run.job.item
    members = Member.objects.filter(cluster__item=item).exclude(variant="")
    texts = members.values_list("cluster__language", "variant").annotate(homes=Count("cluster", distinct=True))
    for language, variant, _ in list(texts.filter(homes__gt=1)):
        with run.committing():
            _reunite(item, members.filter(cluster__language=language, variant=variant), run)


def _reunite(item: Item, copies: QuerySet[Member], run: JobAttempt) -> None:
    """They go where their text is the representative, or else where it has been ruled on, decided or was first."""
    leading = copies.filter(cluster__representative=F("response"))
    ruled = copies.filter(response__in=Check.objects.filter(item=item).standing().values("response"))
    decided = copies.filter(response__final__source=FinalScore.Source.CLUSTER)
    first = next(filter(None, (group.order_by("pk").first() for group in (leading, ruled, decided, copies))), None)
    if not first:
        return
    strays = copies.exclude(cluster=first.cluster).exclude(pk__in=leading.values("pk"))
    for source in Cluster.objects.filter(pk__in=strays.values("cluster")):
        leaving = list(strays.filter(cluster=source).select_related("response"))
        move_within_job(leaving, source, first.cluster, run.job.created_by)


def renew_copies(run: JobAttempt) -> None:
    """Which members are copies of each other depends on the columns that are part of the question."""
    for pk in list(run.job.item.clusters.filter(merged_into=None).values_list("pk", flat=True)):
        run.checkpoint(0.05)
        with run.committing():
            renew_digests(run.job.item.clusters.get(pk=pk))


def separate_other_variants(run: JobAttempt) -> None:
    """Members whose numbers are not their representative's leave its cluster.

    Only an author takes a rater's decision from them: by reopening their scores, or with a rubric that uses the column.
    """
    item = run.job.item
    for pk in strangers_in(Member.objects.filter(cluster__item=item), columns_of_question(item)):
        run.checkpoint(0.05)
        with run.committing():
            cluster = item.clusters.get(pk=pk)
            is_kept = cluster.decision() and not run.job.settings.get(REOPENING)
            columns = columns_of_rubric(item) if is_kept else columns_of_question(item)
            set_strangers_apart(cluster, columns, run.job.created_by)


def separate_decided_members(run: JobAttempt) -> None:
    """Each text that took the decision on another text gets a yellow cluster of its own."""
    item = run.job.item
    shown = Member.objects.filter(pk=OuterRef("cluster__representative")).values("variant")
    covered = Member.objects.filter(cluster__item=item, response__final__source=FinalScore.Source.CLUSTER)
    unread = covered.exclude(variant=Subquery(shown))
    for pk in list(unread.values_list("cluster", flat=True).distinct()):
        run.checkpoint(0.45)
        with run.committing():
            if Task.objects.leased().filter(cluster=pk).exists():
                continue
            for variant in list(unread.filter(cluster=pk).values_list("variant", flat=True).distinct()):
                for part in set_apart(Cluster.objects.get(pk=pk), [variant], run.job.created_by, None):
                    _decide_in_place_of_check(part)


def _decide_in_place_of_check(cluster: Cluster) -> None:
    """A rater who is checking its text has no score left to check. Theirs decides the cluster, and is not refused."""
    in_hand = Task.objects.filter(item=cluster.item_id, outcome=Task.Outcome.OPEN, kind=Task.Kind.AUDIT)
    if task := in_hand.filter(response__member__cluster=cluster).first():
        Task.objects.filter(pk=task.pk).update(
            kind=Task.Kind.CLUSTER, cluster=cluster, revision=cluster.revision, response=cluster.representative_id
        )
