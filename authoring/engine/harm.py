"""Tells in words which parts of a rubric do more harm than good."""

from collections.abc import Iterator

from authoring.engine.outcome import Outcome
from authoring.engine.postings import count
from scoring.engine.rubric import Path, Rubric


def harm_warnings(outcome: Outcome) -> list[str]:
    """A group or evidence is named only if nothing inside it is."""
    warnings: dict[Path, str] = {}
    for path, name in _smallest_first(outcome.rubric):
        if not any(inner[: len(path)] == path for inner in warnings) and outcome.is_better(
            without := outcome.without(path)
        ):
            warnings[path] = (
                f"In “{outcome.rubric.traits[int(path[1])].name}”, {name} does more harm than good: removing it would "
                f"mend {count(without.mended):,} of the scores and break {count(without.broken):,}."
            )
    return list(warnings.values())


def _smallest_first(rubric: Rubric) -> Iterator[tuple[Path, str]]:
    yield from ((path, str(rule)) for path, rule in rubric.rules())
    for number, trait in enumerate(rubric.traits):
        for side, at, evidence in trait.evidence():
            path: Path = ("traits", number, side, at)
            for place, group in enumerate(evidence.equations):
                yield (*path, "equations", place), " or ".join(map(str, group))
            kind = "negative evidence" if side == "negative_evidence" else "evidence"
            yield path, f"the {kind} “{evidence.name}”" if evidence.name else f"{kind} {at + 1}"
