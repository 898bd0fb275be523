"""Loads the word lists of simplemma and, for English, of pyspellchecker too.

Unpacking a language's list takes up to a second, so it is done when the list is first needed, and the result is kept in
the user's cache folder.
"""

import gzip
import json
import unicodedata
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from platformdirs import user_cache_path

from scoring.engine.reading.vocabulary import fold
from scoring.engine.whole_files import whole_file

WordList = dict[str, str]
"""The folded words of each first letter and length, such as "c 3", in order and with a space between them.

A million separate strings would take ten times the memory.
"""
_RAREST_SHARE = 5e-6
_CACHE_FORMAT = 2
"""Raise it whenever `_unpacked` or `fold` changes what a list holds."""


@cache
def list_names() -> frozenset[str]:
    """The languages that have a list, under simplemma's names for them."""
    return frozenset(file.stem for file in _simplemma_lists().glob("*.plzma"))


@cache
def word_list(name: str) -> WordList:
    """A cache that is missing, damaged or cannot be written costs only time."""
    if name not in list_names():
        return {}
    with suppress(OSError, RuntimeError, ValueError):
        return _from_lines(_cache_file(name).read_bytes().split(b"\n"))
    words = _unpacked(name)
    with suppress(OSError, RuntimeError):
        path = _cache_file(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            file.write(b"\n".join(_as_lines(words)))
    return words


@cache
def word_shares(name: str) -> dict[str, float]:
    """Each folded word's share of all the words in film subtitles, by pyspellchecker. Rare words are left out."""
    counts = json.loads(gzip.decompress(_counts_file(name).read_bytes()))
    total = sum(counts.values())
    shares: dict[str, float] = defaultdict(float)
    for word, count in counts.items():
        if count > _RAREST_SHARE * total:
            shares[fold(word)] += count / total
    return dict(shares)


def _as_lines(words: WordList) -> list[bytes]:
    """Each group's name and then its words, and last a checksum. JSON would take four times as long to load."""
    lines = [text.encode() for group in words.items() for text in group]
    return [*lines, _checksum(lines)]


def _from_lines(lines: list[bytes]) -> WordList:
    """Raises `ValueError` if they are damaged."""
    if lines.pop() != _checksum(lines):
        raise ValueError("The checksum does not fit.")
    return {group.decode(): words.decode() for group, words in zip(lines[::2], lines[1::2], strict=True)}


def _checksum(lines: list[bytes]) -> bytes:
    return b"%d" % sum(map(zlib.crc32, lines))


def _cache_file(name: str) -> Path:
    """Raises `RuntimeError` if the user has no home folder."""
    packed = (_simplemma_lists() / f"{name}.plzma", _counts_file("en"))
    sources = (_CACHE_FORMAT, *(file.stat().st_size for file in packed), unicodedata.unidata_version)
    return user_cache_path("mpt-studio", appauthor=False) / f"words-{name}-{'-'.join(map(str, sources))}.txt"


def _simplemma_lists() -> Path:
    return _folder_of("simplemma") / "strategies" / "dictionaries" / "data"


def _counts_file(name: str) -> Path:
    return _folder_of("spellchecker") / "resources" / f"{name}.json.gz"


def _folder_of(library: str) -> Path:
    """Importing the library would take longer than loading a list from the cache."""
    package = find_spec(library)
    assert package
    assert package.origin
    return Path(package.origin).parent


def _unpacked(name: str) -> WordList:
    from simplemma.strategies.dictionaries.dictionary_factory import DefaultDictionaryFactory
    from spellchecker import SpellChecker

    words = list(DefaultDictionaryFactory(cache_max_size=0).get_dictionary(name))
    if name == "en":  # Each list lacks terms of science that the other has.
        words += SpellChecker(language="en").word_frequency.keys()
    grouped: dict[str, set[str]] = defaultdict(set)
    for letter, run in groupby(words, itemgetter(slice(1))):
        initial = fold(letter)[:1]
        for length, alike in groupby(sorted(fold(" ".join(run)).split(), key=len), len):
            grouped[f"{initial} {length}"].update(alike)
    return {group: " ".join(sorted(listed)) for group, listed in grouped.items()}
