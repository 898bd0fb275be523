"""Finds the stretches of a response that may hold math, and reads each one.

Reading math is the costly step, and answers to one item say the same things again and again. So a stretch is kept
as short as its meaning allows, its ordinary words are replaced by one stand-in, and its reading is cached.
"""

import re
from collections.abc import Callable, Sequence
from typing import Final, TypeVar

from scoring.engine.cache import BoundedCache
from scoring.engine.reading.attempt import DOUBTS, Ambiguity, Attempt
from scoring.engine.reading.expressions import Node, Op, listed
from scoring.engine.reading.letters import settle_letters
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.objects.calculus import settle_calculus
from scoring.engine.reading.objects.lists import closing_list, join_lists, solution_pairs
from scoring.engine.reading.objects.numbered_letters import settle_numbered_letters
from scoring.engine.reading.phrasing import settle_operators
from scoring.engine.reading.runs import Statement, read_statements
from scoring.engine.reading.scanner import scan
from scoring.engine.reading.tokens import Lexeme, Token, TokenRole, has_role

# These patterns run over a response's string of `LexemeKind`s: a stretch is operands, the gaps that an operator may
# bridge, and what leads and trails them. They may take in too much, but never too little.
# Every repeat is bounded or possessive, so that no row of dashes or brackets makes them backtrack.
# A group is repeated inside an atomic one, since Python before 3.11.5 matches a possessive group wrongly.
_OPERAND: Final = (
    r"(?:[ncf1dv]|a(?=[sjphdncvu()|])|(?<=[sphn(|])a|(?<=j)a(?!w{1,2}[ncf1])|i(?=[sh(]|p[nv(])|(?<=[sphn(])i)"
)
_OTHER: Final = r"[^ncf1dv.!]"
_GAP: Final = rf"""(?: [u,)|]*+
              | [u)]*+ [wj]{{1,3}} (?=v[wj]{{0,2}}[ncf(p])
              | [u)]*+ ,? (?: r | w(?=v[sj]) )    # x = 2 or x = 3
              | (?<=a)w(?=d)                      # a la quinta
              | (?:!(?=[sh]))? [u)|]*+ {_OTHER}{{0,4}}? [sjph(|]++ {_OTHER}{{0,3}}? [ph(|]*+
              | {_OTHER}{{0,9}}? [ps] {_OTHER}{{0,3}}? [h(]*+ )"""
_OPENERS: Final = r"[hp(|]{0,120}+"
_LEAD: Final = rf"""(?: (?:{_OTHER}?h | prp | j?p(?=[nc]) | [p(|]) {_OPENERS}
                 (?: s?[wjua]{{0,3}}? | [swjua]{{1,3}}+ {_OPENERS} [wjua]{{0,2}}? {_OPENERS} )
               | [wjau]{{1,2}}(?=1)    # the big one
               | j(?=c)                # point five
               | u(?=n)                # %35
               | [aw]uja(?=d)          # an hour and a half
               | [aw]uj(?=[nc]u)      # an hour and 30 minutes
               | p[wj]{{4,7}}(?=n[ja]n)  # the ratio of boys to girls is 2 to 3
               | js(?=n?v)            # by + ax
               | [wj](?=v[ncf])        # then x3
             )?"""
_TRAIL: Final = rf"""(?>(?: [u)|] | p(?![ncf1dv]) | [aw](?=u) | [sj](?=[aj]?u|v(?![sh]))
                   | j(?=j?p[.w,])                # al cuadrado
                   | (?<=[vai])[sh][wj](?=[.,)])  # u + at
                   | s(?=p[.,)w])                 # m/sec
                   | (?<=[nfu])j(?=[.,)])         # 12 in.
              )*)
              (?: (?:(?<=[1davi])|(?<=[jw]nu)) {_OTHER}  # The next word can decide what the last one is.
                | (?<=u[nc]) w                           # 3 pounds 50 people
                | (?<=j[nc]) (?:w|j[wj])                 # divide 3 into 12 parts
              )?
           """
