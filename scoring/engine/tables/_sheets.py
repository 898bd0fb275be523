"""A program that copies a workbook's cells, as they are shown, to standard output. `workbooks` runs it.

A few kilobytes of workbook can ask for any amount of memory, by one far cell or one text repeated, and the library
then aborts its process. So this has a process of its own, with a limit, and imports nothing of the project.
"""

import marshal
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from functools import partial
from html import unescape
from io import BytesIO, StringIO
from itertools import chain, islice, pairwise, repeat
from math import isclose
from typing import IO, TYPE_CHECKING
from xml.etree.ElementTree import ParseError, fromstring, iterparse
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MEMORY_BYTES = 1_000_000_000
UNREADABLE, LOCKED, TOO_LARGE = 3, 4, 5
"""Exit codes."""
_BATCH = 500
_BLOCK = 1 << 20
_ODS_ERROR = b' office:string-value="" calcext:value-type="error"'
_ODS_NUMBER = re.compile(
    rb'office:value-type="(?:float|percentage|currency)"(?: office:currency="\w*")? office:value="[^"]*"'
    rb"([^<>]*><text:p>)(?:<text:s\b[^<>]*>)*(?=0\d|TRUE<|FALSE<|(?:[^<]|<text:s\b)*(?:/(?!>)|[%$]|\xe2\x82\xac|\xc2\xa3))"
)
"""One that is shown with leading zeros, as a fraction, as TRUE, or with a sign such as %. Spaces may pad it."""
_ODS_DATE = re.compile(rb'office:value-type="(?:date|time)" office:(?:date|time)-value="[^"]*"([^<>]*(?<!/)><text:p>)')
_SHOWN_DATE = "\ufdd0"
"""No character of any text. It starts an ods date on its way through the library, which then gives it as text."""
_ODS_RAISED_STYLE = re.compile(
    rb'style:name="(\w+)" style:family="text"><style:text-properties[^<>]* style:text-position="(?!0)([^"]+)"'
)
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_MERGED_DOWN = re.compile(rb'number-rows-spanned="(?!1")\d')
_RAISED_RUN = re.compile(rb'(<vertAlign val="(super|sub)script" ?/>(?:<[^<>]*/>)*</rPr><t(?: [^<>]*)?>)([^<]*)')
_WITH_TEXT = re.compile(r"content\.xml|xl/sharedStrings\.xml|xl/worksheets/[^/]+\.xml")
_TO_MEND = re.compile(
    b"|".join([_ODS_ERROR, _ODS_NUMBER.pattern, _ODS_DATE.pattern, b"style:text-position", b'script" ?/>'])
)
_PLAIN, _ABOVE, _BELOW = "0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", "₀₁₂₃₄₅₆₇₈₉₊₋₋"
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er", "re", "ère", "ème")
_CELL = rb'<c r="([A-Z]{1,3})(\d{1,7})"'
_ERROR_CELL = re.compile(_CELL + rb'[^<>]{0,60} t="e"[^<>]{0,60}>(?:<f\b.{0,999}?)??<v>([^<]{1,20})<')
_BARE_FORMULA = re.compile(_CELL + rb'(?: s="\d+"| t="n")*><f(?: [^<>]*)?>([^<]{1,999})</f>(?:<v ?/>|<v></v>)?</c>')
_BUILT_IN_FORMATS = {"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_BUILT_IN_DATES = {
    **{"14": "(date)", "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM"},
    **{"20": "h:mm", "21": "h:mm:ss", "22": "(date) h:mm", "45": "mm:ss", "46": "[h]:mm:ss", "47": "mm:ss.0"},
}
"""The reader fills in (date), which depends on the language."""
_NOT_GENERAL = re.compile("[0?ymdhs]", re.IGNORECASE)
_Row = tuple[list[str], list[int], dict[int, str]]
"""Its texts, the places of numbers that a language with a decimal comma would misread, and each date's format.

A date with a format is in ISO form, and one with an empty format is as it is shown."""
_LITERAL = r'(?:"[^"]*"|\\.|[ $€£¥%()+-])*'
_FORMAT = re.compile(
    rf"(?P<before>{_LITERAL}?)(?P<digits>[#0?][#0?,.]*(?:\\? [#0?]+)?(?:/[\d#?]+)?)(?P<after>{_LITERAL})"
)
_LIKE_THOUSANDS = re.compile(r"(?<!\d)[1-9]\d{0,2}\.\d{3}(?!\d)")


