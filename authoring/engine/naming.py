"""Turns an annealed structure into an ordinary rubric, with its parts named after their content."""

import numpy as np
from numpy.typing import NDArray

from authoring.engine.annealing import Structure
from authoring.engine.candidates import Pool
from scoring.engine.rubric import Evidence, MathRule, NearRule, PhraseRule, RegexRule, Rubric, Rule, Trait, ValueRule

_LONGEST_NAME = 60
Found = NDArray[np.bool_]


def to_rubric(structure: Structure, pool: Pool, *, positives: int, min_score: int, points: int) -> Rubric:
    """The commonest comes first at every level: it is the one that says most about its part."""
    traits = []
    for slots in structure:
        (positive, found), (negative, vetoed) = _side(slots[:positives], pool), _side(slots[positives:], pool)
        traits.append((int((found & ~vetoed).sum()), positive, negative if positive else ()))
    traits.sort(key=lambda trait: -trait[0])
    return Rubric(
        min_score=min_score,
        traits=tuple(
            Trait(
                name=f"{number}. Has {positive[0].name}" if positive else f"{number}. No rules found",
                points=points,
                positive_evidence=positive,
                negative_evidence=negative,
            )
            for number, (_, positive, negative) in enumerate(traits, 1)
        ),
    )


def _side(slots: list[list[list[int]]], pool: Pool) -> tuple[tuple[Evidence, ...], Found]:
    ranked = []
    anywhere = np.zeros(pool.present.shape[1], np.bool_)
    for slot in slots:
        groups = [sorted(set(group), key=lambda at: (-pool.present[at].sum(), at)) for group in slot if group]
        if groups:
            found = np.all([pool.present[group].any(axis=0) for group in groups], axis=0)
            anywhere |= found
            rules = tuple(tuple(pool.rules[at] for at in group) for group in groups)
            ranked.append((int(found.sum()), Evidence(name=_name(rules), equations=rules)))
    return tuple(evidence for _, evidence in sorted(ranked, key=lambda entry: -entry[0])), anywhere


def _name(groups: tuple[tuple[Rule, ...], ...]) -> str:
    name = " and ".join(_gist(group[0]) + (" etc." if len(group) > 1 else "") for group in groups)
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _gist(rule: Rule) -> str:
    match rule:
        case MathRule():
            return rule.math
        case ValueRule():
            return rule.value
        case PhraseRule():
            return f"‘{rule.phrase}’"
        case NearRule():
            return f"‘{' … '.join(rule.near)}’"
        case RegexRule():
            return "‘" + rule.regex.replace("\\b", "") + "’"
    return str(rule)
