"""What the pages of `scoring`, which cannot import this app, show of the review."""

from typing import NamedTuple

from django import template

from clustering.clusters.decisions import waiting_clusters
from clustering.models import Check, ReviewPlan
from clustering.review.error_level import RandomSample
from clustering.review.questions import Questions, questions_for
from scoring.db.cache import cached_count
from scoring.models import Item, Response
from scoring.projects.access import Access

register = template.Library()


class Left(NamedTuple):
    decisions: int
    questions: int
    """They may be about responses that count as settled."""


@register.simple_tag
def review_left(item: Item) -> Left:
    questions = Check.objects.filter(item=item).open()
    return cached_count(item, "left", lambda: Left(waiting_clusters(item).count(), questions.count()))


@register.simple_tag
def random_sample(item: Item) -> RandomSample:
    return RandomSample.of(item, ReviewPlan.of(item))


@register.simple_tag
def questions_about(response: Response, access: Access) -> Questions:
    return questions_for(access, response.item, Check.objects.bearing_on(response))


@register.simple_tag
def rater_guidance(item: Item) -> str:
    return ReviewPlan.objects.filter(item=item).values_list("guidance", flat=True).first() or ""