def _text(value: object) -> str:
    """As a spreadsheet's general format shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) >= 1e-4 or abs(value) < 1e-9 else f"{value:.15f}".rstrip("0")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value.replace(microsecond=0) if isinstance(value, datetime | time) else value)


def _as_shown(value: float, code: str) -> str:
    """A number in the form that its format gives it, such as 1/3, 48% or 007. No digit is rounded away."""
    sections = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', code).split(";")
    section = sections[1] if value < 0 and len(sections) > 1 else sections[0]
    parts = _FORMAT.fullmatch(re.sub(r"\[[^\]]*\]|[_*].", "", section))
    if not parts:
        return _text(value)
    before, after = (re.sub(r'["\\]', "", parts[name]) for name in ("before", "after"))
    size = abs(value) * (100 if "%" in re.sub(r'"[^"]*"|\\.', "", parts["after"]) else 1)
    digits = _as_fraction(size, parts["digits"]) if "/" in parts["digits"] else _as_decimal(size, parts["digits"])
    if value < 0:  # Accountants' brackets would not be read as a sign.
        before, after = "-" + before.strip("(-"), after.replace(")", "")
    return f"{before}{digits}{after}".strip()


def _as_fraction(size: float, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    is_fixed = below.isdigit() and int(below) > 0
    denominator = int(below) if is_fixed else Fraction(size).limit_denominator(10 ** len(below) - 1).denominator
    numerator = round(size * denominator)
    if not isclose(numerator / denominator, size) or not numerator % denominator:
        return _text(size)
    whole, rest = divmod(numerator, denominator)
    return f"{whole} {rest}/{denominator}" if whole and " " in above else f"{numerator}/{denominator}"


def _as_decimal(size: float, pattern: str) -> str:
    whole, _, decimals = _text(size).partition(".")
    if "e" in whole + decimals:
        return _text(size)
    before, _, after = pattern.partition(".")
    return f"{whole.zfill(before.count('0'))}.{decimals.ljust(after.count('0'), '0')}".removesuffix(".")


def _format_codes(book: ZipFile) -> dict[bytes, str]:
    """By the number of each style that does not show numbers in the general way."""
    if "xl/styles.xml" not in book.namelist():
        return {}
    styles = fromstring(book.read("xl/styles.xml"))
    listed = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | _BUILT_IN_DATES
    codes |= {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in listed}
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: code for number, code in enumerate(used) if _NOT_GENERAL.search(code)}


def _cells_missed(file: IO[bytes], sheet: str) -> Iterator[tuple[int, int, str, str]]:
    """What the library does not give of an xlsx sheet: a cell's row and column, and its text or its number format.

    The texts are those of errors, and of formulas that have no stored value.
    """
    with suppress(BadZipFile, KeyError, ParseError), ZipFile(file) as book:
        links = {link.get("Id"): link.get("Target", "") for link in fromstring(book.read("xl/_rels/workbook.xml.rels"))}
        listed = fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        ids = {entry.get("name"): value for entry in listed for key, value in entry.items() if key.endswith("}id")}
        codes = _format_codes(book)
        styled = re.compile(_CELL + rb'[^<>]{0,60} s="(%b)"[^<>/]{0,60}>' % b"|".join(codes))
        for window in _windows(book, "xl/" + links[ids[sheet]].removeprefix("/xl/")):
            for letters, row, text in _ERROR_CELL.findall(window) if b't="e"' in window else ():
                yield int(row) - 1, _column(letters), text.decode(errors="replace"), ""
            for letters, row, text in _BARE_FORMULA.findall(window) if b"</f>" in window else ():
                yield int(row) - 1, _column(letters), "=" + unescape(text.decode(errors="replace")), ""
            for letters, row, style in styled.findall(window) if codes else ():
                yield int(row) - 1, _column(letters), "", codes[style]


def _xls_cells_missed(file: IO[bytes], name: str) -> Iterator[tuple[int, int, str, str]]:
    """The same as `_cells_missed` for the old xls format, with its raised text too. Another library gives them."""
    import xlrd

    file.seek(0)
    if file.read(len(xlrd.compdoc.SIGNATURE)) != xlrd.compdoc.SIGNATURE:
        return
    file.seek(0)
    book = xlrd.open_workbook(file_contents=file.read(), formatting_info=True, on_demand=True, logfile=StringIO())
    sheet = book.sheet_by_name(name)
    for (row, column), runs in sheet.rich_text_runlist_map.items():
        text = sheet.cell_value(row, column)
        pieces = [text[: runs[0][0]]]
        for (start, font), (end, _) in pairwise([*runs, (len(text), 0)]):
            side = book.font_list[font].escapement  # 1 is above the line, and 2 below.
            pieces.append(_raised_text(text[start:end], is_above=side == 1) if side else text[start:end])
        yield row, column, "".join(pieces), ""
    for row, cells in enumerate(sheet.get_rows()):
        for column, cell in enumerate(cells):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                yield row, column, xlrd.error_text_from_code.get(cell.value, "#N/A"), ""
            elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                key = book.xf_list[cell.xf_index].format_key
                listed = book.format_map[key].format_str if key in book.format_map else ""
                if _NOT_GENERAL.search(code := _BUILT_IN_DATES.get(str(key)) or listed or ""):
                    yield row, column, "", code


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters))) - 1


def _raised(side: bytes, run: re.Match[bytes]) -> bytes:
    return run[1] + _raised_text(run[3].decode(errors="replace"), is_above=side == b"super").encode()


def _raised_text(text: str, *, is_above: bool) -> str:
    """Text that is only formatted as a superscript or a subscript, in characters that are one."""
    bare = text.strip()
    if not bare or bare in _ORDINAL_ENDINGS:
        return text
    if set(bare) <= set(_PLAIN):
        written = bare.translate(str.maketrans(_PLAIN, _ABOVE if is_above else _BELOW))
    else:
        written = "_^"[is_above] + (bare if len(bare) == 1 else f"({bare})")
    return text.replace(bare, written)


def _ods_as_shown(content: bytes) -> bytes:
    """An ods cell states a value beside its text. The library takes the value, which for an error is empty."""
    content = _ODS_NUMBER.sub(rb'office:value-type="string"\1', content.replace(_ODS_ERROR, b""))
    content = _ODS_DATE.sub(rb'office:value-type="string"\1' + _SHOWN_DATE.encode(), content)
    for style, position in _ODS_RAISED_STYLE.findall(content):
        side = b"sub" if position.startswith((b"sub", b"-")) else b"super"
        span = rb'(<text:span text:style-name="%b">)()([^<]*)' % re.escape(style)
        content = re.sub(span, partial(_raised, side), content)
    return content


def _mended(file: IO[bytes]) -> IO[bytes]:
    """The workbook, with those cells written as text that the library would read otherwise than they are shown."""
    with suppress(BadZipFile, KeyError), ZipFile(file) as book:
        parts = [name for name in book.namelist() if _WITH_TEXT.fullmatch(name)]
        if marked := {name for name in parts if any(map(_TO_MEND.search, _windows(book, name)))}:
            mended = BytesIO()
            with ZipFile(mended, "w") as copy:
                for name in book.namelist():
                    content = book.read(name)
                    if name in marked:
                        content = _ods_as_shown(content) if name == "content.xml" else _xlsx_as_shown(content)
                    copy.writestr(name, content, ZIP_DEFLATED, 1)
            file = mended
    file.seek(0)
    return file


def _xlsx_as_shown(content: bytes) -> bytes:
    return _RAISED_RUN.sub(lambda run: _raised(run[2], run), content)


def _windows(book: ZipFile, name: str) -> Iterator[bytes]:
    """They overlap by more than a cell's length."""
    with book.open(name) as part:
        window = b""
        while block := part.read(_BLOCK):
            window = window[-2000:] + block
            yield window


