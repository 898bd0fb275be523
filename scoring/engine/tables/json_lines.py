"""JSON Lines: an object on each line, whose keys are the columns."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from scoring.engine.errors import InputError
from scoring.engine.tables.cells import MAX_COLUMNS, identity_of
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER, Records
from scoring.engine.tables.problems import Problems
from scoring.engine.text import shortened

_START = re.compile(r"""\s*(?:\{\s*(?:["'“}]|$)|(?:\[\s*){1,2}(?:\{|$))""")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_WORDS = {None: "", True: "true", False: "false"}


class _Pairs(list[tuple[str, Any]]):
    """An object, with any key that it repeats."""


# Numbers stay as they were written: 0.50 is not the response 0.5, and a long id loses no digit.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_Pairs).decode


def is_json(lines: Iterator[str]) -> bool:
    """Also below a comment or a code fence, so that the refusal names that line."""
    first = (
        line for line in islice(lines, ROWS_ABOVE_HEADER) if line.strip() and not line.startswith(("#", "//", "```"))
    )
    return bool(_START.match(next(first, "")))


def json_columns(lines: Iterator[str]) -> tuple[list[str], dict[str, int]]:
    """The header, and the place of each key in it. It takes a whole reading, since the last line may have a new key."""
    columns: dict[str, int] = {}
    header: dict[str, str] = {}
    for _, _, pairs in _objects(lines, None):
        for name, _ in pairs:
            if name not in columns:
                header.setdefault(identity_of(name), _HALF_CHARACTER.sub("\ufffd", name))
                columns[name] = list(header).index(identity_of(name))
                if len(columns) > MAX_COLUMNS:
                    raise InputError(f"A table may have at most {MAX_COLUMNS:,} columns.")
    return list(header.values()), columns


def read_json_lines(lines: Iterator[str], header: list[str], columns: dict[str, int], problems: Problems) -> Records:
    """`header` and `columns` are those of `json_columns`."""
    yield 0, header
    for number, line, pairs in _objects(lines, problems):
        cells, filled = [""] * len(header), set()
        for name, value in pairs:
            if isinstance(value, list):
                value = problems.parsed(partial(_as_written, name), line, number, name) or ""
            elif not isinstance(value, str):
                value = _WORDS[value]
            if columns[name] in filled:
                problems.add(number, name, "the line has this key twice.")
            elif "\\u" in line and _HALF_CHARACTER.search(value):
                problems.add(number, name, "it holds half a character, so the text may have been cut short.")
            else:
                cells[columns[name]] = value
            filled.add(columns[name])
        yield number, cells


def _as_written(name: str, line: str) -> str:
    """A list or an object, as JSON again."""
    try:
        return json.dumps(json.loads(line)[name], ensure_ascii=False)
    except ValueError:
        raise ValueError("a number on this line has too many digits. Put it in double quotes.") from None


def _objects(lines: Iterator[str], problems: Problems | None) -> Iterator[tuple[int, str, _Pairs]]:
    is_first = True
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = _decode(line)
            reason = "" if isinstance(value, _Pairs) else f"it is not an object: {shortened(line.strip())}"
        except json.JSONDecodeError as error:
            reason = f"it is not valid JSON at column {error.colno} ({error.msg})"
        except RecursionError:
            reason = "it is nested too deeply"
        if not reason:
            yield number, line, value
        elif is_first:
            raise InputError(
                f"Row {number} cannot be read: {reason}. JSON Lines has one whole object on each line, "
                "with no brackets, commas or comments around them."
            )
        elif problems:
            problems.add(number, "", f"Row {number} cannot be read: {reason}.")
        is_first = False
