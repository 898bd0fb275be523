"""A language's words for mathematics, loaded from its file in `languages/`."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

Table = dict[str, list[str]]
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


class Frame(BaseModel):
    """A verb that comes before both operands, as in "divide 90 by 6"."""

    model_config = ConfigDict(extra="forbid")

    operator: str
    verbs: list[str]
    links: list[str]
    reversed: bool = False
    noun: bool = False
    may_follow: bool = False


class DenialWords(BaseModel):
    """The words that begin and end a denial."""

    model_config = ConfigDict(extra="forbid")

    of_clause: frozenset[str] = frozenset()
    adverbs: frozenset[str] = frozenset()
    """Phrases that deny a clause, though their first word is one `of_noun`."""
    of_noun: frozenset[str] = frozenset()
    contrasts: frozenset[str] = frozenset()
    disbeliefs: frozenset[str] = frozenset()
    first_halves: tuple[str, ...] = ()
    second_halves: frozenset[str] = frozenset()
    follows_verb: bool = False
    before_verb: frozenset[str] = frozenset()
    harmless: frozenset[str] = frozenset()
    light: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    subjects: frozenset[str] = frozenset()
    beliefs: frozenset[str] = frozenset()
    clause_words: frozenset[str] = frozenset()
    conditions: frozenset[str] = frozenset()
    relatives: frozenset[str] = frozenset()
    subordinators: frozenset[str] = frozenset()
    oppositions: frozenset[str] = frozenset()
    impersonal: frozenset[str] = frozenset()
    causes: frozenset[str] = frozenset()
    idioms: frozenset[str] = frozenset()
    places: frozenset[str] = frozenset()
    wrong: frozenset[str] = frozenset()
    right: frozenset[str] = frozenset()
    reports: frozenset[str] = frozenset()
    sightings: frozenset[str] = frozenset()
    givings: frozenset[str] = frozenset()
    details: frozenset[str] = frozenset()
    definite: frozenset[str] = frozenset()
    modals: frozenset[str] = frozenset()
    questions: frozenset[str] = frozenset()
    doubting_questions: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    complements: frozenset[str] = frozenset()
    subject_articles: frozenset[str] = frozenset()
    suppositions: frozenset[str] = frozenset()
    degrees: frozenset[str] = frozenset()
    absences: frozenset[str] = frozenset()
    quantifiers: frozenset[str] = frozenset()
    ties: frozenset[str] = frozenset()
    relevance: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    shortages: frozenset[str] = frozenset()
    shortages_follow_copula: bool = False
    suffixes: frozenset[str] = frozenset()
    rejections: frozenset[str] = frozenset()
    intensifiers: frozenset[str] = frozenset()
    infinitive_marks: frozenset[str] = frozenset()
    doubtful_halves: frozenset[str] = frozenset()
    zeros: frozenset[str] = frozenset()
    before_zero: frozenset[str] = frozenset()
    preventions: Table = {}


class HedgeWords(BaseModel):
    """The words that keep a number from being an answer."""

    model_config = ConfigDict(extra="forbid")

    bounds_before: frozenset[str] = frozenset()
    bounds_after: frozenset[str] = frozenset()
    ranges: Table = {}
    range_links: frozenset[str] = frozenset()
    rounding_before: frozenset[str] = frozenset()
    rounding_after: frozenset[str] = frozenset()
    remainders: frozenset[str] = frozenset()
    bounds_or_results: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    totals: frozenset[str] = frozenset()
    range_or_ratio_words: frozenset[str] = frozenset()
    approximations: frozenset[str] = frozenset()
    offers: frozenset[str] = frozenset()
    precision: Table = {}
    sureness: frozenset[str] = frozenset()
    range_signs: frozenset[str] = frozenset()
    givens: frozenset[str] = frozenset()
    earlier_events: frozenset[str] = frozenset()


class ClaimWords(BaseModel):
    """The words that tell the student's own answer from its method, and from another person's answer."""

    model_config = ConfigDict(extra="forbid")

    openings: frozenset[str] = frozenset()
    methods: frozenset[str] = frozenset()
    selves: frozenset[str] = frozenset()
    people: frozenset[str] = frozenset()
    saying: frozenset[str] = frozenset()
    getting: frozenset[str] = frozenset()
    rates: frozenset[str] = frozenset()
    containing: frozenset[str] = frozenset()


class Vocabulary(BaseModel):
    """One language file. docs/languages.md says what each entry is for."""

    model_config = ConfigDict(extra="forbid")

    number_library: str | None = None
    colon_divides: bool = True
    ordinals_are_denominators: bool = True
    verbs_may_follow: bool = False

    numbers: dict[str, int] = {}
    fractions: dict[str, str] = {}
    denominators: dict[str, int] = {}
    doubtful_denominators: dict[str, int] = {}
    multiples: Table = {}
    constants: dict[str, str] = {}
    number_joiners: Table = {}
    articles: frozenset[str] = frozenset()
    pronoun_numbers: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    after_pronouns: frozenset[str] = frozenset()
    scales: frozenset[str] = frozenset()
    decimal_words: frozenset[str] = frozenset()
    mixed_joiners: frozenset[str] = frozenset()
    not_before_mixed: frozenset[str] = frozenset()
    ordinal_endings: frozenset[str] = frozenset()
    after_denominators: frozenset[str] = frozenset()
    denominator_endings: tuple[str, ...] = ()
    half_endings: tuple[str, ...] = ()
    whole_words: frozenset[str] = frozenset()
    recurring_words: frozenset[str] = frozenset()
    power_words: frozenset[str] = frozenset()
    base_words: frozenset[str] = frozenset()
    unknowns: frozenset[str] = frozenset()

    elisions: tuple[str, ...] = ()
    word_letters: frozenset[str] = frozenset()
    pronoun_letters: frozenset[str] = frozenset()
    short_words: frozenset[str] = frozenset()
    fillers: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    breaks: frozenset[str] = frozenset()
    alternatives: frozenset[str] = frozenset()
    and_words: frozenset[str] = frozenset()
    or_words: frozenset[str] = frozenset()
    point_words: frozenset[str] = frozenset()
    ratio_words: frozenset[str] = frozenset()
    range_words: frozenset[str] = frozenset()
    letter_products: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    idioms: frozenset[str] = frozenset()
    everyday_operators: frozenset[str] = frozenset()
    clock_words: frozenset[str] = frozenset()
    two_way_divisions: frozenset[str] = frozenset()
    share_words: frozenset[str] = frozenset()
    signs: frozenset[str] = frozenset()
    factorial_words: frozenset[str] = frozenset()
    from_below: frozenset[str] = frozenset()
    from_above: frozenset[str] = frozenset()

    negations: frozenset[str] = frozenset()
    negating_prefixes: tuple[str, ...] = ()
    answer_words: frozenset[str] = frozenset()
    reason_words: frozenset[str] = frozenset()
    past_words: frozenset[str] = frozenset()
    aside_words: frozenset[str] = frozenset()
    reference_words: frozenset[str] = frozenset()
    correction_words: frozenset[str] = frozenset()
    conclusion_words: frozenset[str] = frozenset()
    distinct_words: frozenset[str] = frozenset()
    distinct_beginnings: tuple[str, ...] = ()
    distinct_endings: tuple[str, ...] = ()
    misspellings: Table = {}
    variant_spellings: dict[str, str] = {}
    contractions: Table = {}
    denial: DenialWords = DenialWords()
    hedges: HedgeWords = HedgeWords()
    claims: ClaimWords = ClaimWords()

    operators: Table = {}
    verbs: Table = {}
    adjacent: Table = {}
    results: Table = {}
    reversed: Table = {}
    tacit: Table = {}
    possible: Table = {}
    frames: list[Frame] = []
    before: Table = {}
    after: Table = {}
    functions: Table = {}
    unit_powers: Table = {}
    units: Table = {}
    closing_units: frozenset[str] = frozenset()
    below_zero: tuple[str, ...] = ()
    before_units: frozenset[str] = frozenset()
    temperature_scales: dict[str, str] = {}


def lower_case(word: str) -> str:
    """Kept out of the compiled modules, where `lower` would not turn a final Σ into ς."""
    return unicodedata.normalize("NFC", word.lower())


def fold(word: str) -> str:
    """The form in which words are compared: one case, one apostrophe, and no accents on Latin letters."""
    word = word.replace("`", "'").replace("´", "'")
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def available_languages() -> list[str]:
    names = (file.name for file in (files(__package__) / "languages").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name != "common.toml")


@cache
def load_vocabulary(code: str) -> Vocabulary:
    """The common entries, and the language's own if it has a file."""
    entries = _read("common")
    for name, own in (_read(code) if code in available_languages() else {}).items():
        entries[name] = _merged(entries.get(name), own)
    # The keys of these tables are symbols that we write out, so they keep their form.
    symbol_keyed = {name: entries.pop(name, {}) for name in ("units", "unit_powers", "verbs")}
    folded = {name: _folded(entry) for name, entry in entries.items()}
    for name, table in symbol_keyed.items():
        assert isinstance(table, dict)
        folded[name] = {key: _folded(phrases) for key, phrases in table.items()}
    return Vocabulary.model_validate(folded)


def _read(name: str) -> dict[str, object]:
    return tomllib.loads((files(__package__) / "languages" / f"{name}.toml").read_text(encoding="utf-8"))


def _merged(common: object, own: object) -> object:
    if isinstance(common, dict) and isinstance(own, dict):
        return common | {key: _merged(common.get(key), value) for key, value in own.items()}
    if isinstance(common, list) and isinstance(own, list):
        return common + own
    return own


def _folded(entry: object) -> object:
    if isinstance(entry, dict):
        return {fold(key): _folded(value) for key, value in entry.items()}
    if isinstance(entry, list):
        return [_folded(value) for value in entry]
    # Symbols such as ℃ have no case, and folding would take them apart.
    return fold(entry) if isinstance(entry, str) and entry.islower() and entry != "º" else entry
