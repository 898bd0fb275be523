"""Tells a real word from a misspelling, by its language's word list.

Words are compared as `fold` leaves them, so a missing accent makes no word a misspelling.
"""

from itertools import permutations
from typing import Final

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from scoring.engine.word_list_files import list_names, word_list

_LIST_NAMES: Final = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_WITH_COMPOUNDS: Final = frozenset({"da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "sv"})
"""In these languages two words may be joined to make one that no list has."""
_SHORTEST_PART: Final = 5
_SHORTEST_PIECE: Final = 3
"""A shorter one is in too many words to be worth seeking."""
_CHEMICAL_ENDINGS: Final = (
    "anol anal anone anon",
    "ane ene yne",
    "ano eno ino",
    "ate ite ide",
    "ato ito uro",
    "ose ase",
)
_RIVAL_ENDINGS: Final = [pair for endings in _CHEMICAL_ENDINGS for pair in permutations(endings.split(), 2)]


def has_word_list(language: str) -> bool:
    """Whether a language has a list. Asking does not load it."""
    return _list_name(language) in list_names()


def is_word(word: str, language: str) -> bool:
    """Whether a folded word is in its language's list. Without a list, none is."""
    name = _list_name(language)
    if _is_listed(word, name):
        return True
    return name in _WITH_COMPOUNDS and any(
        _is_listed(word[:at], name) and _is_listed(word[at:], name)
        for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    )


def may_misspell(written: str, meant: str, language: str) -> bool:
    """Whether a folded word that is spelt much like another can be taken for a misspelling of it.

    It cannot if it is a real word, or is nearer to some other word: "convecton" does not misspell "conduction". In a
    language with no word list there is no telling, so it cannot either.
    """
    if not has_word_list(language) or is_word(written, language) or _name_other_compounds(written, meant):
        return False
    fewer: int = OSA.distance(written, meant) - 1
    nearer = _words_near(written, fewer, _list_name(language)) if fewer > 0 else []
    return not nearer or any(_differ_in_ending(word, meant) for word in nearer)


def _name_other_compounds(word: str, other: str) -> bool:
    """No list has every chemical, and their names differ by an ending: ethanol and ethanal, hexane and hexene."""
    word, other = word.removesuffix("s"), other.removesuffix("s")
    return word != other and any(
        word.endswith(ending) and word.removesuffix(ending) + rival == other for ending, rival in _RIVAL_ENDINGS
    )


def _is_listed(word: str, name: str) -> bool:
    """A binary search. The words of a group are as long as each other, so the place of each is known."""
    words = _group(word[:1], len(word), name)
    width = len(word) + 1
    low, high = 0, (len(words) + 1) // width
    while low < high:
        middle = (low + high) // 2
        listed = words[middle * width : (middle + 1) * width - 1]
        if listed == word:
            return True
        if listed < word:
            low = middle + 1
        else:
            high = middle
    return False


def _words_near(word: str, slips: int, name: str) -> list[str]:
    """The listed words with the same first letter that are at most so many slips away."""
    near = []
    for length in range(max(len(word) - slips, 1), len(word) + slips + 1):
        candidates = _candidates(word, slips, _group(word[:1], length, name), length + 1)
        near += [found[0] for found in extract(word, candidates, scorer=OSA.distance, score_cutoff=slips, limit=None)]
    return near


def _candidates(word: str, slips: int, words: str, width: int) -> list[str]:
    """Those of a group's words that may be near.

    The word is cut into one piece more than there are slips, so any near word holds one of them whole. A letter is
    left out between the pieces, since swapping two letters is one slip.
    """
    step = (len(word) + 1) // (slips + 1)
    if step <= _SHORTEST_PIECE:
        return words.split()
    starts = set()
    for number in range(slips + 1):
        piece = word[number * step : (number + 1) * step - 1]
        at = words.find(piece)
        while at >= 0:
            starts.add(at - at % width)
            at = words.find(piece, at + 1)
    return [words[start : start + width - 1] for start in starts]


def _group(initial: str, length: int, name: str) -> str:
    return word_list(name).get(f"{initial} {length}", "")


def _differ_in_ending(word: str, other: str) -> bool:
    return word.startswith(other[:-2]) or other.startswith(word[:-1])


def _list_name(language: str) -> str:
    code = language.partition("-")[0]
    return _LIST_NAMES.get(code, code)
