from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Element = TypeVar("Element")
SIZE = 900
"""Below the fewest parameters that an SQLite query may have."""


def batched(elements: Iterable[Element]) -> Iterator[list[Element]]:
    remaining = iter(elements)
    while batch := list(islice(remaining, SIZE)):
        yield batch
