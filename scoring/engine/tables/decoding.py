"""Bytes to lines of text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from scoring.engine.errors import InputError
from scoring.engine.tables import FORMATS_READ

MAX_LINE_CHARACTERS = 20_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 4_000_000
_AS_IN_UTF8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_NOT_ASCII = re.compile(rb"[\xa1-\xff]{4,20}")


def encoding_of(stream: IO[bytes], named: str | None) -> str:
    """Its usual name in Python, such as utf-8."""
    if named:
        return _checked(named)
    stream.seek(0)
    sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        end = sample.rfind(b"\n" if b"\n" in sample else b"\r")  # Never in the middle of a character.
        sample = sample[: end - end % 2 if sample.startswith(codecs.BOM_UTF16_BE) else end]
    with suppress(UnicodeDecodeError):
        sample.decode()
        return _checked("utf_8")
    from charset_normalizer import from_bytes  # Most files are in UTF-8, and need not wait for it.

    # Math looks like noise to the library, so its verdict on plausibility is set aside and our order decides.
    fitting = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    names = {name for match in fitting for name in match.could_be_from_charset}
    if not names:
        raise InputError(
            f"The file is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. {FORMATS_READ} "
            "If it is text, name its encoding or save it as UTF-8."
        )
    encoding = min(names, key=_ENCODINGS.index)
    if encoding == "cp1252":
        _check_western(sample)
    return _checked(encoding)


def _check_western(sample: bytes) -> None:
    """Nearly any bytes are valid Windows-1252, so text that it would garble is refused."""
    if _AS_IN_UTF8.search(sample):
        before = sample.decode(errors="replace").partition("\ufffd")[0]
        raise InputError(
            f"The file mixes encodings: line {len(f'{before}.'.splitlines())} is not UTF-8, and other text is. "
            "Type that line's accents and signs again, and save the file as UTF-8."
        )
    runs = (found[0].decode("cp1252") for found in _NOT_ASCII.finditer(sample))
    # No Western word has so many accented letters and signs in a row.
    if garbled := next((run for run in runs if len(set(filter(str.isalpha, run))) > 1), ""):
        raise InputError(
            f'The file is not UTF-8, and in Windows-1252 it would read "{garbled}". '
            "Name its encoding, such as cp1251 or gb18030, or save it as UTF-8."
        )


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f'"{encoding}" is not the name of an encoding. Try utf-8, cp1252 or shift_jis.') from error
    return codecs.lookup(encoding).name


def lines_of(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """From the start, each with its line end. The stream stays open."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, newline="")
    try:
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise InputError(f"A line is longer than {MAX_LINE_CHARACTERS:,} characters, so this is no table.")
            yield line
    except UnicodeError as error:
        raise InputError(
            f"Part of the file is not in the encoding {encoding}. Name its encoding, or save it as UTF-8."
        ) from error
    finally:
        with suppress(ValueError):  # Its owner has closed it already.
            text.detach()
