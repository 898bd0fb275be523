"""Takes out of a draft what its author added and never filled in."""

from scoring.engine.rubric import Evidence, MinWordsRule, NearRule, Rubric, Rule, rule_kind

_SIDES = ("positive_evidence", "negative_evidence")


def without_blanks(rubric: Rubric) -> Rubric:
    """The editor leaves blank rules out of its figures, so no score differs from what it showed."""
    traits = []
    for trait in rubric.traits:
        sides = {side: tuple(filter(None, map(_filled, getattr(trait, side)))) for side in _SIDES}
        traits.append(trait.model_copy(update=sides))
    return rubric.model_copy(update={"traits": tuple(traits)})


def _filled(evidence: Evidence) -> Evidence | None:
    groups = tuple(filter(None, (tuple(rule for rule in group if not _is_blank(rule)) for group in evidence.equations)))
    at_least = min(evidence.at_least, len(groups)) if evidence.at_least else None
    return evidence.model_copy(update={"equations": groups, "at_least": at_least}) if groups else None


def _is_blank(rule: Rule) -> bool:
    if isinstance(rule, MinWordsRule):
        return False
    return not ("".join(rule.near) if isinstance(rule, NearRule) else getattr(rule, str(rule_kind(rule)))).strip()
