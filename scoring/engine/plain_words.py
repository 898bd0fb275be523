"""Rules in the words of a teacher."""

import re
from collections.abc import Sequence

from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.rule_kinds import (
    EquivalentRule,
    MathRule,
    MinWordsRule,
    NearRule,
    PhraseRule,
    Rule,
    TogetherRule,
    ValueRule,
)
from scoring.engine.rules.checks import check_rule

_ONE_WORD = re.compile(r"\\b([^\W\d_]+)(\\b)?")
_OPENING = re.compile(r"\^\\W\*([^\W\d_]+)\\b")


def in_plain_words(rule: Rule) -> str:
    """To follow "the response has"."""
    in_part = f" in part {rule.part}" if rule.part else ""
    match rule:
        case MinWordsRule():
            return f"at least {rule.min_words} word{'s' * (rule.min_words != 1)}{in_part}"
        case MathRule():
            words = _drawn(rule, rule.math)
        case EquivalentRule():
            words = f"anything equal to {_drawn(rule, rule.equivalent)}"
        case ValueRule():
            amount = f"{rule.value} {rule.unit}".strip()
            words = f"a number within {rule.tolerance:g} of {amount}" if rule.tolerance else amount
            words += " in any form" * (not rule.tolerance and not rule.form_wording)
            words += " (or the same in another unit)" * rule.convert
        case PhraseRule():
            words = (
                f"the word{'s' if ' ' in rule.phrase.strip() else ''} “{rule.phrase.strip()}”{_in_digits(rule.phrase)}"
            )
            words += " spelt correctly" * rule.exact
        case NearRule(within=0):
            words = " followed at once by ".join(f"“{part}”" for part in rule.near)
        case NearRule():
            words = ", then ".join(f"“{part}”" for part in rule.near) + f" within {rule.within} words"
        case TogetherRule():
            words = " together with ".join(map(_term, rule.together))
        case _ if opening := opening_word(rule.regex):
            words = f"“{opening}” as its first word"
        case _:
            words = pattern_as_word(rule.regex) or f"wording that fits the pattern /{rule.regex}/"
    words = f"{words} {rule.form_wording}" if rule.form_wording else words
    words = "a denial of " * rule.negated + words + " as its final answer" * rule.final
    return words + in_part


def pattern_as_word(pattern: str) -> str:
    """Empty unless it is one word or its first letters, as learned ones are. "Exact" sets it apart from a phrase."""
    if not (found := _ONE_WORD.fullmatch(pattern)):
        return ""
    return f"the exact word “{found[1]}”" if found[2] else f"a word that begins with “{found[1]}”"


def opening_word(pattern: str) -> str:
    """Empty unless the pattern asks for nothing but a response's first word."""
    return found[1] if (found := _OPENING.fullmatch(pattern)) else ""


def group_in_plain_words(rules: Sequence[Rule]) -> str:
    return ", or ".join(map(in_plain_words, rules))


def _term(wordings: Sequence[str]) -> str:
    first, *others = [f"“{wording.strip()}”" for wording in wordings if wording.strip()] or ["“”"]
    return f"{first} (or {', '.join(others)})" if others else first


def _in_digits(phrase: str) -> str:
    """Tells that a phrase's one number word is also met by its digits."""
    numbers = [word for word in lexicon_for(DEFAULT_LANGUAGE).read(phrase) if word.is_word and word.term.isdigit()]
    return f" ({numbers[0].term} counts as “{numbers[0].text}”)" if len(numbers) == 1 else ""


def _drawn(rule: Rule, typed: str) -> str:
    """As it was read, unless that would lose a unit."""
    try:
        read = check_rule(rule) or typed
    except InputError:
        return typed
    is_whole = {sign for sign in typed if not sign.isdigit()} - set(" x×·÷−") <= set(read)
    return (read if is_whole else typed).replace("*", "×").replace(" - ", " − ").replace(" / ", " ÷ ")
