"""What the review pages, which cannot import this app, show of learning."""

from django import template

from authoring.engine.learning.examples import check_scores
from scoring.engine.errors import InputError
from scoring.models import Item, Job
from scoring.scores.answers import development_of
from scoring.scores.human import with_development_scores

register = template.Library()
_ENOUGH_TO_JUDGE = 1000


@register.filter
def is_ready_to_learn(item: Item) -> bool:
    """Says whether the learner would accept the item's human scores, and has not yet been run on the item."""
    if not item.is_math or item.jobs.filter(kind=Job.Kind.LEARN).exists():
        return False
    scored = with_development_scores(development_of(item)).filter(human__isnull=False)  # type: ignore[misc]
    try:
        check_scores(list(scored.values_list("human", flat=True)[:_ENOUGH_TO_JUDGE]))  # type: ignore[misc]
    except InputError:
        return False
    return True
