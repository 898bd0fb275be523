"""Finds the rules whose help to agreement may be chance: it does not come back when the responses are resampled."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from authoring.engine.editor.index import count
from authoring.engine.editor.outcome import CorpusOutcome, Effect
from scoring.engine.plain_words import group_in_plain_words, in_plain_words
from scoring.engine.rubric import Path, Rubric

FEWEST_SCORED = 30
"""With fewer scored responses, nearly every rule would be named."""
SURE_SHARE = 0.9
"""A rule's help must come back in this share of the resamples."""
_RESAMPLES = 2000


class ChanceRule(NamedTuple):
    path: Path
    trait: str
    wording: str
    right: int
    """How many responses have their human score only with it."""
    wrong: int
    """How many would have it only without it."""
    share: float
    """Of the resamples, in which it helps."""

    def __str__(self) -> str:
        return (
            f"In “{self.trait}”, {self.wording} makes {self.right:,} of the scores right and {self.wrong:,} wrong, "
            f"and helps in only {self.share:.0%} of the resamples."
        )


def chance_rules(outcome: CorpusOutcome, *, seed: int = 0) -> list[ChanceRule] | None:
    """The least sure first, or None if too few responses have a human score to tell.

    A rule that changes no score has no help to lose, and one that does harm has a warning of its own. Where a whole
    evidence is named, its rules are not.
    """
    if count(outcome.labels.is_rated) < FEWEST_SCORED:
        return None
    found: dict[Path, ChanceRule] = {}
    for path, wording in _largest_first(outcome.rubric):
        removal = outcome.without(path)
        weights = outcome.labels.weights
        helps = removal.broken.any() and weights[removal.broken].sum() >= weights[removal.mended].sum()
        if not helps or any(path[: len(named)] == named for named in found):
            continue
        share = _share_helping(outcome, removal, seed)
        if share < SURE_SHARE:
            trait = outcome.rubric.traits[int(path[1])].name
            found[path] = ChanceRule(path, trait, wording, count(removal.broken), count(removal.mended), share)
    return sorted(found.values(), key=lambda rule: rule.share)


def _share_helping(outcome: CorpusOutcome, removal: Effect, seed: int) -> float:
    """A bootstrap of the scored responses. Those that count the same are drawn together, so it costs little."""
    labels = outcome.labels
    helps = labels.weights * removal.broken - labels.weights * removal.mended
    values, sizes = np.unique(helps[labels.is_rated], return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(sizes.sum(), sizes / sizes.sum(), _RESAMPLES)
    return float(np.mean(drawn @ values > 1e-12))


def _largest_first(rubric: Rubric) -> Iterator[tuple[Path, str]]:
    for number, trait in enumerate(rubric.traits):
        for side, at, evidence in trait.evidence():
            path: Path = ("traits", number, side, at)
            kind = "the negative evidence" if side == "negative_evidence" else "the evidence"
            needs = " and ".join(group_in_plain_words(group) for group in evidence.equations if group)
            quoted = evidence.name if evidence.name.startswith("‘") else f"“{evidence.name}”"
            name = f"{kind} {quoted}" if evidence.name else f"{kind} with {needs}"
            yield path, name
            if sum(map(len, evidence.equations)) > 1:
                within = f" in {name}" if evidence.name else ""
                for place, group in enumerate(evidence.equations):
                    for index, rule in enumerate(group):
                        yield (*path, "equations", place, index), in_plain_words(rule) + within
