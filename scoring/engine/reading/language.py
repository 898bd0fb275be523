"""Language tags, and the conventions that follow from them."""

from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from scoring.engine.reading.numbers.numerals import NumberStyle

if TYPE_CHECKING:  # Loading it and its tables would add a twentieth to a short run in English.
    from babel import Locale

DEFAULT_LANGUAGE = "en"


@lru_cache(maxsize=1024)
def language_tag(written: str) -> str | None:
    """The usual tag for "FR_ca", "deu" or "Spanish", or None if the language is not known."""
    text = written.strip().replace("_", "-")
    if text in ("", DEFAULT_LANGUAGE):
        return DEFAULT_LANGUAGE
    from babel import Locale

    by_name = {name.casefold(): code for code, name in Locale("en").languages.items()}
    code, *rest = by_name.get(text.casefold(), text).replace("_", "-").split("-")
    locale = _locale(code)
    if not locale or not all(part.isascii() and part.isalnum() and len(part) <= 8 for part in rest):
        return None
    return "-".join([locale.language, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def language_name(tag: str) -> str:
    locale = _locale(tag)
    return (locale and locale.get_display_name("en")) or tag


def number_style(tag: str) -> NumberStyle:
    locale = None if tag == DEFAULT_LANGUAGE else _locale(tag) or _locale(tag.partition("-")[0])
    if not locale:
        return NumberStyle()
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return NumberStyle(get_decimal_symbol(locale) == ",", get_group_symbol(locale) == ".")


def _locale(tag: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    with suppress(ValueError, UnknownLocaleError):
        return Locale.parse(tag, sep="-")
    return None
