"""What the matcher finds in a response."""

from collections.abc import Mapping
from typing import NamedTuple

from scoring.engine.parts.division import Division
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.final_answer import FinalAnswer
from scoring.engine.spans import Span

Matches = dict[int, list[Span]]
"""For each rule found, by its place in the matcher's list: where in the plain text."""


class Note:
    """Something to say about a stretch of the plain text."""

    def __init__(self, text: str, span: Span) -> None:
        self.text = text
        self.span = span


class Details(NamedTuple):
    """What there is to know besides, where rules have parts, placeholders or forms. Rules are given by number."""

    division: Division
    filled: dict[int, Rule]
    """The rules that have placeholders, filled in."""
    shown: dict[int, Rule]
    """The same for people, with the calculation that gave each value."""
    wrong_forms: dict[int, Note]
    """Where the right value is written in a way that the rule does not take."""
    lacks: dict[int, str]
    """Why a rule had nothing to look in, or could not be filled in."""
    possible: set[int]
    """The rules that are not met, but might be if the parts could be told apart."""


class Found:
    def __init__(
        self,
        matches: Matches,
        denied: dict[int, Span],
        details: Details | None = None,
        final: FinalAnswer | None = None,
    ) -> None:
        self.matches = matches
        self.denied = denied
        """For each rule that is there but denied: the words that deny it, with the match, in the plain text."""
        self.details = details
        self.final = final
        """The response's final answer, if a rule had need of it."""

    @property
    def filled(self) -> Mapping[int, Rule]:
        """Each rule that has placeholders, as it was filled in for this response."""
        return self.details.filled if self.details else {}
