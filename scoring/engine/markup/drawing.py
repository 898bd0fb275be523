"""Draws a response as safe HTML, with math as MathML and chosen spans marked.

Nothing of the student's markup is passed through: the output is built from escaped text and a fixed set of tags.
"""

from collections.abc import Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from scoring.engine.markup.islands import Placed
from scoring.engine.markup.layout import SURE_POINT, Box, row, with_empty_boxes
from scoring.engine.markup.plain import PlainText
from scoring.engine.markup.seen import END, OPENERS, SeenText

_COLOURS = 6
_DRAWN_SIGNS = str.maketrans({"-": "−", SURE_POINT: "."})
_NOT_DRAWN = dict.fromkeys(map(ord, OPENERS + END))


class ColouredSpan(NamedTuple):
    """A span of the original to light up. `colour` counts from 0; `rule` names the rule for scripts on the page."""

    start: int
    end: int
    colour: int = 0
    against: bool = False
    rule: str = ""
    title: str = ""


def draw(plain: PlainText, marks: Sequence[ColouredSpan] = ()) -> str:
    if plain.seen:
        marks = [_in_seen(mark, plain.seen) for mark in marks]
    return _text(plain.seen_text, plain.islands, marks).translate(_NOT_DRAWN).strip()


def _in_seen(mark: ColouredSpan, seen: SeenText) -> ColouredSpan:
    start, end = seen.from_original(mark.start, mark.end)
    return mark._replace(start=start, end=end)


def _text(text: str, islands: Sequence[Placed], marks: Sequence[ColouredSpan], *, is_struck: bool = False) -> str:
    parts = []
    position = 0
    for start, end, island in islands:
        parts.append(_prose(text, position, start, marks))
        if island.formula:
            inside = [mark._replace(start=mark.start - start, end=mark.end - start) for mark in marks]
            parts.append(f'<math dir="ltr">{_formula(island.formula, inside, is_struck=is_struck)}</math>')
        elif wrapped := island.wrapped:
            inner = _text(wrapped.text, wrapped.islands, (), is_struck=is_struck or wrapped.tag == "s")
            covering = _covering(marks, start + 1, end - 1) if wrapped.tag != "s" else []
            parts.append(_marked(f"<{wrapped.tag}>{inner}</{wrapped.tag}>", covering))
        elif island.text:
            parts.append(_marked(escape(island.text), _covering(marks, start, end)))
        position = end
    parts.append(_prose(text, position, len(text), marks))
    return "".join(parts)


def _covering(marks: Sequence[ColouredSpan], start: int, end: int) -> list[ColouredSpan]:
    return [mark for mark in marks if mark.start <= start and end <= mark.end]


def _attributes(marks: Sequence[ColouredSpan]) -> str:
    shortest = min(marks, key=lambda mark: mark.end - mark.start)
    classes = f"match trait-{shortest.colour % _COLOURS}" + (" against" if shortest.against else "")
    rules = " ".join(dict.fromkeys(mark.rule for mark in marks))
    title = "\n".join(dict.fromkeys(mark.title for mark in marks))
    return f' class="{classes}" data-rules="{escape(rules)}" title="{escape(title)}"'


def _marked(html: str, marks: Sequence[ColouredSpan]) -> str:
    return f"<mark{_attributes(marks)}>{html}</mark>" if marks else html


def _prose(text: str, start: int, end: int, marks: Sequence[ColouredSpan]) -> str:
    near = [mark for mark in marks if mark.start < end and start < mark.end]
    cuts = sorted({start, end, *(edge for mark in near for edge in mark[:2] if start < edge < end)})
    return "".join(_marked(escape(text[left:right]), _covering(near, left, right)) for left, right in pairwise(cuts))


def _with_marked_rows(boxes: Sequence[Box], marks: Sequence[ColouredSpan]) -> Sequence[Box]:
    """Neighbours under the same marks as one row, so that a match is one unbroken band."""
    joined: list[Box] = []
    for covering, group in groupby(boxes, lambda box: _covering(marks, box.start, box.end)):
        run = list(group)
        start, end = min(box.start for box in run), max(box.end for box in run)
        joined += [row(run, start, end)] if covering and len(run) > 1 else run
    return joined


def _formula(box: Box, marks: Sequence[ColouredSpan], *, is_struck: bool) -> str:
    if box.tag == "menclose":
        return _formula(box.children[0], (), is_struck=True)
    if box.tag == "mtable" and box.text:
        opening, closing = (f"<mo>{brace}</mo>" * (brace in box.text) for brace in "{}")
        return f"<mrow>{opening}{_formula(box._replace(text=''), marks, is_struck=is_struck)}{closing}</mrow>"
    near = [mark for mark in marks if mark.start < box.end and box.start < mark.end]
    whole = _covering(near, box.start, box.end) if box.tag not in ("mtr", "mtd") else []
    # A box is marked as one; its parts only show the marks that do not cover all of it.
    partial = [mark for mark in near if mark not in whole]
    text = box.text.replace(" ", "\u00a0") if box.tag == "mtext" else box.text.translate(_DRAWN_SIGNS)
    children = _with_marked_rows(box.children, partial) if box.tag == "mrow" and partial else with_empty_boxes(box)
    # Chromium does not draw <menclose>, and a line through a whole formula does not reach the signs in it.
    leaf = f"<s>{escape(text)}</s>" if is_struck and text.strip() else escape(text)
    inner = "".join(_formula(child, partial, is_struck=is_struck) for child in children) or leaf
    plain_fence = ' stretchy="false"' if box.tag == "mo" and box.text in ("(", ")") else ""
    return f"<{box.tag}{plain_fence}{_attributes(whole) if whole else ''}>{inner}</{box.tag}>"
