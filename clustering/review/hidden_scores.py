"""Which scores a person must not be shown, so that a blind check stays blind. Every page and route asks here."""

from django.db.models import Q
from django.dispatch import receiver

from clustering.engine.colours import Colour
from clustering.models import Check, Member, ReviewPlan, Task
from clustering.review.blind_checks import unread_and_settled
from clustering.review.team import Team
from scoring.models import Coverage, FinalScore, Item, Role, User
from scoring.reports.blind import open_turns
from scoring.scores.hidden import HiddenScores
from scoring.signals import hiding_scores


@receiver(hiding_scores)
def hidden_scores_for(item: Item, user: User, role: str, **_: object) -> HiddenScores:
    """A whole cluster is hidden, since its other members would give the score away. So is one settled by it."""
    blind = _blind_for_rater(item, user) if role == Role.RATER else _blind_for_owner(item, user)
    blind |= set(open_turns(item, user).values_list("response", flat=True))
    if not blind:
        return HiddenScores()
    homes = item.clusters.filter(pk__in=Member.objects.filter(pk__in=blind).values("cluster"))
    decided = list(homes.filter(decisions__isnull=False).values_list("number", flat=True))
    inferred = item.clusters.filter(witness__in=decided).exclude(colour=Colour.YELLOW)
    cluster_ids = sorted({*homes.values_list("pk", flat=True), *inferred.values_list("pk", flat=True)})
    responses = Q(pk__in=sorted(blind)) | Q(pk__in=Member.objects.filter(cluster__in=cluster_ids).values("response"))
    if decided:
        # A response that has left the cluster still has the decision in its history.
        responses |= Q(pk__in=Coverage.objects.filter(rating__clusters__in=cluster_ids).values("response"))
        responses |= Q(final__source=FinalScore.Source.INFERRED, final__is_provisional=True)
    return HiddenScores(responses, cluster_ids, is_for_checks=True, has_guesses=bool(decided))


def _blind_for_rater(item: Item, rater: User) -> set[int]:
    """Whatever they have open counts, blind or not, so that being hidden does not mark a check out.

    So does a check that may yet come to them, or come back to them after they put it down.
    """
    tasks = Task.objects.filter(item=item, rater=rater)
    in_hand = tasks.filter(outcome=Task.Outcome.OPEN).exclude(kind=Task.Kind.ADJUDICATION)
    seconds = Check.objects.filter(item=item).waiting().exclude(created_by=rater).values("response")
    sampled = unread_and_settled(item).filter(pk__in=tasks.filter(kind=Task.Kind.AUDIT).values("response"))
    drawn = ReviewPlan.of(item).sample
    team = Team(item)
    return (
        set(in_hand.values_list("response", flat=True))
        | team.may_check(rater, Check.Kind.SECOND, item.responses.filter(pk__in=seconds))
        | team.may_check(rater, Check.Kind.AUDIT, sampled.filter(pk__in=drawn))
    )


def _blind_for_owner(item: Item, owner: User) -> set[int]:
    """An owner's check never counts as independent. This only keeps them from coming upon its score."""
    tasks = Task.objects.leased().filter(item=item, rater=owner, kind__in=(Task.Kind.SECOND, Task.Kind.AUDIT))
    return set(tasks.values_list("response", flat=True))