def _ods_merges(file: IO[bytes], sheet: str) -> Iterator[tuple[int, int, int]]:
    """The first row, the column and the last row of each cell that is merged downwards. The library gives none."""
    with suppress(BadZipFile, KeyError, ParseError, ValueError), ZipFile(file) as book:
        if not any(map(_ODS_MERGED_DOWN.search, _windows(book, "content.xml"))):
            return
        row, is_sought = 0, False
        for event, element in iterparse(book.open("content.xml"), ("start", "end")):
            if (event, element.tag) == ("start", f"{_ODS_TABLE}table"):
                row, is_sought = 0, element.get(f"{_ODS_TABLE}name") == sheet
            elif (event, element.tag) == ("end", f"{_ODS_TABLE}table-row"):
                column = 0
                for cell in element if is_sought else ():
                    if (height := int(cell.get(f"{_ODS_TABLE}number-rows-spanned", 1))) > 1:
                        yield row, column, row + height - 1
                    column += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                row += int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
                element.clear()


def _rows(sheet: "CalamineSheet", file: IO[bytes]) -> Iterator[_Row]:
    from python_calamine import MergedCellsNotSupported

    texts: dict[int, dict[int, str]] = defaultdict(dict)
    formats: dict[int, dict[int, str]] = defaultdict(dict)
    for row, column, text, code in chain(_cells_missed(file, sheet.name), _xls_cells_missed(file, sheet.name)):
        (texts if text else formats)[row][column] = text or code
    merged: dict[int, dict[int, int]] = defaultdict(dict)
    with suppress(MergedCellsNotSupported):
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
            merged[top][column] = bottom
    for top, column, bottom in _ods_merges(file, sheet.name):
        merged[top][column] = bottom
    start = sheet.start[1] if sheet.start else 0
    left = min([start, *(column for cells in texts.values() for column in cells)])
    below = repeat(list[object](), max(texts, default=0) - (sheet.end[0] if sheet.end else -1))
    spread: dict[int, tuple[int, object, str]] = {}
    rows: Iterable[Sequence[object]] = sheet.iter_rows() if sheet.start else ()
    for row, given in enumerate(chain(rows, below)):
        values: list[object] = [*[""] * (start - left), *given]
        for column, text in texts.pop(row, {}).items():
            values += [""] * (column - left + 1 - len(values))
            values[column - left] = text
        # A cell that is merged downwards counts for each of its rows.
        codes = {column - left: code for column, code in formats.pop(row, {}).items()}
        spread = {at: entry for at, entry in spread.items() if row <= entry[0] and at < len(values)}
        for at, (_, value, code) in spread.items() if any(value != "" for value in values) else ():
            values[at], codes[at] = value, code
        for column, bottom in merged.pop(row, {}).items():
            if 0 <= (at := column - left) < len(values):
                spread[at] = (bottom, values[at], codes.get(at, ""))
        yield _row_of(values, codes)


