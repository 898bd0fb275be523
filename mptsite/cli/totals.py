"""`mpt totals`: one row for each student."""

from pathlib import Path

import click

from gradebook.engine.scored_files import read_scored
from gradebook.engine.totals import Repeats
from mptsite.cli import files
from mptsite.cli.progress import stage
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.tables.reading import Source


@click.command()
@click.argument("scored", type=files.INPUT_FILE)
@files.output_option()
@click.option(
    "--repeats",
    type=click.Choice([rule.value for rule in Repeats]),
    default=Repeats.AGREED.value,
    show_default=True,
    help="Which score counts where a student has several responses to one item.",
)
@files.encoding_option
@files.sheet_option
def totals(scored: Path, output: Path | None, repeats: str, encoding: str | None, sheet: str | None) -> None:
    """Add up each student's scores."""
    collect_garbage_rarely()
    files.protect_inputs(output, scored)
    with files.open_table(scored) as stream, stage("Adding up"):
        table, notes = read_scored(Source(stream, encoding=encoding, sheet=sheet), Repeats(repeats))
    rows = table.rows()
    files.write_table(output, [], list(map(str, next(rows))), (([], row) for row in rows))
    for note in notes:
        click.echo(f"Note: {scored.name}: {note}", err=True)
