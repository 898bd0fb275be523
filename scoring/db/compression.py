"""Compresses the text of a `CompressedTextField`. It has no Django, so that the processes of a pool can do so."""

import zlib
from functools import lru_cache

_REMEMBERED = 512
"""Many responses to an item have the same explanation."""


@lru_cache(_REMEMBERED)
def compressed(text: str) -> bytes:
    return zlib.compress(text.encode())


@lru_cache(_REMEMBERED)
def decompressed(stored: bytes) -> str:
    return zlib.decompress(stored).decode()
