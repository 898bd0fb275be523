"""A language's words for mathematics, loaded from its file in `languages/`."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any, Final

Table = dict[str, list[str]]
_NO_WORDS: Final[frozenset[str]] = frozenset()
_ACCENTS: Final = re.compile("(?<=[a-z])[\u0300-\u036f]+")


class _Entries:
    """A table of a language file. Each entry takes the type of its default, so a list may become a set."""

    def fill(self, entries: dict[str, Any]) -> None:
        """Raises `ValueError` for an entry that is unknown, or of the wrong type."""
        for name, entry in entries.items():
            default: Any = getattr(self, name, None)
            written_as = list if isinstance(default, (frozenset, tuple)) else type(default)
            if isinstance(default, _Entries) and isinstance(entry, dict):
                table = type(default)()
                table.fill(entry)
                setattr(self, name, table)
            elif type(entry) is written_as:
                convert: Any = type(default)
                setattr(self, name, convert(entry))
            else:
                raise ValueError(f'The entry "{name}" of a language file is unknown, or of the wrong type.')


class Frame(_Entries):
    """A verb that comes before both operands, as in "divide 90 by 6"."""

    operator: str = ""
    verbs: list[str] = []
    links: list[str] = []
    reversed: bool = False
    noun: bool = False
    may_follow: bool = False


class DenialWords(_Entries):
    """The words that begin and end a denial."""

    of_clause: frozenset[str] = _NO_WORDS
    adverbs: frozenset[str] = _NO_WORDS
    """Phrases that deny a clause, though their first word is one `of_noun`."""
    of_noun: frozenset[str] = _NO_WORDS
    contrasts: frozenset[str] = _NO_WORDS
    exceptions: frozenset[str] = _NO_WORDS
    """What follows one of these phrases is not denied with what stands before it."""
    disbeliefs: frozenset[str] = _NO_WORDS
    first_halves: tuple[str, ...] = ()
    second_halves: frozenset[str] = _NO_WORDS
    follows_verb: bool = False
    before_verb: frozenset[str] = _NO_WORDS
    harmless: frozenset[str] = _NO_WORDS
    light: frozenset[str] = _NO_WORDS
    copulas: frozenset[str] = _NO_WORDS
    subjects: frozenset[str] = _NO_WORDS
    beliefs: frozenset[str] = _NO_WORDS
    clause_words: frozenset[str] = _NO_WORDS
    conditions: frozenset[str] = _NO_WORDS
    relatives: frozenset[str] = _NO_WORDS
    subordinators: frozenset[str] = _NO_WORDS
    oppositions: frozenset[str] = _NO_WORDS
    impersonal: frozenset[str] = _NO_WORDS
    causes: frozenset[str] = _NO_WORDS
    idioms: frozenset[str] = _NO_WORDS
    places: frozenset[str] = _NO_WORDS
    wrong: frozenset[str] = _NO_WORDS
    right: frozenset[str] = _NO_WORDS
    reports: frozenset[str] = _NO_WORDS
    sightings: frozenset[str] = _NO_WORDS
    givings: frozenset[str] = _NO_WORDS
    details: frozenset[str] = _NO_WORDS
    definite: frozenset[str] = _NO_WORDS
    modals: frozenset[str] = _NO_WORDS
    questions: frozenset[str] = _NO_WORDS
    doubting_questions: frozenset[str] = _NO_WORDS
    prepositions: frozenset[str] = _NO_WORDS
    complements: frozenset[str] = _NO_WORDS
    subject_articles: frozenset[str] = _NO_WORDS
    suppositions: frozenset[str] = _NO_WORDS
    degrees: frozenset[str] = _NO_WORDS
    absences: frozenset[str] = _NO_WORDS
    quantifiers: frozenset[str] = _NO_WORDS
    ties: frozenset[str] = _NO_WORDS
    relevance: frozenset[str] = _NO_WORDS
    uses: frozenset[str] = _NO_WORDS
    shortages: frozenset[str] = _NO_WORDS
    shortages_follow_copula: bool = False
    suffixes: frozenset[str] = _NO_WORDS
    rejections: frozenset[str] = _NO_WORDS
    intensifiers: frozenset[str] = _NO_WORDS
    infinitive_marks: frozenset[str] = _NO_WORDS
    doubtful_halves: frozenset[str] = _NO_WORDS
    zeros: frozenset[str] = _NO_WORDS
    before_zero: frozenset[str] = _NO_WORDS
    preventions: Table = {}


class HedgeWords(_Entries):
    """The words that keep a number from being an answer."""

    bounds_before: frozenset[str] = _NO_WORDS
    bounds_after: frozenset[str] = _NO_WORDS
    ranges: Table = {}
    range_links: frozenset[str] = _NO_WORDS
    rounding_before: frozenset[str] = _NO_WORDS
    rounding_after: frozenset[str] = _NO_WORDS
    remainders: frozenset[str] = _NO_WORDS
    bounds_or_results: frozenset[str] = _NO_WORDS
    changes: frozenset[str] = _NO_WORDS
    totals: frozenset[str] = _NO_WORDS
    range_or_ratio_words: frozenset[str] = _NO_WORDS
    approximations: frozenset[str] = _NO_WORDS
    offers: frozenset[str] = _NO_WORDS
    precision: Table = {}
    sureness: frozenset[str] = _NO_WORDS
    range_signs: frozenset[str] = _NO_WORDS
    givens: frozenset[str] = _NO_WORDS
    earlier_events: frozenset[str] = _NO_WORDS


class ClaimWords(_Entries):
    """The words that tell the student's own answer from its method, and from another person's answer."""

    openings: frozenset[str] = _NO_WORDS
    methods: frozenset[str] = _NO_WORDS
    selves: frozenset[str] = _NO_WORDS
    people: frozenset[str] = _NO_WORDS
    saying: frozenset[str] = _NO_WORDS
    getting: frozenset[str] = _NO_WORDS
    rates: frozenset[str] = _NO_WORDS
    containing: frozenset[str] = _NO_WORDS


class Vocabulary(_Entries):
    """One language file. docs/languages.md says what each entry is for."""

    number_library: str = ""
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
    articles: frozenset[str] = _NO_WORDS
    pronoun_numbers: frozenset[str] = _NO_WORDS
    determiners: frozenset[str] = _NO_WORDS
    after_pronouns: frozenset[str] = _NO_WORDS
    scales: frozenset[str] = _NO_WORDS
    decimal_words: frozenset[str] = _NO_WORDS
    mixed_joiners: frozenset[str] = _NO_WORDS
    not_before_mixed: frozenset[str] = _NO_WORDS
    ordinal_endings: frozenset[str] = _NO_WORDS
    after_denominators: frozenset[str] = _NO_WORDS
    denominator_endings: tuple[str, ...] = ()
    half_endings: tuple[str, ...] = ()
    whole_words: frozenset[str] = _NO_WORDS
    recurring_words: frozenset[str] = _NO_WORDS
    power_words: frozenset[str] = _NO_WORDS
    base_words: frozenset[str] = _NO_WORDS
    unknowns: frozenset[str] = _NO_WORDS

    elisions: tuple[str, ...] = ()
    word_letters: frozenset[str] = _NO_WORDS
    pronoun_letters: frozenset[str] = _NO_WORDS
    short_words: frozenset[str] = _NO_WORDS
    fillers: frozenset[str] = _NO_WORDS
    links: frozenset[str] = _NO_WORDS
    breaks: frozenset[str] = _NO_WORDS
    alternatives: frozenset[str] = _NO_WORDS
    and_words: frozenset[str] = _NO_WORDS
    or_words: frozenset[str] = _NO_WORDS
    point_words: frozenset[str] = _NO_WORDS
    ratio_words: frozenset[str] = _NO_WORDS
    range_words: frozenset[str] = _NO_WORDS
    letter_products: frozenset[str] = _NO_WORDS
    labels: frozenset[str] = _NO_WORDS
    idioms: frozenset[str] = _NO_WORDS
    everyday_operators: frozenset[str] = _NO_WORDS
    clock_words: frozenset[str] = _NO_WORDS
    two_way_divisions: frozenset[str] = _NO_WORDS
    share_words: frozenset[str] = _NO_WORDS
    signs: frozenset[str] = _NO_WORDS
    factorial_words: frozenset[str] = _NO_WORDS
    from_below: frozenset[str] = _NO_WORDS
    from_above: frozenset[str] = _NO_WORDS

    negations: frozenset[str] = _NO_WORDS
    negating_prefixes: tuple[str, ...] = ()
    answer_words: frozenset[str] = _NO_WORDS
    reason_words: frozenset[str] = _NO_WORDS
    past_words: frozenset[str] = _NO_WORDS
    aside_words: frozenset[str] = _NO_WORDS
    reference_words: frozenset[str] = _NO_WORDS
    correction_words: frozenset[str] = _NO_WORDS
    conclusion_words: frozenset[str] = _NO_WORDS
    distinct_words: frozenset[str] = _NO_WORDS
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
    closing_units: frozenset[str] = _NO_WORDS
    below_zero: tuple[str, ...] = ()
    before_units: frozenset[str] = _NO_WORDS
    temperature_scales: dict[str, str] = {}


def fold(word: str) -> str:
    """The form in which words are compared: one case, one apostrophe, and no accents on Latin letters."""
    word = word.replace("`", "'").replace("´", "'")
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def available_languages() -> list[str]:
    names = (file.name for file in (files("scoring.engine.reading") / "languages").iterdir())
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
    frames = folded.get("frames", [])
    assert isinstance(frames, list)
    folded["frames"] = [_frame(frame) for frame in frames]
    vocabulary = Vocabulary()
    vocabulary.fill(folded)
    return vocabulary


def _frame(entries: dict[str, Any]) -> Frame:
    frame = Frame()
    frame.fill(entries)
    return frame


def _read(name: str) -> dict[str, object]:
    return tomllib.loads((files("scoring.engine.reading") / "languages" / f"{name}.toml").read_text(encoding="utf-8"))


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
