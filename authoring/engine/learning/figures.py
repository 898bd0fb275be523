"""How well a rubric agrees with the scores that it was learned from."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from authoring.engine.learning.data import TrainingData
from scoring.engine.evaluation.metrics import agreement
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.rules.checks import is_usable
from scoring.engine.scorer import Scorer


def figures(rubric: Rubric, readings: Sequence[Reading], training: TrainingData) -> dict[str, Any]:
    """As plain data, for a job's result. `readings` are those of the training data's examples."""
    scorer = Scorer(rubric, skip=[rule for _, rule in rubric.rules() if not is_usable(rule)])
    results = [(result.score, result.traits) for result in map(scorer.score_reading, readings, training.cells)]
    human, machine = [example.score for example in training.examples], [score for score, _ in results]
    fit, right = agreement(human, machine), Counter(h for h, m in zip(human, machine, strict=True) if h == m)
    scored = Counter(h for h, m in zip(human, machine, strict=True) if m is not None)  # As in `agreement`.
    by_column = []
    for column in training.columns:
        for name in (trait.name for trait in rubric.traits if column.is_for(trait.name)):
            cells = zip(column.scores, results, strict=True)
            pairs = [(int(cell > 0), earned.get(name, -1)) for cell, (_, earned) in cells if cell is not None]
            share = agreement([cell for cell, _ in pairs], [earned for _, earned in pairs]).accuracy
            by_column.append({"trait": name, "column": column.name, "accuracy": share})
    return {
        "rules": sum(1 for _ in rubric.rules()),
        "unscored": fit.unscored,
        "accuracy": fit.accuracy,
        "uar": fit.uar,
        "qwk": fit.qwk,
        "by_score": [
            {"score": score, "examples": count, "recall": right[score] / count}
            for score, count in sorted(scored.items())
        ],
        "by_column": by_column,
    }
