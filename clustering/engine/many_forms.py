"""The uniform forms of many responses. Reading them is the largest part of clustering, and cores can share it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import starmap

from clustering.engine.symbols import Symbols, UniformForm, uniform_form
from scoring.engine.spans import Span
from scoring.jobs.cores import LostProcessError, map_on_cores

Unread = tuple[str, str, Symbols, tuple[Span, ...]]
"""The arguments of `uniform_form`."""
_BATCH = 500
_BATCHES_FOR_A_PROCESS = 10
"""With fewer, starting one would cost more than it saves."""


def forms_of(
    responses: Sequence[Unread], cores: int = 1, advance: Callable[[float], object] = lambda share: None
) -> dict[Unread, UniformForm]:
    """Reads each distinct response once. `advance` is told of each share that is done, and may raise to stop."""
    distinct = list(dict.fromkeys(responses))
    batches = [distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH)]
    processes = max(min(cores, len(batches) // _BATCHES_FOR_A_PROCESS), 1)
    forms: list[UniformForm] = []
    with suppress(LostProcessError):  # What the pool has left is read below.
        for batch in map_on_cores(_read, batches, processes, alone=0):
            forms += batch
            advance(len(batch) / len(distinct))
    forms += _read(distinct[len(forms) :])
    return dict(zip(distinct, forms, strict=True))


def _read(batch: Sequence[Unread]) -> list[UniformForm]:
    return list(starmap(uniform_form, batch))
