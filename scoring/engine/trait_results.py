"""What a rubric makes of the rules that were found: each trait, evidence and group found or not."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from scoring.engine.cache import BoundedCache
from scoring.engine.levels import LevelResult, level_reached, next_level, score_from_traits
from scoring.engine.points import Score
from scoring.engine.rubric import Evidence, Level, Rubric, Rule, Trait


@dataclass(frozen=True)
class GroupResult:
    place: int
    rules: tuple[Rule, ...]
    numbers: tuple[int, ...]
    """The matcher's number for each rule."""
    found: bool

    @cached_property
    def label(self) -> str:
        return f"[{', '.join(self.wordings)}]"

    @cached_property
    def wordings(self) -> list[str]:
        return [str(rule) for rule in self.rules]


@dataclass(frozen=True)
class EvidenceResult:
    place: int
    evidence: Evidence
    is_negative: bool
    groups: tuple[GroupResult, ...]

    @property
    def needed(self) -> int:
        return self.evidence.at_least or len(self.groups)

    @property
    def found(self) -> bool:
        return sum(group.found for group in self.groups) >= self.needed

    @property
    def name(self) -> str:
        return self.evidence.name or str(self.place + 1)


@dataclass(frozen=True, eq=False)
class TraitResult:
    trait: Trait
    evidence: tuple[EvidenceResult, ...]
    adds_points: bool = True
    """It does not in a rubric with levels."""

    @cached_property
    def earned(self) -> bool:
        found = [evidence.is_negative for evidence in self.evidence if evidence.found]
        return bool(found) and not any(found)

    @property
    def points(self) -> Score:
        return self.trait.points if self.earned and self.adds_points else 0

    @property
    def lacks_evidence(self) -> bool:
        return not any(evidence.found and not evidence.is_negative for evidence in self.evidence)

    @property
    def feedback(self) -> list[str]:
        """A misconception's own message takes the place of the trait's general one."""
        if self.earned:
            return [self.trait.feedback_if_earned]
        particular = [each.evidence.feedback for each in self.evidence if each.is_negative and each.found]
        return particular if any(particular) else [self.trait.feedback]


@dataclass(frozen=True, eq=False)
class RubricResult:
    """It depends only on which groups were found, so responses that find the same ones share it."""

    score: Score
    traits: tuple[TraitResult, ...]
    feedback: str
    level: Level | None = None
    """The one that is reached."""
    next_level: LevelResult | None = None
    is_raised: bool = False
    """Whether penalties would have taken it below the lowest score."""

    @property
    def has_levels(self) -> bool:
        return not all(trait.adds_points for trait in self.traits)


class TraitScorer:
    """Takes the rules found to a result. A set of groups is an integer with one bit for each."""

    def __init__(self, rubric: Rubric, numbers: Mapping[Rule, int]) -> None:
        self._rubric = rubric
        self._numbers = numbers
        self._bits: dict[tuple[Rule, ...], int] = {}
        self._groups_of = [0] * len(numbers)
        for trait in rubric.traits:
            for *_, evidence in trait.evidence():
                for group in evidence.equations:
                    bit = self._bits.setdefault(group, 1 << len(self._bits))
                    for rule in group:
                        self._groups_of[numbers[rule]] |= bit
        self._results = BoundedCache(self._result, size=2000)
        self._traits: BoundedCache[tuple[int, int], TraitResult] = BoundedCache(self._trait, size=2000)
        self._trait_groups = [
            sum({self._bits[group] for *_, evidence in trait.evidence() for group in evidence.equations})
            for trait in rubric.traits
        ]

    def rubric_result(self, rules_found: Iterable[int]) -> RubricResult:
        groups = 0
        for rule in rules_found:
            groups |= self._groups_of[rule]
        return self._results[groups]

    def _result(self, found: int) -> RubricResult:
        traits = tuple(self._traits[place, found & own] for place, own in enumerate(self._trait_groups))
        messages = dict.fromkeys(message.strip() for trait in traits for message in trait.feedback)
        rubric, earned = self._rubric, {trait.trait.name for trait in traits if trait.earned}
        return RubricResult(
            score_from_traits(rubric, earned),
            traits,
            " ".join(filter(None, messages)),
            level_reached(rubric, earned),
            next_level(rubric, earned),
            is_raised=sum(trait.points for trait in traits) < 0,
        )

    def _trait(self, key: tuple[int, int]) -> TraitResult:
        trait, found = self._rubric.traits[key[0]], key[1]
        evidence_results = []
        for side, place, evidence in trait.evidence():
            groups = tuple(
                GroupResult(index, rules, tuple(self._numbers[rule] for rule in rules), bool(found & self._bits[rules]))
                for index, rules in enumerate(evidence.equations)
                if rules
            )
            if groups:
                evidence_results.append(EvidenceResult(place, evidence, side == "negative_evidence", groups))
        return TraitResult(trait, tuple(evidence_results), adds_points=not self._rubric.levels)
