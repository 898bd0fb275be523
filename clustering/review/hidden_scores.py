"""Which scores a rater must not be told, so that a blind check stays blind."""

from typing import NamedTuple

from django.db.models import Q

from clustering.models import Check, Member, Task
from scoring.models import Item, User
from scoring.reports.blind import open_turns


class HiddenScores(NamedTuple):
    """Conditions on an item's rows. A whole cluster goes dark, since its other members would give the score away."""

    responses: Q
    clusters: Q


def hidden_scores_for(item: Item, rater: User) -> HiddenScores:
    """Whatever the rater has open counts, blind or not, so that being hidden does not mark a check out."""
    seconds = Check.objects.filter(item=item).waiting().exclude(created_by=rater).values("response")
    tasks = Task.objects.filter(item=item, rater=rater, outcome=Task.Outcome.OPEN).exclude(kind=Task.Kind.ADJUDICATION)
    turns = open_turns(item, rater)
    shown = Q(pk__in=seconds) | Q(pk__in=tasks.values("response")) | Q(pk__in=turns.values("response"))
    homes = Member.objects.filter(shown).values("cluster")
    return HiddenScores(shown | Q(pk__in=Member.objects.filter(cluster__in=homes).values("response")), Q(pk__in=homes))
