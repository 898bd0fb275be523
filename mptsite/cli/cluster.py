from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from mptsite.cli import files, meaning
from mptsite.cli.progress import counted, stage
from mptsite.cli.question_columns import column_options, columns_of_rows
from scoring.engine.any_rubric import load_any_rubric
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.filling.columns import columns_used
from scoring.engine.points import Score, read_score
from scoring.engine.question_columns.grounds import variant_of
from scoring.engine.tables.cells import parse_score
from scoring.engine.tables.items import ItemRows
from scoring.engine.tables.responses import ResponseRow
from scoring.engine.tables.writing import Cell
from scoring.jobs.cores import usable_cores


def _score(_context: click.Context, _parameter: click.Parameter, written: str | None) -> Score | None:
    if written is None:
        return None
    if (score := read_score(written)) is None:
        raise click.BadParameter(f'"{written}" is not a whole number, a half or a quarter.')
    return score


@click.command()
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option()
@click.option(
    "--items",
    "items_file",
    type=files.INPUT_FILE,
    help="A table of items. Their model answers count as rated examples.",
)
@click.option(
    "--rubric",
    "rubric_file",
    type=files.INPUT_FILE,
    help="Responses that differ in the columns that it uses are kept apart.",
)
@meaning.model_option
@click.option("--symbols", type=click.Choice(["graphemes", "words", "actions"]), default="graphemes", show_default=True)
@click.option(
    "--min-score",
    metavar="SCORE",
    callback=_score,
    help="Where the scale starts. By default, the item's lowest score if it has two, else 0.",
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
@column_options
@files.jobs_option
@files.table_options
def cluster(
    responses: Path,
    output: Path | None,
    items_file: Path | None,
    rubric_file: Path | None,
    model: str | None,
    symbols: str,
    min_score: Score | None,
    rubric_score_column: str | None,
    ticked: tuple[str, ...],
    unticked: tuple[str, ...],
    error_level: float | None = None,
    tolerance: float | None = None,
    jobs: int | None = None,
    **options: Any,
) -> None:
    """Group each item's responses by LCS, and colour the groups green, red or yellow."""
    from clustering.engine import review  # Loads NumPy, which `mpt score` should not wait for.
    from clustering.engine.context import ItemContext
    from clustering.engine.many_items import ItemInput, cluster_items
    from scoring.engine.sentence_model.model import no_model, sentence_model
    from scoring.engine.sequences.symbols import Symbols

    files.protect_inputs(output, items_file, rubric_file)
    files.protect_table(output, responses, options)
    collect_garbage_rarely()
    ticked += columns_used(load_any_rubric(rubric_file)) if rubric_file else ()
    unticked += (rubric_score_column,) if rubric_score_column else ()
    rows: list[ResponseRow] = []
    by_item: dict[str, dict[int, review.ClusterInput]] = defaultdict(dict)
    with files.open_responses(responses, options) as table:
        rubric_at = table.table.require(rubric_score_column) if rubric_score_column else None
        flag_at = table.table.find("flag") if rubric_score_column else None
        if rubric_at is None and table.table.find("machine_score") is not None:
            click.echo("Note: machine_score is replaced. To use it, add --rubric-score-column machine_score.", err=True)
        for row in counted(table):
            by_rubric = None
            if rubric_at is not None:
                by_rubric = table.problems.parsed(
                    parse_score, row.cells[rubric_at], row.number, table.header[rubric_at]
                )
            is_flagged = flag_at is not None and bool(row.cells[flag_at].strip())
            by_item[row.item][len(rows)] = review.ClusterInput(
                row.response,
                row.language,
                row.score,
                by_rubric,
                is_flagged=is_flagged,
                spans=row.spans,
                rubric_failed=is_flagged and by_rubric is None,
            )
            rows.append(row)
    given = {"error_level": error_level, "tolerance": tolerance}
    settings = {name: value for name, value in given.items() if value is not None}

    chosen = sentence_model(model)
    embed = no_model if chosen.is_off else partial(chosen.embed, cores=usable_cores(jobs))
    items = _read_items(items_file, list(by_item), options) if items_file else {}
    with stage("Clustering", len(rows)) as advance:
        inputs = []
        for key, entries in by_item.items():
            item = items.get(key, ItemRows(0))
            lowest = item.details.get("min_score") if min_score is None else min_score
            if lowest is None:
                lowest = review.lowest_score(entry.score for entry in entries.values())
            context = ItemContext(
                item.details.get("max_score"), item.model_answers, item.prompts, Symbols(symbols), embed
            )
            columns = columns_of_rows(
                table,
                [rows[place] for place in entries],
                ticked,
                unticked,
                prompts=item.prompts.values(),
                are_typed=symbols != Symbols.ACTIONS,
            )
            for place in entries if columns else ():
                entries[place] = entries[place]._replace(variant=variant_of(table.attributes(rows[place]), columns))
            inputs.append(ItemInput(list(entries.values()), lowest, context, **settings))
        results = cluster_items(inputs, usable_cores(jobs), advance)
    added: dict[int, Sequence[Cell]] = {}
    clusters = 0
    for places, of_item in zip(by_item.values(), results, strict=True):
        for place, own in zip(places, of_item, strict=True):
            added[place] = [clusters + own.cluster, int(own.is_representative), own.colour.value, own.score, own.rank]
        clusters += max(own.cluster for own in of_item)
    names = ["cluster", "representative", "colour", "machine_score", "rank"]
    written = ((row.cells, added[place]) for place, row in enumerate(rows))
    files.write_table(output, table.header, names, counted(written, "Writing"))
    meaning.note_if_missing(chosen)
    click.echo(f"Put {len(rows):,} responses in {clusters:,} clusters.", err=True)


def _read_items(path: Path, wanted: list[str], options: dict[str, Any]) -> dict[str, ItemRows]:
    """Responses that name no item take the file's only one."""
    with files.open_table(path) as stream:
        items = files.read_items(path, stream, options)
    if len(items) == len(wanted) == 1 and "" in (*items, *wanted):
        items = dict(zip(wanted, items.values(), strict=True))
    if lacking := [key for key in wanted if key not in items or not items[key].model_answers]:
        click.echo(f"Note: {path.name} has no model answers for these items: {files.listed(lacking)}", err=True)
    if unscaled := [key for key in wanted if key not in lacking and "max_score" not in items[key].details]:
        click.echo(
            f"Warning: {path.name} has no max_score for these items, so their model answers count with the highest "
            f"score given so far, or one point: {files.listed(unscaled)}",
            err=True,
        )
    return items
