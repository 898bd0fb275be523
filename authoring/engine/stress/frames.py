"""Finds the opening that an item's responses share, such as "Answer: 72. " before an explanation."""

import re
from collections import Counter
from collections.abc import Sequence

_FRAME = re.compile(r"[^\n]{1,60}?(?:[.!?]\s+|::\s*|\n\s*)(?=\S)")
_MOST_FRAMES = 8
_FRAMED_SHARE = 0.8
_FEWEST_ALIKE = 2


def common_frames(texts: Sequence[str]) -> frozenset[str]:
    """The few openings that nearly all the texts begin with, or none if they begin as they like."""
    counts = Counter(found[0] for text in texts if (found := _FRAME.match(text)))
    frames = {frame: count for frame, count in counts.most_common(_MOST_FRAMES) if count >= _FEWEST_ALIKE}
    return frozenset(frames if sum(frames.values()) >= _FRAMED_SHARE * len(texts) else ())


def split_frame(text: str, frames: frozenset[str]) -> tuple[str, str]:
    """The text's frame, which is empty if it has none of these, and the rest."""
    found = _FRAME.match(text)
    return (found[0], text[found.end() :]) if found and found[0] in frames else ("", text)
