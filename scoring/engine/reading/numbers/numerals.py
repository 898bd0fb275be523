"""Numbers written in digits: how each region groups them, and their one canonical form."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Final, NamedTuple

MAX_DIGITS: Final = 100
"""A longer number can be matched as written, but has no value."""

_THIN: Final = "\u00a0\u2009\u202f'’٬"
_RECURRING: Final = "\u0305\u0307"
_MARKED_DIGITS: Final = re.compile(rf"\d[{_RECURRING}](?:[\d{_RECURRING}]*[{_RECURRING}])?$|\(\d+\)$")
"""A bar over each digit that recurs, a dot over the first and the last, or brackets around them."""
_REPEATED_DIGITS: Final = re.compile(r"(?:(\d)\1{2,}|(\d{2,}?)\2+|^([36])\3)$")
"""The digits that an ellipsis carries on. Two alike are too few, except in 0.33… and 0.66…."""
_CANONICAL: Final = re.compile(r"(-?)(\d+)(?:\.(\d*)(?:\((\d+)\))?)?")


class NumberStyle(NamedTuple):
    decimal_comma: bool = False
    dot_groups: bool = False
    """Whether 1.250 is more than a thousand."""

    @property
    def pattern(self) -> str:
        decimals = rf"(?:\d[{_RECURRING}]?)+(?:(?<=\d\d)(?:\.\.\.|…))?"
        # A space groups digits only where the head cannot be the end of a fraction or a power.
        spaced = r"(?<![/^\d])[1-9]\d{0,2}(?:[ \u00a0]%s)+(?![\d/])"
        grouped = [rf"\d{{1,3}}(?:[{_THIN}]\d{{3}})+(?!\d)"]
        if self.decimal_comma:
            dots = r"(?:\.\d{3})+(?!\.?\d)" if self.dot_groups else r"(?:\.\d{3})+(?=,\d)|(?:\.\d{3}){2,}(?!\d)"
            grouped += [spaced % r"\d{3}", rf"(?!0)\d{{1,3}}(?:{dots})"]
            fraction = rf"(?:[.٫．]{decimals}|,{decimals}(?!,?\d))?"
        else:
            grouped += [
                r"(?!0)\d{1,3}(?:[,，]\d{3})+(?!,?\d)",
                r"(?!0)\d{1,2}(?:,\d\d)+,\d{3}(?!,?\d)",
                spaced % r"(?:0\d\d|\d{3}(?= 000))",
            ]
            fraction = rf"(?:[.٫．]{decimals})?"
        # 5e3 and 2.5e-3, but 5e-3 may be algebra.
        point = "[.,]" if self.decimal_comma else r"\."
        scientific = rf"(?<![\w.])(?:\d++{point}\d++[eE][-+−]?|\d++(?:e|E[-+−]?))\d{{1,2}}+(?!\w|{point}\d)"
        simple = r"\d++(?![^\w\s]\d|\s\d{3})"
        bare = rf"(?:(?<![\w.)])|(?<=\dx))\.{decimals}"  # .5 and 3x.5, but not the 5 of "it is.5 are left".
        listed = rf"(?<=\d,)\d++(?:\.{decimals})?"  # The 12 of 9,12,15.
        recurring = rf"(?<![\d.,])\d{point}\(\d{{1,12}}\)"
        return rf"(?=\d)(?:{recurring}|{scientific}|{simple}|{listed}|(?:{'|'.join(grouped)}|\d++){fraction})|{bare}"

    def canonical(self, written: str) -> str:
        """ASCII digits with no grouping and no needless zeros. A recurring part stands in brackets."""
        if written.isascii() and written.isdigit():
            return written.lstrip("0") or "0"
        goes_on = written.endswith(("...", "…"))
        written = written.rstrip(".…")
        mantissa, _, exponent = written.lower().partition("e")
        if exponent:
            exact = Decimal(f"{mantissa.replace(',', '.')}e{exponent.replace('−', '-')}")
            return NumberStyle().canonical(f"{exact:f}")
        text = "".join(str(unicodedata.decimal(sign, sign)) for sign in written.replace("．", ".").replace("٫", "."))
        if self.decimal_comma:
            only_groups = self.dot_groups and "." in written and re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+", text)
            if "," in text or text.count(".") > 1 or only_groups:
                text = text.replace(".", "").replace(",", ".")
        whole, _, decimals = text.partition(".")
        whole = _digits(whole).lstrip("0") or "0"
        if len(decimals) <= MAX_DIGITS:
            if marked := _MARKED_DIGITS.search(decimals):
                return recurring_decimal(whole, _digits(decimals[: marked.start()]), _digits(marked[0]))
            if goes_on and (repeated := _REPEATED_DIGITS.search(decimals)):
                block = repeated[1] or repeated[2] or repeated[3]
                return recurring_decimal(whole, _digits(decimals), block)
        return f"{whole}.{_digits(decimals)}".rstrip("0").rstrip(".")


def recurring_decimal(whole: str, fixed: str, block: str) -> str:
    """The canonical form, which is the shortest: 0.33(33) is 0.(3)."""
    block = block[: (block + block).index(block, 1)]
    while fixed.endswith(block[-1]):
        fixed, block = fixed[:-1], block[-1] + block[:-1]
    return f"{whole}.{fixed}".rstrip(".") if block == "0" else f"{whole}.{fixed}({block})"


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def exact_value(canonical: str) -> Fraction | None:
    parts = _CANONICAL.fullmatch(canonical) if len(canonical) <= MAX_DIGITS else None
    if not parts:
        return None
    sign, whole, decimals, recurring = parts.groups("")
    value = Fraction(int(whole + decimals), 10 ** len(decimals))
    if recurring:
        value += Fraction(int(recurring), (10 ** len(recurring) - 1) * 10 ** len(decimals))
    return -value if sign else value
