"""The human scores that authors and the learner may use, and those that rubrics are judged on."""

from django.db.models import Case, F, Q, QuerySet, When

from scoring.engine.metrics import Agreement, agreement
from scoring.models import FinalScore, Item, Response

INDEPENDENT = (FinalScore.Source.ADJUDICATION, FinalScore.Source.DIRECT, FinalScore.Source.IMPORTED)
"""Sources for which a person read this very response."""


def development_responses(item: Item) -> QuerySet[Response]:
    """With a `label`: the human score, unless that came from a decision made on a held-out response."""
    development = Response.Partition.DEVELOPMENT
    label = Case(When(Q(final__rating__response__partition=development), then=F("final__score")))
    return item.current_responses().filter(partition=development).annotate(label=label).order_by("pk")


def held_out_agreement(item: Item) -> Agreement:
    """Of the rubric in use. A score spread over a cluster is no truth to judge it by."""
    finals = FinalScore.objects.filter(
        response__in=item.current_responses().filter(partition=Response.Partition.HELD_OUT),
        source__in=INDEPENDENT,
        machine__isnull=False,
    )
    pairs = list(finals.values_list("score", "machine__score"))
    return agreement([human for human, _ in pairs], [machine for _, machine in pairs])
