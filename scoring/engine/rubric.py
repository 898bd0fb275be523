"""The rubric: rules in groups, groups in evidence, evidence in traits. This is also its file format."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, GetPydanticSchema, PlainSerializer, model_validator

from scoring.engine.filling.placeholders import placeholders_in
from scoring.engine.parts.names import in_order, part_in_column
from scoring.engine.points import Score, as_score, checked_score, step_of
from scoring.engine.rule_kinds import MinWordsRule, Name, RubricPart, Rule, TaggedRule
from scoring.engine.word_order.stored import WordOrder

FORMAT = 2
"""The latest. A rubric that needs nothing of it is written in format 1, which earlier releases read."""
MAX_RULES = 2000
MAX_POINTS = 100
MAX_LEVELS = 100
SIDES = ("positive_evidence", "negative_evidence")

Message = Annotated[str, Field(max_length=2000)]


def _within_points(points: Score) -> Score:
    if abs(points) > MAX_POINTS:
        raise ValueError(f"it must be from -{MAX_POINTS} to {MAX_POINTS}")
    return points


BoundedPoints = Annotated[
    Score,
    GetPydanticSchema(lambda _, schema_of: schema_of(float)),  # A union would report each problem twice.
    AfterValidator(checked_score),
    AfterValidator(_within_points),
    PlainSerializer(as_score),
]


class Evidence(RubricPart):
    name: Name = ""
    equations: tuple[tuple[TaggedRule, ...], ...]
    """The groups, under the paper's name for them. Empty ones are ignored."""
    at_least: Annotated[int, Field(ge=1)] | None = None
    feedback: Message = ""
    """For the student, when this is negative evidence and is found."""


class Trait(RubricPart):
    name: Name
    points: BoundedPoints = 1
    """A penalty is negative. A rubric with levels adds no points."""
    positive_evidence: tuple[Evidence, ...] = ()
    negative_evidence: tuple[Evidence, ...] = ()
    feedback: Message = ""
    """For the student who misses this trait."""
    feedback_if_earned: Message = ""

    def evidence(self) -> Iterator[tuple[str, int, Evidence]]:
        """Each with its side, "positive_evidence" or "negative_evidence", and its place there."""
        for side in SIDES:
            for index, evidence in enumerate(getattr(self, side)):
                yield side, index, evidence


class Level(RubricPart):
    score: BoundedPoints
    descriptor: Message = ""
    traits: Annotated[tuple[Name, ...], Field(max_length=MAX_RULES)] = ()
    """By name. All must be earned, or `at_least` that many."""
    at_least: Annotated[int, Field(ge=1)] | None = None
    unless: Annotated[tuple[Name, ...], Field(max_length=MAX_RULES)] = ()
    """The traits of which none may be earned."""

    @property
    def needed(self) -> int:
        return self.at_least or len(self.traits)


Path = tuple[str | int, ...]
"""The keys that lead to a part of a rubric's JSON."""


class RubricFile(RubricPart):
    """What all kinds of rubric share."""

    format: Annotated[Literal[1, 2], AfterValidator(lambda stated: 1)] = 1
    """What a file states is checked and forgotten: `format_needed` is what is written."""

    @property
    def format_needed(self) -> int:
        return 1

    def to_data(self) -> dict[str, Any]:
        return {"format": self.format_needed, **self.model_dump(mode="json", exclude_defaults=True)}

    def to_json(self) -> str:
        return json.dumps(self.to_data(), indent=2, ensure_ascii=False) + "\n"

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_data(), sort_keys=True).encode()).hexdigest()


class Rubric(RubricFile):
    kind: Literal["math"] = "math"
    min_score: Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)] = 0
    prompts: dict[str, Annotated[str, Field(max_length=20_000)]] = {}
    """By language. Used only to recognise a response that copies its prompt."""
    traits: tuple[Trait, ...]
    levels: Annotated[tuple[Level, ...], Field(max_length=MAX_LEVELS)] = ()
    """If there are any, the score is that of the highest that holds."""
    word_order: WordOrder | None = None
    """Fitted on the item's responses. Used only to recognise scrambled text and bare lists."""

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if sum(1 for _ in self.rules()) > MAX_RULES:
            raise ValueError(f"a rubric may have at most {MAX_RULES:,} rules")
        return self

    @property
    def max_score(self) -> Score:
        if self.levels:
            return max(self.min_score, *(level.score for level in self.levels))
        return as_score(self.min_score + sum(max(trait.points, 0) for trait in self.traits))

    @property
    def has_penalties(self) -> bool:
        return not self.levels and any(trait.points < 0 for trait in self.traits)

    @property
    def step(self) -> Score:
        """The largest of 1, 0.5 and 0.25 of which all its scores are multiples."""
        return step_of([level.score for level in self.levels] or [trait.points for trait in self.traits])

    @property
    def format_needed(self) -> int:
        has_whole_points = all(trait.points >= 1 and trait.points % 1 == 0 for trait in self.traits)
        return 1 if has_whole_points and not self.levels and all(rule.is_plain for _, rule in self.rules()) else 2

    @property
    def placeholders(self) -> tuple[str, ...]:
        """The keys of those in its rules."""
        return tuple(placeholders_in(text for _, rule in self.rules() for text in rule.texts))

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the parts in which its rules look, or whose answers they use."""
        return parts_named(rule for _, rule in self.rules())

    @property
    def only_language(self) -> str | None:
        """It has none: its rules hold in every language."""
        return None

    @property
    def earlier_column(self) -> str:
        """It keeps no earlier credit."""
        return ""

    def without_blanks(self) -> Self:
        """Without what an author added and never filled in. The editor leaves that out of its figures too."""
        traits = (
            trait.model_copy(update={side: tuple(filter(None, map(_filled, getattr(trait, side)))) for side in SIDES})
            for trait in self.traits
        )
        return self.model_copy(update={"traits": tuple(traits)})

    def with_rules(self, change: Callable[[Rule], Rule | None]) -> Self:
        """With each rule changed, or left out where `change` gives None."""

        def changed(evidence: Evidence) -> Evidence:
            groups = tuple(tuple(filter(None, map(change, group))) for group in evidence.equations)
            return evidence.model_copy(update={"equations": groups})

        traits = (
            trait.model_copy(update={side: tuple(map(changed, getattr(trait, side))) for side in SIDES})
            for trait in self.traits
        )
        return self.model_copy(update={"traits": tuple(traits)})

    def rules(self) -> Iterator[tuple[Path, Rule]]:
        for trait_index, trait in enumerate(self.traits):
            for side, index, evidence in trait.evidence():
                for group_index, group in enumerate(evidence.equations):
                    for rule_index, rule in enumerate(group):
                        yield ("traits", trait_index, side, index, "equations", group_index, rule_index), rule


def parts_named(rules: Iterable[Rule]) -> tuple[str, ...]:
    """The names of the parts in which some rules look, or whose answers they use, in their order."""
    names = {name for rule in rules for name in (rule.part, *map(part_in_column, rule.placeholders)) if name}
    return in_order(names)


def _filled(evidence: Evidence) -> Evidence | None:
    groups = tuple(filter(None, (tuple(rule for rule in group if not _is_blank(rule)) for group in evidence.equations)))
    at_least = min(evidence.at_least, len(groups)) if evidence.at_least else None
    return evidence.model_copy(update={"equations": groups, "at_least": at_least}) if groups else None


def _is_blank(rule: Rule) -> bool:
    return not isinstance(rule, MinWordsRule) and not "".join(rule.texts).strip()
