"""Rewrites the math in a text as symbols, leaving the prose around it alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final

from scoring.engine.markup.layout import FUNCTION_APPLICATION
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.runs import Statement
from scoring.engine.reading.senses import CLOCK, FRACTION, JUXTAPOSED, OF
from scoring.engine.reading.tokens import Token, TokenRole
from scoring.engine.spans import Span

_SYMBOLS: Final = {FRACTION: "/", OF: "*", CLOCK: ":"}
_AFFIXES: Final = {"negative": "-", "double": "2*", "triple": "3*", "sqrt(": "sqrt "}
_AS_WRITTEN: Final = (Op.VARIABLE, Op.MEASURE)
_POWERS: Final = {"square": "^2", "cube": "^3"}


class NormalisedText:
    def __init__(
        self, plain: str, statements: Iterable[tuple[int, Statement]], span: Callable[[int, int], Span]
    ) -> None:
        edits = {
            span(start + first, start + last): (text, pull)
            for start, statement in statements
            for first, last, text, pull in _edits(statement.tokens)
        }
        parts: list[str] = []
        self._starts: list[int] = []
        self._sources: list[tuple[int, int, bool]] = []
        position = length = 0
        pull_next = False
        for (start, end), (text, pull) in [*sorted(edits.items()), ((len(plain), len(plain)), ("", ""))]:
            if start < position:
                continue
            between = plain[position:start]
            kept = between.lstrip(" ") if pull_next else between
            position += len(between) - len(kept)
            kept = kept.rstrip(" ") if "<" in pull else kept
            for part, source in ((kept, (position, position + len(kept), True)), (text, (start, end, False))):
                if part:
                    parts.append(part)
                    self._starts.append(length)
                    self._sources.append(source)
                    length += len(part)
            position, pull_next = end, ">" in pull
        self.text = "".join(parts).replace(FUNCTION_APPLICATION, " ")

    def in_plain(self, start: int, end: int) -> Span:
        if not self._starts:
            return 0, 0
        first = max(bisect_right(self._starts, start) - 1, 0)
        last = max(bisect_left(self._starts, end) - 1, first)
        (left, _, left_verbatim), (origin, right, right_verbatim) = self._sources[first], self._sources[last]
        return (
            left + start - self._starts[first] if left_verbatim else left,
            origin + end - self._starts[last] if right_verbatim else right,
        )


def _edits(tokens: Sequence[Token]) -> Iterator[tuple[int, int, str, str]]:
    """Lexemes to replace, their new text, and the sides ("<", ">") on which spaces go."""
    for token in tokens:
        node, operator = token.node, token.infix
        if token.inner:
            if len(token.inner) > 1 and token.inner[-2].node and token.inner[-2].first == token.inner[-1].first:
                continue  # The two numbers of (2,150) share a lexeme, which stays as it is.
            yield from _edits(token.inner)
        elif token.role == TokenRole.OPERAND and node and node.op not in _AS_WRITTEN and not token.arguments:
            yield token.first, token.last, to_text(node).rstrip("%°"), ""
        elif token.role == TokenRole.INFIX and operator and operator.symbol != JUXTAPOSED and not operator.is_reversed:
            yield token.first, token.last, _SYMBOLS.get(operator.symbol, operator.symbol), "<>"
            if token.verb:
                yield token.verb.first, token.verb.last, "", ">"
        elif token.role == TokenRole.PREFIX and token.name in _AFFIXES and token.lexeme.word != "sqrt":
            yield token.first, token.last, _AFFIXES[token.name], ">"
        elif token.role == TokenRole.POSTFIX and (token.name in _POWERS or node):
            yield token.first, token.last, token.name + to_text(node) if node else _POWERS[token.name], "<"
