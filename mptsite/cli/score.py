from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, tee
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mptsite.cli import answers, files
from mptsite.cli.progress import counted
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric, AnyScorer, load_any_rubric, make_scorer
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.prompts.words import prompt_words
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Result
from scoring.engine.tables.cells import column_key
from scoring.engine.tables.writing import Cell
from scoring.jobs.cores import LostProcessError, map_on_cores, usable_cores

if TYPE_CHECKING:
    from scoring.engine.sequences.results import SequenceResult

_BATCH_SIZE = 500
_BATCH_CHARACTERS = 50_000
_BATCHES_ALONE = 60
"""A few seconds of work. A longer file is worth starting more processes for."""
_MOST_NAMED = 10
_OF_A_RUBRIC = ("trait:", "rubric_version", "engine_version")


@click.command()
@click.argument("rubric_file", metavar="RUBRIC", type=files.INPUT_FILE)
@click.argument("responses", type=files.INPUT_FILE)
@files.output_option()
@click.option("--item", metavar="ID", help="Score this item's rows only.")
@click.option("--prompt", metavar="TEXT", help="Flag responses that copy this prompt.")
@files.jobs_option
@files.table_options
def score(
    rubric_file: Path,
    responses: Path,
    output: Path | None,
    item: str | None,
    prompt: str | None,
    jobs: int | None,
    **options: Any,
) -> None:
    """Score responses against a rubric, and explain each score."""
    files.protect_inputs(output, rubric_file)
    files.protect_table(output, responses, options, item=item)
    collect_garbage_rarely()
    rubric = load_any_rubric(rubric_file)
    options["language"] = answers.default_language(rubric, options["language"])
    items: dict[str, None] = {}
    tally: Counter[str] = Counter()
    failures: dict[str, int] = {}
    with files.open_responses(responses, options, scores=False) as table:
        if prompt and isinstance(rubric, Rubric):  # Only now is the table's language known.
            prompts = {options["language"]: prompt_words(prompt, options["language"])}
            rubric = rubric.model_copy(update={"prompts": rubric.prompts | prompts})
        rows, ahead = tee(files.rows_of_item(table, item, items))
        added = _columns_of(rubric)
        batches = _batches(answers.answers_in(ahead, table, rubric))
        processes = usable_cores(jobs)
        scored = chain.from_iterable(map_on_cores(_BatchScorer(rubric), batches, processes, alone=_BATCHES_ALONE))

        def results() -> Iterator[tuple[list[str], Sequence[Cell]]]:
            for row, (failure, cells) in zip(counted(rows, "Scoring"), scored, strict=True):
                tally["unscored" if failure else "scored"] += 1
                if failure and len(failures) < _MOST_NAMED:
                    failures.setdefault(failure, row.number)
                yield row.cells, cells

        try:
            files.write_table(output, table.header, list(added), results())
        except LostProcessError as error:
            raise click.ClickException(f"{error} Nothing was written. Try again with --jobs 1.") from error
    if table.table.find("machine_score") is not None:
        click.echo(f"Note: machine_score is replaced.{_left_behind(table.header, list(added))}", err=True)
    left = f" {tally['unscored']:,} could not be scored: see the flag column." if tally["unscored"] else ""
    click.echo(f"Scored {tally['scored']:,} responses.{left}", err=True)
    for failure, number in failures.items():
        click.echo(f"Row {number}: {failure}.", err=True)
    if item is None and len(items) > 1:
        click.echo(f"Warning: one rubric scored {len(items)} items. Choose one with --item.", err=True)


class _BatchScorer:
    """Gives each answer's failure, if any, and its added cells. Each process that is sent it makes its own scorer."""

    def __init__(self, rubric: AnyRubric) -> None:
        self._rubric = rubric

    @cached_property
    def _scorer(self) -> AnyScorer:
        return make_scorer(self._rubric)

    def __call__(self, batch: list[Answer]) -> list[tuple[str, list[Cell]]]:
        columns = _columns_of(self._rubric).values()
        results = self._scorer.score_answers(batch)
        return [(result.failure, [cell_of(result) for cell_of in columns]) for result in results]


def _batches(given: Iterable[Answer]) -> Iterator[list[Answer]]:
    batch: list[Answer] = []
    characters = 0
    for answer in given:
        batch.append(answer)
        characters += len(answer.text)
        if len(batch) == _BATCH_SIZE or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def _left_behind(header: Sequence[str], added: Sequence[str]) -> str:
    """Names the columns of an earlier scoring that stay, since they would seem to explain the new scores."""
    ours = set(map(column_key, added))
    names = [name for name in header if (key := column_key(name)).startswith(_OF_A_RUBRIC) and key not in ours]
    return f" These are kept, and are not from this rubric: {files.listed(names)}" if names else ""


def _columns_of(rubric: AnyRubric) -> dict[str, Callable[[Any], Cell]]:
    """The columns that are added, each with how to get its cell from a result."""
    traits = {f"trait:{trait.name}": partial(_trait_cell, trait.name) for trait in rubric.traits}
    last = {"feedback": attrgetter("feedback")} if isinstance(rubric, Rubric) else {"delta": _delta_cell}
    explained = {"explanation": attrgetter("explanation_text"), "flag": attrgetter("flag")}
    return {"machine_score": attrgetter("score"), **traits, **explained, **last}


def _trait_cell(name: str, result: Result) -> Cell:
    return result.traits.get(name)


def _delta_cell(result: "SequenceResult") -> Cell:
    return None if result.delta is None else f"{result.delta:.4f}"
