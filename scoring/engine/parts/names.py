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

_BETWEEN = r"(?:\)?[\s_.]*\(|\)?[\s_.]+|\)|(?<=\d)(?=[a-z]))"
_NESTED = rf"\(?({NAME})(?:{_BETWEEN}({NAME}))??\)?"
_WRITTEN = re.compile(rf"(?:part[\s_:-]*)?{_NESTED}[.:]?")
_COLUMN = re.compile(rf"part[_:]+{_NESTED}")


def part_name(written: str) -> str | None:
    """Gives "a" for "A", "(a)" and "Part A", "a(ii)" for "(a)(ii)" and "a.ii", and None for what names no part."""
    return _name_in(_WRITTEN.fullmatch(written.strip().lower()))


def _name_in(found: re.Match[str] | None) -> str | None:
    """A part within a part is counted in another way than the part around it."""
    if not found or not found[2]:
        return found[1] if found else None
    return nested_name(found[1], found[2]) if numbering_of([found[1]]) is not numbering_of([found[2]]) else None


def nested_name(outer: str, inner: str) -> str:
    """The name of a part within a part."""
    return f"{outer}({inner})"


def split_name(name: str) -> tuple[str, str]:
    """Gives "a" and "ii" for "a(ii)", and "a" and nothing for "a"."""
    outer, _, inner = name.removesuffix(")").partition("(")
    return outer, inner


def inner_names(names: Collection[str]) -> dict[str, list[str]]:
    """For each outer part, the names within it."""
    inner: dict[str, list[str]] = {split_name(name)[0]: [] for name in names}
    for outer, name in map(split_name, names):
        inner[outer] += [name] if name else []
    return inner


def is_counted_alike(names: Collection[str]) -> bool:
    """Whether the parts of each level are all letters, all numbers or all numerals."""
    inner = inner_names(names)
    return all(set(level) <= set(numbering_of(level)) for level in (list(inner), *inner.values()))


def label_of(name: str) -> str:
    """Gives "(a)", or "(a)(ii)"."""
    return "".join(f"({level})" for level in split_name(name) if level)


def numbering_of(names: Collection[str]) -> Numbering:
    """The letters, numbers or Roman numerals that some names are. If they are of several kinds, that of most."""
    return max(NUMBERINGS, key=lambda numbering: sum(name in numbering for name in names))


def in_order(names: Collection[str]) -> tuple[str, ...]:
    """As a test would have them. The i of "h, i" is a letter, and that of "i, ii" a numeral."""
    if any("(" in name for name in names):
        inner = inner_names(names)
        nested = ((outer, *(nested_name(outer, name) for name in in_order(inner[outer]))) for outer in in_order(inner))
        return tuple(name for family in nested for name in family if name in names)
    if all(name in ROMAN for name in names):
        return tuple(sorted(names, key=ROMAN.index))
    return tuple(sorted(names, key=lambda name: (len(name), name)))


def part_column(name: str) -> str:
    """The usual name of the column that holds a part."""
    return f"part {name}"


@lru_cache(maxsize=4096)
def part_in_column(column: str) -> str | None:
    """The part that a column such as "part a", "Part_A" or "part (a)" holds, if it holds one."""
    return _name_in(_COLUMN.fullmatch(column_key(column)))


def joined_parts(parts: Mapping[str, str]) -> str:
    """The text of a response that came in parts, given by name: each filled part on a line, after its label."""
    return "\n".join(f"{label_of(name)} {text.strip()}" for name, text in parts.items() if text.strip())
