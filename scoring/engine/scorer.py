"""Scores responses against a rubric."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from scoring.engine.answer import Answer
from scoring.engine.explanation import Explanation
from scoring.engine.explanation_data import ExplanationPayload, marks_in, text_alone
from scoring.engine.flags import WITHHOLDING, Flag, UnscorableError
from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.reader import Reading, read_many
from scoring.engine.remarks import Remarks
from scoring.engine.review_flags import ReviewFlags, flag_basis
from scoring.engine.rubric import Rubric, Rule
from scoring.engine.rules.matcher import Found, Matcher
from scoring.engine.trait_results import TraitScorer
from scoring.engine.word_order.judge import WordOrderJudge

ENGINE_VERSION = 5
"""Raise it whenever a change can give the same response and rubric another score."""
_TRAIT_SCORED = re.compile(r"^(• Scorable Trait .*) scored (\S+)$", re.MULTILINE)
_BATCH_CHARACTERS = 50_000
_UPKEEP = 20
"""What even a blank response counts for in a batch."""


class Result(NamedTuple):
    """With a `failure` there is no score. If its credit was withheld, the explanation says what was found."""

    explanation: Explanation | None
    flags: tuple[Flag, ...] = ()
    failure: str = ""

    @property
    def score(self) -> Score | None:
        return self.explanation.rubric_result.score if self.explanation and not self.failure else None

    @property
    def traits(self) -> dict[str, int]:
        """1 for each trait earned and 0 for each missed, by name."""
        results = self.explanation.rubric_result.traits if self.explanation and not self.failure else ()
        return {result.trait.name: int(result.earned) for result in results}

    @property
    def feedback(self) -> str:
        return self.explanation.rubric_result.feedback if self.explanation and not self.failure else ""

    @property
    def is_rescued(self) -> bool:
        return False

    @property
    def flag(self) -> str:
        return " ".join(self.flags)

    @property
    def explanation_text(self) -> str:
        if not self.explanation:
            return f"Not scored. {self.failure}."
        text = self.explanation.as_text()
        if not self.failure:
            return text
        return f"Not scored. {self.failure}. The rules found this:\n" + _TRAIT_SCORED.sub(r"\1 would score \2", text)

    def as_data(self) -> ExplanationPayload:
        """The explanation with its `tree`. After a failure there is only the text."""
        payload = text_alone(self.explanation_text)
        if self.explanation:
            tree = self.explanation.as_data()
            payload["tree"] = tree
            payload["spans"] = marks_in(tree)
        return payload


class Scorer:
    """A result depends on the response and the rubric alone. Rules in `skip`, such as half-typed ones, never match."""

    def __init__(self, rubric: Rubric, *, skip: Collection[Rule] = ()) -> None:
        self.rubric = rubric
        self.numbers = numbers = {
            rule: number for number, rule in enumerate(dict.fromkeys(rule for _, rule in rubric.rules()))
        }
        """Each rule's key in an explanation's `matches`."""
        rules = [None if rule in skip else rule for rule in numbers]
        self._matcher = Matcher(rules)
        self._remarks = Remarks(rules)
        self._trait_scorer = TraitScorer(rubric, numbers)
        self._flags = ReviewFlags(flag_basis(rubric))
        self._word_order = WordOrderJudge(rubric.word_order)

    def score(self, response: str, language: str = DEFAULT_LANGUAGE) -> Result:
        return self.score_reading(try_reading(response, language))

    def score_answers(self, answers: Iterable[Answer]) -> Iterator[Result]:
        """Scores in bulk, as every kind of scorer does."""
        return self.score_many((answer.text, answer.language) for answer in answers)

    def score_many(self, responses: Iterable[tuple[str, str]]) -> Iterator[Result]:
        """The same results as `score` gives, in order, for responses with their languages. It is quicker in bulk."""
        for batch in _batches(responses):
            readings = read_many(batch)
            matches = list(map(self._find, readings))
            yield from list(map(self._result, readings, matches))  # In full, for the reason that `read_many` gives.

    def score_reading(self, reading: Reading | UnscorableError) -> Result:
        """For a response that `try_reading` has read already, as when many rubrics are tried on it."""
        return self._result(reading, self._find(reading))

    def _find(self, reading: Reading | UnscorableError) -> Found | UnscorableError:
        try:
            return reading if isinstance(reading, UnscorableError) else self._matcher.find_all(reading)
        except UnscorableError as error:
            return error.with_traceback(None)

    def _result(self, reading: Reading | UnscorableError, found: Found | UnscorableError) -> Result:
        if isinstance(found, UnscorableError):
            return Result(None, (found.flag,), str(found))
        assert isinstance(reading, Reading)
        explanation = Explanation(reading, found, self._trait_scorer.rubric_result(found.matches), self._remarks)
        flags = self._flags.of(reading)
        if Flag.SPREADSHEET in flags:
            return Result(None, flags, Flag.SPREADSHEET.description)
        has_credit = explanation.rubric_result.score > self.rubric.min_score
        if has_credit and not flags and self._word_order.is_scrambled(reading):
            flags = (Flag.SCRAMBLED,)
        if has_credit and flags and flags[0] in WITHHOLDING:
            return Result(explanation, flags, f"{flags[0].description}, so a person decides on its credit")
        if self._could_score_more(reading, explanation.rubric_result.score):
            return Result(explanation, (*flags, Flag.AMBIGUOUS), f"{Flag.AMBIGUOUS.description}, so a person decides")
        return Result(explanation, flags)

    def _could_score_more(self, reading: Reading, score: Score) -> bool:
        """Whether it would, with a doubtful form such as 1/2x read the less likely way.

        A lower score raises no doubt: a form whose likelier reading is the very answer wanted was meant that way.
        """
        for other in reading.other_readings():
            found = self._find(other)
            if isinstance(found, Found) and self._trait_scorer.rubric_result(found.matches).score > score:
                return True
        return False


def _batches(responses: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    """Bounded by their text, which is what their readings' memory follows."""
    batch, characters = [], 0
    for response, language in responses:
        batch.append((response, language))  # The compiled reader takes no other kind of pair.
        characters += len(response) + _UPKEEP
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def try_reading(response: str, language: str = DEFAULT_LANGUAGE) -> Reading | UnscorableError:
    try:
        return Reading(response, language)
    except UnscorableError as error:
        return error.with_traceback(None)
