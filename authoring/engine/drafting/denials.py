"""The rules that are met by a student who says the reverse of a model answer."""

from collections.abc import Sequence
from itertools import pairwise

from authoring.engine.drafting.clauses import Clause, ClauseTerm, distinct, is_met
from authoring.engine.drafting.vocabulary import vocabulary_of
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import MAX_TERMS, NearRule, PhraseRule, Rule, TogetherRule

_ROOM_FOR_A_NEGATION = 2
_USUAL_REACH = 6
_LONGEST_REACH = 30


def denials_of(clause: Clause, keys: Sequence[ClauseTerm], model_answers: Sequence[Reading]) -> tuple[Rule, ...]:
    """The clause's terms together, with its denial added or taken away. No model answer meets any of these rules.

    With one model answer, each term that the clause turns on is enough. With more, a term may be right either way.
    """
    # A negation denies the rest of its clause, and is about the first term that follows it.
    heads = list({term.denied_by: term for term in reversed(clause.terms) if term.is_denied}.values())
    rules: list[Rule] = []
    if len(model_answers) == 1:
        turning = heads or [term for term in keys if not term.is_general]
        rules += [PhraseRule(phrase=term.text, negated=not term.is_denied) for term in turning]
    terms = distinct(clause.terms)
    if len(terms) > 1 or (keys and not rules):
        ends = (*heads, terms[-1])
        telling = sorted(terms, key=lambda term: (term not in ends, not term.meaning.contrasts, term not in keys))
        rules.append(_together(telling[:MAX_TERMS], is_negated=not heads))
    if len(terms) > MAX_TERMS and not heads:
        rules.append(_together(terms[:MAX_TERMS], is_negated=True))
    return tuple(rule for rule in rules if not is_met(rule, model_answers))


def disbelief_in(answer: Reading, clauses: Sequence[Clause], model_answers: Sequence[Reading]) -> tuple[Rule, ...]:
    """For "It is not true that A and B …", where the rules' own reading of a denial ends at the "and"."""
    disbelief = vocabulary_of(answer.lexicon).disbelief
    first = next((term for clause in clauses for term in clause.terms), None)
    if not (disbelief and first):
        return ()
    rule = NearRule(near=(disbelief, first.text), within=min(first.place, _LONGEST_REACH))
    return () if is_met(rule, model_answers) else (rule,)


def _together(terms: Sequence[ClauseTerm], *, is_negated: bool) -> TogetherRule:
    ordered = sorted(terms, key=lambda term: term.place)
    gap = max((later.place - earlier.place for earlier, later in pairwise(ordered)), default=0)
    reach = min(max(gap + _ROOM_FOR_A_NEGATION, _USUAL_REACH), _LONGEST_REACH)
    return TogetherRule(together=tuple((term.text,) for term in ordered), within=reach, negated=is_negated)
