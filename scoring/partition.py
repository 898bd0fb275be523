"""Sets a quarter of each item's responses aside, so that rubrics can be judged on responses they never saw."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping

from django.db.models import Count

from scoring.models import FinalScore, Item, Response

HELD_OUT_SHARE = 0.25


def choose_held_out(item: Item, scores: Mapping[str, int | None]) -> set[str]:
    """Which of these new response ids to hold out.

    Each score, and the unscored, is topped up to its share, so that many small imports add up as one large one does.
    The draw depends on the project's seed and the ids, and not on the order of the rows.
    """
    totals: Counter[int | None] = Counter()
    held: Counter[int | None] = Counter()
    earlier = item.current_responses().values_list("final__source", "final__score", "partition").annotate(n=Count("pk"))
    for source, score, partition, count in earlier:
        stratum = score if source == FinalScore.Source.IMPORTED else None
        totals[stratum] += count
        held[stratum] += count * (partition == Response.Partition.HELD_OUT)
    strata = defaultdict(list)
    for key, score in scores.items():
        strata[score].append(key)
    chosen: set[str] = set()
    for stratum, keys in strata.items():
        wanted = int((totals[stratum] + len(keys)) * HELD_OUT_SHARE + 0.5) - held[stratum]
        keys.sort(key=lambda key: hashlib.sha256(f"{item.project.seed}\n{item.key}\n{key}".encode()).digest())
        chosen.update(keys[: max(wanted, 0)])
    return chosen
