"""Writes layout boxes as one line of plain text, as a careful person would type the formula."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scoring.engine.markup.layout import (
    DIFFERENTIAL,
    FUNCTION_APPLICATION,
    INVISIBLE_PLUS,
    INVISIBLE_TIMES,
    LONG_DIVISION,
    OVERLINE,
    Box,
    flattened,
    takes_operand,
)
from scoring.engine.markup.matrices import with_matrices_in_line
from scoring.engine.markup.tidying import tidied

_INTEGER = re.compile(r"\d+")
_SIMPLE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]|□")
_DECIMAL = re.compile(r"\d*[.,]\d+")
_DERIVATIVE = re.compile(r"d(?:\^\d)?[^\W\d_]?/d[^\W\d_](?:\^\d)?")
_ENDS_IN_DIFFERENTIAL = re.compile(rf"(?:{DIFFERENTIAL}.|d[xtθ]|^d[yuz])$")
_DOTS = ("˙", ".", "·", "⋅", "\u0307")
_BARS = ("¯", "‾", "_", "―", "—", "−", "-", OVERLINE, "\u0304")
_SIGNED_SIMPLE = re.compile(rf"−?(?:{_SIMPLE.pattern})")
_LOOSE_OPERATORS = frozenset("+-−–=<>≤≥≠≈,;.\n") | {", "}
_MINUS_SIGNS = str.maketrans({"-": "−", "–": "−"})
_NO_POWERS = ("°", "∘", "º", "st", "nd", "rd", "th", "ths", "rds", "′", "″", "′′")
_LETTER_RUN_GLUE = ("", INVISIBLE_TIMES)


class Piece(NamedTuple):
    """Some text of the line, and the part of the formula's source that it stands for."""

    text: str
    start: int
    end: int


