"""Supplies the queue and the board with seeded checks, records the answers, and judges them."""

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.dispatch import receiver

from clustering.models import Task
from clustering.review.seeds import Seeding
from raters.engine.cusum import last_good_check, sequential_test
from raters.examples import IS_SETTLED, Likeness, usable
from raters.models import Example, Exercise, Pause, SeededCheck, Standard
from raters.pauses import begin_pause
from raters.standards import Standards
from scoring.db.prepared_values import prepared_exists, prepared_values
from scoring.engine.points import Score
from scoring.models import Item, Membership, Project, Role, User
from scoring.signals import finding_seeds, judging_rater, seed_scored, seed_undone


@receiver(finding_seeds)
def seeds_for(item: Item, user: User, **_: object) -> Seeding | None:
    """A rater never gets one that they marked in another role, or met in a qualifying set."""
    share = Standards(item.project_id).of(item.pk).seed_share
    if not share or not _is_rater(user.pk, item.project_id):
        return None

    def response_ids() -> set[int]:
        examples = usable(item, Example.Purpose.SEED).filter(IS_SETTLED).exclude(created_by=user)
        met = Likeness(Exercise.objects.filter(item=item, rater=user))
        return set(examples.values_list("response", flat=True)) - met.among(examples)

    return Seeding(share, response_ids)


@prepared_exists
def _is_rater(user_id: int, project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user_id, project=project_id, role=Role.RATER)


@receiver(seed_scored)
def record_check(task: Task, points: Score, **_: object) -> None:
    """Nothing is recorded if the response has left the set while the rater had it open."""
    if example := usable(task.item, Example.Purpose.SEED).filter(response=task.response_id).first():
        is_agreed = Standards(task.item.project_id).of(task.item_id).agrees(points, example.score)
        scores = {"agreed_score": example.score, "given_score": points, "is_agreed": is_agreed}
        SeededCheck.objects.create(item=task.item, rater=task.rater, task=task, **scores)


@receiver(seed_undone)
def forget_check(task: Task, **_: object) -> None:
    """The rater was never told whether it agreed, so an undo gains them nothing but the mending of a slip."""
    SeededCheck.objects.filter(task=task).delete()


def checks_that_count(standards: Standards, standard: Standard, rater: User) -> QuerySet[SeededCheck]:
    """Gives the rater's checks under the standard, in order. The test starts afresh when a pause ends."""
    checks = SeededCheck.objects.filter(rater=rater, item__in=standards.items_under(standard)).order_by("pk")
    resumed_at = _pauses_under(standard, rater).aggregate(last=Max("ended_at"))["last"]
    return checks.filter(created_at__gt=resumed_at) if resumed_at else checks


def _pauses_under(standard: Standard, rater: User) -> QuerySet[Pause]:
    return Pause.objects.filter(Q(item=None) | Q(item=standard.item_id), project=standard.project_id, rater=rater)


@receiver(judging_rater)
def judge(project: Project, user: User, spared: int | None, **_: object) -> bool:
    """Takes the rater's new checks into the sequential test. Gives whether that has paused them."""
    if not (new := dict(_unjudged(project.pk, user.pk, spared or 0))):
        return False
    with transaction.atomic():
        if not SeededCheck.objects.filter(pk__in=new, is_judged=False).update(is_judged=True):
            return False  # Another request of theirs was quicker.
        standards = Standards(project.pk)
        touched = {standard.item_id: standard for standard in map(standards.of, new.values())}
        pauses = [_pause_for(standards, standard, user, min(new)) for standard in touched.values()]
        for pause in filter(None, pauses):
            begin_pause(pause)
    return any(pauses)


@prepared_values
def _unjudged(project_id: int, user_id: int, spared_id: int) -> QuerySet[SeededCheck, tuple[int, int]]:
    waiting = SeededCheck.objects.filter(rater=user_id, is_judged=False, item__project=project_id)
    return waiting.exclude(task=spared_id).values_list("pk", "item")


def _pause_for(standards: Standards, standard: Standard, rater: User, first_new: int) -> Pause | None:
    """Gives the pause, unsaved, if a new check has taken the rater to the limit."""
    test = sequential_test(standard.good_error)
    checks = list(checks_that_count(standards, standard, rater).filter(is_judged=True))
    balances = test.balances(check.is_agreed for check in checks)
    reached = (
        place for place, balance in enumerate(balances) if balance >= test.limit and checks[place].pk >= first_new
    )
    if (end := next(reached, None)) is None:
        return None
    good = last_good_check(balances[:end])
    lapse = checks if good is None else checks[good + 1 :]
    resumed_at = _pauses_under(standard, rater).aggregate(last=Max("ended_at"))["last"]
    return Pause(
        project_id=standard.project_id,
        item_id=standard.item_id,
        rater=rater,
        good_until=resumed_at if good is None else checks[good].created_at,
        checks=len(lapse),
        misses=sum(not check.is_agreed for check in lapse),
    )
