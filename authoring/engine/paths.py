"""Paths to a rubric's parts, as pages write them and as people read them."""

from scoring.engine.parts.names import part_name
from scoring.engine.rubric import Path, Rubric
from scoring.engine.rule_kinds import Rule

TRAIT, EVIDENCE, GROUP, RULE = 2, 4, 6, 7
"""The length of the path of each kind of part."""


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def parse_path(text: str) -> Path:
    return tuple(int(key) if key.isdecimal() and len(key) < 9 else key for key in text.split(".") if key)


def containers(rubric: Rubric) -> list[Path]:
    """Every trait, evidence, group and level."""
    paths: list[Path] = []
    for number, trait in enumerate(rubric.traits):
        paths.append(("traits", number))
        for side, at, evidence in trait.evidence():
            paths.append(("traits", number, side, at))
            paths += [("traits", number, side, at, "equations", place) for place in range(len(evidence.equations))]
    return paths + [("levels", number) for number in range(len(rubric.levels))]


def places_in(rubric: Rubric) -> dict[Path, str]:
    """Where a rule can go, in words: into a group, or as a new group, evidence or negative evidence."""
    joining: dict[Path, str] = {}
    founding: dict[Path, str] = {}
    for number, trait in enumerate(rubric.traits):
        for side, at, evidence in trait.evidence():
            groups: Path = ("traits", number, side, at, "equations")
            kind = "unless" if side == "negative_evidence" else "evidence"
            name = f"{trait.name} › {kind} " + (f"“{evidence.name}”" if evidence.name else str(at + 1))
            for place in range(len(evidence.equations)):
                joining[*groups, place] = f"{name} › group {place + 1}" if len(evidence.equations) > 1 else name
            founding[*groups, len(evidence.equations)] = f"{name} › a new group, needed as well"
        founding["traits", number, "positive_evidence", len(trait.positive_evidence)] = f"{trait.name} › new evidence"
        founding["traits", number, "negative_evidence", len(trait.negative_evidence)] = f"{trait.name} › a new “unless”"
    return joining | founding


def for_place(rule: Rule, place: Path, rubric: Rubric) -> Rule:
    """Make a new rule look in the part of the response in which all the rules around its place look."""
    for length in (GROUP, EVIDENCE, TRAIT):
        if parts := {other.part for path, other in rubric.rules() if path[:length] == place[:length]}:
            return rule.model_copy(update={"part": part_name(parts.pop()) or ""}) if len(parts) == 1 else rule
    return rule
