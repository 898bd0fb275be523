"""What the editor of a highlight or reference rubric shows after each edit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.template.loader import render_to_string

from authoring.editor.sequence_trial import SequenceTrial
from scoring.display.sequences import ShownSequence, show_answer
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import parse_sequence_rubric
from scoring.engine.errors import InputError
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.points import Score
from scoring.engine.rubric_files import decode_json
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.sequences.study import StudyRow, group_of
from scoring.engine.spans import parse_spans, written_spans
from scoring.engine.text import shortened
from scoring.forms import LanguageField

PAGE_SIZE = 20
MOST_POINTS = 3000


def _lead(row: StudyRow) -> Score:
    """Of the rubric's score over the human one."""
    return 0 if row.observed.human is None or row.result.score is None else row.result.score - row.observed.human


ONLY: dict[str, tuple[str, Callable[[StudyRow], bool]]] = {
    "rescued": ("Rescued", lambda row: row.result.is_rescued),
    "flagged": ("Flagged for a rater", lambda row: bool(row.result.flags) and not row.is_null),
    "above": ("Rubric above the human score", lambda row: _lead(row) > 0),
    "below": ("Rubric below the human score", lambda row: _lead(row) < 0),
    "unscored": ("Cannot be scored", lambda row: row.result.score is None),
    "true": ("Passes before any rescue", lambda row: row.is_true),
    "false": ("Fails before any rescue", lambda row: row.is_false),
    "non_null": ("Fails, and is not blank", lambda row: row.is_false and not row.is_null),
    "cases": ("Fails, and has a human score", lambda row: row.case is not None),
    "deserving": ("Fails, but a person gave credit", lambda row: bool(row.case and row.case.is_true)),
    "rightly": (
        "Rightly rescued",
        lambda row: bool(row.result.is_rescued and row.case and row.case.is_true),
    ),
    "wrongly": (
        "Wrongly rescued",
        lambda row: bool(row.result.is_rescued and row.case and not row.case.is_true),
    ),
}


