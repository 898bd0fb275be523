"""Why one response's score differs between two rubrics."""

from authoring.engine.differences import paired_traits
from scoring.engine.explanation import ExplanationData, TraitData
from scoring.engine.plain_words import group_in_plain_words
from scoring.engine.rubric import Rubric, Trait

_MOST_QUOTES = 3


class Reasons:
    def __init__(self, old: Rubric, new: Rubric) -> None:
        self._new = new
        self._is_shifted = old.min_score != new.min_score
        self._pairs = [
            (old.traits.index(before) if before else None, new.traits.index(after) if after else None)
            for before, after in paired_traits(old, new)
        ]

    def between(self, old: ExplanationData, new: ExplanationData) -> list[str]:
        """A sentence for each trait that gives the response other points than it did."""
        reasons = ["The lowest score has changed."] if self._is_shifted else []
        for earlier, later in self._pairs:
            before = None if earlier is None else old["traits"][earlier]
            after = None if later is None else new["traits"][later]
            if before and after and before["points"] != after["points"]:
                reasons.append(_changed(before, after, self._new.traits[later or 0]))
            elif after and not before and after["earned"]:
                reasons.append(f"It earns the new trait “{after['name']}”, with {_listed(_quotes(after))}.")
            elif before and not after and before["earned"]:
                reasons.append(f"It earned “{before['name']}”, which is gone.")
        return reasons


def _changed(before: TraitData, after: TraitData, trait: Trait) -> str:
    name = f"“{after['name']}”"
    if before["earned"] and after["earned"]:
        return f"{name} is now worth {after['points']}, not {before['points']}."
    if after["earned"]:
        if against := _quotes(before, negative=True):
            return f"It now earns {name}: the rubric no longer holds {_listed(against)} against it."
        counted = _quotes(before, found_only=False)
        new = [quote for quote in _quotes(after) if quote not in counted]
        return f"It now earns {name}, with {_listed(new or _quotes(after))}."
    if against := _quotes(after, negative=True):
        return f"It no longer earns {name}: the rubric now holds {_listed(against)} against it."
    counting = _quotes(after, found_only=False)
    if lost := [quote for quote in _quotes(before) if quote not in counting]:
        return f"It no longer earns {name}: no rule there matches {_listed(lost)} now."
    positive = [evidence for evidence in after["evidence"] if not evidence["negative"]]
    nearest = max(positive, key=lambda evidence: sum(group["found"] for group in evidence["groups"]))
    groups = trait.positive_evidence[nearest["place"]].equations
    missing = [group_in_plain_words(groups[group["place"]]) for group in nearest["groups"] if not group["found"]]
    return f"It no longer earns {name}: it lacks {_listed(missing)}."


def _quotes(trait: TraitData, *, negative: bool = False, found_only: bool = True) -> list[str]:
    """What the response wrote to meet the rules of one side."""
    return [
        f"“{match['quote']}”" if match["quote"] else match["rule"]
        for evidence in trait["evidence"]
        if evidence["negative"] == negative and (evidence["found"] or not found_only)
        for group in evidence["groups"]
        for match in group["matches"]
    ]


def _listed(quotes: list[str]) -> str:
    return " and ".join(list(dict.fromkeys(quotes))[:_MOST_QUOTES])
