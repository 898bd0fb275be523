"""The forms in which a comment may name a student, or quote one. All are words as `words_of` gives them."""

import re
from collections.abc import Collection, Iterable, Iterator

from scoring.engine.traces import FEWEST_QUOTED_WORDS, placed_words, words_of
from scoring.engine.word_lists import has_word_list, is_word

Words = tuple[str, ...]
Places = dict[Words, list[tuple[int, int]]]
"""For each run of words, where it starts and ends in a text."""

_QUOTED = re.compile(r"""["“„«»‹「『`]([^"“”„«»‹›「」『』`]+)["“”«»›」』`]|(?<!\w)['‘‚](.+?)['’‘](?!\w)""")
_HAN = re.compile("[\u3400-\u9fff]")
_FEWEST_DIGITS = 3
"""A shorter number in an id, as in "s12", is no sign of that student without the rest of the id."""
_FEWEST_LETTERS = 4
_LONGEST_RUN = 8


def name_forms(cells: Iterable[str]) -> set[Words]:
    """Gives each of a student's names, ids and addresses as a whole, and each part of them."""
    forms: set[Words] = set()
    for cell in cells:
        local, _, domain = cell.partition("@")
        for part in {local, *local.split(), *domain.split(".")[:-1]}:
            words = words_of(part)
            forms |= {(word,) for word in words if len(word) >= (_FEWEST_DIGITS if word.isdigit() else 2)}
            # Where a script has no spaces, each character is a word. A Chinese surname is the first.
            forms |= {pair for pair in _runs(words, 2) if all(map(_is_unspaced, pair))}
            forms |= {words[:1]} if _HAN.match(part) else set()
            if len(joined := "".join(words)) > 1 or joined.isdigit():
                forms |= {words[:_LONGEST_RUN], (joined,)}
    return forms


def names_run_together(forms: Collection[Words]) -> set[Words]:
    """Gives the starts and ends of the parts of an id or an address, as "quill" is the end of "adaquill"."""
    words = [word for form in forms for word in form if word.isalpha()]
    sizes = ((word, size) for word in words for size in range(_FEWEST_LETTERS, len(word)))
    return {(part,) for word, size in sizes for part in (word[:size], word[-size:])}


def runs_in(text: str) -> Places:
    """Gives every run of words that is short enough to be a name."""
    placed = placed_words(text)
    places: Places = {}
    for at, (_, start, _) in enumerate(placed):
        for last in range(at, min(at + _LONGEST_RUN, len(placed))):
            words = tuple(word for word, _, _ in placed[at : last + 1])
            places.setdefault(words, []).append((start, placed[last][2]))
    return places


def possible_names(text: str) -> Places:
    """Gives `runs_in`, and each capitalised word without a final s, as in "Adas Antwort"."""
    places = runs_in(text)
    for word, start, end in placed_words(text):
        if word.endswith("s") and len(word) >= _FEWEST_LETTERS and text[start].isupper():
            places.setdefault((word[:-1],), []).append((start, end))
    return places


def marked_quotations(text: str) -> Places:
    """Gives what stands in quotation marks. A long passage is left to the runs of words in it."""
    places: Places = {}
    for found in _QUOTED.finditer(text):
        if 0 < len(words := words_of(found[0])) < FEWEST_QUOTED_WORDS:
            places.setdefault(words, []).append(found.span())
    return places


def quoted_runs(response: str, language: str, sought: Collection[Words]) -> Iterator[tuple[Words, bool]]:
    """Gives the sought runs that a response has, and whether each is a quotation even without quotation marks.

    That takes a long run, the whole of a short response, or a word that no dictionary has.
    """
    words = words_of(response)
    for size in range(1, FEWEST_QUOTED_WORDS + 1):
        for run in filter(sought.__contains__, _runs(words, size)):
            is_whole = size > 1 and run == words and any(map(str.isalpha, run))
            yield run, size == FEWEST_QUOTED_WORDS or is_whole or (size == 1 and _is_no_word(run[0], language))


def _is_no_word(word: str, language: str) -> bool:
    return len(word) >= _FEWEST_LETTERS and word.isalpha() and has_word_list(language) and not is_word(word, language)


def _is_unspaced(word: str) -> bool:
    return len(words_of(word * 2)) == 2


def _runs(words: Words, size: int) -> Iterator[Words]:
    return (words[at : at + size] for at in range(len(words) - size + 1))
