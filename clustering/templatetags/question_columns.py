"""What pages say of the columns that are part of a question."""

from typing import NamedTuple

from django import template

from clustering.clusters.question_columns import decided_across
from scoring.db.cache import cached_count
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.filling.columns import columns_used
from scoring.engine.question_columns.grounds import Ground, question_columns, variant_of
from scoring.models import Item, Project
from scoring.scores.answers import development_of
from scoring.scores.question_columns import columns_of_question, grounds_of

register = template.Library()
_SAMPLED = 30
_MOST_EXAMPLES = 3


class ShownColumn(NamedTuple):
    key: str
    ground: Ground
    examples: list[str]


@register.simple_tag
def columns_to_tick(item: Item) -> list[ShownColumn]:
    """Give the item's columns, those of the question first. The examples are from development responses."""
    grounds = grounds_of(item)
    keys = tuple(sorted(grounds, key=lambda key: (not grounds[key].is_of_question, key)))
    sample = development_of(item).order_by("pk").values_list("attributes", flat=True)[:_SAMPLED] if keys else ()
    variants = [variant_of(attributes, keys) for attributes in sample]
    return [
        ShownColumn(key, grounds[key], list(dict.fromkeys(filter(None, cells)))[:_MOST_EXAMPLES])
        for key, *cells in zip(keys, *variants, strict=True)
    ]


@register.simple_tag
def columns_in_doubt(project: Project, item: Item | str = "") -> dict[str, list[Item]]:
    """Give the columns in doubt in one item or a whole test, each with all the items that an answer is for."""
    wanted = _in_doubt(item) if isinstance(item, Item) else None
    if wanted == []:
        return {}
    doubted: dict[str, list[Item]] = {column: [] for column in wanted or ()}
    for asked in project.items.exclude(column_grounds=None):
        for column in _in_doubt(asked):
            if wanted is None or column in wanted:
                doubted.setdefault(column, []).append(asked)
    return doubted


def _in_doubt(item: Item) -> list[str]:
    return sorted(column for column, ground in grounds_of(item).items() if ground is Ground.DOUBT)


@register.simple_tag
def unused_columns(item: Item, rubric: AnyRubric) -> tuple[str, ...]:
    """Give the columns of the question, if the rubric uses none of them."""
    return () if columns_used(rubric) else question_columns(grounds_of(item))


@register.simple_tag
def decided_across_columns(item: Item, rubric: AnyRubric | None = None) -> int:
    """Count the scores that were decided across the question's columns, or across those that a rubric uses."""
    columns = columns_used(rubric) if rubric else columns_of_question(item)
    return cached_count(item, ("decided across", columns), lambda: decided_across(item, columns)) if columns else 0
