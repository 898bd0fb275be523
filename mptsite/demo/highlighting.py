"""Invents highlights in a stimulus whose parts are named as {name:text}, with the slips of a hasty hand."""

import re
from random import Random

from scoring.engine.sequences.stimulus import stimulus_of
from scoring.engine.spans import Span

_PART = re.compile(r"\{(\w+):([^{}]*)\}")
_SLIP_RATE = 0.14


class NamedStimulus:
    def __init__(self, marked: str) -> None:
        self.text = _PART.sub(r"\2", marked)
        self._parts: dict[str, Span] = {}
        for part in _PART.finditer(marked):
            start = len(_PART.sub(r"\2", marked[: part.start()]))
            self._parts[part[1]] = (start, start + len(part[2]))

    def spans(self, names: list[str]) -> list[Span]:
        """A name such as "first-last" reaches from one part to another."""
        return [(self._parts[name.split("-")[0]][0], self._parts[name.split("-")[-1]][1]) for name in names]

    def highlight(self, names: list[str], random: Random) -> tuple[Span, ...]:
        def slipped(edge: int) -> int:
            slip = random.choice((-3, -2, -1, 1, 2, 3)) if random.random() < _SLIP_RATE else 0
            return min(max(edge + slip, 0), len(self.text))

        passage = stimulus_of(self.text)
        spans = ((slipped(start), slipped(end)) for start, end in self.spans(names))
        return passage.spans(passage.mask(span for span in spans if span[0] < span[1]))
