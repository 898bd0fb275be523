"""Checks one rule, and says how it was read."""

from functools import lru_cache
from itertools import chain

from scoring.engine.errors import InputError
from scoring.engine.filling.rules import sample_rule
from scoring.engine.parts.names import part_in_column, part_name, split_name
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.printing import to_text
from scoring.engine.rule_kinds import (
    EquivalentRule,
    MathematicalRule,
    MathRule,
    NearRule,
    PhraseRule,
    RegexRule,
    Rule,
    TogetherRule,
    ValueRule,
)
from scoring.engine.rules.equivalence import Equivalence
from scoring.engine.rules.formulas import is_formula, parse_formula
from scoring.engine.rules.patterns import compile_pattern, is_too_slow
from scoring.engine.rules.phrases import phrase_words
from scoring.engine.rules.values import parse_target


def check_rule(rule: Rule, *, probe_patterns: bool = False) -> str:
    """The rule's math as it was read, if it has any. Raises `InputError` with a hint if it cannot be used."""
    if rule.part and not part_name(rule.part):
        raise InputError(f'"{rule.part}" names no part. Use a letter, a number or a numeral, such as a, ii or a(ii).')
    if rule.placeholders:
        if rule.part and {rule.part, split_name(rule.part)[0]} & set(map(part_in_column, rule.placeholders)):
            raise InputError(f"A rule for part {rule.part} cannot use the answer to that same part.")
        check_rule(sample_rule(rule), probe_patterns=probe_patterns)
        return ""
    if isinstance(rule, MathematicalRule):
        _check_form(rule)
    match rule:
        case MathRule():
            return to_text(parse_formula(rule.math).node, " ")
        case EquivalentRule():
            return to_text(Equivalence(rule.equivalent).node, " ")
        case ValueRule():
            parse_target(rule)
        case RegexRule():
            if rule.negated:
                raise InputError("A pattern is read as it is written, so it cannot be negated. Put the negation in it.")
            compile_pattern(rule.regex)
            if probe_patterns and is_too_slow(rule.regex):
                raise InputError("This pattern is too costly: it can run for minutes. Avoid a repeat inside a repeat.")
        case PhraseRule() if not phrase_words(rule.phrase, lexicon_for(DEFAULT_LANGUAGE)):
            raise InputError("Type some words, such as common denominator.")
        case NearRule():
            if len(rule.near) < 2 or not all(part.strip() for part in rule.near):
                raise InputError("Give at least two words or pieces of math.")
            for part in near_parts(rule):
                check_rule(part)
        case TogetherRule():
            terms = term_parts(rule)
            if not (terms and all(terms)):
                raise InputError("Fill in each term, such as amount and water.")
            for part in chain.from_iterable(terms):
                check_rule(part)
    return ""


def _check_form(rule: MathematicalRule) -> None:
    if rule.negated and rule.form_wording:
        raise InputError("A negated rule cannot ask for a form.")
    if isinstance(rule, ValueRule):
        if rule.form in ("factored", "expanded"):
            raise InputError(f'A value cannot be {rule.form}. Use an "equal to" rule.')
        if bool(rule.form) + (rule.decimal_places is not None) + (rule.significant_figures is not None) > 1:
            raise InputError("Ask for only one of a form, decimal places and significant figures.")
        if rule.convert and (rule.decimal_places is not None or rule.significant_figures):
            raise InputError("A value that must be rounded cannot count in other units.")


def is_usable(rule: Rule) -> bool:
    try:
        check_rule(rule)
    except InputError:
        return False
    return True


def near_parts(rule: NearRule) -> list[MathRule | PhraseRule]:
    return [math_or_phrase(part) for part in rule.near]


def term_parts(rule: TogetherRule) -> list[list[MathRule | PhraseRule]]:
    """The wordings of each term, less any that are blank."""
    return [[math_or_phrase(wording) for wording in term if wording.strip()] for term in rule.together]


@lru_cache(maxsize=8192)
def math_or_phrase(text: str) -> MathRule | PhraseRule:
    return MathRule(math=text) if is_formula(text) else PhraseRule(phrase=text)
