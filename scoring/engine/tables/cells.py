"""What cells mean: column names, scores, spans, and text that a spreadsheet would run."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from unicodedata import normalize

from scoring.engine.markup.plain import Span

MAX_COLUMNS = 2_000
_RUNNABLE = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:\.\d*)?(?:[eE][-+]?0?\d)?")
_SPAN = re.compile(r"\s*(\d{1,9})\s*[-–]\s*(\d{1,9})\s*")
_JSON_SPAN = re.compile(r"\[\s*(\d+)\s*,\s*(\d+)\s*\]\s*,?")
_WIDEST_PAIR = 5
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none"})


def column_key(name: str) -> str:
    """ "Response ID" and "response_id" are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def identity_of(column: str) -> str:
    """No two columns of a table may share it. Traits keep their spelling: one item's "Answer" is another's "answer"."""
    return column.strip() if column.startswith("trait:") else column_key(column)


def named_apart(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """A user's columns beside ours: as `attribute:<name>` where the name is taken, so that the file reads again."""
    keys, apart = set(map(column_key, taken)), []
    for name in names:
        while name and column_key(name) in keys:
            name = f"attribute:{name}"
        keys.add(column_key(name))
        apart.append(name)
    return apart


def cell_in(cells: Mapping[str, str], column: str) -> str:
    """Empty if there is no such column."""
    return next((cell for name, cell in cells.items() if column and column_key(name) == column_key(column)), "").strip()


def guarded(text: str) -> str:
    """With a leading apostrophe if a spreadsheet would run it. `unguarded` undoes exactly this."""
    return "'" + text if _RUNNABLE.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _RUNNABLE.match(text) else text


def code_key(cell: str) -> str:
    """ "2a" is the code "2A", and "9.0" the code "9"."""
    return re.sub(r"(?<=\d)[.,]0*$", "", column_key(cell) if cell.strip()[:1].isalpha() else cell.strip().casefold())


def parse_score(text: str) -> int | None:
    """None for an empty cell. Raises `ValueError` with the reason."""
    cell = text.strip().replace("−", "-").replace(",", ".")
    if cell.casefold() in _MISSING:
        return None
    if _NUMBER.fullmatch(cell) and float(cell).is_integer():
        return int(float(cell))
    raise ValueError(f'"{shortened(text)}" is not a whole number. Leave the cell empty if there is no score.')


def stray_score(scores: Collection[int]) -> int | None:
    """A score far from all the others, as a slip of the finger is, or a code such as 9 or -99 for "missing"."""
    points = sorted(set(scores))
    if len(points) < 3:
        return max(points, key=abs) if points and points[-1] - points[0] > _WIDEST_PAIR else None
    gaps = [high - low for low, high in pairwise(points)]
    if gaps[-1] > 2 * max(gaps[:-1]):
        return points[-1]
    return points[0] if gaps[0] > 2 * max(gaps[1:]) else None


def parse_spans(text: str) -> tuple[Span, ...]:
    spans, bare = [], text.strip()
    if bare.startswith("[") and bare.endswith("]"):  # As JSON has them: [[10, 27], [40, 66]].
        text = _JSON_SPAN.sub(r"\1-\2;", bare[1:-1])
    for part in filter(str.strip, text.split(";")):
        ends = _SPAN.fullmatch(part)
        if not ends or int(ends[1]) > int(ends[2]):
            raise ValueError(f'"{shortened(part)}" is not a span. Write spans as 10-27;40-66.')
        spans.append((int(ends[1]), int(ends[2])))
    return tuple((start, end) for start, end in spans if start < end)  # A stray click marks nothing.


def written_spans(spans: Iterable[Span]) -> str:
    return ";".join(f"{start}-{end}" for start, end in spans)


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def written_size(size: int) -> str:
    unit, name = next((pair for pair in ((10**9, "GB"), (10**6, "MB"), (10**3, "kB")) if size >= pair[0]), (1, "bytes"))
    return f"{size / unit:.3g} {name}" if size / unit < 100 else f"{size / unit:,.0f} {name}"


def composed(text: str) -> str:
    """An accent may be saved as a character of its own, and nobody can see the difference."""
    return normalize("NFC", text)


def unicode_forms(text: str) -> list[str]:
    """As it is written, and then with its accents saved in each other way."""
    return list(dict.fromkeys([text, composed(text), normalize("NFD", text)]))


def same_text(one: str, other: str) -> bool:
    """Saving a file again may change the line ends inside its cells."""
    return one == other or with_plain_line_ends(one) == with_plain_line_ends(other)


def same_answer(old_text: str, old_spans: Sequence[Sequence[int]], text: str, spans: Sequence[Sequence[int]]) -> bool:
    """Whether a response is sent again. A highlight's spans may come in any order, and without its text."""
    if (spans or old_spans) and set(map(tuple, spans)) != set(map(tuple, old_spans)):
        return False
    return same_text(old_text, text) or bool(spans and not text)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def by_its_ends(text: str, length: int) -> str:
    """Long highlights often start alike, and differ only in where they stop."""
    half = (length - 1) // 2
    return text if len(text) <= length else f"{text[:half].rstrip()}…{text[-half:].lstrip()}"