# These only save time: most places are plain prose, most gaps are operators alone, and many lead to no operand.
_MAY_START: Final = r"(?![wj,][^h1pcvus][^1]|\.)"
_NEXT_OPERAND: Final = rf"(?: [sjph]++n | (?=[^ncf1dvai.]*+[^.]) {_GAP} {_OPERAND} )"
STRETCH: Final = re.compile(rf"{_MAY_START} (?: n | {_LEAD} {_OPERAND} ) (?>{_NEXT_OPERAND}*) {_TRAIL}", re.VERBOSE)

LONGEST_CACHED: Final = 40
Found = TypeVar("Found")


class Stretch:
    """The math in some lexemes. Compared by identity, so that matchers can remember what they found in it."""

    __slots__ = ("alternatives", "doubts", "has_relation", "nodes", "statements")

    def __init__(
        self,
        lexemes: Sequence[Lexeme],
        lexicon: Lexicon,
        *,
        is_formula: bool = False,
        _read: tuple[Attempt, list[Statement]] | None = None,
    ) -> None:
        if _read is None:
            attempt = Attempt(lexemes, lexicon, None, is_formula=is_formula)
            statements = read_statements(attempt, read_tokens(attempt))
        else:
            attempt, statements = _read
        self.statements = statements = _joined(attempt, statements)
        self.nodes: list[Node] = []
        self.has_relation = False
        for statement in statements:
            self.nodes += statement.node.walk()
            self.has_relation |= statement.node.op == Op.RELATION
        self.alternatives: list[tuple[Ambiguity, Node]] = []
        """Second readings, where the notation allows two."""
        self.doubts: dict[Ambiguity, Stretch] = {}
        """The stretch as it would be read the less likely way, for each of the `DOUBTS` that it has."""
        if len(statements) > 1 and (values := closing_list(attempt, statements)):
            self.alternatives.append((Ambiguity.LIST_OR_NOT, values))
        if len(statements) > 1 and self.has_relation:
            self.alternatives += [(Ambiguity.LIST_OR_NOT, pair) for pair in solution_pairs(attempt, statements)]
        for ambiguity in attempt.ambiguities if attempt.flipped is None else ():
            second = Attempt(
                attempt.lexemes[: attempt.length], attempt.lexicon, ambiguity, is_formula=attempt.is_formula
            )
            others = read_statements(second, read_tokens(second))
            if ambiguity in DOUBTS:
                self.doubts[ambiguity] = Stretch.of(second, others)
            else:
                roots = [statement.node for statement in _joined(second, others)]
                if ambiguity is Ambiguity.UNIT_OR_VARIABLE:  # The other reading of "5 m" is no 5 without a unit.
                    roots = [root for root in roots if root.unit or not root.is_literal]
                self.alternatives += [(ambiguity, root) for root in roots]

    @staticmethod
    def of(attempt: Attempt, statements: list[Statement]) -> "Stretch":
        """For statements that are read already."""
        return Stretch(attempt.lexemes, attempt.lexicon, _read=(attempt, statements))


def _joined(attempt: Attempt, statements: list[Statement]) -> list[Statement]:
    if len(statements) < 2:
        return statements
    if attempt.is_formula and [len(pair.args) for pair in solution_pairs(attempt, statements)] == [len(statements)]:
        tokens = [token for statement in statements for token in statement.tokens]
        return [Statement(listed(Op.AND, [statement.node for statement in statements]), tokens, True)]
    return join_lists(attempt, statements)


def stretch_cache(compute: Callable[[Stretch], Found]) -> BoundedCache[Stretch, Found]:
    """It keeps its stretches alive, so it is bounded by their size and not by their number."""
    return BoundedCache(compute, size=80_000, weigh=lambda stretch: len(stretch.nodes) + 2)


def read_tokens(attempt: Attempt) -> list[Token]:
    tokens = scan(attempt)
    if has_role(tokens, TokenRole.LETTERS):
        tokens = settle_letters(attempt, settle_calculus(attempt, settle_numbered_letters(attempt, tokens)))
    settle_operators(attempt, tokens)
    return tokens
