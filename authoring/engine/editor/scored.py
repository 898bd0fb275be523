"""Responses that the scorer itself has been through, one by one.

The indexes know nothing of parts, placeholders or forms. For a rubric that has any, the editor's masks are therefore
taken from the scorer's own results.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from authoring.engine.editor.index import Mask
from scoring.engine.answer import Cells
from scoring.engine.flags import WITHHOLDING, Flag, UnscorableError
from scoring.engine.parts.division import with_part_columns
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.matcher import Matcher
from scoring.engine.scorer import Scorer


class ScoredResponses:
    """What one scorer found in each response, and where it gave no score."""

    def __init__(self, scorer: Scorer, readings: Sequence[Reading | UnscorableError], cells: Sequence[Cells]) -> None:
        self.rubric = scorer.rubric
        self._numbers = scorer.numbers
        self._found = np.zeros((len(scorer.numbers), len(readings)), np.bool_)
        self.scorable = np.zeros(len(readings), np.bool_)
        self.untrusted = np.zeros(len(readings), np.bool_)
        """The responses that get no score if they earn any credit."""
        flags: dict[Flag, Mask] = defaultdict(lambda: np.zeros(len(readings), np.bool_))
        alike: dict[tuple[int, Cells], list[int]] = defaultdict(list)
        for row, reading in enumerate(readings):
            alike[id(reading), cells[row]].append(row)
        for rows in alike.values():
            result = scorer.score_reading(readings[rows[0]], cells[rows[0]])
            for flag in result.flags:
                flags[flag][rows] = True
            if not result.explanation:
                continue
            for number in result.explanation.matches:
                self._found[number, rows] = True
            is_untrusted = bool(result.flags) and result.flags[0] in WITHHOLDING
            is_withheld = is_untrusted and result.explanation.rubric_result.score > self.rubric.min_score
            self.untrusted[rows] = is_untrusted
            self.scorable[rows] = is_withheld or not result.failure
        self.flags = {flag: flags[flag] for flag in Flag if flag in flags}

    def find(self, rule: Rule) -> Mask:
        """Give the responses that meet one of the rubric's rules."""
        mask: Mask = self._found[self._numbers[rule]]
        return mask


def meeting(rule: Rule, rubric: Rubric, readings: Sequence[Reading | UnscorableError], cells: Sequence[Cells]) -> Mask:
    """Give the responses that meet one rule of a rubric. It is far quicker than scoring them."""
    matcher = Matcher([rule], parts=rubric.parts)
    mask = np.zeros(len(readings), np.bool_)
    for row, reading in enumerate(readings):
        if isinstance(reading, Reading):
            text = with_part_columns(reading.plain.original, cells[row])
            with suppress(UnscorableError):
                whole = reading if text == reading.plain.original else Reading(text, reading.lexicon.tag)
                mask[row] = bool(matcher.find(whole, cells[row]))
    return mask


def needs_scorer(scorer: Scorer) -> bool:
    """Say whether any of its rules is beyond the indexes."""
    return not all(rule.is_plain for rule in scorer.numbers)
