from pathlib import Path
from typing import Any

import click

from mptsite.cli import files
from mptsite.cli.progress import counted, stage
from mptsite.cli.question_columns import column_options, require_one_question
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.errors import InputError, naming
from scoring.engine.question_columns.grounds import NO_DRAFT
from scoring.engine.tables.items import ItemRows
from scoring.engine.tables.responses import ResponseRow, ResponseTable


@click.command()
@click.argument("items", type=files.INPUT_FILE)
@files.output_option("The rubric file to write.", required=True)
@click.option("--item", metavar="ID", help="Draft for this item. Needed if the file has several.")
@click.option("--responses", type=files.INPUT_FILE, help="Responses for the test of word order. No score is read.")
@column_options
@files.table_options
def draft(
    items: Path,
    output: Path,
    item: str | None,
    responses: Path | None,
    ticked: tuple[str, ...],
    unticked: tuple[str, ...],
    **options: Any,
) -> None:
    """Draft a first rubric from an item's model answers."""
    from authoring.engine.drafting.drafter import DraftingBasis, draft_rubric, scale_between

    if (ticked or unticked) and not responses:
        raise click.UsageError("--question-column and --other-column name columns of --responses.")
    collect_garbage_rarely()
    files.protect_inputs(output, items, responses)
    key, texts = _read_item(items, item, options)
    rows: list[ResponseRow] = []
    if responses:
        table, rows = _read_responses(responses, key, options)
        with naming(responses):
            require_one_question(table, rows, ticked, unticked, NO_DRAFT, prompts=texts.prompts.values())
    lowest = texts.details.get("min_score", 0)
    highest = texts.details.get("max_score", lowest + 1)
    with naming(items), stage("Drafting"):
        basis = DraftingBasis(
            scale=scale_between(lowest, highest),
            model_answers=texts.model_answers,
            prompts=texts.prompts,
            guides=texts.guides,
            responses=[(row.response, row.language) for row in rows],
            students=[row.student_id for row in rows],
        )
        rubric, warnings = draft_rubric(basis)
    files.write_whole(output, [rubric.to_json()])
    if "max_score" not in texts.details:
        click.echo(f"Note: the item has no max_score, so its scale is taken to be {lowest} to {highest}.", err=True)
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    count = len(rubric.traits)
    click.echo(f"Drafted {count} trait{'s' * (count != 1)} for {key}, and wrote the rubric to {output}.", err=True)


def _read_item(path: Path, item: str | None, options: dict[str, Any]) -> tuple[str, ItemRows]:
    """The item that is named, or else the file's only one, with its id."""
    with files.open_table(path) as stream:
        items = files.read_items(path, stream, options)
        if item is None and len(items) != 1:
            raise InputError(f"A rubric is for one item. Choose one with --item: {files.listed(items)}")
    key = next(iter(items)) if item is None else item
    return key, items[key] if key in items else files.read_item(path, key, options)


def _read_responses(path: Path, item: str, options: dict[str, Any]) -> tuple[ResponseTable, list[ResponseRow]]:
    """The item's rows, or all rows if the file names no items."""
    with files.open_responses(path, options, scores=False) as table:
        rows = [row for row in counted(table) if row.item in ("", item)]
        table.problems.raise_any()
        if not rows:
            raise InputError(f'It has no response to the item "{item}".')
    return table, rows
