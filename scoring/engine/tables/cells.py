"""What cells mean: column names, scores, spans, and text that a spreadsheet would run."""

import re

from scoring.engine.markup.plain import Span

_RUNNABLE = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_SCORE = re.compile(r"([-+]?\d{1,9})(?:[.,]0*)?")
_SPAN = re.compile(r"\s*(\d{1,9})\s*[-–]\s*(\d{1,9})\s*")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none"})


def column_key(name: str) -> str:
    """ "Response ID" and "response_id" are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def guarded(text: str) -> str:
    """With a leading apostrophe if a spreadsheet would run it. `unguarded` undoes exactly this."""
    return "'" + text if _RUNNABLE.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _RUNNABLE.match(text) else text


def parse_score(text: str) -> int | None:
    """None for an empty cell. Raises `ValueError` with the reason."""
    cell = text.strip().replace("−", "-")
    if cell.casefold() in _MISSING:
        return None
    if score := _SCORE.fullmatch(cell):
        return int(score[1])
    raise ValueError(f'"{shortened(text)}" is not a whole number. Leave the cell empty if there is no score.')


def parse_spans(text: str) -> tuple[Span, ...]:
    spans = []
    for part in filter(str.strip, text.split(";")):
        ends = _SPAN.fullmatch(part)
        if not ends or int(ends[1]) >= int(ends[2]):
            raise ValueError(f'"{shortened(part)}" is not a span. Write spans as 10-27;40-66.')
        spans.append((int(ends[1]), int(ends[2])))
    return tuple(spans)


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
