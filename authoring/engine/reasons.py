"""Why one response's score differs between two rubrics."""

from authoring.engine.differences import paired_traits
from scoring.engine.explanation import ExplanationData, TraitData
from scoring.engine.rubric import Rubric

_MOST_QUOTES = 3


class Reasons:
    def __init__(self, old: Rubric, new: Rubric) -> None:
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
                reasons.append(_changed(before, after))
            elif after and not before and after["earned"]:
                reasons.append(f"It earns the new trait “{after['name']}”, with {_quotes(after, negative=False)}.")
            elif before and not after and before["earned"]:
                reasons.append(f"It earned “{before['name']}”, which is gone.")
        return reasons


def _changed(before: TraitData, after: TraitData) -> str:
    name = f"“{after['name']}”"
    if before["earned"] and after["earned"]:
        return f"{name} is now worth {after['points']}, not {before['points']}."
    if after["earned"]:
        if against := _quotes(before, negative=True):
            return f"It now earns {name}: {against} no longer counts against it."
        return f"It now earns {name}, with {_quotes(after, negative=False)}."
    if against := _quotes(after, negative=True):
        return f"It no longer earns {name}: {against} now counts against it."
    return f"It no longer earns {name}: {_quotes(before, negative=False)} is not enough now."


def _quotes(trait: TraitData, *, negative: bool) -> str:
    """What the response wrote to meet the evidence that was found."""
    quotes = dict.fromkeys(
        f"“{match['quote']}”" if match["quote"] else match["rule"]
        for evidence in trait["evidence"]
        if evidence["found"] and evidence["negative"] == negative
        for group in evidence["groups"]
        for match in group["matches"][:1]
    )
    return " and ".join(list(quotes)[:_MOST_QUOTES])
