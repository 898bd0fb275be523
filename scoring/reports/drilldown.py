"""The responses behind one cell of a report."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.http import urlencode

from scoring.engine.evaluation.cases import Case
from scoring.engine.evaluation.review_curve import sent_first
from scoring.engine.points import Score

UNSCORED = "none"
KINDS = {
    "errors": "where the rubric and people differ",
    "double": "scored twice",
    "compared": "with a score from both",
    "failed": "that the rubric could not score, rated or not",
}


class Selection(NamedTuple):
    """With a `trait`, the two scores are that trait's."""

    human: Score | None = None
    machine: str = ""
    """A score, or `UNSCORED`."""
    trait: str = ""
    column: str = ""
    group: str = ""
    sent: int | None = None
    """The percentage that would go to raters first."""
    kind: str = ""

    def among(self, cases: Sequence[Case]) -> list[Case]:
        """Disagreements come first, as they are what people look for."""
        if self.sent is not None:
            return sent_first(cases, self.sent)
        return sorted(filter(self._holds, cases), key=lambda case: case.human in (None, case.machine))

    def _holds(self, case: Case) -> bool:
        human, machine = case.traits.get(self.trait, (None, None)) if self.trait else (case.human, case.machine)
        is_of_kind = {
            "": human is not None,
            "errors": human is not None and human != machine,
            "double": human is not None and case.pair is not None,
            "compared": human is not None and machine is not None,
            "failed": machine is None,
        }
        return (
            is_of_kind[self.kind]
            and self.human in (None, human)
            and self.machine in ("", UNSCORED if machine is None else str(machine))
            and (not self.column or case.groups.get(self.column) == self.group)
        )

    @property
    def description(self) -> str:
        parts = [
            self.trait and f"trait “{self.trait}”",
            self.human is not None and f"people gave {self.human}",
            self.machine and f"the rubric gave {'no score' if self.machine == UNSCORED else self.machine}",
            self.column and f"{self.column} is {self.group or 'not given'}",
            self.sent is not None and f"the first {self.sent}% to send to raters",
            KINDS.get(self.kind),
        ]
        return "; ".join(part for part in parts if part) or "all with a human score"


class CellLinks(NamedTuple):
    """Makes the address of a cell's responses. A report that is read offline has none."""

    base: str = ""
    options: str = ""
    """The report's own query, for the way back."""

    def to(self, **selection: Any) -> str:
        return f"{self.base}?{urlencode(selection)}&{self.options}" if self.base else ""
