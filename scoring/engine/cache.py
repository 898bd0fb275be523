"""A bounded memo that is read at the speed of a dictionary."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_RARELY = 500_000
_MANY_NEW = 10_000


class BoundedCache(dict[Key, Value]):
    """Works out what is missing, and starts afresh when full.

    It is asked once for every word of every response, where `lru_cache` would double the cost of reading. Compiled
    code finds a key three times as fast with `get`, so the busiest loops try that first.
    """

    def __init__(self, compute: Callable[[Key], Value], size: int, weigh: Callable[[Key], int] = lambda key: 1) -> None:
        self.compute = compute
        self.size = size
        self.weigh = weigh
        self.weight = 0

    def __missing__(self, key: Key) -> Value:
        if self.weight >= self.size:
            self.clear()
            self.weight = 0
        self.weight += self.weigh(key)
        value = self[key] = self.compute(key)
        return value


def collect_garbage_rarely() -> None:
    """For a process that scores in bulk. By default Python spends a fifth of its time walking the memos for cycles.

    The threshold is about what the full memos hold, so that filling them sets off few collections.
    """
    gc.set_threshold(_RARELY)


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """The same for a while, in a process that is someone else's, such as a notebook's."""
    before = gc.get_threshold()
    if is_often := 0 < before[0] < _RARELY:
        collect_garbage_rarely()
    try:
        yield
    finally:
        if is_often:
            if gc.get_count()[0] > _MANY_NEW:
                gc.collect(1)  # One walk makes them old, where Python would take two.
            gc.set_threshold(*before)
