"""A response, read once."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from scoring.engine.flags import MAX_CHARACTERS, Flag, UnscorableError
from scoring.engine.markup.plain import PlainText, Span
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexemes import STOPS
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.normalising import NormalisedText
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.runs import Statement
from scoring.engine.reading.stretches import STRETCH, Stretch, read_stretch

_kind = attrgetter("kind")
_in_math = attrgetter("in_math")
_SENTENCE = re.compile(f"[^{STOPS}]+")


class Reading:
    """The words and math of a response. Raises `UnscorableError` if it is past a limit or its markup is broken."""

    def __init__(self, response: str, language: str = DEFAULT_LANGUAGE) -> None:
        if len(response) > MAX_CHARACTERS:
            raise UnscorableError(Flag.TOO_LONG)
        self.lexicon = lexicon = lexicon_for(language)
        self.plain = PlainText(response, lexicon.spells_word)
        self._pieces = lexicon.cut(self.plain.text)
        self.lexemes = lexemes = list(map(lexicon.lexemes.__getitem__, self._pieces))
        self.kinds = "".join(map(_kind, lexemes))
        self.stretches: list[tuple[int, Stretch]] = []
        """Each with the place of its first lexeme, from which its nodes count."""
        for found in STRETCH.finditer(self.kinds):
            start, end = found.span()
            self.stretches.append((start, read_stretch(tuple(map(_in_math, lexemes[start:end])), lexicon)))
        self._ends: list[int] = []

    def span(self, first: int, last: int) -> Span:
        """Where some lexemes lie in the plain text."""
        if not self._ends:
            self._ends = list(accumulate(map(len, self._pieces)))
        return self._ends[first] - len(self.lexemes[first].text), self._ends[last]

    def statements(self) -> Iterator[tuple[int, Statement]]:
        """Each with the place from which its nodes count."""
        return ((start, statement) for start, stretch in self.stretches for statement in stretch.statements)

    def sentences(self) -> Iterator[range]:
        """The places of each sentence's lexemes."""
        return (range(*sentence.span()) for sentence in _SENTENCE.finditer(self.kinds))

    @property
    def is_blank(self) -> bool:
        return not any(lexeme.text for lexeme in self.lexemes)

    @cached_property
    def normalised(self) -> NormalisedText:
        """The text with its math in symbols, as in the paper's Table 1."""
        return NormalisedText(self.plain.text, self.statements(), self.span)

    @property
    def extracted_math(self) -> str:
        """The math alone, as in the paper's Figure 1."""
        return " ".join(to_text(statement.node, " ") for _, statement in self.statements())
