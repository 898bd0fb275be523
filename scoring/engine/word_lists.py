"""Tells a real word from a misspelling, by the word lists of simplemma and, for English, of pyspellchecker too.

Words are compared as `fold` leaves them, so a missing accent makes no word a misspelling. A language's list is loaded
when it is first needed, which takes up to a second.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import groupby, permutations
from operator import itemgetter

from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.engine.reading.vocabulary import fold

_LIST_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_WITH_COMPOUNDS = frozenset({"da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "sv"})
"""In these languages two words may be joined to make one that no list has."""
_SHORTEST_PART = 5
_CHEMICAL_ENDINGS = ("anol anal anone anon", "ane ene yne", "ano eno ino", "ate ite ide", "ato ito uro", "ose ase")


def has_word_list(language: str) -> bool:
    """Whether a language has a list. Asking does not load it."""
    from simplemma.strategies.dictionaries import dictionary_factory  # Most scoring never needs it.

    return _list_name(language) in dictionary_factory.SUPPORTED_LANGUAGES


def is_word(word: str, language: str) -> bool:
    """Whether a folded word is in its language's list. Without a list, none is."""
    name = _list_name(language)
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if name in _WITH_COMPOUNDS else ()
    return _is_listed(word, name) or any(_is_listed(word[:at], name) and _is_listed(word[at:], name) for at in cuts)


def may_misspell(written: str, meant: str, language: str) -> bool:
    """Whether a folded word that is spelt much like another can be taken for a misspelling of it.

    It cannot if it is a real word, or is nearer to some other word: "convecton" does not misspell "conduction". In a
    language with no word list there is no telling, so it cannot either.
    """
    if not has_word_list(language) or is_word(written, language) or _name_other_compounds(written, meant):
        return False
    words = _words_beginning(written[:1], _list_name(language))
    slips = OSA.distance(written, meant)
    nearer = (
        process.extract(written, words, scorer=OSA.distance, score_cutoff=slips - 1, limit=None) if slips > 1 else []
    )
    return not nearer or any(_differ_in_ending(word, meant) for word, _, _ in nearer)


def _name_other_compounds(word: str, other: str) -> bool:
    """No list has every chemical, and their names differ by an ending: ethanol and ethanal, hexane and hexene."""
    word, other = word.removesuffix("s"), other.removesuffix("s")
    return word != other and any(
        word.endswith(ending) and word.removesuffix(ending) + rival == other
        for endings in _CHEMICAL_ENDINGS
        for ending, rival in permutations(endings.split(), 2)
    )


def _is_listed(word: str, name: str) -> bool:
    return word in _words_beginning(word[:1], name)


def _differ_in_ending(word: str, other: str) -> bool:
    return word.startswith(other[:-2]) or other.startswith(word[:-1])


def _list_name(language: str) -> str:
    code = language.partition("-")[0]
    return _LIST_NAMES.get(code, code)


@lru_cache(maxsize=256)
def _words_beginning(initial: str, name: str) -> frozenset[str]:
    return frozenset(fold(_by_initial(name).get(initial, "")).split())


@cache
def _by_initial(name: str) -> dict[str, str]:
    """Joined by spaces, since a million separate strings would take ten times the memory."""
    from simplemma.strategies.dictionaries import dictionary_factory
    from spellchecker import SpellChecker

    if name not in dictionary_factory.SUPPORTED_LANGUAGES:
        return {}
    words = list(dictionary_factory.DefaultDictionaryFactory(cache_max_size=0).get_dictionary(name))
    if name == "en":  # Each list lacks terms of science that the other has.
        words += SpellChecker(language="en").word_frequency.keys()
    grouped = defaultdict(list)
    for letter, run in groupby(words, itemgetter(slice(1))):
        grouped[fold(letter)[:1]].append(" ".join(run))
    return {initial: " ".join(listed) for initial, listed in grouped.items()}