class LineWriter:
    """`spells_word(letters, among_words)` tells prose typed in an editor from a product of variables."""

    def __init__(self, spells_word: Callable[[str, bool], bool], formula: Box, *, delimited: bool) -> None:
        self.spells_word = spells_word
        self.formula = tidied(formula)
        self.delimited = delimited
        self.among_words = self.has_prose(self.formula)

    def pieces(self) -> list[Piece]:
        return self.row([self.formula], enclosed=self.delimited)

    def has_prose(self, box: Box) -> bool:
        boxes = list(flattened([box]))
        runs = ("".join(letter.text for letter in run) for run, is_letters in _letter_runs(boxes) if is_letters)
        is_one_run = all(_is_letter(part) or part.text in _LETTER_RUN_GLUE for part in boxes)
        return is_one_run or any(len(run) > 2 and self.spells_word(run, False) for run in runs)

    def row(self, children: Sequence[Box], *, enclosed: bool = True) -> list[Piece]:
        """`enclosed` says that nothing outside the row can bind to its ends."""
        runs = list(_letter_runs(with_matrices_in_line(list(flattened(children)))))
        line: list[Piece] = []
        for index, (run, is_letters) in enumerate(runs):
            following = runs[index + 1][0][0] if index + 1 < len(runs) else None
            if index and (sign := _between(runs[index - 1][0][-1], run[0])):
                line.append(Piece(sign, run[0].start, run[0].end))
            if is_letters:
                line += self.letters(run, line, following)
            elif run[0].tag == "mfrac":
                line += self.fraction(run[0], line, following, enclosed=enclosed)
            elif run[0].text == INVISIBLE_TIMES:
                # After a word there is no product; between two numbers the sign must show.
                if line and following and not line[-1].text.endswith(" ") and following.tag in ("mn", "mfrac", "msup"):
                    line.append(Piece("*", run[0].start, run[0].end))
            else:
                line += self.box(run[0], line)
        return [piece for piece in line if piece.text]

    def letters(self, run: list[Box], line: list[Piece], following: Box | None) -> list[Piece]:
        pieces = [Piece(letter.text.replace(DIFFERENTIAL, "d"), letter.start, letter.end) for letter in run]
        text = "".join(letter.text for letter in run)
        is_call = following is not None and following.text == FUNCTION_APPLICATION
        after_number = _text(line[-1:])[-1:].isdigit()
        is_spaced = _text(line[-1:])[-1:].isspace() or (following is not None and following.text.isspace())
        if len(text) > 1 and (is_call or self.spells_word(text, self.among_words or after_number or is_spaced)):
            if after_number and len(text) <= 2:
                return [*pieces, _pad(pieces[-1])]  # Stays tight, so that it may be an ordinal's ending or a unit.
            return [_pad(pieces[0]), *pieces] if is_call else [_pad(pieces[0]), *pieces, _pad(pieces[-1])]
        if _ENDS_IN_DIFFERENTIAL.search(text):
            factors = self.letters(run[:-2], line, None) if run[:-2] else []
            before = _text([*line[-2:], *factors])[-1:]
            return [*factors, *([_pad(pieces[-2])] if before.isalnum() or before == ")" else []), *pieces[-2:]]
        product = _apart(line, pieces[0])
        for piece in pieces:
            product += [piece, Piece("*", piece.start, piece.end)]
        return product[:-1]

    def fraction(self, box: Box, line: list[Piece], following: Box | None, *, enclosed: bool) -> list[Piece]:
        top, bottom = (self.row([part]) for part in box.children)
        slash, before = Piece("/", box.start, box.end), _text(line[-3:]).rstrip()[-1:]
        if all(_INTEGER.fullmatch(_text(part)) for part in (top, bottom)):
            proper = (len(_text(top)), _text(top)) < (len(_text(bottom)), _text(bottom))
            crowded = following is not None and (following.tag != "mo" or following.text in "/^(")
            crowded = crowded and following is not None and following.tag != "mtext"
            if not crowded and before not in ("/", "^", ")") and (proper or not before.isdigit()):
                return [*([_pad(slash)] if before.isalnum() else []), *top, slash, *bottom]
        quotient = [*_bracketed(top, box, _SIGNED_SIMPLE), slash, *_bracketed(bottom, box, _SIMPLE)]
        tight = [piece for piece in (*top, slash, *bottom) if piece.text not in ("*", " ")]
        if _DERIVATIVE.fullmatch(_text(tight)):
            return [*([_pad(slash)] if before else []), *tight, *([_pad(slash)] if following else [])]
        free_before = before in _LOOSE_OPERATORS or before == "(" if before else enclosed
        free_after = following.text in _LOOSE_OPERATORS or following.text == ")" if following else enclosed
        return quotient if free_before and free_after else _bracketed(quotient, box)

    def box(self, box: Box, line: list[Piece]) -> list[Piece]:
        whole = Piece("", box.start, box.end)
        match box.tag:
            case "mtext":
                return [whole._replace(text=box.text)]
            case "mi":
                padded = len(box.text) > 1 and box.text.isalpha()
                return [_pad(whole), whole._replace(text=box.text)] if padded else [whole._replace(text=box.text)]
            case "mn" | "mo":
                text = " " if box.text == INVISIBLE_PLUS else box.text.translate(_MINUS_SIGNS)
                is_after_script = box.tag == "mn" and bool(line) and not line[-1].text
                return [*([_pad(whole)] if is_after_script else []), whole._replace(text=text)]
            case "msup" | "msub":
                return self.script(box, line)
            case "msqrt" | "mroot":
                radicand, *degree = (self.row([part]) for part in box.children)
                extra = [whole._replace(text=", "), *degree[0]] if degree else []
                name = whole._replace(text="root(" if degree else "sqrt(")
                return [*_apart(line, name), name, *radicand, *extra, whole._replace(text=")")]
            case "mover":
                return self.accent(box, line)
            case _:
                return self.table(box)

    def accent(self, box: Box, line: list[Piece]) -> list[Piece]:
        base, accent = (self.row([part]) for part in box.children)
        whole = Piece("", box.start, box.end)
        text, sign = _text(base), _text(accent).strip()
        if text.startswith(")"):  # A long division.
            return [whole._replace(text=LONG_DIVISION), *base[1:]]
        if sign in _DOTS + _BARS and (_INTEGER.fullmatch(text) or _DECIMAL.fullmatch(text)):
            return _recurring(base, "\u0307" if sign in _DOTS else OVERLINE)
        if sign in _BARS and any(operator in text for operator in "+−"):  # A conjugate or a mean.
            return [_pad(whole), whole._replace(text=f"bar{FUNCTION_APPLICATION}("), *base, whole._replace(text=")")]
        return [*_apart(line, whole), *base]

    def script(self, box: Box, line: list[Piece]) -> list[Piece]:
        base, script = (self.row([part]) for part in box.children)
        whole = Piece("", box.start, box.end)
        if _text(script).strip() in _NO_POWERS:
            return [*base, whole._replace(text=_text(script).strip().replace("∘", "°"))]
        inner = list(flattened(box.children[:1]))
        is_closed = _text(base).endswith((")", "]", "|")) and inner[0].tag != "mfrac" and inner[-1].tag == "mo"
        if len(inner) > 1 and not is_closed and any(part.tag == "mo" and part.text not in ".," for part in inner):
            base = _bracketed(base, box)
        elif len(inner) == 1 and inner[0].tag in ("mfrac", "msup", "mn"):
            base = _bracketed(base, box, _SIMPLE)
        mark = whole._replace(text="^" if box.tag == "msup" else "_")
        ends_a_unit = _text(line[-3:-1]).rstrip()[-1:].isdigit() and len(line[-1].text) == 1  # 5cm²
        lead = _apart(line, whole) if _text(base)[:1].isalpha() and not ends_a_unit else []
        # The empty piece at the end keeps a number that follows from joining the script.
        return [*lead, *base, mark, *_bracketed(script, box, _SIMPLE), whole]

    def table(self, box: Box) -> list[Piece]:
        line: list[Piece] = []
        for table_row in box.children:
            for cell in table_row.children:
                line += [*self.row(cell.children), Piece(" ", cell.end, cell.end)]
            line.append(Piece("\n", box.end, box.end))
        return line


