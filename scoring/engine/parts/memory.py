"""Lets a caller that scores the same responses again and again, as the editor does, keep the work on their parts."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

Value = TypeVar("Value")
Memory = dict[Hashable, Any]

_MOST_RESULTS = 300_000
_in_use: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(memory: Memory) -> Iterator[None]:
    """Keep results in `memory` meanwhile, and take them from it. It starts afresh if it is full."""
    if len(memory) > _MOST_RESULTS:
        memory.clear()
    token = _in_use.set(memory)
    try:
        yield
    finally:
        _in_use.reset(token)


def remembered(key: Hashable, work_out: Callable[[], Value]) -> Value:
    """Give what `work_out` does, which must depend on the key alone. Nobody may change the result."""
    memory = _in_use.get()
    if memory is None:
        return work_out()
    if (result := memory.get(key)) is None:
        result = memory[key] = work_out()
    return cast("Value", result)
