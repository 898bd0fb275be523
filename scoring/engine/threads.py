"""Keeps the numerical libraries to one thread."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


@contextmanager
def one_thread() -> Iterator[None]:
    """Holds for the libraries that are loaded by now."""
    with _controller(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _controller(_modules_loaded: int) -> ThreadpoolController:
    """Finding the libraries takes longer than a small job does, so it is done again only after an import."""
    return ThreadpoolController()
