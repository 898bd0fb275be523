"""Lists of guesses, where a response has parts or its numbers vary. The answers to several parts are no such list."""

from collections.abc import Mapping

from scoring.engine.cache import BoundedCache
from scoring.engine.flags import Flag
from scoring.engine.parts.memory import remembered
from scoring.engine.reading.reader import Reading
from scoring.engine.review_flags import FlagBasis, ReviewFlags, flag_basis
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.found import Details

_Basis = tuple[str, tuple[tuple[int, Rule], ...]]
"""The name of a part, or nothing for the whole response, and the rules that are filled in, by number."""


class PassageFlags:
    """Judges each part against its own rules: "7 or 12" is a guess in part a, even if 12 is the answer to part b."""

    def __init__(self, rubric: Rubric, numbers: Mapping[Rule, int]) -> None:
        self._rubric = rubric
        self._numbers = numbers
        self._flags: BoundedCache[_Basis, tuple[FlagBasis, ReviewFlags]] = BoundedCache(self._flags_for, size=256)

    def of(self, details: Details, flags: tuple[Flag, ...]) -> tuple[Flag, ...]:
        """`flags` are those of the response as a whole, of which only that for guesses is decided again."""
        passages = details.division.parts or {"": details.division.whole}
        filled = tuple(details.filled.items())
        is_guessing = any(
            # Flags for rules that are filled in must be made afresh, so that is done only where it can matter.
            self._is_guessing((part, ()), passage.reading) and self._is_guessing((part, filled), passage.reading)
            for part, passage in passages.items()
        )
        others = tuple(flag for flag in flags if flag != Flag.GUESSES)
        return (Flag.GUESSES, *others) if is_guessing else others

    def _is_guessing(self, basis: _Basis, reading: Reading) -> bool:
        of_flags, flags = self._flags[basis]
        return remembered((of_flags, reading), lambda: Flag.GUESSES in flags.of(reading))

    def _flags_for(self, basis: _Basis) -> tuple[FlagBasis, ReviewFlags]:
        part, filled = basis[0], dict(basis[1])

        def in_use(rule: Rule) -> Rule | None:
            if part and rule.part not in (part, ""):
                return None
            return filled.get(self._numbers[rule]) if rule.placeholders else rule

        rubric = self._rubric.with_rules(in_use)
        of_flags = flag_basis(rubric.model_copy(update={"prompts": {}}) if part else rubric)
        return of_flags, ReviewFlags(of_flags)
