"""Loads a rubric of whatever kind its file names, and makes its scorer."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from scoring.engine.errors import InputError, naming
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import (
    MAX_FILE_BYTES,
    check_format,
    decode_json,
    parse_rubric,
    require_usable,
    validated,
)
from scoring.engine.scorer import Result, Scorer

if TYPE_CHECKING:  # The engine for highlights and references is slow to import, so a math rubric goes without it.
    from scoring.engine.sequences.results import SequenceResult
    from scoring.engine.sequences.rubric import SequenceRubric
    from scoring.engine.sequences.scorer import SequenceScorer

AnyRubric = Union[Rubric, "SequenceRubric"]
AnyScorer = Union[Scorer, "SequenceScorer"]
"""Each has a `rubric`, and `score_answers`."""
AnyResult = Union[Result, "SequenceResult"]


def load_any_rubric(path: str | PathLike[str]) -> AnyRubric:
    """Raises `InputError` unless the file is fit to score with."""
    file = Path(path)
    with naming(file), file.open("rb") as stream:
        rubric = parse_any_rubric(decode_json(stream.read(MAX_FILE_BYTES + 1)))
        require_any_usable(rubric)
    return rubric


def parse_any_rubric(data: Any) -> AnyRubric:
    """Checks the shape alone, so that an unfinished draft passes."""
    kind = data.get("kind", "math") if isinstance(data, dict) else "math"
    if isinstance(data, dict) and "kind" not in data and data.keys() & {"rules", "languages", "references"}:
        raise InputError('The rubric needs a "kind": "highlight" or "reference".')
    if kind == "math":
        return parse_rubric(data)
    if kind not in ("highlight", "reference"):
        raise InputError(f'A rubric is of the kind "math", "highlight" or "reference", not "{kind}".')
    return parse_sequence_rubric(data)


def parse_sequence_rubric(data: Any) -> "SequenceRubric":
    from scoring.engine.sequences.rubric import SequenceRubric

    if isinstance(data, dict):
        check_format(data)
    return validated(SequenceRubric, data)


def require_any_usable(rubric: AnyRubric, *, probe_patterns: bool = False) -> None:
    if isinstance(rubric, Rubric):
        require_usable(rubric, probe_patterns=probe_patterns)
        return
    from scoring.engine.sequences.checks import find_problems

    if problems := find_problems(rubric):
        raise InputError(*(problem.message for problem in problems))


def make_scorer(rubric: AnyRubric) -> AnyScorer:
    if isinstance(rubric, Rubric):
        return Scorer(rubric)
    from scoring.engine.sequences.scorer import SequenceScorer

    return SequenceScorer(rubric)
