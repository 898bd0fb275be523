"""Regex rules. Every pattern that a user writes goes through this gate."""

import re
from functools import lru_cache
from itertools import islice

import regex

from scoring.engine.errors import InputError
from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.reading.reader import Reading
from scoring.engine.spans import Span

TIMEOUT_SECONDS = 0.5
MAX_EXPANDED_SIZE = 5000
_MOST_MATCHES = 50
_PROBE_LENGTH = 300
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(\d[\d\s]*)(?:,[\d\s]*)?\}|.", re.DOTALL)


@lru_cache(maxsize=4096)
def compile_pattern(source: str) -> regex.Pattern[str]:
    if not source:
        raise InputError("Type a pattern, such as added (them|both).")
    # Counted repeats are unrolled when compiled, and no timeout covers that.
    if _expanded_size(source) > MAX_EXPANDED_SIZE:
        raise InputError("This pattern is too costly: its repeat counts multiply to too much.")
    try:
        return regex.compile(source, regex.IGNORECASE | regex.UNICODE)
    except (regex.error, ValueError, KeyError, RecursionError) as error:
        raise InputError(f"This pattern is not valid: {error}.") from error


@lru_cache(maxsize=4096)
def is_too_slow(source: str) -> bool:
    """Tries the pattern on long runs of its own characters, which is what makes a careless pattern explode."""
    pattern = compile_pattern(source)
    literals = re.findall(r"(?<!\\)[^\W_]+", source)
    units = dict.fromkeys(["a", "1", " ", "a ", "1 ", *literals[:10], *(literal[0] for literal in literals[:10])])
    try:
        for unit in units:
            pattern.search(unit * (_PROBE_LENGTH // len(unit)) + "\0!", timeout=TIMEOUT_SECONDS)
    except (TimeoutError, MemoryError):
        return True
    return False


def find_pattern(pattern: regex.Pattern[str], reading: Reading) -> list[Span]:
    """Searches the text as written and, failing that, with its math in symbols. Spans are in the plain text."""
    try:
        if spans := _search(pattern, reading.plain.text):
            return spans
        normalised = reading.normalised
        if normalised.text == reading.plain.text:
            return []
        return [normalised.in_plain(*span) for span in _search(pattern, normalised.text)]
    except (TimeoutError, MemoryError) as error:
        raise UnscorableError(Flag.TIMEOUT, f"/{pattern.pattern}/") from error


def _search(pattern: regex.Pattern[str], text: str) -> list[Span]:
    """It tries twice, since the time limit also counts a garbage collection that happens to fall within it."""
    try:
        return _search_once(pattern, text)
    except TimeoutError:
        return _search_once(pattern, text)


def _search_once(pattern: regex.Pattern[str], text: str) -> list[Span]:
    return [match.span() for match in islice(pattern.finditer(text, timeout=TIMEOUT_SECONDS), _MOST_MATCHES)]


def _expanded_size(source: str) -> int:
    sizes, last = [0], 0
    for piece in _PIECE.finditer(source):
        if piece[0] == "(":
            sizes.append(0)
        elif piece[0] == ")" and len(sizes) > 1:
            inner = sizes.pop()
            last = max(inner, last)
            sizes[-1] += inner
        elif piece[1]:
            times = max(int("".join(piece[1].split())), 1)
            sizes[-1] += last * (times - 1)
            last *= times
        elif not piece[0].isspace():
            last = 1
            sizes[-1] += 1
        else:
            last = max(last, 1)
    return sum(sizes)