class SequencePreviewForm(forms.Form):
    rubric = forms.CharField(strip=False)
    language = LanguageField(required=False)
    """Of the attempt and the heat map."""
    attempt = forms.CharField(required=False, strip=False, max_length=MAX_CHARACTERS)
    attempt_spans = forms.CharField(required=False, max_length=5000)
    only = forms.ChoiceField(required=False, choices=[(name, name) for name in ONLY])
    search = forms.CharField(required=False, max_length=200)
    in_language = forms.CharField(required=False)
    by = forms.CharField(required=False)
    group = forms.CharField(required=False)
    human = forms.FloatField(required=False)
    machine = forms.FloatField(required=False)
    unrated = forms.BooleanField(required=False)
    like = forms.IntegerField(required=False)
    """A response's id: only those that equal it."""
    heat_by = forms.ChoiceField(required=False, choices=[("human", "human"), ("rubric", "rubric")])
    page = forms.IntegerField(required=False)

    def clean_rubric(self) -> SequenceRubric:
        try:
            return parse_sequence_rubric(decode_json(self.cleaned_data["rubric"].encode()))
        except InputError as error:
            raise forms.ValidationError(list(error.problems)) from error

    def clean_attempt_spans(self) -> tuple[tuple[int, int], ...]:
        try:
            return parse_spans(self.cleaned_data["attempt_spans"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


def _chosen(rows: list[StudyRow], data: dict[str, Any]) -> list[StudyRow]:
    search = data["search"].casefold()
    like = [row.observed.answer for row in rows if row.observed.response_id == data["like"]]
    tests: list[tuple[object, Callable[[StudyRow], bool]]] = [
        (data["only"], lambda row: ONLY[data["only"]][1](row)),
        (search, lambda row: search in row.text.casefold() or search == row.observed.key.casefold()),
        (data["in_language"], lambda row: row.observed.answer.language == data["in_language"]),
        (data["group"], lambda row: group_of(row.observed, data["by"]) == data["group"]),
        (data["human"] is not None, lambda row: row.observed.human == data["human"]),
        (data["machine"] is not None, lambda row: row.result.score == data["machine"]),
        (data["unrated"], lambda row: row.observed.human is None),
        (like, lambda row: row.observed.answer in like),
    ]
    wanted = [test for is_wanted, test in tests if is_wanted]
    return [row for row in rows if all(test(row) for test in wanted)]


@dataclass(frozen=True)
class EqualResponses:
    """Equal responses."""

    row: StudyRow
    shown: ShownSequence
    size: int
    humans: list[tuple[Score, int]]

    @property
    def spans(self) -> str:
        return written_spans(self.shown.spans)


def preview_of(trial: SequenceTrial, form: SequencePreviewForm) -> dict[str, Any]:
    data, rubric = form.cleaned_data, trial.study.rubric
    chosen = _chosen(trial.tried, data)
    page = Paginator(_alike(chosen, by_delta=data["only"] == "rescued"), PAGE_SIZE).get_page(data["page"])
    samples = [
        EqualResponses(rows[0], show_answer(rows[0].observed.answer, rubric, rows[0].result), len(rows), _humans(rows))
        for rows in page
    ]
    spoilt = {problem.language for problem in trial.problems}
    unready = [language for language in trial.languages if trial.rubric.settings_language(language) in spoilt - {""}]
    listing = {"samples": samples, "page": page, "found": len(chosen), "scale": trial.item.scale, "unready": unready}
    shared, by_language = trial.study.learned()
    return {
        "language": data["language"],
        "problems": [problem._asdict() for problem in trial.problems],
        "warnings": trial.warnings,
        "seen": sum(bool(each.seen) for each in trial.rubric.references),
        "figures": render_to_string("authoring/sequences/_figures.html", _figures(trial)),
        "responses": render_to_string("authoring/sequences/_responses.html", listing),
        "attempt": _attempt(rubric, Answer(data["attempt"], data["language"], data["attempt_spans"])),
        "heat": heat_map(trial, data["language"], by_human=data["heat_by"] == "human") if data["heat_by"] else [],
        "points": _points(trial),
        "rescuable": _rescuable(trial),
        "learned": {
            "tolerance": shared,
            "languages": by_language,
            "cases": sum(row.observed.human is not None for row in trial.study.rescuable()),
        },
    }


def _alike(rows: Iterable[StudyRow], *, by_delta: bool = False) -> list[list[StudyRow]]:
    """The commonest first, or else the furthest from a true response."""
    groups: dict[Answer, list[StudyRow]] = defaultdict(list)
    for row in rows:
        groups[row.observed.answer].append(row)
    return sorted(groups.values(), key=lambda own: -((own[0].result.delta or 0) if by_delta else len(own)))


def _humans(rows: list[StudyRow]) -> list[tuple[Score, int]]:
    return sorted(Counter(row.observed.human for row in rows if row.observed.human is not None).items())


def _figures(trial: SequenceTrial) -> dict[str, Any]:
    pairs = Counter((row.observed.human, row.result.score) for row in trial.tried)
    scale = trial.item.scale
    humans = [human for human in (*scale, None) if any(own == human for own, _ in pairs)]
    return {
        "trial": trial,
        "given": scale,
        "matrix": [(human, [(score, pairs[human, score]) for score in scale]) for human in humans],
        **{name: sum(map(ONLY[name][1], trial.tried)) for name in ("above", "below", "unscored", "rescued", "flagged")},
    }


def _attempt(rubric: SequenceRubric, answer: Answer) -> str:
    if not answer.spans and not answer.text.strip():
        return ""
    shown = show_answer(answer, rubric, SequenceScorer(rubric).score_answer(answer))
    return render_to_string("authoring/sequences/_attempt.html", {"shown": shown})


def heat_map(trial: SequenceTrial, language: str, *, by_human: bool) -> list[dict[str, Any]]:
    """For each score: how many responses highlighted each stretch of that language's stimulus."""
    rubric = trial.study.rubric
    in_language = rubric.languages.get(language)
    by_score: dict[Score, list[StudyRow]] = defaultdict(list)
    for row in trial.tried:
        score, strict_result = row.observed.human if by_human else row.result.score, row.result.strict_result
        if (
            score is not None
            and strict_result
            and strict_result.spans
            and rubric.settings_language(row.observed.answer.language) == language
        ):
            by_score[score].append(row)
    maps = []
    for score, rows in sorted(by_score.items(), reverse=True) if in_language and in_language.stimulus else ():
        changes: Counter[int] = Counter()
        for start, end in (span for row in rows if row.result.strict_result for span in row.result.strict_result.spans):
            changes.update({start: 1, end: -1})
        depths = accumulate(changes[at] for at in range(len(rubric.languages[language].stimulus)))
        stretches = [[count, len(list(run))] for count, run in groupby(depths)]
        commonest = Counter(shortened(row.text, 120) for row in rows).most_common(3)
        maps.append({"score": score, "responses": len(rows), "stretches": stretches, "commonest": commonest})
    return maps


def _points(trial: SequenceTrial) -> list[dict[str, Any]]:
    """For the chart of Δ: the commonest of the responses that a tolerance might rescue."""
    points: list[dict[str, Any]] = []
    for own in _alike(trial.study.rescuable()):
        first, strict_result = own[0], own[0].result.strict_result
        assert strict_result
        is_guarded = strict_result.least_tolerance > 1
        point = {
            "delta": round(strict_result.nears[0].delta if is_guarded else strict_result.least_tolerance, 6),
            "isGuarded": is_guarded,
            "edition": trial.rubric.tolerance_tag(first.observed.answer.language),
            "text": shortened(first.text, 70),
            "response": first.observed.response_id,
        }
        humans = Counter(row.observed.human for row in own)
        points += [point | {"human": human, "count": count} for human, count in humans.items()]
    return points[:MOST_POINTS]


def _rescuable(trial: SequenceTrial) -> list[dict[str, Any]]:
    """All of them, counted by the least tolerance that would, and by whether people would agree."""
    counts: Counter[tuple[float, str, bool | None]] = Counter()
    for row in trial.study.rescuable():
        if row.result.strict_result and (least := row.result.strict_result.least_tolerance) <= 1:
            in_language = trial.rubric.tolerance_tag(row.observed.answer.language)
            counts[round(least, 9), in_language, row.any_case and row.any_case.is_true] += 1
    return [
        dict(zip(("delta", "edition", "isRight", "count"), (*key, count), strict=True)) for key, count in counts.items()
    ]
