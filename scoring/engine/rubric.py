"""The rubric: rules in groups, groups in evidence, evidence in traits. This is also its file format."""

import hashlib
import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    SerializerFunctionWrapHandler,
    Tag,
    model_serializer,
    model_validator,
)

from scoring.engine.word_order.stored import WordOrder

FORMAT = 1
MAX_RULE_LENGTH = 500
MAX_RULES = 2000
MAX_POINTS = 100
MAX_TERMS = 5
MAX_WORDINGS = 20
SIDES = ("positive_evidence", "negative_evidence")

RuleText = Annotated[str, Field(max_length=MAX_RULE_LENGTH)]
Term = Annotated[
    tuple[RuleText, ...],
    Field(max_length=MAX_WORDINGS),
    BeforeValidator(lambda term: term if isinstance(term, list | tuple) else [term]),
]
Name = Annotated[str, Field(max_length=200)]
Message = Annotated[str, Field(max_length=2000)]


class RubricPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Locatable(RubricPart):
    final: bool = False
    """Whether it must hold of the final answer, and not just anywhere."""
    negated: bool = False
    """Whether it is met only where the student denies it. Otherwise it is met only where they do not."""

    @property
    def wording(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return "a denial of " * self.negated + self.wording + " as the final answer" * self.final


class MathRule(Locatable):
    math: RuleText

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: object) -> object:
        return data if isinstance(data, dict | MathRule) else {"math": data}

    @model_serializer(mode="wrap")
    def _as_text(self, serialize: SerializerFunctionWrapHandler) -> Any:
        return serialize(self) if self.final or self.negated else self.math

    @property
    def wording(self) -> str:
        return f'"{self.math}"'


class RegexRule(Locatable):
    regex: RuleText

    @property
    def wording(self) -> str:
        return f"pattern /{self.regex}/"


class PhraseRule(Locatable):
    phrase: RuleText
    exact: bool = False
    """Whether no misspelling is forgiven."""

    @property
    def wording(self) -> str:
        return f'phrase "{self.phrase}"' + " spelt correctly" * self.exact


class NearRule(Locatable):
    near: Annotated[tuple[RuleText, ...], Field(max_length=10)]
    within: Annotated[int, Field(ge=0, le=1000)] = 5

    @property
    def wording(self) -> str:
        return " then ".join(f'"{part}"' for part in self.near) + f" within {self.within} words"


class TogetherRule(Locatable):
    together: Annotated[tuple[Term, ...], Field(max_length=MAX_TERMS)]
    """Terms that must stand in one sentence, in any order. Each is a list of its wordings."""
    within: Annotated[int, Field(ge=0, le=1000)] = 6

    @property
    def wording(self) -> str:
        terms = (" or ".join(f'"{wording}"' for wording in term) for term in self.together)
        return " with ".join(terms) + f" within {self.within} words" * (len(self.together) > 1)


class ValueRule(Locatable):
    value: RuleText
    tolerance: Annotated[float, Field(ge=0)] = 0
    unit: Name = ""
    convert: bool = False
    """Whether the same quantity in other units counts."""

    @property
    def wording(self) -> str:
        tolerance = f" ± {self.tolerance:g}" if self.tolerance else ""
        return f"value {self.value}{tolerance} {self.unit}".rstrip() + (" in any unit" if self.convert else "")


class EquivalentRule(Locatable):
    equivalent: RuleText

    @property
    def wording(self) -> str:
        return f'anything equal to "{self.equivalent}"'


class MinWordsRule(RubricPart):
    min_words: Annotated[int, Field(ge=1)]

    def __str__(self) -> str:
        return f"at least {self.min_words} words"


RULE_KINDS = ("math", "regex", "phrase", "near", "together", "value", "equivalent", "min_words")


def rule_kind(rule: object) -> str | None:
    if isinstance(rule, str | int | float) and not isinstance(rule, bool):
        return "math"
    keys = rule if isinstance(rule, dict) else getattr(type(rule), "model_fields", ())
    return next((kind for kind in RULE_KINDS if kind in keys), None)


Rule = MathRule | RegexRule | PhraseRule | NearRule | TogetherRule | ValueRule | EquivalentRule | MinWordsRule
_TaggedRule = Annotated[
    Annotated[MathRule, Tag("math")]
    | Annotated[RegexRule, Tag("regex")]
    | Annotated[PhraseRule, Tag("phrase")]
    | Annotated[NearRule, Tag("near")]
    | Annotated[TogetherRule, Tag("together")]
    | Annotated[ValueRule, Tag("value")]
    | Annotated[EquivalentRule, Tag("equivalent")]
    | Annotated[MinWordsRule, Tag("min_words")],
    Discriminator(
        rule_kind,
        custom_error_type="rule_kind",
        custom_error_message=f"a rule is math in quotes, or an object with one of: {', '.join(RULE_KINDS)}",
    ),
]


class Evidence(RubricPart):
    name: Name = ""
    equations: tuple[tuple[_TaggedRule, ...], ...]
    """The groups, under the paper's name for them. Empty ones are ignored."""
    at_least: Annotated[int, Field(ge=1)] | None = None
    feedback: Message = ""
    """For the student, when this is negative evidence and is found."""


class Trait(RubricPart):
    name: Name
    points: Annotated[int, Field(ge=1, le=MAX_POINTS)] = 1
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


Path = tuple[str | int, ...]
"""The keys that lead to a part of a rubric's JSON."""


class RubricFile(RubricPart):
    """What all kinds of rubric share."""

    format: Literal[1] = 1

    def to_data(self) -> dict[str, Any]:
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}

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
    word_order: WordOrder | None = None
    """Fitted on the item's responses. Used only to recognise scrambled text and bare lists."""

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if sum(1 for _ in self.rules()) > MAX_RULES:
            raise ValueError(f"a rubric may have at most {MAX_RULES:,} rules")
        return self

    @property
    def max_score(self) -> int:
        return self.min_score + sum(trait.points for trait in self.traits)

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

    def rules(self) -> Iterator[tuple[Path, Rule]]:
        for trait_index, trait in enumerate(self.traits):
            for side, index, evidence in trait.evidence():
                for group_index, group in enumerate(evidence.equations):
                    for rule_index, rule in enumerate(group):
                        yield ("traits", trait_index, side, index, "equations", group_index, rule_index), rule


def _filled(evidence: Evidence) -> Evidence | None:
    groups = tuple(filter(None, (tuple(rule for rule in group if not _is_blank(rule)) for group in evidence.equations)))
    at_least = min(evidence.at_least, len(groups)) if evidence.at_least else None
    return evidence.model_copy(update={"equations": groups, "at_least": at_least}) if groups else None


def _is_blank(rule: Rule) -> bool:
    if isinstance(rule, MinWordsRule):
        return False
    if isinstance(rule, TogetherRule):
        return not "".join(map("".join, rule.together)).strip()
    return not ("".join(rule.near) if isinstance(rule, NearRule) else getattr(rule, str(rule_kind(rule)))).strip()
