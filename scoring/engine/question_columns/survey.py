"""Judges each column of an item's responses by its name and its cells, before any author has had a say."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.parts.names import part_in_column
from scoring.engine.question_columns import evidence
from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.formulas import MOST_COLUMNS, Formula, find_formula
from scoring.engine.question_columns.grounds import Ground, with_named
from scoring.engine.question_columns.names import NameKind, kind_of_name, named_in_prompts

_MOST_SAMPLED = 600
_MOST_CELLS = 20
_FEWEST_OTHERS = 8
_RESULTS_TO_OVERRULE_A_RECORD = 6
"""A score has few values, and a few wrong answers may well go with them."""


class _Columns:
    """What one pass over any number of rows keeps of them."""

    def __init__(self, rows: Iterable[Row], left_out: Collection[str]) -> None:
        self.kinds: dict[str, NameKind] = {}
        self.cells: dict[str, dict[str, None]] = defaultdict(dict)
        """The first few different cells of each column."""
        self.sample: list[Row] = []
        keys: dict[str, str] = {}
        stride = 1
        for place, row in enumerate(rows):
            for name in row.cells:
                if name not in keys:
                    keys[name] = "" if name in left_out or part_in_column(name) else placeholder_key(name)
                    self.kinds[keys[name]] = kind_of_name(name)
            cells = {keys[name]: cell.strip() for name, cell in row.cells.items() if keys[name] and cell.strip()}
            for column, cell in cells.items():
                if len(self.cells[column]) < _MOST_CELLS:
                    self.cells[column][cell] = None
            if place % stride == 0:
                self.sample.append(Row(row.text, cells, row.language, row.score))
            if len(self.sample) > _MOST_SAMPLED:
                self.sample = self.sample[::2]
                stride *= 2


def survey_columns(rows: Iterable[Row], left_out: Collection[str] = (), *, are_typed: bool = True) -> dict[str, Ground]:
    """Give the ground of each column, by its key. Those that hold parts, or are named in `left_out`, have none.

    Unless the responses `are_typed`, numbers are not taken to be part of the question. Highlights need none.
    """
    columns = _Columns(rows, left_out)
    grounds = {column: _first_ground(columns, column, are_typed) for column in columns.cells}
    doubtful = [column for column, ground in grounds.items() if ground is Ground.DOUBT]
    usual = [column for column, ground in grounds.items() if ground is Ground.USUAL and are_typed]
    formula = _formula(columns.sample, doubtful + sorted(usual, key=lambda column: columns.kinds[column].value))
    if formula and (
        formula.results >= _RESULTS_TO_OVERRULE_A_RECORD
        or all(columns.kinds[column] is not NameKind.RECORD for column in formula.columns)
    ):
        return grounds | dict.fromkeys(formula.columns, Ground.FORMULA)
    if any(columns.kinds[column] is NameKind.GIVEN for column in doubtful):
        return grounds
    # The answers clear all of them or none, since one column's effect can hide another's.
    if all(
        evidence.is_unrelated(_filled(columns.sample, column), column, is_alone=len(doubtful) == 1)
        for column in doubtful
    ):
        return grounds | dict.fromkeys(doubtful, Ground.UNRELATED)
    return grounds


def judge_table(
    rows: Iterable[Row],
    ticked: Iterable[str] = (),
    unticked: Iterable[str] = (),
    prompts: Iterable[str] = (),
    *,
    are_typed: bool = True,
) -> dict[str, Ground]:
    """Give the ground of each column of a file's or a notebook's table, after the user's choices and the prompts."""
    grounds = survey_columns(rows, are_typed=are_typed)
    grounds = with_named(grounds, named_in_prompts(prompts), Ground.PROMPT)
    grounds = with_named(grounds, map(placeholder_key, unticked), Ground.UNTICKED)
    return with_named(grounds, map(placeholder_key, ticked), Ground.TICKED)


def _first_ground(columns: _Columns, column: str, are_typed: bool) -> Ground:
    kind, cells = columns.kinds[column], list(columns.cells[column])
    rows = _filled(columns.sample, column)
    if len(cells) < 2:
        return Ground.CONSTANT
    if kind is NameKind.QUESTION:
        return Ground.WORDING if _differs_in_wording(rows, column) else Ground.CONSTANT
    if kind is NameKind.VERSION and are_typed:
        return Ground.DOUBT
    if not evidence.holds_numbers([row.cells[column] for row in rows] or cells):
        return Ground.WORDS
    is_row_number = evidence.counts_rows(cells) and len({row.cells[column] for row in rows}) == len(rows)
    is_usual = kind in (NameKind.MEASURE, NameKind.RECORD) or is_row_number or evidence.holds_marks(rows, column)
    if is_usual:
        return Ground.USUAL
    return Ground.DOUBT if are_typed else Ground.UNRELATED


def _differs_in_wording(rows: Sequence[Row], column: str) -> bool:
    """Neither a translation nor another order of the options to choose from makes another question."""
    wordings = {(row.language, _without_order_of_options(row.cells[column])) for row in rows}
    return len(wordings) > len({language for language, _ in wordings})


def _without_order_of_options(question: str) -> tuple[str, ...]:
    """Moodle lists the options after a colon, with semicolons between them."""
    stem, _, options = question.rpartition(":")
    return stem, *sorted(option.strip() for option in options.split(";"))


def _filled(rows: Sequence[Row], column: str) -> list[Row]:
    return [row for row in rows if column in row.cells]


def _formula(rows: Sequence[Row], columns: Sequence[str]) -> Formula | None:
    columns = columns[:MOST_COLUMNS]
    samples = []
    for row in rows if columns else ():
        if written := row.numbers:
            cells = {column: value for column in columns if (value := row.number_in(column)) is not None}
            samples.append((cells, written[-1]))
    # On a hard item, one wrong answer may be commoner than all the right ones together.
    commonest = [answer for answer, _ in Counter(answer for _, answer in samples).most_common(1)]
    others = [sample for sample in samples if sample[1] not in commonest]
    return find_formula(samples, columns) or (find_formula(others, columns) if len(others) >= _FEWEST_OTHERS else None)
