"""Reads a response's stretches, doing again as little as it can.

Many stretches are new only in the words around their math. So a new one is taken as far as its runs, and each run
becomes a stretch of its own, which is parsed and matched once however many responses hold it.
"""

from typing import Final

from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.objects.lists import may_hold_list
from scoring.engine.reading.parser import parse_run
from scoring.engine.reading.runs import Run, Statement, join_runs, parse_runs, read_statements
from scoring.engine.reading.stretches import LONGEST_CACHED, STRETCH, Stretch, read_tokens
from scoring.engine.reading.tokens import Lexeme, TokenRole, has_role

Parts = list[tuple[int, Stretch]]
"""Each with the place of its first lexeme, from which its nodes count."""

_MOST_CACHED: Final = 10_000
# A lexeme belongs to one language, so these keys need not name it.
_by_lexemes: dict[tuple[Lexeme, ...], Parts] = {}
_by_run: dict[tuple[object, ...], Stretch] = {}


def read_parts(lexemes: list[Lexeme], kinds: str, lexicon: Lexicon) -> Parts:
    """The math of a response, whose lexemes have these kinds."""
    in_math = tuple([lexeme.in_math or lexeme for lexeme in lexemes])
    found = []
    for bounds in STRETCH.finditer(kinds):
        start, end = bounds.span()
        own = in_math[start:end]
        parts = _by_lexemes.get(own)
        if parts is None:
            if end - start > LONGEST_CACHED:
                found.append((start, Stretch(own, lexicon)))
                continue
            if len(_by_lexemes) >= _MOST_CACHED:
                _by_lexemes.clear()
            parts = _by_lexemes[own] = _parts(own, lexicon)
        for offset, part in parts:
            found.append((start + offset, part))
    return found


def _parts(lexemes: tuple[Lexeme, ...], lexicon: Lexicon) -> Parts:
    """A stretch stays whole if its runs are tied by brackets, a second reading, a list, or a result carried on."""
    attempt = Attempt(lexemes, lexicon, None, is_formula=False)
    tokens = read_tokens(attempt)
    if attempt.ambiguities or has_role(tokens, TokenRole.OPEN):
        return [(0, Stretch.of(attempt, read_statements(attempt, tokens)))]
    runs = join_runs(attempt, tokens)
    if len(runs) > 1 and may_hold_list(attempt, runs):
        return [(0, Stretch.of(attempt, parse_runs(attempt, runs)))]
    for run_tokens, _ in runs:
        if run_tokens[0].arguments:
            return [(0, Stretch.of(attempt, parse_runs(attempt, runs)))]
    parts = []
    for run in runs:
        origin, key = run[0][0].first, _key(run)
        if not (part := _by_run.get(key)):
            statement = _parsed(attempt, run, origin)
            if attempt.ambiguities:
                return [(0, Stretch(lexemes, lexicon))]
            if len(_by_run) >= _MOST_CACHED:
                _by_run.clear()
            part = _by_run[key] = Stretch.of(attempt, [statement])
        parts.append((origin, part))
    return parts


def _parsed(attempt: Attempt, run: Run, origin: int) -> Statement:
    tokens, is_whole = run
    if origin:
        for token in tokens:
            token.count_from(origin)
    return Statement(parse_run(attempt, tokens), tokens, is_whole)


def _key(run: Run) -> tuple[object, ...]:
    """All that a statement takes from its run."""
    tokens, is_whole = run
    origin = tokens[0].first
    key: list[object] = [is_whole]
    for token in tokens:
        key += (token.lexeme, token.first - origin, token.last - origin, token.name)
        if node := token.node:
            key += (node.key, node.unit, node.last - origin)
        else:
            key.append(token.infix)
        if token.verb:
            key += (token.verb.first - origin, token.verb.last - origin)
    return tuple(key)
