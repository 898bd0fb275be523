"""Weighs the signs of a table's language, and refuses an answer whose numbers depend on a doubt that is left."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_name, number_style
from scoring.engine.tables.cells import NumberCell, number_in
from scoring.engine.tables.language.words import (
    TextLanguages,
    has_english_words,
    header_languages,
    listed_language,
    text_languages,
)
from scoring.engine.tables.reading import Table
from scoring.engine.text import shortened

_ANY_WITH_A_COMMA = "de"
"""It stands for the languages with a decimal comma, where nothing says which one."""
_REGIONS_WITH_A_POINT = {"es": "es-MX", "de": "de-CH"}
_SEPARATED = re.compile(r"\d[.,]\d")
_PAIR = re.compile(r"[(\[{] ?[-−]?\d+,[-−]?\d+ ?[)\]}]")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(?![1-9]\d{0,2},\d{3}(?!\d))\d+(?:\.\d{3})*,\d+(?![,.]?\d)")
_DECIMAL_POINT = re.compile(r"(?<![\d,.])(?![1-9]\d{0,2}\.\d{3}(?!\d))\d+(?:,\d{3})*\.\d+(?![,.]?\d)")
_LIST_OR_THOUSANDS = re.compile(r"\d,\d+,\d|\d,\d00(?!\d)")
_MOST_READ, _LONGEST_SIGN = 20_000, 1_000
_BY_ITEMS = "the items that it goes to"


class WhichLanguageError(InputError):
    """An answer is read differently in the languages that the file may be in. `cause` says how."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} Name the language, such as en, fr, de or es: with --language in a command, or as language in "
            "the API or in Python. A column called language does it too."
        )
        self.cause = cause


class StoredTexts(NamedTuple):
    """Some prompts and responses of the items that a file goes to."""

    languages: Sequence[str] = ()
    """The commonest first."""
    texts: Sequence[str] = ()

    @property
    def only_language(self) -> "FoundLanguage | None":
        """Their language, if they have just one."""
        return FoundLanguage(self.languages[0], _BY_ITEMS) if len(self.languages) == 1 else None


@dataclass
class LanguageSigns:
    """What the top of a table shows of its language."""

    header: Sequence[str] = ()
    declared: str = ""
    """The tag that the file itself gives."""
    texts: list[str] = field(default_factory=list)
    """Prompts and answers."""
    scores: list[str] = field(default_factory=list)
    """As they are written."""
    has_semicolons: bool = False
    """Whether they separate its cells, as they do where spreadsheets have a decimal comma."""
    is_workbook: bool = False

    @property
    def has_decimal_commas(self) -> bool:
        """Whether any text has a number such as 13,5."""
        return bool(_count(_DECIMAL_COMMA, self.texts))

    def add_texts(self, cells: Iterable[str]) -> None:
        """Leaves out a workbook's plain numbers, which have a decimal point in every language."""
        texts = (cell[:_LONGEST_SIGN] for cell in cells if cell)
        self.texts += (text for text in texts if not self.is_workbook or "," in text or number_in(text) is None)


class FoundLanguage(NamedTuple):
    """The language of the rows that name none."""

    tag: str = DEFAULT_LANGUAGE
    reason: str = ""
    """Where it was found, such as "its column names". It is empty if nothing says."""
    rivals: tuple[str, ...] = ()
    """Other languages that the rows may be in."""
    doubt: str = "The file does not say what its language is"
    is_likely_english: bool = False
    """If so, only a number such as 13,5 is in doubt, and 1,000 is not."""

    @property
    def note(self) -> str:
        """Says what was found, if anything was."""
        return f"The file is read in {language_name(self.tag)}, going by {self.reason}." if self.reason else ""

    def check(self, answer: str, row: int) -> None:
        """Raises `WhichLanguageError` if a rival would read other numbers in the answer."""
        if not (self.rivals and _SEPARATED.search(answer)) or isinstance(answer, NumberCell):
            return
        if self.is_likely_english and not _has_decimal_comma(answer):
            return
        numbers = _numbers(answer, self.tag)
        for rival in self.rivals:
            if (others := _numbers(answer, rival)) != numbers:
                readings = [f"as {_listed(numbers)} {_way_of(self.tag)}", f"as {_listed(others)} {_way_of(rival)}"]
                raise WhichLanguageError(
                    f'{self.doubt}, and in row {row}, "{shortened(answer)}" is read {", but ".join(readings)}.'
                )


def signs_of_file(table: Table) -> LanguageSigns:
    """The signs that a file has beside the rows of its table."""
    source, reshaped = table.source, table.source.reshaped
    signs = LanguageSigns(table.header, has_semicolons=source.delimiter == ";", is_workbook=bool(source.sheets))
    if reshaped:
        signs.header, signs.declared = reshaped.written_header, reshaped.language
        signs.scores += reshaped.written_scores
        signs.add_texts(text for item in reshaped.items.values() for text in (item.prompt, item.stimulus))
    return signs


