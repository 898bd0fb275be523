from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from mptsite.cli import files, sequences
from scoring.engine.any_rubric import load_any_rubric
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Scorer
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.tables.cells import column_key
from scoring.engine.tables.responses import ResponseRow, ResponseTable
from scoring.engine.tables.writing import Cell

_MOST_NAMED = 10
_OF_A_RUBRIC = ("trait:", "rubric_version", "engine_version")
Scored = Iterator[tuple[Sequence[Cell], str]]
"""The added cells, with the score first, and why there is none."""


@click.command()
@click.argument("rubric_file", metavar="RUBRIC", type=files.INPUT_FILE)
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option()
@click.option("--item", metavar="ID", help="Score this item's rows only.")
@click.option("--prompt", metavar="TEXT", help="Flag responses that copy this prompt.")
@files.table_options
def score(
    rubric_file: Path, responses: Path, output: Path | None, item: str | None, prompt: str | None, **options: Any
) -> None:
    """Score responses against a rubric, and explain each score."""
    collect_garbage_rarely()
    rubric = load_any_rubric(rubric_file)
    if isinstance(rubric, SequenceRubric):
        options["language"] = sequences.default_language(rubric, options["language"])
    elif prompt:
        rubric = rubric.model_copy(update={"prompts": rubric.prompts | {options["language"]: prompt}})
    items: dict[str, None] = {}
    tally: Counter[str] = Counter()
    failures: dict[str, int] = {}
    with files.open_responses(responses, options, scores=False) as table:
        rows, ahead = tee(files.rows_of_item(table, item, items))
        added, scored = _by_traits(rubric, ahead) if isinstance(rubric, Rubric) else _by_lcs(rubric, ahead, table)

        def results() -> Iterator[tuple[list[str], Sequence[Cell]]]:
            for row, (cells, failure) in zip(
                tqdm(rows, unit=" responses", disable=None, leave=False), scored, strict=True
            ):
                tally["unscored" if failure else "scored"] += 1
                if failure and len(failures) < _MOST_NAMED:
                    failures.setdefault(failure, row.number)
                yield row.cells, cells

        files.write_table(output, table.header, added, results())
    if table.table.find("machine_score") is not None:
        click.echo(f"Note: machine_score is replaced.{_left_behind(table.header, added)}", err=True)
    left = f" {tally['unscored']:,} could not be scored: see the flag column." if tally["unscored"] else ""
    click.echo(f"Scored {tally['scored']:,} responses.{left}", err=True)
    for failure, number in failures.items():
        click.echo(f"Row {number}: {failure}.", err=True)
    if item is None and len(items) > 1:
        click.echo(f"Warning: one rubric scored {len(items)} items. Choose one with --item.", err=True)


def _left_behind(header: Sequence[str], added: Sequence[str]) -> str:
    """Names the columns of an earlier scoring that stay, since they would seem to explain the new scores."""
    ours = set(map(column_key, added))
    names = [name for name in header if (key := column_key(name)).startswith(_OF_A_RUBRIC) and key not in ours]
    return f" These are kept, and are not from this rubric: {files.listed(names)}" if names else ""


def _by_traits(rubric: Rubric, rows: Iterable[ResponseRow]) -> tuple[list[str], Scored]:
    names = [trait.name for trait in rubric.traits]
    results = Scorer(rubric).score_many((row.response, row.language) for row in rows)
    return ["machine_score", *(f"trait:{name}" for name in names), "explanation", "flag", "feedback"], (
        ([each.score, *map(each.traits.get, names), each.explanation_text, each.flag, each.feedback], each.failure)
        for each in results
    )


def _by_lcs(rubric: SequenceRubric, rows: Iterable[ResponseRow], table: ResponseTable) -> tuple[list[str], Scored]:
    results = SequenceScorer(rubric).score_many(each.answer for each in sequences.observed(rows, table, rubric))
    return ["machine_score", "explanation", "flag", "delta"], (
        (
            [each.score, each.explanation_text, each.flag, None if each.delta is None else f"{each.delta:.4f}"],
            each.failure,
        )
        for each in results
    )
