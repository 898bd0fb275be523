"""Writes a workbook's date or time as its format shows it.

Babel does the writing. Its patterns have the same parts as a spreadsheet's formats, under other letters.
"""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from locale import windows_locale
from typing import TYPE_CHECKING, Self

from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spreadsheet_damage import DATE_MARK, damage_in

if TYPE_CHECKING:  # Only a workbook with dates need wait for it.
    from babel import Locale
    from babel.dates import DateTimePattern

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|am/pm|a/p|(?<=s)\.0+|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_LOCALE = re.compile(r"\[\$-(?:[\da-f]*?([\da-f]{1,4})|([a-z]{2,3})-[^\]]*)\]", re.IGNORECASE)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_LETTERS = {"y": "yy", "yyy": "yyyy", "ddd": "EEE", "dddd": "EEEE", "am/pm": "a", "a/p": "a"}
_LONG_DATE = re.compile(r"\[\$-(?:f800|x-sysdate)\]", re.IGNORECASE)
_LOCAL_DATE = "(date)"
"""In a format, it stands for the short date of whoever opens the workbook."""
_START = datetime(1899, 12, 31)


class DateCell(str):
    """A workbook's date or time, as it is shown in English. A cell that has no `code` is shown alike everywhere."""

    __slots__ = ("code", "moment")
    code: str
    moment: datetime

    @classmethod
    def of(cls, text: str, code: str) -> Self:
        """`text` is the value in ISO form, or the cell as it is shown if there is no `code`."""
        moment = _moment_in(text) if code else _START
        if moment.microsecond and ".0" not in code:  # A time is stored as a share of a day, which is not exact.
            moment = moment.replace(microsecond=0) + timedelta(seconds=round(moment.microsecond / 1e6))
        cell = cls(_shown(moment, code, DEFAULT_LANGUAGE) if code else text)
        cell.code, cell.moment = code, moment
        return cell

    def in_language(self, language: str) -> str:
        """With that language's names of months, and its order of day and month where the format leaves that open."""
        return _shown(self.moment, self.code, language) if self.code and language != DEFAULT_LANGUAGE else str(self)


def marked_if_date(text: str, cell: str) -> str:
    """An answer's text, with `DATE_MARK` if its cell is a date or a time and the text does not show that."""
    return text + DATE_MARK if isinstance(cell, DateCell) and not damage_in(text) else text


def _moment_in(text: str) -> datetime:
    if text[4:5] == "-" and text[:4].isdigit():
        return datetime.fromisoformat(text)
    hours, minutes, seconds = map(float, text.split(":"))
    return _START + timedelta(hours=hours, minutes=minutes, seconds=seconds)


def _shown(moment: datetime, code: str, language: str) -> str:
    pattern, locale, elapsed = _pattern_of(code, language)
    text = str(pattern.apply(moment, locale))
    if not elapsed:
        return text
    count = int((moment - _START).total_seconds() / _SECONDS_IN[elapsed[0].lower()])
    return text.replace(f"[{elapsed}]", str(count).zfill(len(elapsed)))


@lru_cache(maxsize=256)
def _pattern_of(code: str, language: str) -> "tuple[DateTimePattern, Locale, str]":
    """With the locale to write it in, and the letters of a length of time that goes past a day, as in [h]:mm."""
    from babel.dates import get_date_format, parse_pattern

    locale = _locale_of(code, language)
    if _LONG_DATE.match(code):
        return get_date_format("full", locale), locale, ""
    is_local = code.startswith(_LOCAL_DATE)
    tokens = _TOKEN.findall(code.removeprefix(_LOCAL_DATE))
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    pattern = re.sub("y+", "yyyy", get_date_format("short", locale).pattern) if is_local else ""
    pattern += "".join(_in_pattern(tokens, place) for place in range(len(tokens)))
    elapsed = _ELAPSED.search(code)
    # Two quoted texts side by side would be read as one with an apostrophe.
    return parse_pattern(pattern.replace("''", "").replace("\0", "''")), locale, elapsed[1] if elapsed else ""


def _in_pattern(tokens: list[str], place: int) -> str:
    token = tokens[place]
    letters = token.lower()
    if letters in _LETTERS:
        return _LETTERS[letters]
    if letters[0] == "m":
        return letters if len(letters) <= 2 and _is_minute(tokens, place) else letters[:5].upper()
    if letters[0] == "h":
        has_twelve_hours = any(other.lower() in ("am/pm", "a/p") for other in tokens)
        return letters[:2] if has_twelve_hours else letters[:2].upper()
    if letters[0] in "yds":
        return letters[:4] if letters[0] == "y" else letters[:2]
    if letters.startswith(".0"):
        return "." + "S" * letters.count("0")
    if token[0] in "_*" or (token[0] == "[" and not _ELAPSED.fullmatch(token)):
        return ""
    literal = token[1:] if token[0] == "\\" else token.strip('"')
    return "'" + literal.replace("'", "\0") + "'"


def _is_minute(tokens: list[str], place: int) -> bool:
    """A format's m is the month, except after hours or before seconds."""
    letters = [token.lower().strip("[]")[:1] if re.fullmatch(r"(?i)\[?[ymdhs]+\]?", token) else "" for token in tokens]
    return "".join(letters[:place]).endswith("h") or "".join(letters[place + 1 :]).startswith("s")


def _locale_of(code: str, language: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    found = _LOCALE.search(code)
    named = (found[2] or windows_locale.get(int(found[1], 16), "")) if found else ""
    for tag in (named, language.replace("-", "_")):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(tag)
    return Locale(DEFAULT_LANGUAGE)
