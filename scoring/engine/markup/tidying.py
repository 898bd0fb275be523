"""Makes a formula ready to be written out: without struck-out work or editors' quirks, and with empty boxes shown."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from scoring.engine.markup import layout
from scoring.engine.markup.layout import DIFFERENTIAL, EMPTY_BOX, Box
from scoring.engine.markup.strikes import cut_at_strokes, left_behind

# MathLive turns these words into signs as they are typed.
_WORDS = {"∧": " and ", "∨": " or ", "¬": " not "}
_ROUNDINGS = {"⌊": "floor", "⌈": "ceil"}
_SIGNS = {"▢": EMPTY_BOX, "⬚": EMPTY_BOX, "⌋": ")", "⌉": ")", "∣": "|", "∗": "*", "∙": "·"}
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u061c\u2060\ufeff"))
_NUMBER_SETS = "ℕℤℚℝℂ"
_STARTS_OF_WORDS = ("inch", "th", "mi", "ft")
_KINDS = {
    EMPTY_BOX: "b", "mn": "n", "mfrac": "n", ".": ".", "|": "|", " ": " ", "\u2009": " ", layout.INVISIBLE_TIMES: " ",
}  # fmt: skip
_BETWEEN_NUMBER_AND_BOX = re.compile(r"(?<=n)(?:\.| *+)(?=\|?b)|(?<=b) *+(?=n)")
_BRACKETS = {"(": ")", "[": "]"}


def tidied(box: Box) -> Box:
    """The box as one row with no rows directly inside it."""
    return layout.row(_with_numbers_tied(_repaired(_without_struck(list(_in_line(box))))), box.start, box.end)


def _in_line(box: Box) -> Iterator[Box]:
    if box.tag == "mrow":
        for child in box.children:
            yield from _in_line(child)
    elif box.tag == "menclose":
        yield box
    elif box.tag in ("mtable", "mtr"):
        yield box._replace(children=tuple(part for child in box.children for part in _in_line(child)))
    elif box.children:
        yield from _stacked(box)
    elif box.text.isascii():
        yield from _leaves(box) if box.text else ()
    else:
        for text, is_struck in cut_at_strokes(box.text.translate(_UNSEEN)):
            leaf = box._replace(text=text)
            yield from [layout.struck(leaf, box.start, box.end)] if is_struck else _leaves(leaf) if text else ()


def _stacked(box: Box) -> Iterator[Box]:
    if box.tag == "mover" and set(_text(box.children[1:])).intersection(layout.STROKES):
        yield layout.struck(box.children[0], box.start, box.end)
        return
    parts = [tidied(child) for child in layout.with_empty_boxes(box)]
    if box.tag in ("msup", "msub", "mover"):
        base, script = parts
        if layout.is_blank(script) or (box.tag == "mover" and layout.is_blank(base)):
            yield from _in_line(box.children[0]) if layout.is_blank(base) else base.children
            return
        if layout.is_blank(base) and not layout.is_blank(box.children[0]):
            # The script of a struck-out base must not pass to what stands before it.
            parts[0] = Box("mi", base.start, base.end, EMPTY_BOX)
    yield box._replace(children=layout.with_empty_boxes(box._replace(children=tuple(parts))))


def _leaves(box: Box) -> list[Box]:
    text = _SIGNS.get(box.text, box.text)
    if text in _WORDS:
        return [Box("mtext", box.start, box.end, _WORDS[text])]
    if text in _ROUNDINGS:
        name = Box("mi", box.start, box.end, _ROUNDINGS[text])
        return [name, *(Box("mo", box.start, box.end, sign) for sign in (layout.FUNCTION_APPLICATION, "("))]
    if len(text) == 1 and text not in _NUMBER_SETS + DIFFERENTIAL and unicodedata.decomposition(text)[:6] == "<font>":
        text = unicodedata.normalize("NFKC", text)  # Such as ⅇ, ⅈ and 𝑥.
    is_name = box.tag == "mo" and text.isalpha()
    return [box if text == box.text and not is_name else Box("mi" if is_name else box.tag, box.start, box.end, text)]


def _without_struck(boxes: list[Box]) -> list[Box]:
    runs = [(is_struck, list(run)) for is_struck, run in groupby(boxes, lambda box: box.tag == "menclose")]
    kept: list[Box] = []
    for index, (is_struck, run) in enumerate(runs):
        if not is_struck:
            kept += run
        elif kept and index + 1 < len(runs):
            rest = left_behind(_text(kept[-1:]), _text(run), _text(runs[index + 1][1][:1]))
            if rest:
                kept.append(Box("mtext" if rest.isspace() else "mo", run[0].start, run[-1].end, rest))
    return kept


def _repaired(boxes: list[Box]) -> list[Box]:
    repaired: list[Box] = []
    for box in boxes:
        before = repaired[-1] if repaired else None
        if before and _BRACKETS.get(before.text) == box.text:
            repaired += [Box("mi", before.start, box.end, EMPTY_BOX), box]
        elif (
            before
            and before.text == DIFFERENTIAL
            and box.tag == "mfrac"
            and _text(box.children[1:])[:1] == DIFFERENTIAL
        ):
            # When dy/dx is typed, MathLive leaves the first d outside the fraction.
            top, bottom = box.children
            top = layout.row([before, top], before.start, top.end)
            repaired[-1] = Box("mfrac", before.start, box.end, children=(top, bottom))
        elif (
            before
            and before.text == layout.INVISIBLE_TIMES
            and box.tag == "mi"
            and _text(repaired[-2:-1]) in _STARTS_OF_WORDS
        ):
            # MathLive makes a unit of "inch" even in "inches". As letters, the word is whole again.
            unit = repaired[-2]
            repaired[-2:] = [*(unit._replace(text=letter) for letter in unit.text), box]
        else:
            repaired.append(box)
    if repaired and repaired[-1].tag == "msub" and _text(repaired[-1:]) == "log" + EMPTY_BOX:
        # A logarithm whose base is still empty has no box for its operand.
        repaired.append(Box("mi", repaired[-1].start, repaired[-1].end, EMPTY_BOX))
    return repaired


def _with_numbers_tied(boxes: list[Box]) -> list[Box]:
    """A number beside an empty box, as in □48 or 48.□, is unfinished. A times sign keeps it from standing alone."""
    kinds = "".join(_KINDS.get(box.text) or _KINDS.get(box.tag, "?") for box in boxes)
    tied: list[Box] = []
    position = 0
    for gap in _BETWEEN_NUMBER_AND_BOX.finditer(kinds):
        tied += [*boxes[position : gap.start()], boxes[gap.end()]._replace(tag="mo", text="*", children=())]
        position = gap.end()
    return tied + boxes[position:]


def _text(boxes: Sequence[Box]) -> str:
    return "".join(box.text or _text(box.children) for box in boxes)
