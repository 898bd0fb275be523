"""Spans of a text, and how files write them."""

import re
from collections.abc import Iterable, Sequence

from scoring.engine.text import same_text, shortened

Span = tuple[int, int]
"""Start and end in code points, end exclusive."""
_SPAN = re.compile(r"\s*(\d{1,9})\s*[-–]\s*(\d{1,9})\s*")
_JSON_SPAN = re.compile(r"\[\s*(\d+)\s*,\s*(\d+)\s*\]\s*,?")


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


def same_answer(old_text: str, old_spans: Sequence[Sequence[int]], text: str, spans: Sequence[Sequence[int]]) -> bool:
    """Whether a response is sent again. A highlight's spans may come in any order, and without its text."""
    if (spans or old_spans) and set(map(tuple, spans)) != set(map(tuple, old_spans)):
        return False
    return same_text(old_text, text) or bool(spans and not text)
