"""Compresses the middle of a zip's entry on another core, before its start is known."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from shutil import copyfileobj
from typing import NamedTuple
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from scoring.jobs.cores import map_beside

_ALL_ONES = 0xFFFFFFFF
_BLOCK = 1 << 20


class Deflated(NamedTuple):
    """Deflate blocks in a file. None is marked as the last, so others can stand before and after them."""

    path: Path
    size: int
    checksum: int
    """Like the size, it is that of the data before compression."""


def deflate(chunks: Iterable[bytes], path: Path) -> Deflated:
    """Each chunk is compressed while the next is being made."""
    compressor, size, checksum = zlib.compressobj(wbits=-zlib.MAX_WBITS), 0, 0

    def compress(chunk: bytes) -> bytes:
        nonlocal size, checksum
        size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
        return compressor.compress(chunk)

    with path.open("wb") as file:
        file.writelines(map_beside(compress, chunks))
        file.write(compressor.flush(zlib.Z_SYNC_FLUSH))
    return Deflated(path, size, checksum)


def add_entry(archive: ZipFile, entry: ZipInfo, start: bytes, middle: Deflated, end: bytes) -> None:
    """The archive's file must be seekable.

    `zipfile` takes no data that is compressed already. So it is stored as it is, and its header is then corrected.
    """
    size, compressor = len(start) + middle.size + len(end), zlib.compressobj(wbits=-zlib.MAX_WBITS)
    is_large = size > ZIP64_LIMIT // 2  # Data that cannot be compressed grows a little.
    entry.compress_type = ZIP_STORED
    with middle.path.open("rb") as blocks, archive.open(entry, "w", force_zip64=is_large) as stream:
        stream.write(compressor.compress(start) + compressor.flush(zlib.Z_SYNC_FLUSH))
        copyfileobj(blocks, stream)
        stream.write(zlib.compress(end, wbits=-zlib.MAX_WBITS))
    entry.compress_type, entry.file_size = ZIP_DEFLATED, size
    entry.CRC = zlib.crc32(end, _checksum_after(zlib.crc32(start), middle))
    assert archive.fp
    position = archive.fp.tell()
    archive.fp.seek(entry.header_offset)
    archive.fp.write(entry.FileHeader(is_large))
    archive.fp.seek(position)


def _checksum_after(first: int, then: Deflated) -> int:
    """That of two pieces together, as zlib's `crc32_combine` gives it, which Python does not offer."""
    zeros, carried = bytes(min(then.size, _BLOCK)), first ^ _ALL_ONES
    for done in range(0, then.size, _BLOCK):
        carried = zlib.crc32(zeros[: then.size - done], carried)
    return carried ^ _ALL_ONES ^ then.checksum
