"""Adds another wording of a term to a rubric, and takes it out again."""

from collections.abc import Callable, Iterator

from scoring.engine.rubric import SIDES, Evidence, Rubric, Trait
from scoring.engine.rule_kinds import MAX_WORDINGS, PhraseRule, Rule, TogetherRule

Group = tuple[Rule, ...]


def wordings_in(rule: Rule) -> Iterator[tuple[str, ...]]:
    """The wordings of each term that a rule has in words."""
    if isinstance(rule, PhraseRule) and not rule.placeholders:
        yield (rule.phrase,)
    elif isinstance(rule, TogetherRule) and not rule.placeholders:
        yield from filter(None, rule.together)


def with_wording(rubric: Rubric, term: str, wording: str) -> Rubric:
    """It counts wherever the term does, so that to deny it is to deny the term."""

    def widened(group: Group) -> Iterator[Rule]:
        for rule in group:
            if isinstance(rule, TogetherRule):
                terms = [
                    (*same, wording) if term in same and len(same) < MAX_WORDINGS else same for same in rule.together
                ]
                yield rule.model_copy(update={"together": tuple(terms)})
            else:
                yield rule
        for rule in group:
            if isinstance(rule, PhraseRule) and rule.phrase == term:
                yield rule.model_copy(update={"phrase": wording})

    return _with_groups(rubric, widened)


def without_wording(rubric: Rubric, wording: str) -> Rubric:
    """Takes back `with_wording`. A wording that has come to stand alone stays, since the author put it there."""

    def narrowed(group: Group) -> Iterator[Rule]:
        for rule in group:
            if isinstance(rule, TogetherRule):
                terms = [same[:1] + tuple(text for text in same[1:] if text != wording) for same in rule.together]
                yield rule.model_copy(update={"together": tuple(terms)})
            elif not (isinstance(rule, PhraseRule) and rule.phrase == wording and len(group) > 1):
                yield rule

    return _with_groups(rubric, narrowed)


def _with_groups(rubric: Rubric, change: Callable[[Group], Iterator[Rule]]) -> Rubric:
    def changed(evidence: Evidence) -> Evidence:
        return evidence.model_copy(update={"equations": tuple(tuple(change(group)) for group in evidence.equations)})

    def changed_trait(trait: Trait) -> Trait:
        return trait.model_copy(update={side: tuple(map(changed, getattr(trait, side))) for side in SIDES})

    return rubric.model_copy(update={"traits": tuple(map(changed_trait, rubric.traits))})
