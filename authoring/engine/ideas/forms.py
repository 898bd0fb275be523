"""The forms that an idea can take: a piece of math, terms in one sentence, or a word that may be the answer."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from authoring.engine.ideas.terms import TermKind, Terms, Use, list_numbering
from authoring.engine.ideas.words import words_of
from authoring.engine.proposals import MOST_OPERANDS, bare_text, count_operands, expressions
from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import MathRule, NearRule, PhraseRule, RegexRule, Rule, TogetherRule, ValueRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.denials import find_denials
from scoring.engine.rules.final_answer import final_answer
from scoring.engine.rules.formulas import parse_formula

WITHIN = {2: 6, 3: 4}
"""How many words may stand between neighbours, for two terms and for three."""
_ROUNDING = 0.02
_LARGEST_COMMON_NUMBER = 12
"""Such numbers turn up in any working, so they add little to an idea."""

Wording = tuple[str, ...]
"""The stems from an idea's first term to its last."""


class Form(StrEnum):
    FINAL = "final"
    """Math as the final answer."""
    CALLED = "called"
    """A word such as "answer", and what follows it."""
    VERDICT = "verdict"
    """A word such as "no", with which the response opens."""
    NUMBER = "number"
    """A fraction, a decimal or the like, wherever it stands."""
    MATH = "math"
    FALSE = "false"
    """An equation that does not hold. It can only be a mistake."""
    TERMS = "terms"
    WORD = "word"

    @property
    def is_answer(self) -> bool:
        return self in (Form.FINAL, Form.CALLED, Form.VERDICT)


class Idea(NamedTuple):
    form: Form
    parts: tuple[str, ...]
    """The text of math, or the keys of terms."""
    is_denied: bool = False

    def rules(self, terms: Terms) -> list[Rule]:
        """A number that is the answer is offered twice: as it is written, and in any form."""
        rule = self._rule(terms)
        is_number = self.form == Form.FINAL and is_usable(rule) and parse_formula(self.parts[0]).node.is_literal
        return [rule, ValueRule(value=self.parts[0], final=rule.final)] if is_number else [rule]

    @property
    def has_letters(self) -> bool:
        """Whether it is math with a variable."""
        return any(node.op == Op.VARIABLE for node in self._nodes())

    @property
    def has_numbers(self) -> bool:
        return any(map(str.isdigit, "".join(self.parts)))

    @property
    def has_common_number(self) -> bool:
        return self.form == Form.TERMS and any(map(_is_common_number, self.parts))

    @property
    def subjects(self) -> frozenset[str]:
        """Its terms, or the parts of its math. Two ideas that share none cannot be found in the same words."""
        return frozenset([*self.parts, *map(bare_text, self._nodes())])

    def _nodes(self) -> list[Node]:
        is_math = self.form == Form.MATH and is_usable(MathRule(math=self.parts[0]))
        return parse_formula(self.parts[0]).node.walk() if is_math else []

    def _rule(self, terms: Terms) -> MathRule | NearRule | PhraseRule | RegexRule | TogetherRule:
        if self.form in (Form.FINAL, Form.NUMBER, Form.MATH, Form.FALSE):
            return MathRule(math=self.parts[0], final=self.form == Form.FINAL)
        if self.form == Form.VERDICT:
            return RegexRule(regex=rf"^\W*{self.parts[0]}\b")
        if self.form == Form.CALLED:
            word, called = self.parts
            return NearRule(near=(word, terms.wordings(called)[0] if called in terms.kinds else called), within=0)
        wordings = tuple(map(terms.wordings, sorted(self.parts, key=lambda key: terms.kinds[key] == TermKind.NUMBER)))
        if len(wordings) == len(wordings[0]) == 1:
            return PhraseRule(phrase=wordings[0][0], negated=self.is_denied)
        return TogetherRule(together=wordings, within=WITHIN.get(len(wordings), 0), negated=self.is_denied)


def ideas_in(reading: Reading, uses: Sequence[Use], terms: Terms) -> dict[Idea, Wording]:
    """Each once, in a fixed order. Those that have several terms come with their wording."""
    stems = tuple(lexeme.term for lexeme in reading.lexemes if lexeme.term)
    ideas: dict[Idea, Wording] = dict.fromkeys([*_answers(reading, uses), *_math(reading)], ())
    for idea, first, last in _wordings(uses, terms):
        ideas.setdefault(idea, () if first is last else (first.term, *stems[first.last : last.first - 1], last.term))
    return ideas


