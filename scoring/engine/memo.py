"""A bounded memo that is read at the speed of a dictionary."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """Works out what is missing, and starts afresh when full.

    It is asked once for every word of every response, where `lru_cache` would double the cost of reading.
    """

    def __init__(self, compute: Callable[[Key], Value], size: int) -> None:
        self.compute = compute
        self.size = size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.size:
            self.clear()
        value = self[key] = self.compute(key)
        return value
