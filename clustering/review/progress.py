"""Where an item's review stands, for its overview."""

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from textwrap import wrap
from typing import Any

import regex
from django.db.models import Count, Q, QuerySet, Sum

from clustering.clusters import display
from clustering.engine.colours import Colour, Reason
from clustering.models import Cluster
from scoring.engine.sequences.symbols import UNSPACED
from scoring.engine.text import shortened
from scoring.models import Item

_MOST_TILES = 80
_CHARACTERS_ACROSS = 64


@dataclass
class ColourCount:
    colour: str = ""
    clusters: int = 0
    responses: int = 0
    waiting: int = 0
    """Members that nobody has scored singly."""
    open_clusters: int = 0
    """Those that have such members, and do not wait for adjudication."""
    questioned: int = 0
    """Those that wait for adjudication."""


class ReviewProgress(dict[str, ColourCount]):
    """Of one language or of all, by colour."""

    def __init__(self) -> None:
        super().__init__({colour.value: ColourCount(colour.value) for colour in Colour})

    @property
    def total(self) -> int:
        return sum(tally.responses for tally in self.values())

    @property
    def settled(self) -> int:
        return self.total - self[Colour.YELLOW].waiting


def progress_by_language(clusters: QuerySet[Cluster]) -> dict[str, ReviewProgress]:
    """By language, and for all of them under the empty tag."""
    result: dict[str, ReviewProgress] = defaultdict(ReviewProgress)
    is_questioned = Q(reason=Reason.QUESTIONED)
    rows = clusters.values_list("language", "colour").annotate(
        Count("pk"),
        Sum("size"),
        Sum("unrated"),
        open=Count("pk", filter=Q(unrated__gt=0) & ~is_questioned),
        questioned=Count("pk", filter=is_questioned),
    )
    for language, colour, count, responses, waiting, open_clusters, questioned in rows.order_by("language"):
        for tally in (result[""][colour], result[language][colour]):
            tally.clusters += count
            tally.responses += responses
            tally.waiting += waiting
            tally.open_clusters += open_clusters
            tally.questioned += questioned
    return dict(result)


def map_tiles(
    item: Item, clusters: QuerySet[Cluster], progress: ReviewProgress | None = None, *, with_guesses: bool = True
) -> dict[str, Any]:
    """The largest clusters, and what is left of each colour. `progress` is theirs, if it has been counted already."""
    largest = list(clusters.select_related("representative").order_by("-size", "number")[:_MOST_TILES])
    for cluster in largest:
        if cluster.colour == Colour.YELLOW and not with_guesses:
            cluster.score = None
    rest: list[dict[str, Any]] = []
    for colour, tally in (progress or progress_by_language(clusters).get("") or {}).items():
        drawn = [cluster.size for cluster in largest if cluster.colour == colour]
        if (count := tally.clusters - len(drawn)) > 0 and (responses := tally.responses - sum(drawn)) > 0:
            rest.append({"colour": colour, "clusters": count, "responses": responses})
    total = sum(cluster.size for cluster in largest) + sum(row["responses"] for row in rest)
    return {"tiles": [_tile(item, cluster, cluster.size / total) for cluster in largest], "rest": rest}


def _tile(item: Item, cluster: Cluster, share: float) -> dict[str, Any]:
    """Text is escaped, since plotly reads it as markup."""
    text = shortened(" ".join(display.text_with_numbers(item, cluster.representative).split()), 120)
    # The page fits its own labels. `lines` serves callers that cannot measure text, and takes tiles to be square.
    width = max(int(_CHARACTERS_ACROSS * share**0.5), 4)
    # A word or a number broken over two lines would read as two.
    is_unspaced = bool(regex.search(UNSPACED, text))
    may_break = is_unspaced and not any(map(str.isdigit, text))
    across = width // 2 if is_unspaced else width  # Most such characters are twice as wide.
    lines = wrap(text, across, max_lines=width // 3, placeholder="…", break_long_words=may_break)
    return {
        "colour": cluster.colour,
        "size": cluster.size,
        "number": cluster.number,
        "score": cluster.score,
        "text": escape(text, quote=False),
        "lines": [escape(line, quote=False) for line in lines],
        "url": cluster.get_absolute_url(),
    }
