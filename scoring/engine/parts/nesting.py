"""Labels that name a part and a part within it at once: "(a)(ii)", "a(ii)", "a ii)", "aii)" and "1b)"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from scoring.engine.parts.labels import Label
from scoring.engine.parts.names import ROMAN, numbering_of
from scoring.engine.spans import Span

_OPERATOR_BEFORE = re.compile(r"[-+−*/×÷=^] *$")
_OPERATOR_AFTER = re.compile(r" *[+*/×÷^]")


class Levels(NamedTuple):
    """A response's plain text twice, with each double label cut down to one of its levels. Every place is kept."""

    outer_text: str
    inner_text: str
    starts: list[int]
    """Of the double labels."""

    @property
    def is_repeated(self) -> bool:
        """Whether an outer label may stand several times, as in "(a)(i) 7 (a)(ii) 12"."""
        return len(self.starts) > 1

    def spans_of(self, name: str, labels: Sequence[Label]) -> list[Span]:
        """Where an outer part lies, with the inner half of its double labels."""
        ends = [*(label.start for label in labels[1:]), len(self.outer_text)]
        return [
            (next((start for start in self.starts if label.start <= start < label.end), label.end), end)
            for label, end in zip(labels, ends[: len(labels)], strict=True)
            if label.name == name
        ]


def both_levels(text: str, names: Mapping[str, Sequence[str]]) -> Levels:
    """`names` are those of the rubric's inner parts, by outer part."""
    outer = _within_reach(list(names))
    inner = [name for within in names.values() if within for name in _within_reach(within)]
    outer_text, inner_text, starts = list(text), list(text), []
    for found in _double_labels(text, outer, inner):
        start, end = found.span()
        outer_text[start:end] = f"({found['outer']})".ljust(end - start)
        inner_text[start:end] = f"({found['inner']})".ljust(end - start)
        starts.append(start)
    return Levels("".join(outer_text), "".join(inner_text), starts)


def _within_reach(names: Sequence[str]) -> Sequence[str]:
    """Up to one past the last that the rubric names, so that f(x) is no label."""
    numbering = numbering_of(names)
    return numbering[: max((numbering.index(name) for name in names if name in numbering), default=0) + 2]


def is_nested_otherwise(text: str, labels: Sequence[Label], parts: Sequence[str]) -> bool:
    """Whether a student's "(a)(i)" may divide the response in another way than a rubric with one level does."""
    if not labels or not any(_double_labels(text, ["a", "b"], ["i"])):
        return False
    names = [label.name for label in labels]
    is_renumbered = any(label.name not in text[label.start : label.end].lower() for label in labels)
    is_revisited = len(set(names)) < 1 + sum(name != following for name, following in pairwise(names))
    return is_renumbered or is_revisited or not set(names).issuperset(parts)


def _double_labels(text: str, outer: Sequence[str], inner: Sequence[str]) -> Iterator[re.Match[str]]:
    outer_names, inner_names = ("|".join(map(re.escape, names)) for names in (outer, inner))
    pattern = rf"(?<![^\s,;>])\(?(?P<outer>{outer_names})[).]? ?\(?(?P<inner>{inner_names})(?:\)|(?<!\d)[.:](?=\s))"
    for found in re.finditer(pattern, text, re.IGNORECASE) if inner else ():
        is_one_numeral = found[0].strip("().:").lower() in ROMAN
        is_math = _OPERATOR_BEFORE.search(text, max(found.start() - 4, 0), found.start())
        if not (is_one_numeral or is_math or _OPERATOR_AFTER.match(text, found.end())):
            yield found
