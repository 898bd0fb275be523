"""The editor's answer to an edit: figures for each part of the rubric, and the responses to show."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from authoring.editor.forms import PreviewForm, to_mend
from authoring.editor.math_trial import MathTrial, Tried
from authoring.engine.editor.accepted_forms import also_accepted
from authoring.engine.editor.diff import denials_in
from authoring.engine.editor.index import count
from authoring.engine.editor.selections import kind_of_text
from authoring.engine.editor.warnings import traits_in_no_level
from authoring.engine.paths import containers, dotted
from authoring.engine.pins import PinCheck, check_pin
from scoring.display.responses import show_scored
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import columns_used
from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup.drawing import ColouredSpan
from scoring.engine.plain_words import in_plain_words
from scoring.engine.rubric import Path
from scoring.engine.rule_kinds import MathRule, PhraseRule, Rule
from scoring.engine.rules.matcher import Matcher
from scoring.engine.scorer import Result
from scoring.models import Item
from scoring.scores.human import overruled_responses
from scoring.scores.publish import check_fit
from scoring.scores.referrals import waiting_referrals

PAGE_SIZE = 20


@dataclass(frozen=True)
class _Sample:
    tried: Tried = field(compare=False)
    looks: Hashable
    """All that shows of it while its explanation is folded away."""
    proposed: tuple[ColouredSpan, ...]
    is_sent: bool


def response_html(tried: Tried, proposal: Matcher | None, *, is_sent: bool, is_explained: bool) -> SafeString:
    """`proposal` finds a suggested rule, whose matches are marked too."""
    *response, result, cells = tried
    marks: list[ColouredSpan] = []
    proposed: list[ColouredSpan] = []
    denials: list[str] = []
    if explanation := result.explanation:
        denials = denials_in(explanation.as_data()["traits"])
        marks, plain = explanation.marks(), explanation.reading.plain
        with suppress(UnscorableError):
            for span in proposal.find(explanation.reading, cells).get(0, ()) if proposal else ():
                proposed.append(ColouredSpan(*plain.in_original(*span), rule="proposal", title="The suggested rule"))
    traits = [(each.trait.name, each.earned) for each in explanation.rubric_result.traits] if explanation else []
    looks = (*response, cells, result.score, result.flags, result.failure, *traits, *marks, *denials, *_filled(result))
    sample = _Sample(tried, looks, tuple(proposed), is_sent)
    return _draw(sample, is_explained=True) if is_explained else _cached(sample)


def _draw(sample: _Sample, *, is_explained: bool = False) -> SafeString:
    each = sample.tried
    shown = show_scored(each.text, each.language, each.result, sample.proposed)
    context = {"each": each, "shown": shown, "is_sent": sample.is_sent, "is_explained": is_explained}
    context |= {"cells": dict(each.cells), "filled": _filled(each.result)}
    return render_to_string("authoring/_sample.html", context)


def _filled(result: Result) -> list[str]:
    """Each rule that has a placeholder, with this response's values in it."""
    if not (explanation := result.explanation):
        return []
    groups = [group for trait in explanation.rubric_result.traits for each in trait.evidence for group in each.groups]
    pairs = (pair for group in groups for pair in zip(group.rules, explanation.rules_of(group), strict=True))
    return list(dict.fromkeys(in_plain_words(filled) for rule, filled in pairs if filled != rule))


_cached = lru_cache(maxsize=400)(_draw)


def preview_of(item: Item, trial: MathTrial, form: PreviewForm) -> dict[str, Any]:
    """Its HTML is escaped, and goes into the page as it is."""
    data, rubric = form.cleaned_data, trial.outcome.rubric
    checks = [check_pin(pin, trial.scorer) for pin in data["pins"]]
    examples = trial.development.columns
    return {
        "figures": _figures(item, trial),
        "responses": _responses(item, trial, form),
        "attempt": _attempt(trial, form) if data["attempt"].strip() else "",
        "columns": [{"key": key, "example": examples.get(key, "")} for key in columns_used(trial.scorer.rubric)],
        "pins": _pins(checks, lists_all="pins" in data["explained"].split()) if checks else "",
        "failingPins": sum(bool(check.failures) for check in checks),
        "problems": {dotted(path): message for path, message in trial.problems.items()},
        "remarks": {dotted(path): remark for path, remark in _remarks(trial).items()},
        "hasResponses": bool(trial.tried),
        "rated": [count(trial.outcome.labels.at(score)) for score in item.scale],
        "flags": [[flag.value, _short_label(flag), count(mask)] for flag, mask in trial.flags.items()],
        "parts": {dotted(path): _tally(item, trial, path) for path in containers(rubric)},
        "rules": {dotted(path): _tally(item, trial, path) | _echo(trial, path, rule) for path, rule in rubric.rules()},
    }


