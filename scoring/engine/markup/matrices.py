"""Writes a table in brackets as one thing: a column vector as (1, 3), and a matrix as [[1, 2], [4, 3]]."""

from collections.abc import Sequence

from scoring.engine.markup import layout
from scoring.engine.markup.layout import Box

_DETERMINANT = "||"
_BRACKETS = ("()", "[]", _DETERMINANT)


def with_matrices_in_line(boxes: list[Box]) -> list[Box]:
    """A table without brackets stays, since it only sets work out."""
    written: list[Box] = []
    for box in boxes:
        brackets = written[-2].text + box.text if len(written) > 1 and written[-1].tag == "mtable" else ""
        if brackets in _BRACKETS:
            matrix = _in_line(written[-1].children, written[-2].start, box.end)
            if brackets == _DETERMINANT:
                matrix = layout.call(Box("mi", matrix.start, matrix.end, "det"), [matrix], matrix.start, matrix.end)
            written[-2:] = layout.flattened([matrix])
        else:
            written.append(box)
    return written


def _in_line(lines: Sequence[Box], start: int, end: int) -> Box:
    rows = [[layout.row(cell.children, cell.start, cell.end) for cell in line.children] for line in lines]
    rows = [list(map(layout.or_empty_box, cells)) for cells in rows if not all(map(layout.is_blank, cells))]
    if all(len(cells) == 1 for cells in rows):
        return layout.fenced(layout.separated([cells[0] for cells in rows], ", "), start, end)
    listed = [layout.fenced(layout.separated(cells, ", "), start, end, "[", "]") for cells in rows]
    return layout.fenced(layout.separated(listed, ", "), start, end, "[", "]")
