"""The rubric of a highlighting item, or of any item with reference answers. This is also its file format."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, GetPydanticSchema, PlainSerializer, field_validator

from scoring.engine.flags import MAX_CHARACTERS, Flag
from scoring.engine.points import Score, as_score, checked_score, step_of
from scoring.engine.reading.language import language_tag
from scoring.engine.rubric import MAX_POINTS, RubricFile, Trait
from scoring.engine.rule_kinds import Name, RubricPart, RuleText
from scoring.engine.sequences.symbols import Keep, Symbols
from scoring.engine.sequences.words.guard_words import GuardWords, guard_words
from scoring.engine.text import shortened

MOST_REFERENCES = 5000
MOST_SPANS = 200
Guard = Literal["number", "negation", "other_word", "elsewhere", "whole_passage", "piece"]
"""Each has the name of the flag that it raises."""


def _known_tag(written: str) -> str:
    tag = language_tag(written) if written.strip() else None
    if tag is None:
        raise ValueError(f'"{shortened(written)}" is no language. Use a code such as fr-CA.')
    return tag


GivenScore = Annotated[
    Score,
    GetPydanticSchema(lambda _, schema_of: schema_of(Annotated[float, Field(ge=-MAX_POINTS, le=2 * MAX_POINTS)])),
    AfterValidator(checked_score),
    PlainSerializer(as_score),
]
Tolerance = Annotated[float, Field(ge=0, le=1)] | None
Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Spans = Annotated[tuple[tuple[int, int], ...], Field(max_length=MOST_SPANS)]
"""In code points, each end exclusive."""


class ScoringRule(RubricPart):
    score: GivenScore
    when: RuleText


class LanguageSettings(RubricPart):
    """What belongs to one language."""

    stimulus: Text = ""
    minimum: Spans = ()
    """The pieces that `match(1)`, … name."""
    maximum: Spans = ()
    """All else is `mismatch`. Without it, the minimum pieces are the maximum."""
    forbidden: Spans = ()
    """The regions that `mismatch(1)`, … name."""
    tolerance: Tolerance = None
    negations: Annotated[tuple[Name, ...], Field(max_length=200)] = ()
    """Beside those that the guard knows."""

    @property
    def pieces(self) -> list[str]:
        return [self.stimulus[start:end] for start, end in self.minimum]


class Reference(RubricPart):
    """A true response. With the lowest score it is a known wrong one, and what is nearest to it is not rescued."""

    response: Text = ""
    score: GivenScore = 1
    language: Annotated[str, AfterValidator(lambda written: written and _known_tag(written))] = ""
    """Without one, it holds for all."""
    spans: Spans = ()
    seen: Annotated[int, Field(ge=0)] = 0
    """How many responses it was taken from on publishing. 0 if an author gave it."""

    @property
    def is_seen(self) -> bool:
        return self.seen > 0


class SequenceRubric(RubricFile):
    kind: Literal["highlight", "reference"]
    min_score: Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)] = 0
    rules: Annotated[tuple[ScoringRule, ...], Field(max_length=50)] = ()
    languages: Annotated[dict[str, LanguageSettings], Field(max_length=200)] = {}
    symbols: Symbols = Symbols.GRAPHEMES
    keep: tuple[Keep, ...] = ()
    tolerance: Tolerance = None
    """For the languages that have none of their own. With neither, nothing is rescued."""
    guards_off: tuple[Guard, ...] = ()
    raise_partial: bool = False
    """Whether a response that has some credit is rescued to more. If not, it is flagged."""
    extra_words: bool = False
    """Whether a reference answer may stand among other words."""
    earlier_column: Name = ""
    """The column of earlier automatic scores. Credit there is kept, and such responses are true ones."""
    use_human_scores: bool = False
    """Whether the development responses to which people gave credit are true ones."""
    references: Annotated[tuple[Reference, ...], Field(max_length=MOST_REFERENCES)] = ()

    @field_validator("languages")
    @classmethod
    def _by_tag(cls, written: dict[str, LanguageSettings]) -> dict[str, LanguageSettings]:
        """In order, because a database may store keys in any."""
        tags = [_known_tag(name) for name in written]
        if repeated := next((tag for tag in tags if tags.count(tag) > 1), None):
            raise ValueError(f"the language {repeated} is there twice")
        return dict(sorted(zip(tags, written.values(), strict=True), key=lambda entry: entry[0]))

    @property
    def is_highlight(self) -> bool:
        return self.kind == "highlight"

    @property
    def scores(self) -> set[Score]:
        """Those that its rules and references give, and the lowest."""
        return {self.min_score, *(rule.score for rule in self.rules_in_use), *(true.score for true in self.references)}

    @property
    def max_score(self) -> Score:
        return max(self.scores)

    @property
    def step(self) -> Score:
        """The largest of 1, 0.5 and 0.25 of which all its scores are multiples."""
        return step_of(self.scores)

    @property
    def format_needed(self) -> int:
        return 1 if self.step == step_of(rule.score for rule in self.rules) == 1 else 2

    @property
    def traits(self) -> tuple[Trait, ...]:
        """It has none: it scores a response as a whole."""
        return ()

    @property
    def rules_in_use(self) -> tuple[ScoringRule, ...]:
        """A draft keeps its rules while its author tries reference answers instead."""
        return self.rules if self.is_highlight else ()

    @property
    def takes_seen(self) -> bool:
        return bool(self.earlier_column or self.use_human_scores)

    @property
    def only_language(self) -> str | None:
        """If it has just one, a response that names no language is in that."""
        tags = {*self.languages, *(reference.language for reference in self.references)} - {""}
        return tags.pop() if len(tags) == 1 else None

    def without_blanks(self) -> Self:
        """Without what an author added and never filled in."""
        references = tuple(each for each in self.references if each.response.strip() or each.spans)
        return self.changed(rules=self.rules_in_use, references=references)

    def guards(self, flag: Flag) -> bool:
        return flag.value not in self.guards_off and self.symbols is not Symbols.ACTIONS

    def settings_language(self, language: str) -> str | None:
        return settings_language(language, list(self.languages))

    def guard_words(self, language: str) -> GuardWords:
        tag = self.settings_language(language)
        return guard_words(language, self.languages[tag].negations if tag else ())

    def tolerance_tag(self, language: str) -> str:
        """Under which that language would have a tolerance of its own."""
        return self.settings_language(language) or language

    def tolerance_for(self, language: str) -> float | None:
        tag = self.settings_language(language)
        own = self.languages[tag].tolerance if tag else None
        return self.tolerance if own is None else own

    def with_tolerances(self, item: float | None, by_language: dict[str, float] | None = None) -> Self:
        """Replaces all that it has."""
        own = by_language or {}
        language_settings = {tag: LanguageSettings() for tag in own} | self.languages
        languages = {
            tag: each.model_copy(update={"tolerance": own.get(tag)}) for tag, each in sorted(language_settings.items())
        }
        return self.changed(tolerance=item, languages=languages)

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


def settings_language(language: str, tags: list[str]) -> str | None:
    """fr-CA takes fr if it has none of its own, and fr takes the only variant there is. fr-CA never takes fr-FR."""
    parts = language.split("-")
    for length in range(len(parts), 0, -1):
        if (tag := "-".join(parts[:length])) in tags:
            return tag
    variants = [tag for tag in tags if tag.startswith(f"{language}-")]
    return variants[0] if len(variants) == 1 else None
