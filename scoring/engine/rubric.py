"""The rubric: rules in groups, groups in evidence, evidence in traits. This is also its file format."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    Tag,
    model_serializer,
    model_validator,
)

from scoring.engine.filling.placeholders import placeholders_in
from scoring.engine.parts.names import in_order, part_in_column, part_name
from scoring.engine.points import Score, as_score, checked_score, step_of
from scoring.engine.word_order.stored import WordOrder

FORMAT = 2
"""The latest. A rubric that needs nothing of it is written in format 1, which earlier releases read."""
MAX_RULE_LENGTH = 500
MAX_RULES = 2000
MAX_POINTS = 100
MAX_LEVELS = 100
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
PartName = Annotated[str, Field(max_length=20), AfterValidator(lambda name: part_name(name) or name.strip())]
Form = Literal["", "lowest_terms", "mixed_number", "simplest_mixed_number", "factored", "expanded"]
FORM_NAMES: dict[Form, str] = {
    "lowest_terms": "in lowest terms",
    "mixed_number": "as a mixed number",
    "simplest_mixed_number": "as a mixed number in lowest terms",
    "factored": "fully factored",
    "expanded": "expanded",
}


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


class RubricPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class BaseRule(RubricPart):
    text_key: ClassVar[str] = ""
    """The field that holds its text."""

    part: PartName = ""
    """The one part of the response in which it looks, such as "a"."""

    @property
    def wording(self) -> str:
        raise NotImplementedError

    @property
    def texts(self) -> tuple[str, ...]:
        """Its math, words or pattern."""
        return (getattr(self, self.text_key),) if self.text_key else ()

    def with_texts(self, change: Callable[[str], str]) -> Self:
        """A copy in which each of its `texts` is changed."""
        if not self.text_key:
            return self
        return self.model_copy(update={self.text_key: _changed(getattr(self, self.text_key), change)})

    @property
    def placeholders(self) -> list[str]:
        """The keys of those in its texts, such as "price" and "part_a"."""
        return placeholders_in(self.texts)

    @property
    def form_wording(self) -> str:
        """What it asks of the way in which the answer is written, if anything."""
        return ""

    @property
    def is_plain(self) -> bool:
        """Whether it has no part, no placeholder and no form."""
        return not (self.part or self.form_wording or self.placeholders)

    def __str__(self) -> str:
        return self.wording + f" in part {self.part}" * bool(self.part)


def _changed(texts: Any, change: Callable[[str], str]) -> Any:
    return change(texts) if isinstance(texts, str) else tuple(_changed(text, change) for text in texts)


class Locatable(BaseRule):
    final: bool = False
    """Whether it must hold of the final answer, and not just anywhere."""
    negated: bool = False
    """Whether it is met only where the student denies it. Otherwise it is met only where they do not."""

    def __str__(self) -> str:
        words = ("a denial of" * self.negated, self.wording, self.form_wording, "as the final answer" * self.final)
        return " ".join(filter(None, words)) + f" in part {self.part}" * bool(self.part)


class MathematicalRule(Locatable):
    true_steps: bool = False
    """Whether every step that the student wrote, in its part if it has one, must be true."""

    @property
    def form_wording(self) -> str:
        return "with every step true" * self.true_steps


class EqualityRule(MathematicalRule):
    """It takes an answer in any form, unless it asks for one."""

    form: Form = ""

    @property
    def form_wording(self) -> str:
        return " ".join(filter(None, (FORM_NAMES.get(self.form), super().form_wording)))


class MathRule(MathematicalRule):
    text_key = "math"

    math: RuleText

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: object) -> object:
        return data if isinstance(data, dict | MathRule) else {"math": data}

    @model_serializer(mode="wrap")
    def _as_text(self, serialize: SerializerFunctionWrapHandler) -> Any:
        return serialize(self) if self.final or self.negated or self.part or self.true_steps else self.math

    @property
    def wording(self) -> str:
        return f'"{self.math}"'


class RegexRule(Locatable):
    text_key = "regex"

    regex: RuleText

    @property
    def wording(self) -> str:
        return f"pattern /{self.regex}/"


class PhraseRule(Locatable):
    text_key = "phrase"

    phrase: RuleText
    exact: bool = False
    """Whether no misspelling is forgiven."""

    @property
    def wording(self) -> str:
        return f'phrase "{self.phrase}"' + " spelt correctly" * self.exact


class NearRule(Locatable):
    text_key = "near"

    near: Annotated[tuple[RuleText, ...], Field(max_length=10)]
    within: Annotated[int, Field(ge=0, le=1000)] = 5

    @property
    def texts(self) -> tuple[str, ...]:
        return self.near

    @property
    def wording(self) -> str:
        return " then ".join(f'"{part}"' for part in self.near) + f" within {self.within} words"


class TogetherRule(Locatable):
    text_key = "together"

    together: Annotated[tuple[Term, ...], Field(max_length=MAX_TERMS)]
    """Terms that must stand in one sentence, in any order. Each is a list of its wordings."""
    within: Annotated[int, Field(ge=0, le=1000)] = 6

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(wording for term in self.together for wording in term)

    @property
    def wording(self) -> str:
        terms = (" or ".join(f'"{wording}"' for wording in term) for term in self.together)
        return " with ".join(terms) + f" within {self.within} words" * (len(self.together) > 1)


class ValueRule(EqualityRule):
    text_key = "value"

    value: RuleText
    tolerance: Annotated[float, Field(ge=0)] = 0
    unit: Name = ""
    convert: bool = False
    """Whether the same quantity in other units counts."""
    decimal_places: Annotated[int, Field(ge=0, le=12)] | None = None
    significant_figures: Annotated[int, Field(ge=1, le=12)] | None = None

    @property
    def form_wording(self) -> str:
        counts = {"decimal place": self.decimal_places, "significant figure": self.significant_figures}
        roundings = [f"to {count} {name}{'s' * (count != 1)}" for name, count in counts.items() if count is not None]
        return " ".join(filter(None, (*roundings, super().form_wording)))

    @property
    def wording(self) -> str:
        tolerance = f" ± {self.tolerance:g}" if self.tolerance else ""
        return f"value {self.value}{tolerance} {self.unit}".rstrip() + (" in any unit" if self.convert else "")


class EquivalentRule(EqualityRule):
    text_key = "equivalent"

    equivalent: RuleText

    @property
    def wording(self) -> str:
        return f'anything equal to "{self.equivalent}"'


class MinWordsRule(BaseRule):
    min_words: Annotated[int, Field(ge=1)]

    @property
    def wording(self) -> str:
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
