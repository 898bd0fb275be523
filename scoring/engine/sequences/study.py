"""The tables of Sukkarieh, von Davier and Yamamoto for one item: what is there, and how well rescue does."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from scoring.engine.answer import Answer
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.sequences.lcs import length_difference, substring_dissimilarity
from scoring.engine.sequences.observed import Map, Observed, RubricWork, latest_only, once_each
from scoring.engine.sequences.results import SequenceResult
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.scorer import is_within
from scoring.engine.sequences.slips import Alignment
from scoring.engine.sequences.symbols import FixedAlphabet, Symbols, packed
from scoring.engine.sequences.tolerance import (
    RescueCase,
    RescueCounts,
    learn_by_language,
    learn_tolerance,
    summed,
    tally,
)
from scoring.engine.tables.cells import cell_in

MOST_TRUE_FORMS = 500
"""The commonest, for the plain method and the baselines."""
_Symbols = Sequence[str]
_Trial = tuple[Answer, bool]
"""An answer, and whether the reference that was taken from it alone is left out."""
_TrueForms = tuple[FixedAlphabet, list[str], set[str]]
"""Spelled, and then those that are true only by one response's human score."""


class StudyRow(NamedTuple):
    observed: Observed
    result: SequenceResult
    """Measured without the reference that was taken from it alone."""
    lowest: Score

    @property
    def strict(self) -> Score:
        strict_result = self.result.strict_result
        return self.lowest if not strict_result or strict_result.strict is None else strict_result.strict

    @property
    def is_true(self) -> bool:
        return self.strict > self.lowest

    @property
    def is_false(self) -> bool:
        """One that cannot be scored is neither."""
        return self.result.score is not None and not self.is_true

    @property
    def is_null(self) -> bool:
        return bool(self.result.strict_result and self.result.strict_result.is_blank)

    @property
    def text(self) -> str:
        return self.result.strict_result.text if self.result.strict_result else self.observed.answer.text

    @property
    def case(self) -> RescueCase | None:
        """Only of a false response, as in the paper."""
        return None if self.is_true else self.any_case

    @property
    def any_case(self) -> RescueCase | None:
        if not self.result.strict_result or self.is_null or self.observed.human is None:
            return None
        return RescueCase(self.result.strict_result.least_tolerance, self.observed.human > self.strict)


class Counts(NamedTuple):
    total: int
    false: int
    non_null: int
    distinct: int
    uniform: int
    true: int
    true_distinct: int
    true_uniform: int
    unscored: int


class Method(NamedTuple):
    name: str
    tolerance: float | None
    tally: RescueCounts


class Study:
    """Each student's latest response counts. A response is true or false by the strict rule, as in the paper."""

    def __init__(
        self, rubric: SequenceRubric, responses: Iterable[Observed], by: str = "", map_all: Map | None = None
    ) -> None:
        """`by` is a column, such as the country, that divides each language further.

        With `map_all`, which may share the work among processes, the results have figures and no alignments.
        """
        self.rubric, self._by = rubric, by
        self._map: Map = map_all or map
        trier, latest = _Trier(rubric), latest_only(responses)
        self._scorer = trier.scorer
        # A human score that made a response a reference must not also be what that reference is judged by.
        trials = [(each.answer, rubric.use_human_scores and each.human is not None) for each in latest]
        results = once_each(trier.figures if map_all else trier.result, trials, self._map)
        self.rows = [
            StudyRow(each, results[trial], rubric.min_score) for each, trial in zip(latest, trials, strict=True)
        ]
        groups = defaultdict(list)
        for row in self.rows:
            groups[group_of(row.observed, by)].append(row)
        self.groups: dict[str, list[StudyRow]] = dict(sorted(groups.items()))

    @cached_property
    def _form(self) -> Callable[[str], _Symbols]:
        """The uniform form of a row's text."""
        texts = (row.text for row in self.rows if row.result.strict_result)
        return once_each(_Trier(self.rubric).form, texts, self._map).__getitem__

    def counts(self, rows: Sequence[StudyRow]) -> Counts:
        false = {row.text for row in rows if row.is_false and not row.is_null}
        true = {row.text for row in rows if row.is_true}
        failing, passing = sum(row.is_false for row in rows), sum(row.is_true for row in rows)
        return Counts(
            *(len(rows), failing, failing - sum(row.is_null for row in rows), len(false)),
            *(len(set(map(self._form, false))), passing, len(true), len(set(map(self._form, true)))),
            len(rows) - failing - passing,
        )

    def rescuable(self) -> list[StudyRow]:
        """Those whose score a tolerance might raise."""
        below = (row for row in self.rows if row.result.strict_result and row.result.strict_result.nears)
        return [row for row in below if self.rubric.raise_partial or not row.is_true]

    def learned(self) -> tuple[float | None, dict[str, float]]:
        """For the item, and for the languages that have the data."""
        cases = defaultdict(list)
        for row in self.rescuable():
            if case := row.any_case:
                cases[self.rubric.tolerance_tag(row.observed.answer.language)].append(case)
        shared, own = learn_by_language(cases)
        # A language with no stimulus is not scored at all.
        return shared, {tag: own[tag] for tag in own if tag in self.rubric.languages or not self.rubric.is_highlight}

    def training_choices(self) -> list[str]:
        """Each group, and each language or value of the column that makes up several."""
        return sorted({name for row in self.rows for name in self._names(row)})

    def split(self, train_on: str) -> tuple[list[StudyRow], list[StudyRow]]:
        """The rows to learn from, and the rest."""
        training = [row for row in self.rows if train_on in self._names(row)]
        if not training:
            raise InputError(
                f'No response belongs to "{train_on}". Choose one of: {", ".join(self.training_choices())}'
            )
        return training, [row for row in self.rows if train_on not in self._names(row)]

    def _names(self, row: StudyRow) -> set[str]:
        return {
            group_of(row.observed, self._by),
            row.observed.answer.language,
            cell_in(row.observed.attributes, self._by),
        } - {""}

    def as_set(self, rows: Sequence[StudyRow]) -> RescueCounts:
        """With the rubric's own tolerances."""
        languages = defaultdict(list)
        for row in rows:
            languages[row.observed.answer.language].append(row)
        return summed(tally(cases_of(own), self.rubric.tolerance_for(tag)) for tag, own in languages.items())

    def methods(self, training: Sequence[StudyRow], test: Sequence[StudyRow]) -> list[Method]:
        """Each with one tolerance, learned from the training rows."""
        measures: dict[str, Callable[[Sequence[StudyRow]], list[RescueCase]]] = {
            "LCS with this rubric's guards": cases_of,
            "LCS alone": lambda rows: self._plain(rows, _least_lcs),
            "Longest common substring": lambda rows: self._plain(rows, _least_substring),
            "Length difference": lambda rows: self._plain(rows, _least_length),
        }
        found = []
        for name, measure in measures.items():
            cases = measure(training)
            tolerance = learn_tolerance(cases)
            found.append(Method(name, tolerance, tally(cases if test is training else measure(test), tolerance)))
        return found

    def _plain(self, rows: Sequence[StudyRow], least: Callable[[str, list[str]], float]) -> list[RescueCase]:
        cases = [((row.observed.answer.language, self._form(row.text)), case) for row in rows if (case := row.case)]
        true_forms = {language: self._true_forms(language) for (language, _), _ in cases}
        deltas = once_each(partial(_delta, least, true_forms), (form for form, _ in cases), self._map)
        return [RescueCase(deltas[form], case.is_true) for form, case in cases]

    @cached_property
    def _true_forms(self) -> Callable[[str], _TrueForms]:
        """By language."""

        @cache
        def of(language: str) -> _TrueForms:
            strict_rule, is_any = self._scorer.strict_rule, self.rubric.symbols is Symbols.ACTIONS
            own = (row for row in self.rows if is_any or row.observed.answer.language == language)
            forms = Counter(self._form(row.text) for row in own if row.is_true)
            highlights = strict_rule.highlights(language)
            listed = [packed(highlights.form(mask).symbols) for mask in highlights.barest()] if highlights else []
            entries = [
                each
                for each in strict_rule.references(language).entries
                if each.reference.score > self.rubric.min_score
            ]
            listed += [packed(each.form.symbols) for each in entries if not each.reference.seen]
            lone = {packed(each.form.symbols) for each in entries if each.reference.seen == 1} - {*forms, *listed}
            forms.update({packed(each.form.symbols): each.reference.seen for each in entries})
            chosen = dict.fromkeys([*listed, *(form for form, _ in forms.most_common(MOST_TRUE_FORMS))])
            alphabet = FixedAlphabet(symbol for form in chosen for symbol in form)
            return alphabet, list(map(alphabet.spell, chosen)), set(map(alphabet.spell, lone))

        return of


