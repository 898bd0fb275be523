from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from authoring.engine.examples import Example
from authoring.engine.settings import PRESETS
from mptsite.cli import files
from scoring.engine.errors import InputError
from scoring.engine.tables.cells import stray_score

_FEWEST_REAL_SCORES = 10


@click.command()
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option("The rubric file to write.", required=True)
@click.option("--item", metavar="ID", help="Learn from this item's rows. Needed if the file has several.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="best", show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@files.table_options
def learn(responses: Path, output: Path, item: str | None, preset: str, seed: int, **options: Any) -> None:
    """Learn a rubric from scored responses by simulated annealing."""
    from authoring.engine import learner  # Loads numba, which no other command should wait for.

    items: dict[str, None] = {}
    with files.open_responses(responses, options) as table:
        table.table.require(table.columns.score)
        rows = [row for row in files.rows_of_item(table, item, items) if row.score is not None]
        examples = [Example(row.response, row.score, row.language) for row in rows if row.score is not None]
        if item is None and len(items) > 1:
            raise InputError(f"A rubric is for one item. Choose one with --item: {files.listed(items)}")
        stray = stray_score([example.score for example in examples])
        strays = [row.number for row in rows if row.score == stray]
        if 0 < len(strays) < _FEWEST_REAL_SCORES:
            table.problems.add(
                strays[0], table.columns.score, f"{stray} is far from the other scores. Mend or empty it."
            )
            table.problems.raise_any()
    settings = PRESETS[preset]
    with tqdm(total=settings.steps, desc="Annealing", disable=None, leave=False) as bar, files.naming(responses):
        learned = learner.learn(examples, settings, seed=seed, keep_going=lambda _: bar.update() or True)
    files.write_whole(output, [learned.rubric.to_json()])
    for warning in learned.warnings:
        click.echo(f"Warning: {warning}", err=True)
    rules = sum(1 for _ in learned.rubric.rules())
    click.echo(f"Learned {rules} rules from {len(examples):,} responses, and wrote them to {output}.", err=True)
