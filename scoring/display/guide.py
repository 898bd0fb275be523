"""A rubric of traits in plain words. Every scoring guide and outline is drawn from this."""

from collections.abc import Callable
from typing import NamedTuple

from scoring.engine.plain_words import in_plain_words
from scoring.engine.rubric import Evidence, Path, Rubric, Trait
from scoring.engine.rule_kinds import Rule

Wording = Callable[[Path, Rule], str]
"""A rule in words, or nothing if it is to be left out."""


class GuideEvidence(NamedTuple):
    path: Path
    evidence: Evidence
    groups: list[list[str]]

    @property
    def needed(self) -> int:
        return min(self.evidence.at_least or len(self.groups), len(self.groups))

    @property
    def is_negative(self) -> bool:
        return "negative_evidence" in self.path


class GuideTrait(NamedTuple):
    trait: Trait
    evidence: list[GuideEvidence]


def outline(rubric: Rubric, wording: Wording = lambda _, rule: in_plain_words(rule)) -> list[GuideTrait]:
    """Each trait with its evidence, the positive first. A group or evidence with no rule is left out."""
    groups: dict[Path, dict[Path, list[str]]] = {}
    for path, rule in rubric.rules():
        if words := wording(path, rule):
            groups.setdefault(path[:4], {}).setdefault(path[:-1], []).append(words)
    traits = []
    for number, trait in enumerate(rubric.traits):
        places = ((("traits", number, side, at), evidence) for side, at, evidence in trait.evidence())
        listed = [GuideEvidence(path, part, [*groups[path].values()]) for path, part in places if path in groups]
        traits.append(GuideTrait(trait, listed))
    return traits
