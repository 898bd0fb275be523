"""The columns of a response that a rubric uses, and the numbers in them."""

import re
from collections.abc import Mapping
from fractions import Fraction

from scoring.engine.answer import Cells
from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.parts.names import part_in_column
from scoring.engine.prompts.pieces import read_piece
from scoring.engine.reading.language import number_style
from scoring.engine.rubric import Rubric, RubricFile

_CURRENCY = re.compile(r"^(-?)[$£€¥₹]\s*|\s*[$£€¥₹]$")
_GROUP_SIGN = re.compile(r"(?<=\d)[ \u00a0\u2009\u202f'’](?=\d{3}(?![\d/]))")
_DECIMAL = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_FRACTION = re.compile(r"(?:(\d+) )?(\d+/0*[1-9]\d*)")
_COMMA_GROUPS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_DOT_GROUPS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_LONGEST_NUMBER = 40
_LONGEST_MARKUP = 2_000


def columns_used(rubric: RubricFile) -> tuple[str, ...]:
    """The keys of the columns that its rules name, such as "price". Those that hold parts are not among them."""
    names = rubric.placeholders if isinstance(rubric, Rubric) else ()
    return tuple(name for name in names if not part_in_column(name))


class CellPicker:
    """Picks from a response's attributes what a rubric's score depends on. Make it once for many responses."""

    def __init__(self, rubric: RubricFile) -> None:
        self.columns = columns_used(rubric)
        parts = rubric.parts if isinstance(rubric, Rubric) else ()
        self._has_parts = bool(parts)

    def __bool__(self) -> bool:
        return bool(self.columns) or self._has_parts

    def cells(self, attributes: Mapping[str, str]) -> Cells:
        """What goes into `Answer.cells`: the filled cells of the columns that it names or that hold parts."""
        if not self:
            return ()
        cells = {placeholder_key(name): cell.strip() for name, cell in attributes.items() if cell.strip()}
        return tuple(sorted(pair for pair in cells.items() if self.uses(pair[0])))

    def uses(self, key: str) -> bool:
        """Whether a score depends on the column with this key."""
        return key in self.columns or (self._has_parts and part_in_column(key) is not None)


def plain_cell(cell: str, language: str) -> str:
    """A cell in LaTeX or MathML as it would be typed. Any other, and one that cannot be read, stays as it is."""
    has_markup = len(cell) <= _LONGEST_MARKUP and ("\\" in cell or "</" in cell)
    plain = read_piece(cell, language) if has_markup else None
    return plain.text.strip() if plain else cell


def number_in_cell(cell: str, language: str) -> Fraction | None:
    """The value of "2.5", "2,5", "-3", "$1,200.50" or "3/4". None for all else, and for a cell with two meanings."""
    text = _GROUP_SIGN.sub("", _CURRENCY.sub(r"\1", plain_cell(cell, language).strip().replace("−", "-")))
    sign = -1 if text.startswith("-") else 1
    digits = text[1:] if text.startswith(("-", "+")) else text
    if len(digits) > _LONGEST_NUMBER or not digits.isascii():
        return None
    if fraction := _FRACTION.fullmatch(digits):
        return sign * (int(fraction[1] or 0) + Fraction(fraction[2]))
    digits = _with_decimal_point(digits, language)
    return sign * Fraction(digits) if _DECIMAL.fullmatch(digits) else None


def _with_decimal_point(digits: str, language: str) -> str:
    """Only 1,250 and 1.250 need the language. Where the second means 1250, a program may still have written it."""
    style = number_style(language)
    has_one_sign = digits.count(",") + digits.count(".") == 1
    if _COMMA_GROUPS.fullmatch(digits) and not (has_one_sign and style.decimal_comma):
        return digits.replace(",", "")
    if _DOT_GROUPS.fullmatch(digits) and not has_one_sign:
        return digits.replace(".", "").replace(",", ".")
    if _DOT_GROUPS.fullmatch(digits) and style.dot_groups:
        return ""
    return digits.replace(",", ".")
