"""What a rubric makes of the rules that were found: each trait, evidence and group found or not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scoring.engine.cache import BoundedCache
from scoring.engine.levels import LevelResult, level_reached, next_level, score_from_traits
from scoring.engine.points import Score
from scoring.engine.rubric import Evidence, Level, Rubric, Trait
from scoring.engine.rule_kinds import Rule


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class EvidenceResult:
    place: int
    evidence: Evidence
    is_negative: bool
    groups: tuple[GroupResult, ...]

    @property
    def needed(self) -> int:
        return self.evidence.at_least or len(self.groups)

    @cached_property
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

    @cached_property
    def found_groups(self) -> list[tuple[EvidenceResult, GroupResult]]:
        return [(evidence, group) for evidence in self.evidence for group in evidence.groups if group.found]

    @cached_property
    def lacks_evidence(self) -> bool:
        return not any(evidence.found and not evidence.is_negative for evidence in self.evidence)

    @cached_property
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
        return bool(self.traits) and not self.traits[0].adds_points


class TraitScorer:
    """Takes the rules found to a result. A set of groups is an integer with one bit for each.

    Responses share the result of each group, evidence and trait in which they find the same, and so its wording too.
    """

    def __init__(self, rubric: Rubric, numbers: Mapping[Rule, int]) -> None:
        self._rubric = rubric
        self._groups_of = [0] * len(numbers)
        self._bits: dict[GroupResult, int] = {}
        self._unmet = [self._unmet_evidence(trait, numbers) for trait in rubric.traits]
        """For each trait, its evidence with nothing found, and the set of that evidence's groups."""
        self._met = {group: replace(group, found=True) for group in self._bits}
        self._trait_groups = [sum(groups for _, groups in unmet) for unmet in self._unmet]
        self._results = BoundedCache(self._result, size=2000)
        self._traits: BoundedCache[tuple[int, int], TraitResult] = BoundedCache(self._trait, size=2000)
        self._evidence: BoundedCache[tuple[EvidenceResult, int], EvidenceResult] = BoundedCache(self._with_found, 4000)

    def _unmet_evidence(self, trait: Trait, numbers: Mapping[Rule, int]) -> Sequence[tuple[EvidenceResult, int]]:
        unmet = []
        for side, place, evidence in trait.evidence():
            groups = tuple(
                GroupResult(index, rules, tuple(numbers[rule] for rule in rules), found=False)
                for index, rules in enumerate(evidence.equations)
                if rules
            )
            for group in groups:
                self._bits[group] = 1 << len(self._bits)
                for number in group.numbers:
                    self._groups_of[number] |= self._bits[group]
            if groups:
                result = EvidenceResult(place, evidence, side == "negative_evidence", groups)
                unmet.append((result, sum(self._bits[group] for group in groups)))
        return unmet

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
        place, found = key
        evidence = tuple([self._evidence[unmet, found & groups] for unmet, groups in self._unmet[place]])
        return TraitResult(self._rubric.traits[place], evidence, adds_points=not self._rubric.levels)

    def _with_found(self, key: tuple[EvidenceResult, int]) -> EvidenceResult:
        unmet, found = key
        groups = tuple([self._met[group] if found & self._bits[group] else group for group in unmet.groups])
        return EvidenceResult(unmet.place, unmet.evidence, unmet.is_negative, groups)
