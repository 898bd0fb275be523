"""The names of parts, and of the columns that hold them."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from scoring.engine.tables.cells import column_key

ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
Numbering = tuple[str, ...]
LETTERS: Numbering = tuple("abcdefghijklmnopqrstuvwxyz")
NUMBERS: Numbering = tuple(map(str, range(1, 100)))
NUMBERINGS = (ROMAN, LETTERS, NUMBERS)
NAME = rf"{'|'.join(sorted(ROMAN, key=len, reverse=True))}|[a-z]|[1-9]\d?"
"""A pattern for the name of a part: a Roman numeral, a letter or a number."""

_WRITTEN = re.compile(rf"(?:part[\s_:-]*)?\(?({NAME})\)?[.:]?")
_COLUMN = re.compile(rf"part[_:]+\(?({NAME})\)?")


def part_name(written: str) -> str | None:
    """Gives "a" for "a", "A", "(a)" and "Part A", and None for what names no part."""
    found = _WRITTEN.fullmatch(written.strip().lower())
    return found[1] if found else None


def numbering_of(names: Collection[str]) -> Numbering:
    """The letters, numbers or Roman numerals that some names are. If they are of several kinds, that of most."""
    return max(NUMBERINGS, key=lambda numbering: sum(name in numbering for name in names))


def in_order(names: Collection[str]) -> tuple[str, ...]:
    """As a test would have them. The i of "h, i" is a letter, and that of "i, ii" a numeral."""
    if all(name in ROMAN for name in names):
        return tuple(sorted(names, key=ROMAN.index))
    return tuple(sorted(names, key=lambda name: (len(name), name)))


def part_column(name: str) -> str:
    """The usual name of the column that holds a part."""
    return f"part {name}"


@lru_cache(maxsize=4096)
def part_in_column(column: str) -> str | None:
    """The part that a column such as "part a", "Part_A" or "part (a)" holds, if it holds one."""
    found = _COLUMN.fullmatch(column_key(column))
    return found[1] if found else None


def joined_parts(parts: Mapping[str, str]) -> str:
    """The text of a response that came in parts, given by name: each filled part on a line, after its label."""
    return "\n".join(f"({name}) {text.strip()}" for name, text in parts.items() if text.strip())
