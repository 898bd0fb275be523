"""Scores responses against a rubric."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import starmap
from typing import Final, NamedTuple

from scoring.engine.answer import Answer, Cells
from scoring.engine.explanation import Explanation
from scoring.engine.explanation_data import ExplanationPayload, text_alone
from scoring.engine.flags import WITHHOLDING, Flag, UnscorableError
from scoring.engine.parts.division import Passage, with_part_columns
from scoring.engine.parts.doubt import is_score_in_doubt
from scoring.engine.parts.guesses import PassageFlags
from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.reader import Reading, read_many
from scoring.engine.remarks import Remarks
from scoring.engine.review_flags import ReviewFlags, flag_basis
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.doubtful_denials import readings_that_deny_more
from scoring.engine.rules.found import Found
from scoring.engine.rules.matcher import Matcher
from scoring.engine.spans import Span
from scoring.engine.trait_results import RubricResult, TraitScorer
from scoring.engine.word_order.judge import WordOrderJudge

ENGINE_VERSION = 9
"""Raise it whenever a change can give the same response and rubric another score."""
_TRAIT_SCORED: Final = re.compile(r"^(• Scorable Trait .*) scored (\S+)$", re.MULTILINE)
_LEVEL_REACHED: Final = re.compile(r"^(• Level \S+) is reached", re.MULTILINE)
_BATCH_CHARACTERS: Final = 50_000
_MOST_STRANGE_SHOWN: Final = 4
_UPKEEP: Final = 20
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
        results = self.explanation.rubric_result.traits if self.explanation and not self.failure else []
        return {result.name: int(result.earned) for result in results}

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
        return f"Not scored. {self.failure}. The rules found this:\n" + _as_unscored(text)

    def as_data(self) -> ExplanationPayload:
        """The explanation with its `tree`. After a failure there is only the text."""
        payload = text_alone(self.explanation_text)
        if self.explanation:
            payload["tree"] = self.explanation.as_data()
            payload["spans"] = self.explanation.places_as_data()
        return payload


def _as_unscored(explanation: str) -> str:
    return _LEVEL_REACHED.sub(r"\1 would be reached", _TRAIT_SCORED.sub(r"\1 would score \2", explanation))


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
        self._flags = ReviewFlags(flag_basis(rubric.with_rules(lambda rule: None if rule.placeholders else rule)))
        self._passage_flags = PassageFlags(rubric, numbers)
        given = [*rubric.prompts.values(), *[text for rule in numbers for text in rule.texts]]
        self._word_order = WordOrderJudge(rubric.word_order, given)

    def score(self, response: str, language: str = DEFAULT_LANGUAGE, cells: Cells = ()) -> Result:
        """`cells` are the response's columns, as `CellPicker` picks them."""
        reading = try_reading(with_part_columns(response, cells) if cells else response, language)
        return self._result(reading, self._find(reading, cells), cells)

    def score_answers(self, answers: Iterable[Answer]) -> Iterator[Result]:
        """Scores in bulk, as every kind of scorer does."""
        for batch in _batches(answers):
            texts = [with_part_columns(answer.text, answer.cells) if answer.cells else answer.text for answer in batch]
            # Each step is taken for the whole batch, for the reason that `read_many` gives.
            readings = read_many([(texts[at], answer.language) for at, answer in enumerate(batch)])
            found = [self._find(readings[at], answer.cells) for at, answer in enumerate(batch)]
            yield from [self._result(readings[at], found[at], answer.cells) for at, answer in enumerate(batch)]

    def score_many(self, responses: Iterable[tuple[str, str]]) -> Iterator[Result]:
        """The same results as `score` gives, in order, for responses with their languages. It is quicker in bulk."""
        return self.score_answers(starmap(Answer, responses))  # Compiled, a generator expression would read them all.

    def score_reading(self, reading: Reading | UnscorableError, cells: Cells = ()) -> Result:
        """For a response that `try_reading` has read already, as when many rubrics are tried on it."""
        if cells and isinstance(reading, Reading):
            text = with_part_columns(reading.plain.original, cells)
            reading = reading if text == reading.plain.original else try_reading(text, reading.lexicon.tag)
        return self._result(reading, self._find(reading, cells), cells)

    def _find(self, reading: Reading | UnscorableError, cells: Cells = ()) -> Found | UnscorableError:
        try:
            return reading if isinstance(reading, UnscorableError) else self._matcher.find_all(reading, cells)
        except UnscorableError as error:
            return error.with_traceback(None)

    def _result(self, reading: Reading | UnscorableError, found: Found | UnscorableError, cells: Cells) -> Result:
        if isinstance(found, UnscorableError):
            return Result(None, (found.flag,), str(found))
        assert isinstance(reading, Reading)
        rubric_result = self._trait_scorer.rubric_result(found.matches)
        explanation = Explanation(reading, found, rubric_result, self._remarks)
        flags = self._flags.of(reading, with_guesses=found.details is None)
        if found.details:
            flags = self._passage_flags.of(found.details, flags)
        if Flag.SPREADSHEET in flags:
            return Result(None, flags, Flag.SPREADSHEET.description)
        has_credit = rubric_result.score > self.rubric.min_score
        explanation.is_pinned = has_credit and not flags and self._word_order.is_pinned(reading)
        if has_credit and not (flags or explanation.is_pinned):
            # Each part is judged alone, since one short answer after another would pass for a bare list.
            parts = found.details.division.parts if found.details else None
            passages = list(parts.values()) if parts else [Passage(reading)]
            if words := self._strange_words(passages, found, rubric_result.score):
                reason = f"{Flag.UNRELATED.description} ({words}), so a person decides on its credit"
                return Result(explanation, (Flag.UNRELATED,), reason)
            if any(self._word_order.is_scrambled(passage.reading) for passage in passages):
                flags = (Flag.SCRAMBLED,)
        if has_credit and flags and flags[0] in WITHHOLDING:
            return Result(explanation, flags, f"{flags[0].description}, so a person decides on its credit")
        if found.details and self._do_parts_matter(found, rubric_result):
            return _left_to_a_person(explanation, flags, Flag.UNCLEAR_PARTS)
        score = rubric_result.score
        if self._could_score_more(reading, found, cells, score) or self._is_denied_otherwise(reading, cells, score):
            return _left_to_a_person(explanation, flags, Flag.AMBIGUOUS)
        return Result(explanation, flags)

    def _strange_words(self, passages: list[Passage], found: Found, score: Score) -> str:
        """Some words of the sentences that are about something else, if the score would be lower without those."""
        sentences: list[Span] = []
        words: list[str] = []
        for passage in passages:
            for span, strange in self._word_order.unrelated_sentences(passage.reading):
                sentences.append(passage.in_response(span))
                words += strange
        if not sentences:
            return ""
        others = [
            number
            for number, spans in found.matches.items()
            if not spans or not all(any(start <= place[0] < end for start, end in sentences) for place in spans)
        ]
        if self._trait_scorer.rubric_result(others).score >= score:
            return ""
        return ", ".join([f"“{word}”" for word in list(dict.fromkeys(words))[:_MOST_STRANGE_SHOWN]])

    def _do_parts_matter(self, found: Found, sure: RubricResult) -> bool:
        """Whether the score would be another if some unlabelled text were given to one part or to another."""
        if not (found.details and found.details.possible):
            return False
        possible = self._trait_scorer.rubric_result([*found.matches, *found.details.possible])
        return is_score_in_doubt(self.rubric, sure, possible)

    def _could_score_more(self, reading: Reading, found: Found, cells: Cells, score: Score) -> bool:
        """Whether it would, with a doubtful form such as 1/2x read the less likely way.

        A lower score raises no doubt: a form whose likelier reading is the very answer wanted was meant that way.
        """
        division = found.details.division if found.details else None
        for other in division.other_readings() if division else reading.other_readings():
            with suppress(UnscorableError):
                again = (
                    self._matcher.find_all(other) if isinstance(other, Reading) else self._matcher.find_in(other, cells)
                )
                if self._trait_scorer.rubric_result(again.matches).score > score:
                    return True
        return False

    def _is_denied_otherwise(self, reading: Reading, cells: Cells, score: Score) -> bool:
        """Whether something that has earned it credit is denied in another language, or may be denied in brackets."""
        for other in readings_that_deny_more(reading) if score > self.rubric.min_score else ():
            with suppress(UnscorableError):
                again = self._matcher.find_all(other, cells)
                if again.denied and self._trait_scorer.rubric_result(again.matches).score < score:
                    return True
        return False


def _left_to_a_person(explanation: Explanation, flags: tuple[Flag, ...], doubt: Flag) -> Result:
    return Result(explanation, (*flags, doubt), f"{doubt.description}, so a person decides")


def _batches(answers: Iterable[Answer]) -> Iterator[list[Answer]]:
    """Bounded by their text, which is what their readings' memory follows."""
    batch: list[Answer] = []
    characters = 0
    for answer in answers:
        batch.append(answer)
        characters += len(answer.text) + sum(len(cell) for _, cell in answer.cells) + _UPKEEP
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def try_reading(response: str, language: str = DEFAULT_LANGUAGE) -> Reading | UnscorableError:
    """The reading, or the reason that there is none."""
    return read_many([(response, language)])[0]