def _row_of(values: Sequence[object], codes: dict[int, str]) -> _Row:
    cells, numbers, dates = [], [], {}
    for at, value in enumerate(values):
        if isinstance(value, str):
            text = value.removeprefix(_SHOWN_DATE)
            if text != value:
                dates[at] = ""
        elif isinstance(value, date | time | timedelta) and _can_show(codes.get(at, ""), value):
            text, dates[at] = _exact(value), codes[at]
        else:
            text = _text(value)
            if type(value) in (int, float):
                text = _as_shown(float(text), codes[at]) if at in codes else text
                numbers += [at] * bool(_LIKE_THOUSANDS.search(text))
        cells.append(text)
    return cells if any(cells) else [], numbers, dates


def _can_show(code: str, value: date | time | timedelta) -> bool:
    """A time of day under a date's format has no day to show."""
    return bool(re.search("[hs]", code, re.IGNORECASE) if isinstance(value, time) else code)


def _exact(value: date | time | timedelta) -> str:
    return f"0:0:{value.total_seconds():f}" if isinstance(value, timedelta) else value.isoformat()


def _copy(path: str, output: IO[bytes]) -> None:
    """For each sheet, its name and whether it is shown, and then batches of rows from its first."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    def write(value: tuple[str, bool] | list[_Row]) -> None:
        data = marshal.dumps(value)
        output.write(len(data).to_bytes(8) + data)

    with open(path, "rb") as file:  # noqa: PTH123 - The library goes by content only when it has no name.
        book = load_workbook(_mended(file))
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                write((about.name, about.visible == SheetVisibleEnum.Visible))
                rows = _rows(book.get_sheet_by_name(about.name), file)
                while batch := list(islice(rows, _BATCH)):
                    write(batch)


def main(path: str) -> int:
    from python_calamine import CalamineError, PasswordError

    with suppress(ImportError, ValueError):  # Only some systems can limit a process.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        _copy(path, sys.stdout.buffer)
    except PasswordError:
        return LOCKED
    except MemoryError:
        return TOO_LARGE
    except CalamineError as error:
        return TOO_LARGE if "limit exceeded" in str(error) else UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
