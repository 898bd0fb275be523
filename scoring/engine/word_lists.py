"""Tells a real word from a misspelling, by the word lists of simplemma and, for English, of pyspellchecker too.

Words are compared as `fold` leaves them, so a missing accent makes no word a misspelling. Unpacking a language's list
takes up to a second, so it is done when the list is first needed, and the result is kept in the user's cache folder.
"""

import gzip
import json
import unicodedata
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from itertools import groupby, permutations
from operator import itemgetter
from pathlib import Path

from platformdirs import user_cache_path
from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.engine.reading.vocabulary import fold
from scoring.engine.whole_files import whole_file

_WordList = dict[str, str]
"""By `_group`. They are joined by spaces, since a million separate strings would take ten times the memory."""
_CACHE_FORMAT = 1
"""Raise it whenever `_unpacked` or `fold` changes what a list holds."""
_LIST_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_WITH_COMPOUNDS = frozenset({"da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "sv"})
"""In these languages two words may be joined to make one that no list has."""
_SHORTEST_PART = 5
_CHEMICAL_ENDINGS = ("anol anal anone anon", "ane ene yne", "ano eno ino", "ate ite ide", "ato ito uro", "ose ase")


def has_word_list(language: str) -> bool:
    """Whether a language has a list. Asking does not load it."""
    return _list_name(language) in _list_names()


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
    name, fewer = _list_name(language), OSA.distance(written, meant) - 1
    nearer = [
        word
        for length in (range(len(written) - fewer, len(written) + fewer + 1) if fewer > 0 else ())
        for word, _, _ in process.extract(
            written, _words(_group(written[:1], length), name), scorer=OSA.distance, score_cutoff=fewer, limit=None
        )
    ]
    return not nearer or any(_differ_in_ending(word, meant) for word in nearer)


def _name_other_compounds(word: str, other: str) -> bool:
    """No list has every chemical, and their names differ by an ending: ethanol and ethanal, hexane and hexene."""
    word, other = word.removesuffix("s"), other.removesuffix("s")
    return word != other and any(
        word.endswith(ending) and word.removesuffix(ending) + rival == other
        for endings in _CHEMICAL_ENDINGS
        for ending, rival in permutations(endings.split(), 2)
    )


def _is_listed(word: str, name: str) -> bool:
    return word in _words(_group(word[:1], len(word)), name)


def _differ_in_ending(word: str, other: str) -> bool:
    return word.startswith(other[:-2]) or other.startswith(word[:-1])


def _list_name(language: str) -> str:
    code = language.partition("-")[0]
    return _LIST_NAMES.get(code, code)


@cache
def _list_names() -> frozenset[str]:
    """From the library's files, since importing it takes longer than loading a list from the cache."""
    package = find_spec("simplemma")
    assert package
    assert package.origin
    return frozenset(file.stem for file in Path(package.origin).parent.glob("strategies/dictionaries/data/*.plzma"))


def _group(initial: str, length: int) -> str:
    return f"{initial} {length}"


@lru_cache(maxsize=4096)
def _words(group: str, name: str) -> frozenset[str]:
    return frozenset(_word_list(name).get(group, "").split())


@cache
def _word_list(name: str) -> _WordList:
    """A cache that is missing, damaged or cannot be written costs only time."""
    if name not in _list_names():
        return {}
    with suppress(OSError, RuntimeError, EOFError, ValueError, zlib.error):
        return dict(json.loads(gzip.decompress(_cache_file(name).read_bytes())))
    words = _unpacked(name)
    with suppress(OSError, RuntimeError):
        path = _cache_file(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            file.write(gzip.compress(json.dumps(words).encode(), compresslevel=0))  # For its checksum alone.
    return words


def _cache_file(name: str) -> Path:
    """Raises `RuntimeError` if the user has no home folder."""
    sources = (_CACHE_FORMAT, version("simplemma"), version("pyspellchecker"), unicodedata.unidata_version)
    return user_cache_path("mpt-studio", appauthor=False) / f"words-{name}-{'-'.join(map(str, sources))}.json.gz"


def _unpacked(name: str) -> _WordList:
    from simplemma.strategies.dictionaries.dictionary_factory import DefaultDictionaryFactory
    from spellchecker import SpellChecker

    words = list(DefaultDictionaryFactory(cache_max_size=0).get_dictionary(name))
    if name == "en":  # Each list lacks terms of science that the other has.
        words += SpellChecker(language="en").word_frequency.keys()
    grouped = defaultdict(list)
    for letter, run in groupby(words, itemgetter(slice(1))):
        initial = fold(letter)[:1]
        for length, alike in groupby(sorted(fold(" ".join(run)).split(), key=len), len):
            grouped[_group(initial, length)].append(" ".join(alike))
    return {group: " ".join(listed) for group, listed in grouped.items()}
