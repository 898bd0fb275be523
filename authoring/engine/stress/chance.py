"""Finds the rules whose help to agreement may be chance: it does not come back when the responses are resampled."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from authoring.engine.editor.corpus import Corpus, Text
from authoring.engine.editor.index import Mask, count
from authoring.engine.editor.outcome import CorpusOutcome, HumanScores
from scoring.engine.answer import Cells
from scoring.engine.plain_words import group_in_plain_words, in_plain_words
from scoring.engine.points import Score
from scoring.engine.rubric import Path, Rubric
from scoring.engine.scorer import Scorer
from scoring.jobs.cores import map_despite_losses

FEWEST_SCORED = 30
"""With fewer scored responses, nearly every rule would be named."""
SURE_SHARE = 0.9
"""A rule's help must come back in this share of the resamples."""
_RESAMPLES = 2000
_BATCH = 4000
"""Each has to look its words up anew, so smaller ones would take longer."""
_BATCHES_FOR_A_PROCESS = 2
"""With fewer, starting one would cost more than it saves."""
Scored = tuple[Text, Cells, Score]
"""A response, its cells that the rubric uses, and its human score."""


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
    return _chance_rules(outcome.rubric, outcome.labels, partial(_removal, outcome), seed)


def chance_rules_in(
    responses: Sequence[Scored], rubric: Rubric, *, seed: int, cores: int, advance: Callable[[int], object]
) -> list[ChanceRule] | None:
    """`chance_rules` for responses that have yet to be read. `advance` is told of those that are done.

    They are read a batch at a time, so that cores can share them and their readings need not all be kept.
    """
    copies = Counter(responses)
    distinct = list(copies)
    batches = [distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH)]
    processes = min(cores, len(batches) // _BATCHES_FOR_A_PROCESS)
    parts = []
    for batch, part in zip(batches, map_despite_losses(partial(_removals, rubric), batches, processes), strict=True):
        parts.append(part)
        advance(sum(map(copies.__getitem__, batch)))
    place_of = {response: place for place, response in enumerate(distinct)}
    places = np.array([place_of[response] for response in responses], np.intp)

    def removal(path: Path) -> _Removal:
        return _Removal(*np.concatenate([part[path] for part in parts], axis=1)[:, places])

    return _chance_rules(rubric, HumanScores([score for _, _, score in responses]), removal, seed)


class _Removal(NamedTuple):
    """The responses that would gain their human score without a rule, and those that would lose it."""

    mended: Mask
    broken: Mask


def _removal(outcome: CorpusOutcome, path: Path) -> _Removal:
    effect = outcome.without(path)
    return _Removal(effect.mended, effect.broken)


def _removals(rubric: Rubric, batch: Sequence[Scored]) -> dict[Path, _Removal]:
    texts, cells, scores = zip(*batch, strict=True)
    outcome = Corpus(texts, attributes=list(map(dict, cells))).outcome(Scorer(rubric), HumanScores(scores))
    return {path: _removal(outcome, path) for path, _ in _largest_first(rubric)}


def _chance_rules(
    rubric: Rubric, labels: HumanScores, without: Callable[[Path], _Removal], seed: int
) -> list[ChanceRule] | None:
    if count(labels.is_rated) < FEWEST_SCORED:
        return None
    found: dict[Path, ChanceRule] = {}
    for path, wording in _largest_first(rubric):
        removal, weights = without(path), labels.weights
        helps = removal.broken.any() and weights[removal.broken].sum() >= weights[removal.mended].sum()
        if not helps or any(path[: len(named)] == named for named in found):
            continue
        share = _share_helping(labels, removal, seed)
        if share < SURE_SHARE:
            trait = rubric.traits[int(path[1])].name
            found[path] = ChanceRule(path, trait, wording, count(removal.broken), count(removal.mended), share)
    return sorted(found.values(), key=lambda rule: rule.share)


def _share_helping(labels: HumanScores, removal: _Removal, seed: int) -> float:
    """A bootstrap of the scored responses. Those that count the same are drawn together, so it costs little."""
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
