"""The words of a script without spaces, such as Chinese, in which each lexeme is only a character."""

from collections.abc import Iterator
from itertools import accumulate, groupby

from icu4py.breakers import WordBreaker

from scoring.engine.reading.reader import Reading
from scoring.engine.word_order.words import is_unspaced


def unspaced_words(reading: Reading) -> dict[int, int]:
    """For the place of each such word's first lexeme, that of its last."""
    if not is_unspaced(reading.plain.text):
        return {}
    runs = groupby(range(len(reading.lexemes)), lambda at: is_unspaced(reading.lexemes[at].text))
    return dict(word for is_run, places in runs if is_run for word in _words_in(reading, list(places)))


def _words_in(reading: Reading, places: list[int]) -> Iterator[tuple[int, int]]:
    texts = [reading.lexemes[at].text for at in places]
    ends = set(accumulate(map(len, WordBreaker("".join(texts), "und"))))
    first = places[0]
    for at, end in zip(places, accumulate(map(len, texts)), strict=True):
        if end in ends:
            yield first, at
            first = at + 1
