from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from mptsite.cli import files
from scoring.engine.memo import collect_garbage_rarely
from scoring.engine.rubric_files import load_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.tables.writing import Cell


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
    rubric = load_rubric(rubric_file)
    if prompt:
        rubric = rubric.model_copy(update={"prompts": rubric.prompts | {options["language"]: prompt}})
    scorer = Scorer(rubric)
    names = [trait.name for trait in rubric.traits]
    items: dict[str, None] = {}
    tally: Counter[str] = Counter()
    with files.open_responses(responses, options, scores=False) as table:

        def results() -> Iterator[tuple[list[str], Sequence[Cell]]]:
            rows, ahead = tee(files.rows_of_item(table, item, items))
            scored = scorer.score_many((row.response, row.language) for row in ahead)
            for row, result in zip(tqdm(rows, unit=" responses", disable=None, leave=False), scored, strict=True):
                tally["unscored" if result.score is None else "scored"] += 1
                traits = map(result.traits.get, names)
                yield row.cells, [result.score, *traits, result.explanation_text, result.flag, result.feedback]

        added = ["machine_score", *(f"trait:{name}" for name in names), "explanation", "flag", "feedback"]
        files.write_table(output, table.header, added, results())
    left = f" {tally['unscored']:,} could not be scored: see the flag column." if tally["unscored"] else ""
    click.echo(f"Scored {tally['scored']:,} responses.{left}", err=True)
    if item is None and len(items) > 1:
        click.echo(f"Warning: one rubric scored {len(items)} items. Choose one with --item.", err=True)
