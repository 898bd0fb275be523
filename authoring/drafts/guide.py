"""A rubric as a scoring guide for people: in plain words, with example responses."""

from typing import NamedTuple

import numpy as np

from authoring.editor.math_trial import MathTrial, Tried
from authoring.engine.editor.index import Mask
from authoring.engine.names import is_generated
from authoring.engine.pins import Pin, check_pin
from scoring.display.guide import GuideEvidence, GuideTrait
from scoring.display.responses import Shown, show_scored
from scoring.engine.plain_words import in_plain_words
from scoring.engine.rubric import Evidence, Path, RegexRule, Rule

EXAMPLES_PER_SCORE = 3
_CONSIDERED = 200
_MOST_WORDINGS = 3


class Guide(NamedTuple):
    traits: list[GuideTrait]
    examples: list[tuple[int, list[Shown]]]
    """By score, the highest first."""


def write_guide(trial: MathTrial, pins: list[Pin]) -> Guide:
    """An example is a pin that holds, or a development response whose human score, if it has one, is the rubric's."""
    outcome, rubric = trial.outcome, trial.outcome.rubric
    traits = []
    for number, trait in enumerate(rubric.traits):
        sides: dict[str, list[GuideEvidence]] = {"positive_evidence": [], "negative_evidence": []}
        for side, at, evidence in trait.evidence():
            if outcome.takes_part(path := ("traits", number, side, at)):
                decided = outcome.without(path).changed  # The best example is one that this evidence alone decides.
                shown = decided if (decided & outcome.is_right).any() else outcome.found(path)
                sides[side].append(_evidence(trial, path, evidence, shown))
        traits.append(GuideTrait(trait, *sides.values()))
    held = [check for pin in pins if not (check := check_pin(pin, trial.scorer)).failures]
    examples = []
    for score in range(rubric.max_score, rubric.min_score - 1, -1):
        own = {(check.pin.text, check.pin.language): check.result for check in held if check.result.score == score}
        for each in _typical(trial, outcome.given(score), EXAMPLES_PER_SCORE):
            if len(own) < EXAMPLES_PER_SCORE:
                own.setdefault((each.text, each.language), each.result)
        examples.append((score, [show_scored(*text, result) for text, result in own.items()]))
    return Guide(traits, [(score, shown) for score, shown in examples if shown])


def _evidence(trial: MathTrial, path: Path, evidence: Evidence, examples: Mask) -> GuideEvidence:
    groups = [
        [_worded(trial, own, rule) for at, rule in enumerate(group) if trial.outcome.takes_part(own := (*place, at))]
        for place, group in (((*path, "equations", index), group) for index, group in enumerate(evidence.equations))
    ]
    groups = [group for group in groups if group]
    example = next((show_scored(each.text, each.language, each.result) for each in _typical(trial, examples, 1)), None)
    name = "" if is_generated(evidence) else evidence.name  # It would only repeat the rules.
    return GuideEvidence(name, min(evidence.at_least or len(groups), len(groups)), groups, example)


def _worded(trial: MathTrial, path: Path, rule: Rule) -> str:
    """A pattern is told by what it has matched, because few readers can read one."""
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
        kinds.setdefault(each.result.explanation and each.result.explanation.verdict, []).append(each)
    firsts = [own[0] for own in sorted(kinds.values(), key=len, reverse=True)]
    return [*firsts, *(each for each in tried if each not in firsts)][:wanted]
