"""Who could have seen a score before they were asked to check it.

Nobody knows beforehand which settled scores will be sampled, so they are not hidden. Instead, each time that a rater is
shown an item's scores is noted, and their checks of scores that were there by then do not count as independent.
"""

from django.db.models import F, Q
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone

from clustering.models import Check, Member, Move, Task, Viewing
from scoring.models import FinalScore, Item, Membership, Project, Role, User
from scoring.signals import member_removed


def note_viewing(item: Item, user: User) -> None:
    """Call it before showing a rater any of the item's scores, outside the queue."""
    _store([Viewing(item=item, user=user, viewed_at=timezone.now())], ["viewed_at"])


def could_have_seen(user: User, check: Check) -> bool:
    """Whether the user has had a way to see the score that they are now checking."""
    viewings = Viewing.objects.filter(item=check.item_id, user=user)
    if check.first:  # It has been hidden from its possible second raters since it was given.
        viewings = viewings.filter(unhidden_at__gte=check.first.created_at)
    elif decision := FinalScore.objects.get(pk=check.response_id).rating:
        viewings = viewings.filter(viewed_at__gte=decision.created_at)
    # A computed score has no such time. It may have been shown as a guess long before it was settled.
    return viewings.exists() or _was_asked_to_rule_nearby(user, check)


def _was_asked_to_rule_nearby(user: User, check: Check) -> bool:
    """Such a task shows the cluster's score, and its ruling may have taken the response out of the cluster since."""
    home = Member.objects.filter(pk=check.response_id).values("cluster")
    departed = Move.objects.filter(source__in=home).values("response")
    tasks = Task.objects.filter(item=check.item_id, rater=user, kind=Task.Kind.ADJUDICATION)
    return tasks.filter(Q(response__member__cluster__in=home) | Q(response__in=departed)).exists()


@receiver(pre_save, sender=Membership)
def note_changed_membership(instance: Membership, **_: object) -> None:
    """Scores are hidden only from raters, and only in their languages. What was open to someone before still counts."""
    if not (before := Membership.objects.filter(pk=instance.pk).first()):
        return
    if before.role not in (Role.RATER, instance.role):
        note_full_view(before.user, before.project)
    elif before.languages != instance.languages:
        Viewing.objects.filter(item__project=before.project_id, user=before.user).update(unhidden_at=F("viewed_at"))


@receiver(member_removed)
def note_full_view(user: User, project: Project, **_: object) -> None:
    """Notes that the user may have seen every score so far, in case they become a rater."""
    now = timezone.now()
    viewings = [Viewing(item=item, user=user, viewed_at=now, unhidden_at=now) for item in project.items.all()]
    _store(viewings, ["viewed_at", "unhidden_at"])


def _store(viewings: list[Viewing], fields: list[str]) -> None:
    Viewing.objects.bulk_create(viewings, update_conflicts=True, unique_fields=["item", "user"], update_fields=fields)
