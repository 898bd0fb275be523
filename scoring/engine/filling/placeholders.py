"""Finds placeholders in a rule's text: [[price]] names a column, and [[part a]] the student's answer to a part."""

import re
from collections.abc import Iterable

from scoring.engine.parts.names import part_column, part_in_column
from scoring.engine.tables.cells import column_key

# Neither the matrix [[1,2],[3,4]] nor the patterns [[:alpha:]] and [[a-z]] are placeholders.
PLACEHOLDER = re.compile(r"\[\[(?!(?:\w-\w)+\]\]) *([^\W\d][\w ()-]*)\]\]")


def placeholder_key(name: str) -> str:
    """One spelling for all the ways to write a name: "unit_price" for "Unit price", and "part_a" for "Part (a)"."""
    part = part_in_column(name)
    return column_key(part_column(part) if part else name)


def placeholders_in(texts: Iterable[str]) -> list[str]:
    """The key of each placeholder, once, in order."""
    return list(
        dict.fromkeys(placeholder_key(name) for text in texts if "[[" in text for name in PLACEHOLDER.findall(text))
    )