def _text(pieces: Sequence[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _pad(beside: Piece) -> Piece:
    return beside._replace(text=" ")


def _apart(line: list[Piece], piece: Piece) -> list[Piece]:
    """A times sign, where letters would otherwise run into the name or the script before them."""
    if not line or (line[-1].text and not line[-1].text[-1].isalpha()):
        return []
    return [piece._replace(text=" " if len(line[-1].text) > 1 else "*")]


def _bracketed(pieces: list[Piece], box: Box, unless: re.Pattern[str] | None = None) -> list[Piece]:
    if unless and unless.fullmatch(_text(pieces)):
        return pieces
    return [Piece("(", box.start, box.end), *pieces, Piece(")", box.start, box.end)]


def _recurring(number: list[Piece], mark: str) -> list[Piece]:
    """The number with a combining mark on each digit after its point, or on all if it has none."""
    recurs = _text(number).isdigit()
    marked = []
    for piece in number:
        text = ""
        for character in piece.text:
            text += character + mark if recurs else character
            recurs = recurs or not character.isdigit()
        marked.append(piece._replace(text=text))
    return marked


def _between(before: Box, box: Box) -> str:
    """What must be typed between two boxes that stand side by side, where a script or a table keeps them apart."""
    if box.tag == "mtable":
        return " "
    if before.tag == "mn" and box.tag in ("msup", "msub") and takes_operand(box):
        return "*"  # 2log₁₀3
    if before.tag not in ("msup", "msub"):
        return ""
    if takes_operand(before):
        return "" if box.tag == "mo" else " "
    script = "".join(part.text for part in flattened(before.children[1:]))
    first = next(flattened(box.children[:1]), box) if box.tag == "msup" else box
    return "*" if before.tag == "msup" and first.tag == "mn" and script not in _NO_POWERS else ""  # 2³2⁴


def _is_letter(box: Box) -> bool:
    return box.tag == "mi" and len(box.text) == 1 and box.text.isalpha()


def _letter_runs(boxes: list[Box]) -> Iterator[tuple[list[Box], bool]]:
    """Letters that stand side by side as one run, and every other box alone."""
    run: list[Box] = []
    for index, box in enumerate(boxes):
        if _is_letter(box):
            run.append(box)
        elif not (run and box.text == INVISIBLE_TIMES and index + 1 < len(boxes) and _is_letter(boxes[index + 1])):
            if run:
                yield run, True
                run = []
            yield [box], False
    if run:
        yield run, True
