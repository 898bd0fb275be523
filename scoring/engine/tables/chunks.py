"""Joins the lines of a file that is being written into pieces that are worth a write of their own."""

from collections.abc import Iterable, Iterator

CHUNK = 64_000


def in_chunks(lines: Iterable[str], least: int = CHUNK) -> Iterator[str]:
    """Each but the last has more than `least` characters."""
    chunk, size = [], 0
    for line in lines:
        chunk.append(line)
        size += len(line)
        if size > least:
            yield "".join(chunk)
            chunk, size = [], 0
    yield "".join(chunk)
