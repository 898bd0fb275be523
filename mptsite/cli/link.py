from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from mptsite.cli import files, meaning
from mptsite.cli.progress import counted, stage
from mptsite.cli.question_columns import column_options, columns_of_rows
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.question_columns.grounds import variant_of
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spans import written_spans
from scoring.engine.tables.items import ITEM_COLUMNS, ItemTable
from scoring.engine.tables.reading import Source
from scoring.engine.tables.responses import ResponseRow, ResponseTable
from scoring.engine.tables.writing import Cell
from scoring.jobs.cores import usable_cores

_MOSTLY = 0.9


@click.command()
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option()
@click.option(
    "--items", "items_file", type=files.INPUT_FILE, help="A table of item, language and stimulus, for highlights."
)
@click.option("--symbols", type=click.Choice(["graphemes", "actions"]), default="graphemes", show_default=True)
@meaning.model_option
@column_options
@files.jobs_option
@files.table_options
def link(
    responses: Path,
    output: Path | None,
    items_file: Path | None,
    symbols: str,
    model: str | None,
    ticked: tuple[str, ...],
    unticked: tuple[str, ...],
    jobs: int | None,
    **options: Any,
) -> None:
    """Link the responses to each item that say the same thing, in whatever language."""
    # These take a second to load, which the other commands need not wait for.
    from clustering.engine.linking.linker import ItemToLink, link_items
    from clustering.engine.review import ClusterInput
    from scoring.engine.sentence_model.model import sentence_model
    from scoring.engine.sequences.symbols import Symbols

    files.protect_inputs(output, items_file)
    files.protect_table(output, responses, options)
    collect_garbage_rarely()
    chosen, cores = sentence_model(model), usable_cores(jobs)
    # Both tables must give a row that names no language the same one.
    options["language"] = files.named_language(options) or DEFAULT_LANGUAGE
    stimuli = _read_stimuli(items_file, options) if items_file else None
    by_item: dict[str, list[ResponseRow]] = defaultdict(list)
    with files.open_responses(responses, options, scores=False) as table:
        for row in counted(table):
            by_item[row.item].append(row)
        own = {item: {} if stimuli is None else _stimuli_of(rows, stimuli, table) for item, rows in by_item.items()}
        table.problems.raise_any()
    with stage("Linking", sum(map(len, by_item.values()))) as advance:
        inputs = []
        for item, rows in by_item.items():
            columns = columns_of_rows(
                table, rows, ticked, unticked, are_typed=symbols != Symbols.ACTIONS and not own[item]
            )
            entries = [
                ClusterInput(
                    row.response, row.language, spans=row.spans, variant=variant_of(table.attributes(row), columns)
                )
                for row in rows
            ]
            inputs.append(ItemToLink(entries, own[item], Symbols(symbols)))
        linked_items = link_items(inputs, partial(chosen.embed, cores=cores), cores, advance)
    results: dict[int, tuple[list[str], Sequence[Cell]]] = {}
    links = 0
    for rows, linked in zip(by_item.values(), linked_items, strict=True):
        for row, (number, part) in zip(rows, linked, strict=True):
            results[row.number] = row.cells, [links + number, part.ground, f"{part.strength:.2f}"]
        links += max(number for number, _ in linked)
    written = counted((results[at] for at in sorted(results)), "Writing")
    files.write_table(output, table.header, ["link", "ground", "strength"], written)
    click.echo(f"Responses: {len(results):,}. Links: {links:,}.", err=True)
    meaning.note_if_missing(chosen)
    if not items_file and any(row.spans for rows in by_item.values() for row in rows):
        click.echo(
            "Warning: without --items, highlights are linked by their text, and spans alone not at all.", err=True
        )


def _read_stimuli(path: Path, options: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """By item and then language."""
    unread = dict.fromkeys(set(ITEM_COLUMNS) - {"item", "language", "stimulus"}, "")
    with files.open_table(path) as stream:
        table = ItemTable(Source(stream, encoding=options["encoding"]), unread, language=options["language"])
        items = table.read()
        table.problems.raise_any()
    return {key: item.stimuli for key, item in items.items() if item.stimuli}


def _stimuli_of(rows: list[ResponseRow], stimuli: dict[str, dict[str, str]], table: ResponseTable) -> dict[str, str]:
    """None of them unless the rows are highlights: they have spans, or nearly all are words of the stimulus."""
    from clustering.engine.linking.linker import placed, stimulus_in

    item = rows[0].item
    own = stimuli.get(item) or (next(iter(stimuli.values())) if len(stimuli) == 1 and "" in (item, *stimuli) else {})
    for row in rows:
        if row.spans:
            if not (stimulus := stimulus_in(row.language, own)):
                table.problems.add(
                    row.number, table.columns.spans, f'The item "{item}" has no stimulus in {row.language}.'
                )
            elif outside := [span for span in row.spans if span[1] > len(stimulus)]:
                message = f"{written_spans(outside)} lies outside the stimulus, which has 0-{len(stimulus)}."
                table.problems.add(row.number, table.columns.spans, message)
    if not own or any(row.spans for row in rows):
        return own
    texts = {(row.response, row.language) for row in rows if row.response.strip()}
    found = sum(bool(placed(text, (), stimulus_in(language, own))[1]) for text, language in texts)
    return own if found >= _MOSTLY * len(texts) else {}
