"""Names for learned evidence and traits, which say what they look for as fully as a short name can."""

import re
from collections.abc import Iterator

from scoring.engine.plain_words import pattern_as_word
from scoring.engine.rubric import Evidence, Trait
from scoring.engine.rule_kinds import MathRule, NearRule, PhraseRule, RegexRule, Rule, TogetherRule, ValueRule
from scoring.engine.text import shortened

_LONGEST_NAME = 70
_LONGEST_IN_A_TRAIT = 45
"""A trait's name also heads a column of the export."""
_LONGEST_FORMER_NAME = 60
Groups = tuple[tuple[Rule, ...], ...]


def trait_name(trait: Trait) -> str:
    if not trait.positive_evidence:
        return "No rules found"
    first, *others = trait.positive_evidence
    wording = evidence_name(first.equations, first.at_least, _LONGEST_IN_A_TRAIT)
    return f"Has {wording}" + (", or other evidence" if others else "")


def evidence_name(groups: Groups, at_least: int | None, longest: int = _LONGEST_NAME) -> str:
    """Alternatives are left out before groups are, and the name says that there are more."""
    names = list(_wordings(groups, at_least))
    return next((name for name in names if len(name) <= longest), shortened(names[-1], longest))


def is_generated(evidence: Evidence) -> bool:
    """Such a name must follow its rules when they change. An author's own stays."""
    groups, at_least = evidence.equations, evidence.at_least
    if not (groups and all(groups)):
        return False
    return evidence.name in (evidence_name(groups, at_least), _former_name(groups, at_least))


def _wordings(groups: Groups, at_least: int | None) -> Iterator[str]:
    """From the fullest to the shortest."""
    sizes = [(len(groups), rules) for rules in range(min(max(map(len, groups)), _LONGEST_NAME), 0, -1)]
    for shown, rules in (*sizes, *((shown, 1) for shown in range(len(groups) - 1, 0, -1))):
        parts = [_any_of(group, rules, is_alone=len(groups) == 1) for group in groups[:shown]]
        if not at_least or at_least == len(groups):
            yield " and ".join(parts) + (" and more" if shown < len(groups) else "")
        elif shown == len(groups) and rules >= max(map(len, groups)):
            yield f"{at_least} of {len(groups)} signs: {', '.join(parts)}"
        else:
            yield f"{at_least} of {len(groups)} signs, such as {', '.join(_wording(own[0]) for own in groups[:shown])}"


def _any_of(group: tuple[Rule, ...], shown: int, *, is_alone: bool) -> str:
    wordings = list(dict.fromkeys(map(_wording, group)))
    *first, last = wordings if len(wordings) <= shown else [*wordings[:shown], "others"]
    if not first:
        return last
    listed = f"{', '.join(first)} or {last}"
    return listed if is_alone else f"({listed})"


def _wording(rule: Rule) -> str:
    if not isinstance(rule, RegexRule) or pattern_as_word(rule.regex):
        return _with_options(rule)
    # Its letters and digits say what a pattern looks for, unless some are optional or excluded.
    bare = re.sub(r"\\[bsSwWdD][*+?]?|\.[*+?]", " ", rule.regex)
    runs = [] if re.search(r"[\\|\[({?*]", bare) else re.findall(r"[^\W_]+(?:[./][0-9]+)?", bare)
    return f"a pattern with ‘{' … '.join(runs)}’" if runs else "a pattern"


def _with_options(rule: Rule) -> str:
    if not isinstance(rule, MathRule | ValueRule | PhraseRule | NearRule):
        return _as_typed(rule)  # The other kinds word their own options.
    is_exact = isinstance(rule, PhraseRule) and rule.exact
    unit = f" {rule.unit} in any unit" if isinstance(rule, ValueRule) and rule.convert else ""
    return _as_typed(rule) + unit + " spelt correctly" * is_exact + " denied" * rule.negated


def _as_typed(rule: Rule) -> str:
    match rule:
        case MathRule():
            return rule.math
        case ValueRule():
            return rule.value
        case PhraseRule():
            return f"‘{rule.phrase}’"
        case NearRule():
            return f"‘{(' … ' if rule.within else ' ').join(rule.near)}’"
        case TogetherRule():
            return f"‘{' … '.join(term[0] for term in rule.together)}’"
        case RegexRule():
            is_beginning = rule.regex.startswith("\\b") and not rule.regex.endswith("\\b")
            return "‘" + rule.regex.replace("\\b", "") + "-" * is_beginning + "’"
    return str(rule)


def _former_name(groups: Groups, at_least: int | None) -> str:
    """As stored drafts may have it."""
    wordings = [_as_typed(group[0]) + (" etc." if len(group) > 1 else "") for group in groups]
    name = (
        f"{at_least} of {len(groups)} signs, such as {_as_typed(groups[0][0])}" if at_least else " and ".join(wordings)
    )
    return shortened(name, _LONGEST_FORMER_NAME)