class _Trier(RubricWork):
    def result(self, trial: _Trial) -> SequenceResult:
        return self.scorer.score_answer(trial[0], leave_out=trial[1])

    def figures(self, trial: _Trial) -> SequenceResult:
        """Without what is needed to align it, which is too large to send between processes or to keep for all."""
        result = self.result(trial)
        if not (strict := result.strict_result):
            return result
        nears = tuple(near._replace(align=_no_alignment) for near in strict.nears)
        near = result.near and result.near._replace(align=_no_alignment)
        return result._replace(strict_result=strict._replace(nears=nears), near=near)

    def form(self, text: str) -> _Symbols:
        return packed(self.scorer.strict_rule.form(text).symbols)


def _no_alignment() -> Alignment:
    return ()


def cases_of(rows: Iterable[StudyRow]) -> list[RescueCase]:
    return [case for row in rows if (case := row.case)]


def sweep(rows: Sequence[StudyRow], step: float) -> list[tuple[float, int, RescueCounts]]:
    """Tolerances from 0, each with how many it rescues, which needs no human scores, and how rightly."""
    cases = cases_of(rows)
    deltas = [row.result.strict_result.least_tolerance for row in rows if row.result.strict_result and not row.is_true]
    cuts = (round(step * number, 4) for number in range(math.ceil(round(1 / step, 6))))
    return [(cut, sum(is_within(delta, cut) for delta in deltas), tally(cases, cut)) for cut in cuts]


def group_of(observed: Observed, by: str) -> str:
    return " · ".join(filter(None, (cell_in(observed.attributes, by), observed.answer.language)))


def _delta(
    least: Callable[[str, list[str]], float], true_forms: dict[str, _TrueForms], form: tuple[str, _Symbols]
) -> float:
    """From a form, which comes with its language, to the nearest true one."""
    alphabet, spellings, lone = true_forms[form[0]]
    spelled = alphabet.spell(form[1])
    others = [each for each in spellings if each != spelled] if spelled in lone else spellings
    return least(spelled, others) if others else math.inf


def _least_lcs(spelled: str, others: list[str]) -> float:
    return float(process.extract(spelled, others, scorer=Indel.normalized_distance, limit=1)[0][1])


def _least_length(spelled: str, others: list[str]) -> float:
    return min(length_difference(spelled, other) for other in {len(other): other for other in others}.values())


def _least_substring(spelled: str, others: list[str]) -> float:
    least = 1.0
    # A common substring is a common subsequence, so the LCS gives a bound.
    for other, bound, _ in process.extract(spelled, others, scorer=Indel.normalized_distance, limit=None):
        if bound >= least:
            break
        least = substring_dissimilarity(spelled, other, below=least)
    return least