def _attempt(trial: MathTrial, form: PreviewForm) -> str:
    text, language = form.cleaned_data["attempt"], form.cleaned_data["language"]
    cells = form.attempt_cells(trial.scorer.rubric)
    result = trial.scorer.score(text, language, cells)
    context = {"shown": show_scored(text, language, result), "attempt": text, "cells": dict(cells)}
    return render_to_string("authoring/_attempt.html", context)


def _remarks(trial: MathTrial) -> dict[Path, str]:
    remarks: dict[Path, str] = {("traits", at): "No level names this trait" for at in traits_in_no_level(trial.rubric)}
    for column in trial.unknown_columns:
        using = (path for path, rule in trial.rubric.rules() if column in rule.placeholders)
        remarks |= dict.fromkeys(using, f"No response has the column “{column}”")
    return remarks


def _tally(item: Item, trial: MathTrial, path: Path) -> dict[str, Any]:
    outcome = trial.outcome
    found = trial.rules[path].matches if path in trial.rules else outcome.labels.tally(outcome.found(path))
    removal = outcome.without(path)
    return {
        "isUsed": outcome.takes_part(path),
        "total": found.total(),
        "byScore": [found[score] for score in item.scale],
        "ifRemoved": removal.counts(),
        "isHarmful": outcome.is_better(removal),
    }


def _echo(trial: MathTrial, path: Path, rule: Rule) -> dict[str, Any]:
    report = trial.rules[path]
    accepts = () if report.problem or not rule.is_plain else also_accepted(rule)
    return {"problem": report.problem, "readAs": report.read_as, "accepts": accepts, "fits": _fitting_kind(rule)}


def _fitting_kind(rule: Rule) -> str:
    if isinstance(rule, PhraseRule) and rule.exact:
        return ""  # As math, it would lose that choice.
    text = rule.math if isinstance(rule, MathRule) else rule.phrase if isinstance(rule, PhraseRule) else ""
    return kind_of_text(text) if text else ""


def _pins(checks: list[PinCheck], *, lists_all: bool) -> str:
    listed = [check for check in checks if lists_all or check.failures]
    context = {
        "pins": [(check, show_scored(check.pin.text, check.pin.language, check.result)) for check in listed],
        "holding": sum(not check.failures for check in checks),
        "lists_all": lists_all,
    }
    return render_to_string("authoring/_pins.html", context)


def _figures(item: Item, trial: MathTrial) -> str:
    confusion, filters = trial.outcome.pairs, trial.outcome.filters
    given = sorted({*item.scale, *(score for _, score in confusion if score is not None)})
    humans = [
        *(item.scale if trial.outcome.labels.is_rated.any() else ()),
        *([None] if filters["unrated"].any() else ()),
    ]
    overruled = overruled_responses(item)
    context = {
        "trial": trial,
        "overruled": len(overruled),
        "to_mend": count(to_mend(trial, overruled)),
        "given": given,
        "matrix": [(human, [(score, confusion[human, score]) for score in given]) for human in humans],
        **{name: count(filters[name]) for name in ("above", "below", "unscored")},
    }
    try:
        check_fit(trial.outcome.rubric, item)
    except InputError as error:
        context["misfit"] = str(error)
    return render_to_string("authoring/_figures.html", context)


def _responses(item: Item, trial: MathTrial, form: PreviewForm) -> str:
    data = form.cleaned_data
    sent = set(waiting_referrals(item).values_list("response", flat=True))
    page = Paginator(form.chosen(trial, list(sent), overruled_responses(item)), PAGE_SIZE).get_page(data["page"])
    proposal = Matcher([data["proposal"]], parts=trial.scorer.rubric.parts) if data["proposal"] else None
    explained = data["explained"].split()
    samples = [
        response_html(each, proposal, is_sent=each.response_id in sent, is_explained=str(each.response_id) in explained)
        for each in page
    ]
    return render_to_string("authoring/_responses.html", {"page": page, "samples": samples, "trial": trial})


def _short_label(flag: Flag) -> str:
    """Without the opening that many share, which is all that a narrow menu would show."""
    return capfirst(flag.description.removeprefix("The response "))
