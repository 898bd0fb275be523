"""Clusters and colours the items of a file, on several cores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn, TypeVar

from clustering.engine.colours import ERROR_LEVEL
from clustering.engine.context import ItemContext
from clustering.engine.grouping import TOLERANCE
from clustering.engine.review import Clustered, ClusterInput, Grouping
from scoring.engine.points import Score
from scoring.engine.sentence_model.model import no_model
from scoring.jobs.cores import map_despite_losses

Item = TypeVar("Item")
Done = TypeVar("Done")
_RESPONSES_FOR_A_PROCESS = 5_000
"""With fewer, starting one would cost more than it saves."""
_LARGE = 10_000
"""An item with so many responses can keep several cores busy by itself."""
_SHARE_OF_READING = 0.4
"""Of an item's time, roughly."""


class _NeedsModelError(Exception):
    """Only the first process loads the sentence model, since each copy takes hundreds of megabytes."""


@dataclass(frozen=True)
class ItemInput:
    """One item's responses, and how they are to be clustered."""

    entries: Sequence[ClusterInput]
    min_score: Score
    context: ItemContext
    error_level: float = ERROR_LEVEL
    tolerance: float = TOLERANCE

    def grouped(self, cores: int = 1, advance: Callable[[float], object] = lambda share: None) -> Grouping:
        return Grouping(self.entries, self.context.symbols, self.tolerance, cores, advance)

    def coloured(self, grouping: Grouping, cores: int = 1) -> list[Clustered]:
        return grouping.colour(self.entries, self.min_score, self.error_level, context=self.context, cores=cores)


def cluster_items(items: Sequence[ItemInput], cores: int, advance: Callable[[int], object]) -> list[list[Clustered]]:
    """Small items are shared among processes, and a large one has every core. `advance` is told of responses done."""
    results: dict[int, list[Clustered]] = {}
    for at, outcome in share_small_items(_without_model, list(map(_to_send, items)), _size_of, cores):
        results[at] = items[at].coloured(outcome) if isinstance(outcome, Grouping) else outcome
        advance(len(items[at].entries))
    return [results.get(at) or _here(item, cores, advance) for at, item in enumerate(items)]


def share_small_items(
    work: Callable[[Item], Done], items: Sequence[Item], size_of: Callable[[Item], int], cores: int
) -> Iterator[tuple[int, Done]]:
    """What a pool makes of each small item, with the item's place. It gives none if they are not worth a pool."""
    small = {at: item for at, item in enumerate(items) if size_of(item) < _LARGE}
    processes = min(cores, len(small), sum(map(size_of, small.values())) // _RESPONSES_FOR_A_PROCESS)
    if processes > 1:
        yield from zip(small, map_despite_losses(work, list(small.values()), processes), strict=True)


def _size_of(item: ItemInput) -> int:
    return len(item.entries)


def _here(item: ItemInput, cores: int, advance: Callable[[int], object]) -> list[Clustered]:
    for_reading = int(_SHARE_OF_READING * len(item.entries))
    grouping = item.grouped(cores, lambda share: advance(int(share * for_reading)))
    coloured = item.coloured(grouping, cores)
    advance(len(item.entries) - for_reading)
    return coloured


def _to_send(item: ItemInput) -> ItemInput:
    return item if item.context.embed is no_model else replace(item, context=replace(item.context, embed=_refuse))


def _refuse(texts: Sequence[str]) -> NoReturn:
    raise _NeedsModelError


def _without_model(item: ItemInput) -> list[Clustered] | Grouping:
    """Goes as far as it can. An item that needs the sentence model is only grouped."""
    grouping = item.grouped()
    try:
        return item.coloured(grouping)
    except _NeedsModelError:
        return grouping