def _answers(reading: Reading, uses: Sequence[Use]) -> Iterator[Idea]:
    final = final_answer(reading, find_denials(reading)).result
    if final and list_numbering(reading.lexemes).isdisjoint(final):
        for start, stretch in reading.stretches:
            for node in stretch.nodes:
                is_final = start + node.first <= final[0] and final[-1] <= start + node.last
                if is_final and _is_math(node) and not _is_false(node):  # As in "three fifths is 24".
                    yield Idea(Form.FINAL, (bare_text(node),))
    opening = next((word.text.lower() for word in reading.lexemes if word.term), "")
    if opening in words_of(reading.lexicon).verdicts:
        yield Idea(Form.VERDICT, (opening,))
    answer_words = reading.lexicon.vocabulary.answer_words
    places = list(accumulate(bool(lexeme.term) for lexeme in reading.lexemes))
    before = {places[at] + 1: word.spelling for at, word in enumerate(reading.lexemes) if word.word in answer_words}
    stated = {
        places[start + statement.node.first]: bare_text(statement.node)
        for start, statement in reading.statements()
        if _is_math(statement.node)
    }
    for place, called in ({use.first: use.term for use in uses} | stated).items():
        if place in before:
            yield Idea(Form.CALLED, (before[place], called))


def _math(reading: Reading) -> Iterator[Idea]:
    for node in filter(_is_math, expressions(reading)):
        if node.is_literal:
            text = to_text(node) if node.unit == "%" else bare_text(node)
            if not text.isdecimal():  # Any remark may have a whole number in it.
                yield Idea(Form.NUMBER, (text,))
        elif not _is_empty(node):
            yield Idea(Form.FALSE if _is_false(node) else Form.MATH, (to_text(node).replace("°", ""),))


def _is_empty(node: Node) -> bool:
    """Whether it would hold of any number, as 6 = 6 and 4 ÷ 4 would, or is how "(1) A is longest" reads."""
    if node.op == Op.PRODUCT and value_of(node.args[0]) == 1 and all(arg.op == Op.VARIABLE for arg in node.args[1:]):
        return True
    return node.op in (Op.RELATION, Op.QUOTIENT) and len({side.key for side in node.args}) == 1


def _is_false(node: Node) -> bool:
    """Also where a student only pairs two numbers, as in 3 = 15, since no rule should reward that."""
    sides = [value_of(side) for side in node.args] if node.op == Op.RELATION and node.text == "=" else []
    known = [side for side in sides if side is not None]
    return len(known) > 1 and not math.isclose(min(known), max(known), rel_tol=_ROUNDING)


def _wordings(uses: Sequence[Use], terms: Terms) -> Iterator[tuple[Idea, Use, Use]]:
    """Each with the first and the last of its terms."""
    for at, first in enumerate(uses):
        if terms.kinds[first.term] == TermKind.SUBJECT:
            yield Idea(Form.WORD, (first.term,), first.is_denied), first, first
        if terms.kinds[first.term] == TermKind.LETTERED:
            yield Idea(Form.TERMS, (first.term,), first.is_denied), first, first
        for later, second in _following(uses, at, WITHIN[2]):
            pair = tuple(sorted((first.term, second.term)))
            is_denied = first.is_denied or second.is_denied
            if _say_something(pair, terms):
                yield Idea(Form.TERMS, pair, is_denied), first, second
            if not is_denied and second.first - first.last - 1 <= WITHIN[3]:
                for _, third in _following(uses, later, WITHIN[3]):
                    triple = tuple(sorted((*pair, third.term)))
                    if not third.is_denied and _say_something(triple, terms):
                        yield Idea(Form.TERMS, triple), first, third


def _following(uses: Sequence[Use], at: int, within: int) -> Iterator[tuple[int, Use]]:
    for later in range(at + 1, len(uses)):
        is_same_clause = (uses[later].sentence, uses[later].clause) == (uses[at].sentence, uses[at].clause)
        if not is_same_clause or uses[later].first - uses[at].last - 1 > within:
            return
        if uses[later].first > uses[at].last:
            yield later, uses[later]


def _say_something(keys: tuple[str, ...], terms: Terms) -> bool:
    """Different terms, of which one is more than a general word or a common number.

    Whole numbers alone say nothing of what was done with them, so 80 with 60 is no idea, though 80 - 20 is.
    """
    is_telling = any(terms.kinds[key] != TermKind.GENERAL and not _is_common_number(key) for key in keys)
    return is_telling and len(set(keys)) == len(keys) and not all(map(str.isdecimal, keys))


def _is_common_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= 2 and int(text) <= _LARGEST_COMMON_NUMBER


def _is_math(node: Node) -> bool:
    """A letter is not, and neither are letters that happen to read as a product."""
    is_letters = node.op == Op.VARIABLE or (node.op == Op.PRODUCT and all(arg.op == Op.VARIABLE for arg in node.args))
    return not is_letters and node.op != Op.SUBTRACTED and count_operands(node) <= MOST_OPERANDS
