import json
from dataclasses import asdict
from pathlib import Path

import click

from mptsite.cli import files
from scoring.engine.metrics import agreement
from scoring.engine.tables.cells import parse_score
from scoring.engine.tables.reading import Table
from scoring.engine.tables.responses import Problems

_LABELS = {
    "n": "Responses compared",
    "unscored": "Without a machine score",
    "accuracy": "Accuracy",
    "uar": "UAR",
    "kappa": "Kappa",
    "qwk": "QWK",
    "r": "r",
    "smd": "SMD",
    "human_qwk": "QWK between humans",
    "prmse": "PRMSE",
}


@click.command()
@click.argument("scored", type=files.INPUT_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with null for what is undefined.")
@files.encoding_option
@files.column_option("score")
@files.column_option("machine_score")
@files.column_option("score2")
def evaluate(
    scored: Path, as_json: bool, encoding: str | None, score_column: str, machine_score_column: str, score2_column: str
) -> None:
    """Compare machine scores with human scores."""
    problems = Problems()
    with files.open_table(scored) as stream:
        table = Table(stream, score_column, encoding=encoding)
        names = [score_column, machine_score_column]
        if score2_column != "score2" or table.find(score2_column) is not None:
            names.append(score2_column)
        places = [table.require(name) for name in names]
        columns: list[list[int | None]] = [[] for _ in names]
        for number, cells in table:
            for column, name, place in zip(columns, names, places, strict=True):
                column.append(problems.parsed(parse_score, cells[place], number, name))
        problems.raise_any()
    figures = asdict(agreement(*columns))
    if len(columns) == 2:
        del figures["human_qwk"], figures["prmse"]
    if as_json:
        click.echo(json.dumps(figures, indent=2))
        return
    for key, value in figures.items():
        shown = "undefined" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
        click.echo(f"{_LABELS[key]:<24}{shown:>10}")
