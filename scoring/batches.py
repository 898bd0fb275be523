from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Element = TypeVar("Element")
SIZE = 900
"""Below the fewest parameters that an SQLite query may have."""
LOT_ROWS = 3_000
_LOT_SIZE = 5_000_000


def batched(elements: Iterable[Element]) -> Iterator[list[Element]]:
    remaining = iter(elements)
    while batch := list(islice(remaining, SIZE)):
        yield batch


def in_lots(rows: Iterable[Element], size_of: Callable[[Element], int]) -> Iterator[list[Element]]:
    """Each is for one transaction, and is bounded by its rows and by the length of their text."""
    lot, size = [], 0
    for row in rows:
        lot.append(row)
        size += size_of(row)
        if len(lot) == LOT_ROWS or size > _LOT_SIZE:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot
