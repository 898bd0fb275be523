"""Recognises what a spreadsheet makes of a response: a date of 3/4, a time of 3:4, or an error of =x+1."""

import re
from collections.abc import Collection
from typing import Final

DATE_MARK: Final = "\u2060\u2060"
"""Two word joiners, which take no space. They follow a workbook's date or time whose text alone, such as 3/4, would
pass for an answer. They are in the text because only the text goes wherever a response is scored."""
_PART: Final = re.compile(r"^\(\w{1,20}\) (.+)$", re.MULTILINE)
_LONGEST: Final = 24
_MONTH: Final = (
    r"(?:jan|janv|jän|ene|gen|feb|f[eé]vr?|m[aä]r|märz|mr[zt]|mars|a[pbv]r|ma[iyg]|mei|jun|juni|juin|giu|jul|juli"
    r"|juil|lug|aug|ago|août|se[pt]t?|o[ckut]t|nov|d[eéi][cz])\.?"
)
_DAY: Final = r"(?:[012]?\d|3[01])"
_YEAR: Final = r"(?:19|20)\d\d"
_CLOCK: Final = r"\d\d?:\d\d(?::\d\d)?(?: [AP]M)?"
_ERRORS: Final = (
    "NAME|NOM|NOMBRE|NOME|NAAM|VALUE|VALEUR|VALOR|VALORE|WERT|WAARDE|DIV/0|REF|BEZUG|NUM|ZAHL|NULL|NUL|NULO|ERROR|"
    "SPILL|CALC"
)
_FORMS: Final = {
    "date": rf"{_DAY}[-/.]{_MONTH}(?:[-/.]\d\d(?:\d\d)?)?|{_MONTH}[-/.]\d\d|\d\d?月\d\d?日|\d\d?월 ?\d\d?일",
    "spaced_date": rf"{_DAY}\. {_MONTH}|{_MONTH} \d\d",
    "numeric_date": rf"(?:{_YEAR}[-/]\d\d?[-/]{_DAY}|{_DAY}(?:/{_DAY}/|-{_DAY}-|\.{_DAY}\.){_YEAR}"
    rf"|{_DAY}/{_DAY}/[23]\d|[0-3]\d\.[01]\d\.[23]\d)(?: {_CLOCK})?",
    "time": r"\d\d?:\d\d:\d\d(?: [AP]M)?",
    "error": rf"#[¿¡]?(?:{_ERRORS})[?!]|#N/[AD]|#NV|Err:5\d\d",
    "short_time": r"(?:\d\d?:0\d|0\d:\d\d)(?: AM)?",
    "day_number": r"4[4-8]\d(?!00)\d\d",
}
"""A day's number counts from 1900, and shows where the cell has lost its format. These are of 2020 to 2034."""
_DAMAGE: Final = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in _FORMS.items()), re.IGNORECASE)
_IN_A_RUBRIC: Final = _FORMS | {"short_time": _CLOCK, "day_number": r"\d\d[ ,.]?\d{3}"}


def damage_in(response: str) -> str:
    """The name of the form that the whole response has, or an empty string."""
    if DATE_MARK in response:
        shown = response.replace(DATE_MARK, "").strip()
        return "short_time" if re.fullmatch(_CLOCK, shown) else "shown_date"
    found = _DAMAGE.fullmatch(response.strip()) if len(response) <= _LONGEST else None
    return found.lastgroup or "" if found else ""


def forms_sought(rubric_text: str) -> frozenset[str]:
    """The forms that a rubric itself looks for. Where it asks for a time, 3:05 is an answer like any other."""
    patterns = {form: rf"(?<![\w.])(?:{pattern})(?!\w)" for form, pattern in _IN_A_RUBRIC.items()}
    return frozenset([form for form, pattern in patterns.items() if re.search(pattern, rubric_text, re.IGNORECASE)])


def is_damaged(response: str, sought: Collection[str]) -> bool:
    """Whether it must go to a person. `sought` is what `forms_sought` gives for the rubric."""
    # The parts of a response may each have come in a cell of their own.
    cells = (_PART.findall(response) if response.startswith("(") else []) or [response]
    forms = [damage_in(cell) for cell in cells]
    return any(form and form not in sought for form in forms)
