"""What is stored of a rubric's result. It has no Django, so that the processes of a pool can work it out."""

import json
from functools import cached_property
from typing import NamedTuple

from scoring.db.compression import compressed
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyResult, AnyRubric, AnyScorer, make_scorer
from scoring.engine.points import Score

StoredValues = tuple[Score | None, str, str, bool, bytes, str]
"""`MachineValues` as the database takes them."""


class MachineValues(NamedTuple):
    """The fields of a `MachineScore` that come from its result, in their order."""

    score: Score | None
    traits: dict[str, int]
    flag: str
    is_rescued: bool
    explanation: str
    feedback: str

    def as_stored(self) -> StoredValues:
        traits, explanation = json.dumps(self.traits), compressed(self.explanation)
        return self.score, traits, self.flag, self.is_rescued, explanation, self.feedback


def machine_values(result: AnyResult, explanation: str) -> MachineValues:
    """What is stored of a result. The text of its explanation takes time to make, so a caller may have it already."""
    return MachineValues(result.score, result.traits, result.flag, result.is_rescued, explanation, result.feedback)


class ValuesScorer:
    """Gives what to store for each answer of a batch. Each process that is sent it makes its own scorer."""

    def __init__(self, rubric: AnyRubric) -> None:
        self._rubric = rubric

    @cached_property
    def _scorer(self) -> AnyScorer:
        return make_scorer(self._rubric)

    def __call__(self, answers: list[Answer]) -> list[StoredValues]:
        results = self._scorer.score_answers(answers)
        return [machine_values(result, result.explanation_text).as_stored() for result in results]