def find_language(signs: LanguageSigns, stored: StoredTexts) -> FoundLanguage:
    """A file's own tag counts most, then its words, the items that it goes to, and last its column names."""
    written = text_languages(signs.texts)
    if not written.sure and signs.has_decimal_commas and (listed := listed_language(signs.texts)):
        written = TextLanguages((listed,))
    # Programs write English into their files whatever the test is in.
    declared = [signs.declared] if signs.declared and _base(signs.declared) != DEFAULT_LANGUAGE else []
    named = header_languages(signs.header)
    strong = [(tag, "its language tag") for tag in declared] + [(tag, "its words") for tag in written.sure]
    weak = [(tag, _BY_ITEMS) for tag in stored.languages]
    weak += [(tag, "its column names") for tag in named if tag != DEFAULT_LANGUAGE or not weak]
    tag, reason = next(iter(strong + weak), (DEFAULT_LANGUAGE, ""))
    regional = next((other for other in (*declared, *stored.languages) if _base(other) == _base(tag)), "")
    is_english = _base(tag) == DEFAULT_LANGUAGE
    # French words outweigh English column names, but English words may come with French numbers.
    weighed = strong if strong and not is_english else strong + weak
    found = FoundLanguage(regional or tag, reason, is_likely_english=is_english and written.sure == (DEFAULT_LANGUAGE,))
    others = [other for other, _ in weighed] + [written.possible] * bool(
        written.possible and (is_english or not reason)
    )
    if rivals := tuple(dict.fromkeys(other for other in others if _base(other) != _base(tag))):
        names = " or in ".join(language_name(language) for language in (found.tag, *rivals))
        return found._replace(rivals=rivals, doubt=f"The file may be in {names}")
    if is_english:
        return _with_doubt_of_english(found, signs, stored, is_named=bool(named))
    return found if regional else _with_doubt_of_region(found, signs)


def _with_doubt_of_english(
    found: FoundLanguage, signs: LanguageSigns, stored: StoredTexts, *, is_named: bool
) -> FoundLanguage:
    """English is also what a table gets that shows no language, so it needs a sign of its own."""
    if _count(_DECIMAL_COMMA, stored.texts):  # Such answers have been imported as English before.
        return found
    if _count(_DECIMAL_COMMA, signs.scores):
        doubt = "The file's scores have a decimal comma, but nothing else shows such a language"
        return found._replace(rivals=(_ANY_WITH_A_COMMA,), doubt=doubt)
    english_numbers = _count(_DECIMAL_POINT, signs.texts) + _count(_LIST_OR_THOUSANDS, signs.texts)
    is_shown = english_numbers >= max(_count(_DECIMAL_COMMA, signs.texts), 1) or (is_named and not signs.has_semicolons)
    if is_shown or found.is_likely_english or has_english_words([*signs.texts, *stored.texts]):
        return found
    return found._replace(rivals=(_ANY_WITH_A_COMMA,), is_likely_english=True)


def _with_doubt_of_region(found: FoundLanguage, signs: LanguageSigns) -> FoundLanguage:
    """Mexico and Switzerland have a decimal point. In Spanish that is common enough to need no sign."""
    region = _REGIONS_WITH_A_POINT.get(found.tag)
    commas, points = _count(_DECIMAL_COMMA, [*signs.texts, *signs.scores]), _count(_DECIMAL_POINT, signs.texts)
    if not region or commas or signs.has_semicolons or (found.tag != "es" and not points):
        return found
    name = language_name(found.tag)
    doubt = f"The file is in {name}, whose decimal sign depends on the country ({found.tag} or {region})"
    return found._replace(rivals=(region,), doubt=doubt)


def _base(tag: str) -> str:
    return tag.partition("-")[0]


def _count(number: re.Pattern[str], texts: Iterable[str]) -> int:
    """How many of the texts have such a number. A point such as (3,4) is none."""
    return sum(bool(number.search(_PAIR.sub("", text[:_MOST_READ]))) for text in texts if _SEPARATED.search(text))


def _has_decimal_comma(answer: str) -> bool:
    return bool(_count(_DECIMAL_COMMA, [answer]))


def _numbers(answer: str, language: str) -> list[str]:
    style = number_style(language)
    return [style.canonical(number[0]) for number in re.finditer(style.pattern, _PAIR.sub("", answer[:_MOST_READ]))]


def _listed(numbers: Sequence[str]) -> str:
    return shortened(" and ".join(numbers), 60)


def _way_of(language: str) -> str:
    return f"where the decimal sign is a {'comma' if number_style(language).decimal_comma else 'point'}"
