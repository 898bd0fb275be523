"""Finds rules that have parts, placeholders or forms, by seeking a plain rule for each in the right passage."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from scoring.engine.answer import Cells
from scoring.engine.cache import BoundedCache
from scoring.engine.filling.rules import Filled, NoAnswerError, filled_in, require_cells
from scoring.engine.forms.judging import formless, judge_form
from scoring.engine.parts.answers import final_values, stated_values, without_operands
from scoring.engine.parts.division import Division, Passage
from scoring.engine.parts.memory import remembered
from scoring.engine.parts.names import part_in_column
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import Rule, ValueRule
from scoring.engine.rules.found import Details, Found, Note

Finder = Callable[[Reading], Found]
"""Finds some plain rules."""
_Batch = tuple[tuple[int, Rule], ...]
"""Rules without placeholders, each with its number, that are sought together."""
_MOST_FILLINGS = 40
"""With more ways than this to fill a rule in, it is taken that one of them may meet it."""


class PassageSearch:
    """`finder_for` makes the finder of some plain rules, so that one matcher does all the matching."""

    def __init__(self, rules: Sequence[Rule | None], finder_for: Callable[[Sequence[Rule]], Finder]) -> None:
        fixed: dict[str, list[tuple[int, Rule]]] = defaultdict(list)
        self._varying: list[tuple[int, Rule, list[str]]] = []
        """Each with the parts whose answers it uses."""
        for number, rule in enumerate(rules):
            if rule and rule.placeholders:
                self._varying.append((number, rule, list(filter(None, map(part_in_column, rule.placeholders)))))
            elif rule:
                fixed[rule.part].append((number, rule))
        self._follow_through = {
            number for number, rule, parts in self._varying if parts and isinstance(rule, ValueRule)
        }
        self._finder_for = finder_for
        self._fixed = {part: self._searcher(tuple(batch)) for part, batch in fixed.items()}
        self._loose = {part: self._searcher(_anywhere(batch)) for part, batch in fixed.items() if part}
        self._searchers = BoundedCache(self._searcher, size=2000)

    def find(self, division: Division, cells: Cells) -> Found:
        """Raises `UnscorableError` if a cell that a rule uses is missing or bad."""
        details = Details(division, {}, {}, {}, {}, set())
        found = Found({}, {}, details)
        for part, search in self._fixed.items():
            if passage := division.passage(part):
                search(passage, found)
            if part in division.unclear:
                details.possible.update(_met(self._loose[part], division.unclear[part], division))
        needed = {part for *_, parts in self._varying for part in parts if part in division.parts}
        answers = {part: _final_values(division.parts[part].reading) for part in needed}
        for number, rule, parts in self._varying:
            require_cells(rule, cells, division.whole.reading.lexicon.tag)
            self._find_varying(number, rule, {part: answers.get(part, []) for part in parts}, cells, found)
            if number not in found.matches and self._may_be_met(number, rule, parts, cells, division):
                details.possible.add(number)
        details.possible.difference_update(found.matches)
        return found

    def _find_varying(
        self, number: int, rule: Rule, answers: Mapping[str, list[str]], cells: Cells, found: Found
    ) -> None:
        details = found.details
        assert details
        passage = details.division.passage(rule.part)
        for filled in _fillings(rule, cells, details.division, answers):
            if passage:
                self._searchers[((number, filled.rule),)](passage, found)
            if number in found.matches or number not in details.filled:
                details.filled[number], details.shown[number] = filled
            if number in found.matches:
                return
        if number not in details.filled:
            unanswered = [part for part, values in answers.items() if not values]
            reason = f"part {unanswered[0]} has no final answer" if unanswered else "the earlier answer does not fit it"
            details.lacks[number] = f"The rule cannot be filled in: {reason}"

    def _may_be_met(self, number: int, rule: Rule, parts: list[str], cells: Cells, division: Division) -> bool:
        if division.unclear.keys().isdisjoint((rule.part, *parts)):
            return False
        answers: dict[str, list[str]] = {part: [] for part in parts}
        for part in parts:
            answers[part] += final_values(division.parts[part].reading) if part in division.parts else []
            answers[part] += stated_values(division.unclear[part].reading) if part in division.unclear else []
        if math.prod(map(len, answers.values())) > _MOST_FILLINGS:
            return True
        for filled in _fillings(rule, cells, division, answers):
            batch = ((number, filled.rule),)
            for rules, passage in (
                (batch, division.passage(rule.part)),
                (_anywhere(batch), division.unclear.get(rule.part)),
            ):
                if passage and _met(self._searchers[rules], passage, division):
                    return True
        return False

    def _searcher(self, batch: _Batch) -> Callable[[Passage, Found], None]:
        """A function that adds what it finds in a passage to what has been found."""
        find = self._finder_for([formless(rule).model_copy(update={"part": ""}) for _, rule in batch])
        rules = repr([rule for _, rule in batch])
        has_form = [bool(rule.form_wording) for _, rule in batch]

        def search(passage: Passage, found: Found) -> None:
            assert found.details
            in_passage = remembered((rules, passage.reading), lambda: find(passage.reading))
            for place, matched in in_passage.matches.items():
                number, rule = batch[place]
                spans = without_operands(passage.reading, matched) if number in self._follow_through else matched
                if matched and not spans:
                    continue
                kept, fault = judge_form(rule, passage.reading, spans) if has_form[place] else (spans, None)
                if kept or not spans:
                    found.matches[number] = [passage.in_response(span) for span in kept]
                elif fault:
                    found.details.wrong_forms[number] = Note(fault.text, passage.in_response(fault.span))
            for place, span in in_passage.denied.items():
                found.denied[batch[place][0]] = passage.in_response(span)

        return search


def _final_values(reading: Reading) -> list[str]:
    return remembered(reading, lambda: final_values(reading))


def _met(search: Callable[[Passage, Found], None], passage: Passage, division: Division) -> set[int]:
    found = Found({}, {}, Details(division, {}, {}, {}, {}, set()))
    search(passage, found)
    return set(found.matches)


def _anywhere(batch: Sequence[tuple[int, Rule]]) -> _Batch:
    """Where it is not known where a part ends, anything may be its final answer, and a false step may be another's."""
    loose = ("final", "true_steps")
    return tuple(
        (number, rule.model_copy(update={key: False for key in loose if key in type(rule).model_fields}))
        for number, rule in batch
    )


def _fillings(rule: Rule, cells: Cells, division: Division, answers: Mapping[str, list[str]]) -> Iterator[Filled]:
    """The rule filled in with each choice of answers that fits it."""
    for chosen in product(*answers.values()):
        try:
            yield filled_in(rule, cells, division.whole.reading.lexicon.tag, tuple(zip(answers, chosen, strict=True)))
        except NoAnswerError:
            continue
