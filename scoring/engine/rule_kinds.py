"""The kinds of rule, as a rubric file holds them."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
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

from scoring.engine.filling.placeholders import placeholders_in
from scoring.engine.parts.names import part_name

MAX_RULE_LENGTH = 500
MAX_TERMS = 5
MAX_WORDINGS = 20

RuleText = Annotated[str, Field(max_length=MAX_RULE_LENGTH)]
Term = Annotated[
    tuple[RuleText, ...],
    Field(max_length=MAX_WORDINGS),
    BeforeValidator(lambda term: term if isinstance(term, list | tuple) else [term]),
]
Name = Annotated[str, Field(max_length=200)]
PartName = Annotated[str, Field(max_length=20), AfterValidator(lambda name: part_name(name) or name.strip())]
Form = Literal["", "lowest_terms", "mixed_number", "simplest_mixed_number", "factored", "expanded"]
FORM_NAMES: dict[Form, str] = {
    "lowest_terms": "in lowest terms",
    "mixed_number": "as a mixed number",
    "simplest_mixed_number": "as a mixed number in lowest terms",
    "factored": "fully factored",
    "expanded": "expanded",
}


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
TaggedRule = Annotated[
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
