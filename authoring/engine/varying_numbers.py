"""Where each student has numbers of their own, learning starts from a formula over them, or does not start."""

from collections.abc import Sequence
from fractions import Fraction

from authoring.engine.learning.columns import Attributes
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Start
from authoring.engine.learning.settings import Settings
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import columns_used, number_in_cell
from scoring.engine.parts.answers import final_values
from scoring.engine.question_columns.formulas import ROUNDING, Formula, Sample, find_formula
from scoring.engine.question_columns.grounds import variant_of
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rule_kinds import ValueRule
from scoring.engine.scorer import try_reading

_MOST_READ = 200


def for_varying_numbers(
    training: TrainingData, attributes: Sequence[Attributes], columns: tuple[str, ...], settings: Settings
) -> TrainingData:
    """Give the training data with a start that uses the `columns` of the question, if they differ among the examples.

    Raises `InputError` if there can be none, since the learner would take one student's answer to be right for all.
    """
    variants = [variant_of(cells, columns) for cells in attributes]
    varying = [column for column, *cells in zip(columns, *variants, strict=True) if len(set(cells)) > 1]
    if not varying:
        return training
    why = f"Students were given different numbers ({', '.join(varying)}), so one student's answer is wrong for another."
    if not settings.ideas:
        raise InputError(f"{why} The paper's method would learn such answers by heart. Choose the default method.")
    if training.start and columns_used(training.start.rubric):
        return training
    formula = _formula_of(training.examples, variants, columns)
    if formula and not training.start:
        return training.starting_from(_start_with(formula, training), attributes)
    if formula:
        raise InputError(f"{why} The rubric to start from uses none of them. Give it the value {formula.text}.")
    raise InputError(
        f"{why} No simple formula gives the answers with the highest score, so it cannot learn by itself. "
        f"Write a rule that uses [[{varying[0]}]] and start from that, or say that it is not part of the question."
    )


def _formula_of(
    examples: Sequence[Example], variants: Sequence[tuple[str, ...]], columns: tuple[str, ...]
) -> Formula | None:
    highest = max(example.score for example in examples)
    best = [pair for pair in zip(examples, variants, strict=True) if pair[0].score == highest]
    samples: list[Sample] = []
    for example, variant in best[:: len(best) // _MOST_READ + 1]:
        numbers = {
            column: float(number)
            for column, cell in zip(columns, variant, strict=True)
            if (number := number_in_cell(cell, example.language)) is not None
        }
        if (answer := _final_number(example)) is not None:
            samples.append((numbers, float(answer)))
    return find_formula(samples, columns) if 2 * len(samples) >= min(len(best), _MOST_READ // 2) else None


def _final_number(example: Example) -> Fraction | None:
    reading = try_reading(example.response, example.language)
    values = final_values(reading) if isinstance(reading, Reading) else []
    return number_in_cell(values[0], "en") if values else None


def _start_with(formula: Formula, training: TrainingData) -> Start:
    scores = sorted({example.score for example in training.examples})
    lowest = int(scores[0] // 1 if training.min_score is None else min(scores[0], training.min_score) // 1)
    points = next((score - lowest for score in scores if score > lowest), 1)
    rule = ValueRule(value=formula.text, tolerance=ROUNDING * formula.is_rounded)
    trait = Trait(name="Answer", points=points, positive_evidence=(Evidence(equations=((rule,),)),))
    rubric = Rubric(min_score=lowest, traits=(trait,))
    return Start(rubric, frozenset(path for path, _ in rubric.rules()))
