"""Tells in words which parts of a rubric do more harm than good."""

from collections.abc import Iterator

from authoring.engine.outcome import Outcome
from authoring.engine.postings import count
from scoring.engine.rubric import Path, Rubric


def harm_warnings(outcome: Outcome) -> list[str]:
    """The worst first. A group or evidence is named only if removing it gains more than removing a part of it."""
    gains: dict[Path, int] = {}
    warnings: dict[Path, str] = {}
    for path, name in _smallest_first(outcome.rubric):
        without = outcome.without(path)
        mended, broken = count(without.mended), count(without.broken)
        inside = [gain for inner, gain in gains.items() if inner[: len(path)] == path]
        if outcome.is_better(without) and mended - broken > max(inside, default=0):
            gains[path] = mended - broken
            warnings[path] = (
                f"In “{outcome.rubric.traits[int(path[1])].name}”, {name} does more harm than good: removing it would "
                f"mend {mended:,} of the scores and break {broken:,}."
            )
    return [warnings[path] for path in sorted(gains, key=gains.__getitem__, reverse=True)]


def _smallest_first(rubric: Rubric) -> Iterator[tuple[Path, str]]:
    for number, trait in enumerate(rubric.traits):
        for side, at, evidence in trait.evidence():
            path: Path = ("traits", number, side, at)
            kind = "negative evidence" if side == "negative_evidence" else "evidence"
            name = f"the {kind} “{evidence.name}”" if evidence.name else f"{kind} {at + 1}"
            for place, group in enumerate(evidence.equations):
                for index, rule in enumerate(group):
                    yield (*path, "equations", place, index), f"{rule} in {name}"
                yield (*path, "equations", place), f"{' or '.join(map(str, group))} in {name}"
            yield path, name
