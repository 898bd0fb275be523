"""An item's responses counted by cluster, and by language or by any attribute."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from clustering.models import Member
from scoring.db.bulk import batched
from scoring.engine.points import Score
from scoring.engine.reading.language import language_name
from scoring.engine.text import shortened
from scoring.models import FinalScore, Item

MOST_GROUPS = 100
_BY_PEOPLE = (*FinalScore.Source.values[:4],)
_SAMPLED = 5000


class Count(NamedTuple):
    cluster: int
    group: str
    score: Score | None
    """The final one, unless it is only inferred."""
    rubric: Score | None
    is_human: bool
    is_rescued: bool


def counts_of(item: Item, column: str) -> Counter[Count]:
    """By language if `column` is empty. A response with nothing in the column is left out."""
    final = (f"response__final__{name}" for name in ("source", "score", "machine__score", "machine__is_rescued"))
    members = Member.objects.filter(cluster__item=item, response__is_current=True)
    counts: Counter[Count] = Counter()
    rows = members.values_list("cluster", "response__attributes" if column else "response__language", *final)
    for cluster, grouping, source, score, rubric, is_rescued in rows.iterator():
        if group := grouping.get(column, "").strip() if column else grouping:
            score = None if source == FinalScore.Source.INFERRED else score
            counts[Count(cluster, group, score, rubric, source in _BY_PEOPLE, bool(is_rescued))] += 1
    return counts


def grouping_columns(item: Item) -> list[str]:
    """The attributes that have few enough values to be columns of a table, judged on responses from all through it."""
    values = defaultdict(set)
    for attributes in _spread(item):
        for name, value in attributes.items():
            values[name].add(value.strip())
    return sorted(name for name, own in values.items() if 1 < len(own) <= MOST_GROUPS)


def _spread(item: Item) -> Iterator[dict[str, str]]:
    ids = list(item.current_responses().order_by("pk").values_list("pk", flat=True))
    for batch in batched(ids[:: len(ids) // _SAMPLED + 1]):
        yield from item.responses.filter(pk__in=batch).values_list("attributes", flat=True)


def group_name(group: str, column: str) -> str:
    return f"{column} {shortened(group, 60)}" if column else language_name(group)
