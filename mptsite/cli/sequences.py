"""What the commands for highlight and reference rubrics share."""

from collections.abc import Iterable, Iterator
from functools import partial

import click
from click.core import ParameterSource

from scoring.engine.sequences.observed import Observed
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.scorer import parse_earlier
from scoring.engine.sequences.strict_result import Answer
from scoring.engine.tables.responses import ResponseRow, ResponseTable


def default_language(rubric: SequenceRubric, chosen: str) -> str:
    """A rubric in one language needs no `--language`."""
    is_given = click.get_current_context().get_parameter_source("language") is not ParameterSource.DEFAULT
    return chosen if is_given else rubric.only_language or chosen


def observed(rows: Iterable[ResponseRow], table: ResponseTable, rubric: SequenceRubric) -> Iterator[Observed]:
    column, parse = rubric.earlier_column, partial(parse_earlier, rubric=rubric)
    place = table.table.require(column) if column else None
    for row in rows:
        earlier = None if place is None else table.problems.parsed(parse, row.cells[place], row.number, column)
        answer = Answer(row.response, row.language, row.spans, earlier)
        yield Observed(answer, row.score, row.student_id, table.attributes(row))
