"""A rubric as a scoring guide for people: in plain words, with example responses."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from authoring.editor.math_trial import MathTrial, Tried
from authoring.engine.editor.index import Mask
from authoring.engine.names import is_generated
from authoring.engine.pins import Pin, check_pin
from scoring.display.guide import GuideEvidence, outline
from scoring.display.responses import Shown, show_evidence, show_scored
from scoring.engine.plain_words import in_plain_words
from scoring.engine.points import Score, scale_of
from scoring.engine.rubric import Path, Trait
from scoring.engine.rule_kinds import RegexRule, Rule
from scoring.models import Item
from scoring.projects.access import Ability, Access
from scoring.scores.hidden import hidden_scores

EXAMPLES_PER_SCORE = 3
_CONSIDERED = 200
_MOST_WORDINGS = 3


class IllustratedEvidence(NamedTuple):
    outlined: GuideEvidence
    name: str
    example: Shown | None


class Guide(NamedTuple):
    traits: list[tuple[Trait, list[IllustratedEvidence]]]
    examples: list[tuple[Score, list[Shown]]]
    """By score, the highest first."""


def hidden_texts(item: Item, access: Access) -> set[str]:
    """Those whose scores this person must not learn."""
    responses = item.current_responses()
    if access.can(Ability.BROWSE):
        responses = responses.filter(hidden_scores(item, access).responses | ~access.in_languages("language"))
    return set(responses.values_list("text", flat=True))


def write_guide(trial: MathTrial, pins: list[Pin], hidden: Collection[str] = ()) -> Guide:
    """An example is a pin that holds, or a development response whose human score, if it has one, is the rubric's.

    None has one of the `hidden` texts, whose scores the reader must not learn.
    """
    outcome, rubric = trial.outcome, trial.outcome.rubric
    allowed = np.array([response.text not in hidden for response in trial.development.responses], np.bool_)
    pins = [pin for pin in pins if pin.text not in hidden and not pin.at_most]
    traits = [
        (trait, [_illustrated(trial, outlined, allowed) for outlined in evidence])
        for trait, evidence in outline(rubric, partial(_worded, trial))
    ]
    held = [check for pin in pins if not (check := check_pin(pin, trial.scorer)).failures]
    examples = []
    for score in reversed(scale_of(rubric.min_score, rubric.max_score, rubric.step)):
        own = {(check.pin.text, check.pin.language): check.result for check in held if check.result.score == score}
        for each in _typical(trial, outcome.given(score) & allowed, EXAMPLES_PER_SCORE):
            if len(own) < EXAMPLES_PER_SCORE:
                own.setdefault((each.text, each.language), each.result)
        examples.append((score, [show_scored(*text, result) for text, result in own.items()]))
    return Guide(traits, [(score, shown) for score, shown in examples if shown])


def _illustrated(trial: MathTrial, outlined: GuideEvidence, allowed: Mask) -> IllustratedEvidence:
    outcome = trial.outcome
    # The best example is one that this evidence alone decides.
    decided = outcome.without(outlined.path).changed & allowed
    best = _typical(trial, decided if (decided & outcome.is_right).any() else outcome.found(outlined.path) & allowed, 1)
    example = show_evidence(best[0].text, best[0].language, best[0].result, outlined.path) if best else None
    name = outlined.evidence.name
    repeats_rules = is_generated(outlined.evidence) or outlined.groups == [[name]]
    return IllustratedEvidence(outlined, "" if repeats_rules else name, example)


def _worded(trial: MathTrial, path: Path, rule: Rule) -> str:
    """A pattern is told by what it has matched, because few readers can read one."""
    if not trial.outcome.takes_part(path):
        return ""
    quotes: dict[str, None] = {}
    if isinstance(rule, RegexRule):
        for each in trial.among(trial.outcome.found(path))[:_CONSIDERED]:
            if explanation := each.result.explanation:
                start, end = explanation.matches[trial.scorer.numbers[rule]][0]
                quotes[f"“{explanation.reading.plain.text[start:end].strip().lower()[:60]}”"] = None
    examples = f", such as {' or '.join(list(quotes)[:_MOST_WORDINGS])}" if quotes else ""
    return in_plain_words(rule) + examples


def _typical(trial: MathTrial, mask: Mask, wanted: int) -> list[Tried]:
    """Of middling length, and as far as can be each with other evidence."""
    outcome = trial.outcome
    mask = mask & ~np.any([~outcome.is_scored, *trial.flags.values()], axis=0)
    confirmed = mask & outcome.is_right
    tried = trial.among(confirmed if confirmed.any() else mask & ~outcome.labels.is_rated)[:_CONSIDERED]
    middle = np.median([len(each.text) for each in tried]) if tried else 0
    tried = sorted({each.text: each for each in tried}.values(), key=lambda each: abs(len(each.text) - middle))
    kinds: dict[object, list[Tried]] = {}
    for each in tried:
        kinds.setdefault(each.result.explanation and each.result.explanation.rubric_result, []).append(each)
    firsts = [own[0] for own in sorted(kinds.values(), key=len, reverse=True)]
    return [*firsts, *(each for each in tried if each not in firsts)][:wanted]
