from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mptsite.cli import files
from mptsite.cli.progress import counted, stage
from scoring.engine.answer import Cells
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import load_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.tables.items import ItemRows
from scoring.engine.tables.responses import ResponseRow
from scoring.jobs.cores import usable_cores

if TYPE_CHECKING:
    from authoring.engine.stress.report import KindResult

_COLUMNS = ["kind", "language", "response", "at_most", "machine_score", "undeserved", "through", "flag"]
_MOST_ROUTES = 3


@click.command()
@click.argument("rubric_file", metavar="RUBRIC", type=files.INPUT_FILE)
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option()
@click.option("--item", metavar="ID", help="Use this item's rows. Needed if the file has several.")
@click.option("--items", "items_file", type=files.INPUT_FILE, help="A table with the item's prompt and model answers.")
@click.option(
    "--fit-word-order",
    "fitted_file",
    metavar="NEW_RUBRIC",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Fit the test of word order on the responses, test the rubric with it, and write that rubric here.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@files.jobs_option
@files.table_options
def stress(
    rubric_file: Path,
    responses: Path,
    output: Path | None,
    item: str | None,
    items_file: Path | None,
    fitted_file: Path | None,
    seed: int,
    jobs: int | None,
    **options: Any,
) -> None:
    """Make gamed responses from real ones, and show which earn credit from a math rubric."""
    # These load numpy, which most commands need not wait for.
    from authoring.engine.stress.report import missed_model_answers, stress_test
    from scoring.engine.word_order.fitting import fit_word_order, with_word_order

    files.protect_inputs(output, rubric_file, responses, items_file)
    _check_fitted_file(fitted_file, output, responses, items_file)
    collect_garbage_rarely()
    rubric = load_rubric(rubric_file)
    rows, cells = _development_rows(responses, item, CellPicker(rubric), options)
    texts = files.read_item(items_file, rows[0].item, options) if items_file else ItemRows(0)
    rubric = rubric.model_copy(update={"prompts": rubric.prompts | texts.prompts})
    if fitted_file:
        written = [(row.response, row.language) for row in rows]
        with stage("Fitting the test of word order"):
            order = fit_word_order(written, [row.student_id for row in rows], texts.model_answers, rubric.prompts)
        if not order:
            raise InputError(f"{len(rows)} responses are too few to fit the test of word order on.")
        rubric = with_word_order(rubric, order)
    sources = [(row.response, row.score, row.language, numbers) for row, numbers in zip(rows, cells, strict=True)]
    scorer = Scorer(rubric)
    with stage("Testing"):
        kinds = stress_test(scorer, sources, texts.model_answers, seed=seed)
        notes = [*_summary(kinds), "", *missed_model_answers(scorer, texts.model_answers)]
    notes += _chance_notes(rubric, rows, cells, seed, usable_cores(jobs))
    files.write_table(output, [], _COLUMNS, (([], cells) for kind in kinds for cells in _rows(kind)))
    if fitted_file:
        files.write_whole(fitted_file, [rubric.to_json()])
    elif not rubric.word_order:
        notes.append("Note: the rubric has no test of word order. --fit-word-order adds one.")
    click.echo("\n".join(notes), err=True)


def _check_fitted_file(path: Path | None, output: Path | None, *inputs: Path | None) -> None:
    """It may be the rubric that is read, since no rule of that is lost."""
    if not path:
        return
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if any(other and other.resolve() == path.resolve() for other in (output, *inputs)):
        raise InputError(f"{path} is named twice. Give --fit-word-order a file of its own.")


def _development_rows(
    path: Path, item: str | None, picker: CellPicker, options: dict[str, Any]
) -> tuple[list[ResponseRow], list[Cells]]:
    """With the columns that the rubric uses. An export from the application says which of its rows are held out."""
    items: dict[str, None] = {}
    with files.open_responses(path, options) as table:
        partition = table.table.find("partition")
        rows = list(counted(files.rows_of_item(table, item, items)))
        if item is None and len(items) > 1:
            raise InputError(f"A rubric is for one item. Choose one with --item: {files.listed(items)}")
        rows = [row for row in rows if partition is None or row.cells[partition].strip() != "held_out"]
        if not rows:
            raise InputError("It has no development responses to make gamed ones from.")
        return rows, [picker.cells(table.attributes(row)) for row in rows]


def _rows(kind: "KindResult") -> list[list[str | float | None]]:
    return [
        [
            *(kind.kind.value, attempt.gamed.language, attempt.gamed.text, attempt.gamed.at_most),
            *(attempt.result.score, int(attempt.succeeds), "\n".join(attempt.through), attempt.result.flag),
        ]
        for attempt in kind.attempts
    ]


def _summary(kinds: Sequence["KindResult"]) -> list[str]:
    lines = [f"{'Kind':<26}{'Made':>5}{'Withheld':>10}{'Undeserved':>12}{'Full marks':>12}"]
    for kind in kinds:
        tally = kind.tally
        lines.append(f"{tally.label:<26}{tally.made:>5}{kind.withheld:>10}{tally.undeserved:>12}{tally.full_marks:>12}")
        lines += [f"    {count} through {route}" for route, count in kind.routes[:_MOST_ROUTES]]
    return lines


def _chance_notes(
    rubric: Rubric, rows: Sequence[ResponseRow], cells: Sequence[Cells], seed: int, cores: int
) -> list[str]:
    from authoring.engine.stress.chance import FEWEST_SCORED, chance_rules_in

    scored = [
        ((row.response, row.language), own, row.score)
        for row, own in zip(rows, cells, strict=True)
        if row.score is not None
    ]
    with stage("Finding rules that fit by chance", len(scored)) as advance:
        found = chance_rules_in(scored, rubric, seed=seed, cores=cores, advance=advance)
    if found is None:
        return [
            f"Finding rules that fit by chance takes {FEWEST_SCORED} scored responses, and there are {len(scored)}."
        ]
    return ["These may fit by chance:", *(f"    {rule}" for rule in found)] if found else ["No rule fits by chance."]
