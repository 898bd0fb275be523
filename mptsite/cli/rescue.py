from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from mptsite.cli import answers, files
from mptsite.cli.progress import counted, map_with_progress, stage
from mptsite.cli.question_columns import column_options, require_one_question
from scoring.engine.any_rubric import load_any_rubric, require_any_usable
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.errors import InputError
from scoring.engine.question_columns.grounds import NO_SEEN_REFERENCES
from scoring.engine.sequences.observed import Observed, with_seen
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.study import Study, StudyRow, cases_of, sweep
from scoring.engine.sequences.symbols import Symbols
from scoring.engine.sequences.tolerance import RescueCounts, learn_tolerance
from scoring.engine.tables.responses import ResponseRow, ResponseTable
from scoring.jobs.cores import usable_cores

_FIGURES = ["cases", "true", "rightly", "wrongly", "accuracy", "precision", "recall", "TNR"]


@click.command()
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option("Write the rubric here, with its true responses and its tolerance.")
@click.option("--rubric", "rubric_file", type=files.INPUT_FILE, help="A highlight or reference rubric to start from.")
@click.option(
    "--earlier-column", metavar="NAME", help="Earlier automatic scores. Responses with credit there are true."
)
@click.option("--use-human-scores", is_flag=True, help="Responses to which people gave credit are true.")
@click.option(
    "--symbols", type=click.Choice([each.value for each in Symbols]), help="Graphemes unless the rubric says."
)
@click.option("--min-score", type=click.IntRange(-100, 100), help="Where the scale starts. 0 unless the rubric says.")
@click.option("--tolerance", type=files.NumberRange(0, 1), help="Use this one, and learn none.")
@click.option("--by", metavar="COLUMN", default="", help="Divide each language by this column, such as country.")
@click.option("--train-on", metavar="GROUP", help="Learn on this language or country, and test on the rest.")
@click.option("--sweep", "step", type=files.NumberRange(0.01, 0.5), help="Also try tolerances in steps of this size.")
@click.option("--item", metavar="ID", help="Use this item's rows only.")
@column_options
@files.jobs_option
@files.table_options
def rescue(
    responses: Path,
    output: Path | None,
    rubric_file: Path | None,
    tolerance: float | None,
    by: str,
    train_on: str | None,
    step: float | None,
    item: str | None,
    ticked: tuple[str, ...],
    unticked: tuple[str, ...],
    jobs: int | None,
    **options: Any,
) -> None:
    """Learn a tolerance for near misses from human scores, and print how well it does."""
    if tolerance is not None and train_on:
        raise click.UsageError("Give --tolerance or --train-on, and not both.")
    files.protect_inputs(output, responses)
    collect_garbage_rarely()
    rubric = _starting_rubric(rubric_file, options)
    options["language"] = answers.default_language(rubric, options["language"])
    items: dict[str, None] = {}
    with files.open_responses(responses, options) as table:
        if by:
            table.table.require(by)
        rows = list(counted(files.rows_of_item(table, item, items)))
        observed = list(_observed(rows, table, rubric))
        table.problems.raise_any()  # The earlier scores are read only now.
        if item is None and len(items) > 1:
            raise InputError(f"The file has several items. Choose one with --item: {files.listed(items)}")
        if rubric.takes_seen and not rubric.is_highlight:
            unticked += (rubric.earlier_column,) if rubric.earlier_column else ()
            are_typed = rubric.symbols is not Symbols.ACTIONS
            require_one_question(table, rows, ticked, unticked, NO_SEEN_REFERENCES, are_typed=are_typed)
    rubric = with_seen(rubric, observed, partial(map_with_progress, "Finding right answers", usable_cores(jobs)))
    require_any_usable(rubric)
    study = Study(rubric, observed, by, partial(map_with_progress, "Comparing", usable_cores(jobs)))
    training, test = study.split(train_on) if train_on else (study.rows, study.rows)
    if tolerance is not None:
        rubric = rubric.with_tolerances(tolerance)
    elif not cases_of(training):
        raise InputError("No response that fails the strict rule has a human score to learn from. Give --tolerance.")
    elif train_on:
        rubric = rubric.with_tolerances(learn_tolerance(cases_of(training)))
    else:
        rubric = rubric.with_tolerances(*study.learned())
    study.rubric = rubric
    with stage("Trying tolerances"):
        report = list(_report(study, training, test, step))
    files.write_whole(None, report)
    if output:
        files.write_whole(output, [rubric.to_json()])


def _starting_rubric(path: Path | None, options: dict[str, Any]) -> SequenceRubric:
    rubric = load_any_rubric(path) if path else SequenceRubric(kind="reference")
    if not isinstance(rubric, SequenceRubric):
        raise InputError("A math rubric has no tolerance. Give one of the kind highlight or reference.")
    names = ("earlier_column", "use_human_scores", "symbols", "min_score")
    given = {name: options[name] for name in names if options[name] is not None and options[name] is not False}
    if not (path or given.get("earlier_column") or given.get("use_human_scores")):
        raise click.UsageError("Say which responses are true, with --rubric, --earlier-column or --use-human-scores.")
    return SequenceRubric.model_validate(rubric.to_data() | given)


def _report(study: Study, training: list[StudyRow], test: list[StudyRow], step: float | None) -> Iterable[str]:
    rubric = study.rubric
    own = [f"{tag} {each.tolerance:g}" for tag, each in rubric.languages.items() if each.tolerance is not None]
    yield ", ".join([f"Tolerance: {'none' if rubric.tolerance is None else f'{rubric.tolerance:g}'}", *own]) + "\n"
    groups = {**study.groups, "all": study.rows}
    header = ["group", "total", "false", "non-null", "distinct", "uniform", "true", "distinct", "uniform", "unscored"]
    yield _table("By the strict rule", header, [(name, *study.counts(rows)) for name, rows in groups.items()])
    if step:
        steps = [(cut, rescued, *_figures(tally)) for cut, rescued, tally in sweep(training, step)]
        yield _table("Sweep", ["tolerance", "rescued", *_FIGURES], steps)
    if not cases_of(study.rows):
        return
    groups = {**study.groups, **({"all": test} if test is training else {"training": training, "the rest": test})}
    rows = [(name, *_figures(study.as_set(own))) for name, own in groups.items()]
    yield _table("Rescue of false responses that people scored", ["group", *_FIGURES], rows)
    methods = [(each.name, each.tolerance, *_figures(each.tally)) for each in study.methods(training, test)]
    where = "the responses that they learned from" if test is training else "the rest"
    yield _table(f"Methods, on {where}", ["method", "tolerance", *_FIGURES], methods)


def _figures(tally: RescueCounts) -> tuple[float | None, ...]:
    counts = (tally.cases, tally.true, tally.true_positives, tally.false_positives)
    return *counts, tally.accuracy, tally.precision, tally.recall, tally.true_negative_rate


def _table(title: str, header: list[str], rows: Sequence[Sequence[str | float | None]]) -> str:
    written = [header] + [
        ["–" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*written, strict=True)]
    lines = (
        "  ".join(
            [row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:], strict=True))]
        )
        for row in written
    )
    return "\n".join(["", title, *lines, ""])


def _observed(rows: list[ResponseRow], table: ResponseTable, rubric: SequenceRubric) -> Iterator[Observed]:
    """Each answer with its human score and its other columns."""
    for row, answer in zip(rows, answers.answers_in(rows, table, rubric), strict=True):
        yield Observed(answer, row.score, row.student_id, table.attributes(row))
