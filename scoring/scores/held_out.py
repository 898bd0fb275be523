"""Sets a quarter of each item's responses aside, so that rubrics can be judged on responses they never saw."""

import hashlib
from collections import Counter
from collections.abc import Mapping

from django.db.models import Count

from scoring.engine.points import Score
from scoring.models import FinalScore, Item, Response

HELD_OUT_SHARE = 0.25


def draw_of(item: Item, key: str) -> bytes:
    """The lowest are held out. It depends on the project's seed and the ids, and not on the order of the rows."""
    return hashlib.sha256(f"{item.project.seed}\n{item.key}\n{key}".encode()).digest()


def places_to_hold_out(item: Item, new: Mapping[Score | None, int]) -> dict[Score | None, int]:
    """How many of the new responses with each score.

    Each score, and the unscored, is topped up to its share, so that many small imports add up as one large one does.
    """
    totals: Counter[Score | None] = Counter(new)
    held: Counter[Score | None] = Counter()
    earlier = item.current_responses() if item.pk and new else Response.objects.none()
    for source, score, partition, count in earlier.values_list("final__source", "final__score", "partition").annotate(
        n=Count("pk")
    ):
        stratum = score if source == FinalScore.Source.IMPORTED else None
        totals[stratum] += count
        held[stratum] += count * (partition == Response.Partition.HELD_OUT)
    wanted = {stratum: int(totals[stratum] * HELD_OUT_SHARE + 0.5) - held[stratum] for stratum in new}
    return {stratum: min(max(places, 0), new[stratum]) for stratum, places in wanted.items()}
