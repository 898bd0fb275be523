"""The rows of a report's two tables of overall figures."""

from typing import NamedTuple

from scoring.engine.evaluation.figures import MACHINE_LABELS, RATER_LABELS, Figures
from scoring.engine.evaluation.resampling import Figure

_MEANINGS = {
    "accuracy": "The share with the same score",
    "adjacent": "The share within one point, the same score included",
    "uar": "Accuracy when each score point counts the same",
    "kappa": "Accuracy beyond chance",
    "qwk": "Agreement beyond chance, with larger errors counting more",
    "r": "Correlation",
    "smd": "Lenient (+) or harsh (−). Over the human SD; between people, over the pooled SD",
    "r2": "The share of the human scores' variance explained",
    "mse": "The mean squared error",
}
_TRUE_SCORE_MEANINGS = {
    "prmse": "R² against true scores, which have no rater error",
    "disattenuated_r": "r, corrected for rater error",
    "error_variance": "How much two ratings of one response vary",
    "true_variance": "How much the responses themselves vary",
    "true_mse": "The rubric's mean squared error against true scores",
}


class Row(NamedTuple):
    label: str
    meaning: str
    figure: Figure
    between_people: Figure | None = None
    degradation: Figure | None = None


def agreement_rows(figures: Figures) -> list[Row]:
    metrics = figures.metrics
    return [
        Row(MACHINE_LABELS[key], meaning, metrics[key], metrics.get(f"human_{key}"), metrics.get(f"{key}_degradation"))
        for key, meaning in _MEANINGS.items()
        if key != "adjacent" or len(figures.points) > 2  # On two points, everything is adjacent.
    ]


def true_score_rows(figures: Figures) -> list[Row]:
    return [Row(RATER_LABELS[key], meaning, figures.metrics[key]) for key, meaning in _TRUE_SCORE_MEANINGS.items()]
