import atexit
import gc
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

import click
from tqdm import tqdm

from authoring.engine.learning.columns import adding_up, possible_columns, read_column
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Guidance, Start
from authoring.engine.learning.settings import PRESETS, Settings
from authoring.engine.varying_numbers import for_varying_numbers
from mptsite.cli import files
from mptsite.cli.question_columns import column_options, columns_of_rows
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.errors import InputError, naming
from scoring.engine.rubric import Path as RubricPath
from scoring.engine.rubric_files import load_rubric
from scoring.engine.tables.cells import stray_score
from scoring.engine.tables.responses import ResponseRow, ResponseTable

_FEWEST_REAL_SCORES = 10


@click.command()
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option("The rubric file to write.", required=True)
@click.option("--item", metavar="ID", help="Learn from this item's rows. Needed if the file has several.")
@click.option(
    "--items", "items_file", type=files.INPUT_FILE, help="A table with the item's prompt, model answers and guide."
)
@click.option("--preset", type=click.Choice(list(PRESETS)), default="best", show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--start", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A rubric to start from.")
@click.option("--lock", "locks", metavar="TRAIT", multiple=True, help="Leave this trait of --start as it is.")
@click.option("--lock-rules", "kept", metavar="TRAIT", multiple=True, help="Keep this trait's rules, and add to them.")
@click.option(
    "--trait-column", "columns", metavar="NAME[=TRAIT]", multiple=True, help="A column that scores one trait."
)
@click.option("--grid", is_flag=True, help="Search a grid of cooling rates, iterations and γ first.")
@column_options
@files.table_options
def learn(
    responses: Path,
    output: Path,
    item: str | None,
    items_file: Path | None,
    preset: str,
    seed: int,
    start: Path | None,
    locks: tuple[str, ...],
    kept: tuple[str, ...],
    columns: tuple[str, ...],
    grid: bool,
    ticked: tuple[str, ...],
    unticked: tuple[str, ...],
    **options: Any,
) -> None:
    """Learn a rubric from scored responses by simulated annealing."""
    collect_garbage_rarely()
    atexit.register(gc.freeze)  # Or Python would look through every reading for garbage as it ends.

    from authoring.engine import learner  # Loads numba, which no other command should wait for.

    files.protect_inputs(output, responses, items_file, start)
    table, rows, training = _read_training_data(responses, item, columns, _read_start(start, locks, kept), options)
    if items_file:
        texts = files.read_item(items_file, rows[0].item if rows else "", options)
        training = training._replace(guidance=Guidance(texts.prompts, texts.model_answers, texts.guides))
    with naming(responses):
        unticked += tuple(column.name for column in training.columns)
        varying = columns_of_rows(table, rows, ticked, unticked, prompts=training.guidance.prompts.values())
        training = for_varying_numbers(training, list(map(table.attributes, rows)), varying, PRESETS[preset])
        settings = _search_grid(training, PRESETS[preset], seed) if grid else PRESETS[preset]
        annealing = settings.restarts * settings.iterations
        with _bar("Finding candidate rules", settings.preparation + annealing) as bar:

            def show_preparation(done: float) -> None:
                bar.update(done * settings.preparation - bar.n)

            def show_step(_: object) -> bool:
                bar.set_description_str("Annealing", refresh=False)
                bar.update(annealing / settings.steps)
                return True

            learned = learner.learn(
                training.examples,
                settings,
                seed=seed,
                start=training.start,
                columns=training.columns,
                guidance=training.guidance,
                keep_going=show_step,
                preparing=show_preparation,
            )
    if training.start:
        names = [trait.name for trait in training.start.rubric.traits]
        for name in (column.trait for column in training.columns if column.trait and column.trait not in names):
            click.echo(f'Note: the rubric to start from has no trait "{name}", so that is a new one.', err=True)
    files.write_whole(output, [learned.rubric.to_json()])
    for warning in learned.warnings:
        click.echo(f"Warning: {warning}", err=True)
    rules, count = sum(1 for _ in learned.rubric.rules()), len(training.examples)
    click.echo(f"Learned {rules} rules from {count:,} responses, and wrote them to {output}.", err=True)


def _bar(stage: str, total: int) -> "tqdm[NoReturn]":
    """Shown on a terminal only. Its units would mean nothing to the user."""
    look = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
    return tqdm(total=total, desc=stage, bar_format=look, smoothing=0, disable=None, leave=False)


def _read_training_data(
    path: Path, item: str | None, columns: tuple[str, ...], start: Start | None, options: dict[str, Any]
) -> tuple[ResponseTable, list[ResponseRow], TrainingData]:
    """With the table, and the rows of its examples."""
    items: dict[str, None] = {}
    with files.open_responses(path, options) as table:
        table.table.require(table.columns.score)
        rows = [row for row in files.rows_of_item(table, item, items) if row.score is not None]
        examples = [Example(row.response, row.score, row.language) for row in rows if row.score is not None]
        if item is None and len(items) > 1:
            raise InputError(f"A rubric is for one item. Choose one with --item: {files.listed(items)}")
        scores = [example.score for example in examples]
        stray = stray_score(scores)
        strays = [row.number for row in rows if row.score == stray]
        if 0 < len(strays) < _FEWEST_REAL_SCORES:
            table.problems.add(
                strays[0], table.columns.score, f"{stray} is far from the other scores. Mend or empty it."
            )
            table.problems.raise_any()
        attributes = [table.attributes(row) for row in rows]
        chosen = [
            read_column(_further_column(table, name), attributes, trait)
            for name, _, trait in (column.partition("=") for column in columns)
        ]
    if not chosen and (parts := adding_up(possible_columns(attributes), scores)):
        names = " and ".join(column.name for column in parts)
        click.echo(f"Note: {names} add up to the score. With --trait-column, each would teach a trait.", err=True)
    return table, rows, TrainingData(examples, columns=chosen).starting_from(start, attributes)


def _further_column(table: ResponseTable, name: str) -> str:
    """Its name as the file has it."""
    try:
        place = table.table.require(name)
    except InputError as error:
        raise InputError(f"--trait-column takes a column's name, before any =TRAIT. {error}") from error
    for role, own in asdict(table.columns).items():
        if table.table.find(own) == place:
            advice = "Learning uses it already. " if role == "score" else ""
            raise InputError(
                f'"{table.header[place]}" is the file\'s {"total score" if role == "score" else role} column. {advice}'
                "--trait-column takes a further column, which scores one trait."
            )
    return table.header[place]


def _read_start(path: Path | None, locked: tuple[str, ...], kept: tuple[str, ...]) -> Start | None:
    if not path:
        if locked or kept:
            raise InputError("A lock needs a rubric to start from. Name one with --start.")
        return None
    rubric = load_rubric(path)
    numbers = {trait.name: number for number, trait in enumerate(rubric.traits)}
    if unknown := [name for name in (*locked, *kept) if name not in numbers]:
        raise InputError(f'{path.name} has no trait "{unknown[0]}". Its traits are: {files.listed(numbers)}')
    locks: set[RubricPath] = {("traits", numbers[name]) for name in locked}
    locks |= {place for place, _ in rubric.rules() if place[1] in {numbers[name] for name in kept}}
    return Start(rubric, frozenset(locks))


def _search_grid(training: TrainingData, settings: Settings, seed: int) -> Settings:
    from authoring.engine.learning import grid

    with _bar("Searching the grid", len(grid.cells(settings))) as bar:
        best = grid.search_grid(training, settings, seed=seed, on_cell=bar.update)
    click.echo(f"Best cell: cooling {best.cooling}, {best.iterations:,} iterations, γ {best.regularisation}.", err=True)
    return best
