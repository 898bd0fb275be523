from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mptsite.cli import files
from scoring.engine.tables.cells import parse_score
from scoring.engine.tables.writing import Cell


@click.command()
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option()
@click.option("--symbols", type=click.Choice(["graphemes", "words", "actions"]), default="graphemes", show_default=True)
@click.option(
    "--min-score", type=int, help="Where the scale starts. By default, the item's lowest score if it has two, else 0."
)
@click.option(
    "--rubric-score-column", metavar="NAME", help="A rubric's scores, such as the machine_score of `mpt score`."
)
@click.option(
    "--error-level",
    type=files.NumberRange(0, 0.2),
    help="The highest chance of a wrong score at which a cluster is green or red.  [default: 0.05]",
)
@click.option(
    "--tolerance",
    type=files.NumberRange(0, 0.3),
    help="The greatest NDissimilarity of a member to its representative.  [default: 0.15]",
)
@files.table_options
def cluster(
    responses: Path,
    output: Path | None,
    symbols: str,
    min_score: int | None,
    rubric_score_column: str | None,
    error_level: float | None = None,
    tolerance: float | None = None,
    **options: Any,
) -> None:
    """Group each item's responses by LCS, and colour the groups green, red or yellow."""
    from clustering.engine import review  # Loads NumPy, which `mpt score` should not wait for.
    from scoring.engine.sequences.symbols import Symbols

    files.protect_table(output, responses, options)
    cells: list[list[str]] = []
    by_item: dict[str, dict[int, review.ClusterInput]] = defaultdict(dict)
    with files.open_responses(responses, options) as table:
        rubric_at = table.table.require(rubric_score_column) if rubric_score_column else None
        flag_at = table.table.find("flag") if rubric_score_column else None
        if rubric_at is None and table.table.find("machine_score") is not None:
            click.echo("Note: machine_score is replaced. To use it, add --rubric-score-column machine_score.", err=True)
        for row in table:
            by_rubric = None
            if rubric_at is not None:
                by_rubric = table.problems.parsed(
                    parse_score, row.cells[rubric_at], row.number, table.header[rubric_at]
                )
            is_flagged = flag_at is not None and bool(row.cells[flag_at].strip())
            by_item[row.item][len(cells)] = review.ClusterInput(
                row.response,
                row.language,
                row.score,
                by_rubric,
                is_flagged=is_flagged,
                spans=row.spans,
                rubric_failed=is_flagged and by_rubric is None,
            )
            cells.append(row.cells)
    given = {"error_level": error_level, "tolerance": tolerance}
    settings = {name: value for name, value in given.items() if value is not None}

    added: dict[int, Sequence[Cell]] = {}
    clusters = 0
    for entries in by_item.values():
        lowest = review.lowest_score(entry.score for entry in entries.values()) if min_score is None else min_score
        results = review.cluster(list(entries.values()), Symbols(symbols), min_score=lowest, **settings)
        for place, own in zip(entries, results, strict=True):
            added[place] = [clusters + own.cluster, int(own.is_representative), own.colour.value, own.score, own.rank]
        clusters += max(own.cluster for own in results)
    names = ["cluster", "representative", "colour", "machine_score", "rank"]
    files.write_table(output, table.header, names, ((row, added[place]) for place, row in enumerate(cells)))
    click.echo(f"Put {len(cells):,} responses in {clusters:,} clusters.", err=True)
