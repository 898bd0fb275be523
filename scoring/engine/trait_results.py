"""What a rubric makes of the rules that were found: each trait, evidence and group found or not.

Each has its `line` of the explanation. What a response does not meet is shared with all others, line and all.
"""

from collections.abc import Iterable, Mapping

from scoring.engine.cache import BoundedCache
from scoring.engine.levels import level_reached, next_level, score_from_traits
from scoring.engine.points import Score
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rule_kinds import MathRule, Rule, ValueRule


class GroupResult:
    def __init__(
        self, place: int, rules: tuple[Rule, ...], numbers: list[int], wordings: list[str], found: bool
    ) -> None:
        self.place = place
        self.rules = rules
        self.numbers = numbers
        """The matcher's number for each rule."""
        self.wordings = wordings
        self.found = found
        self.label = f"[{', '.join(wordings)}]"
        self.line = f"    • Group {self.label} {_found(found)}"
        self.can_be_nearly_met = any(type(rule) in (MathRule, ValueRule) for rule in rules)


class EvidenceResult:
    def __init__(self, place: int, evidence: Evidence, is_negative: bool, groups: list[GroupResult]) -> None:
        self.place = place
        self.evidence = evidence
        self.is_negative = is_negative
        self.groups = groups
        self.name = evidence.name or str(place + 1)
        at_least = evidence.at_least
        self.needed = at_least or len(groups)
        self.found = sum(group.found for group in groups) >= self.needed
        kind = "Negative evidence" if is_negative else "Evidence"
        quorum = f" (needs {at_least} of {len(groups)} groups)" if at_least else ""
        self.line = f'  • {kind} "{self.name}" {_found(self.found)}{quorum}'


class TraitResult:
    def __init__(self, trait: Trait, evidence: list[EvidenceResult], adds_points: bool) -> None:
        self.trait = trait
        self.name = trait.name
        self.evidence = evidence
        self.adds_points = adds_points
        """It does not in a rubric with levels."""
        self.lacks_evidence = not any(piece.found and not piece.is_negative for piece in evidence)
        self.earned = not (self.lacks_evidence or any(piece.found and piece.is_negative for piece in evidence))
        self.points: Score = trait.points if self.earned and adds_points else 0
        outcome = f"scored {self.points}" if adds_points else "earned" if self.earned else "not earned"
        self.line = f'• Scorable Trait "{self.name}" {outcome}'

    @property
    def feedback(self) -> list[str]:
        """A misconception's own message takes the place of the trait's general one."""
        if self.earned:
            return [self.trait.feedback_if_earned]
        particular = [piece.evidence.feedback for piece in self.evidence if piece.is_negative and piece.found]
        return particular if any(particular) else [self.trait.feedback]


class RubricResult:
    """It depends only on which groups were found, so responses that find the same ones share it."""

    def __init__(self, rubric: Rubric, traits: list[TraitResult]) -> None:
        earned = {trait.name for trait in traits if trait.earned}
        messages = [message.strip() for trait in traits for message in trait.feedback if message]
        self.traits = traits
        self.score: Score = score_from_traits(rubric, earned)
        self.feedback = " ".join(filter(None, dict.fromkeys(messages))) if messages else ""
        self.has_levels = bool(traits) and not traits[0].adds_points
        self.level = level_reached(rubric, earned) if rubric.levels else None
        """The one that is reached."""
        self.next_level = next_level(rubric, earned) if rubric.levels else None
        self.is_raised = sum([trait.points for trait in traits]) < 0
        """Whether penalties would have taken it below the lowest score."""


class _EvidenceScorer:
    """Its groups have the bits from `first_bit` on."""

    def __init__(self, unmet: EvidenceResult, first_bit: int) -> None:
        self._unmet = unmet
        self._first_bit = first_bit
        self._own_bits = (1 << len(unmet.groups)) - 1
        self._results: BoundedCache[int, EvidenceResult] = BoundedCache(self._with_found, size=64)

    def result(self, groups_found: int) -> EvidenceResult:
        found = groups_found >> self._first_bit & self._own_bits
        return self._results[found] if found else self._unmet

    def _with_found(self, found: int) -> EvidenceResult:
        unmet = self._unmet
        groups = [
            GroupResult(group.place, group.rules, group.numbers, group.wordings, True) if found >> bit & 1 else group
            for bit, group in enumerate(unmet.groups)
        ]
        return EvidenceResult(unmet.place, unmet.evidence, unmet.is_negative, groups)


class TraitScorer:
    """Takes the rules found to a result. A set of groups is an integer with one bit for each."""

    def __init__(self, rubric: Rubric, numbers: Mapping[Rule, int]) -> None:
        self._rubric = rubric
        self._wordings = [str(rule) for rule in numbers]
        self._groups_of = [0] * len(numbers)
        """For each rule, the set of the groups that have it."""
        self._group_count = 0
        self._evidence_scorers = [self._scorers_of(trait, numbers) for trait in rubric.traits]
        self._results: BoundedCache[int, RubricResult] = BoundedCache(self._result, size=2000)

    def _scorers_of(self, trait: Trait, numbers: Mapping[Rule, int]) -> list[_EvidenceScorer]:
        scorers = []
        for side, place, evidence in trait.evidence():
            groups = [self._new_group(index, rules, numbers) for index, rules in enumerate(evidence.equations) if rules]
            if groups:
                unmet = EvidenceResult(place, evidence, side == "negative_evidence", groups)
                scorers.append(_EvidenceScorer(unmet, self._group_count - len(groups)))
        return scorers

    def _new_group(self, place: int, rules: tuple[Rule, ...], numbers: Mapping[Rule, int]) -> GroupResult:
        rule_numbers = [numbers[rule] for rule in rules]
        for number in rule_numbers:
            self._groups_of[number] |= 1 << self._group_count
        self._group_count += 1
        return GroupResult(place, rules, rule_numbers, [self._wordings[number] for number in rule_numbers], False)

    def rubric_result(self, rules_found: Iterable[int]) -> RubricResult:
        groups = 0
        for rule in rules_found:
            groups |= self._groups_of[rule]
        return self._results[groups]

    def _result(self, groups_found: int) -> RubricResult:
        rubric = self._rubric
        traits = [
            TraitResult(rubric.traits[place], [scorer.result(groups_found) for scorer in scorers], not rubric.levels)
            for place, scorers in enumerate(self._evidence_scorers)
        ]
        return RubricResult(rubric, traits)


def _found(found: bool) -> str:
    return "found" if found else "not found"
