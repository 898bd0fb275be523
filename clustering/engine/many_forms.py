"""The uniform forms of many responses. Reading them is the largest part of clustering, and cores can share it."""

from collections.abc import Callable, Sequence
from itertools import starmap

from clustering.engine.symbols import Symbols, UniformForm, uniform_form
from scoring.engine.spans import Span
from scoring.jobs.cores import map_when_long

Unread = tuple[str, str, Symbols, tuple[Span, ...]]
"""The arguments of `uniform_form`."""
_BATCH = 500


def forms_of(
    responses: Sequence[Unread], cores: int = 1, advance: Callable[[float], object] = lambda share: None
) -> dict[Unread, UniformForm]:
    """Reads each distinct response once. `advance` is told of each share that is done, and may raise to stop."""
    distinct = list(dict.fromkeys(responses))
    batches = [distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH)]
    forms: list[UniformForm] = []
    for batch in map_when_long(_read, batches, cores):
        forms += batch
        advance(len(batch) / len(distinct))
    return dict(zip(distinct, forms, strict=True))


def _read(batch: Sequence[Unread]) -> list[UniformForm]:
    return list(starmap(uniform_form, batch))
