import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from mptsite.cli import files
from mptsite.cli.progress import stage
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.errors import InputError
from scoring.engine.evaluation import report
from scoring.engine.evaluation.cases import LANGUAGE, Case, trait_scores, with_trait
from scoring.engine.evaluation.checks import Profile
from scoring.engine.evaluation.printing import as_data, as_lines
from scoring.engine.points import WIDEST_SCALE, Score, scale_of, step_of
from scoring.engine.reading.language import language_tag
from scoring.engine.tables.cells import code_key, parse_score
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import Source, Table
from scoring.engine.tables.responses import parse_meaning

_TRAIT = "trait:"
_HELD_OUT, _DEVELOPMENT = "held_out", "development"
_FLATTERED = "The file has development responses, which flatter a rubric. --held-out leaves them out."

Rows = list[tuple[int, dict[int, str]]]
"""Each row's number, and its cells by their place."""


class TraitPlaces(NamedTuple):
    human: int
    machine: int
    is_named: bool = False


@click.command()
@click.argument("scored", type=files.INPUT_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with null for what is undefined.")
@click.option(
    "--profile",
    type=click.Choice([profile.value for profile in Profile]),
    default=Profile.STANDARD.value,
    show_default=True,
    help="The checks behind the verdict.",
)
@click.option("--by", multiple=True, metavar="COLUMN", help="A column of subgroups, besides language. Repeatable.")
@click.option(
    "--trait-column",
    "trait_columns",
    multiple=True,
    metavar="NAME=TRAIT",
    help="The human scores of a trait, if its column is not named after it. Repeatable.",
)
@click.option("--held-out", is_flag=True, help="Take only the held-out rows of a file that the application exported.")
@files.encoding_option
@files.sheet_option
@files.code_option
@files.column_option("score")
@files.column_option("machine_score")
@files.column_option("score2")
@files.column_option("language")
def evaluate(
    scored: Path,
    as_json: bool,
    encoding: str | None,
    score_column: str,
    machine_score_column: str,
    score2_column: str,
    language_column: str = LANGUAGE,
    profile: str = Profile.STANDARD,
    by: Sequence[str] = (),
    trait_columns: Sequence[str] = (),
    held_out: bool = False,
    sheet: str | None = None,
    codes: dict[str, str] | None = None,
) -> None:
    """Compare machine scores with human scores, and say whether they are fit to use."""
    collect_garbage_rarely()
    with files.open_table(scored) as stream, stage("Evaluating"):
        table = Table(Source(stream, encoding=encoding, sheet=sheet), score_column, hints=[machine_score_column])
        human, machine = table.require(score_column), table.require(machine_score_column)
        second = table.place_of("score2", score2_column)
        language = table.place_of(LANGUAGE, language_column)
        groups = {} if language is None else {LANGUAGE: language}
        groups |= {name: place for name in by if (place := table.require(name)) != language}
        traits = _trait_places(table, trait_columns)
        partition = table.require("partition") if held_out else table.find("partition")
        wanted = {human, machine, second, partition, table.find("flag"), *groups.values()}
        wanted.update(place for each in traits.values() for place in (each.human, each.machine))
        # Responses and explanations are most of a file, and are not kept.
        rows = [(number, {at: cells[at] for at in wanted if at is not None}) for number, cells in table]
        _decode(rows, [human, second], codes or {})
        if held_out and partition is not None:
            rows = [(number, cells) for number, cells in rows if cells[partition].strip() == _HELD_OUT]
        cases = _with_traits(_read_cases(table, rows, (human, machine, second), groups), table, rows, traits)
        evaluation = report.evaluate(cases, _scale_of(cases), profile=Profile(profile), by=list(groups))
    if partition is not None and any(cells[partition].strip() == _DEVELOPMENT for _, cells in rows):
        evaluation.warnings.insert(0, _FLATTERED)
    if as_json:
        click.echo(json.dumps(as_data(evaluation, with_raters=second is not None), indent=2))
    else:
        click.echo("\n".join(as_lines(evaluation, with_raters=second is not None)))


def _decode(rows: Rows, places: Sequence[int | None], codes: dict[str, str]) -> None:
    """Puts each code's score in its cells. A condition is no score."""
    scores = {code_key(code): str(parse_meaning(code, meaning)[0]) for code, meaning in codes.items()}
    for _, cells in rows if scores else ():
        cells.update({at: scores.get(code_key(cells[at]), cells[at]) for at in places if at is not None})


def _read_cases(table: Table, rows: Rows, scores: Sequence[int | None], groups: dict[str, int]) -> list[Case]:
    flag, cases = table.find("flag"), []
    columns = _score_columns(table, rows, scores)
    for (_, cells), human, machine, second in zip(rows, *columns, strict=True):
        own = {name: cells[place].strip() for name, place in groups.items()}
        if written := own.get(LANGUAGE):
            own[LANGUAGE] = language_tag(written) or written
        pair = None if human is None or second is None else (human, second)
        cases.append(Case(human, machine, pair, own, is_flagged=flag is not None and bool(cells[flag])))
    return cases


def _score_columns(table: Table, rows: Rows, places: Sequence[int | None]) -> list[list[Score | None]]:
    problems = Problems()
    columns: list[list[Score | None]] = [[] for _ in places]
    for number, cells in rows:
        for scores, at in zip(columns, places, strict=True):
            scores.append(None if at is None else problems.parsed(parse_score, cells[at], number, table.header[at]))
    problems.raise_any()
    return columns


def _trait_places(table: Table, named: Sequence[str]) -> dict[str, TraitPlaces]:
    by_machine = {name[len(_TRAIT) :]: at for at, name in enumerate(table.header) if name.lower().startswith(_TRAIT)}
    places = {name: TraitPlaces(own, at) for name, at in by_machine.items() if (own := table.find(name)) is not None}
    for pair in named:
        name, _, trait = pair.partition("=")
        trait = trait or name
        if name.lower().startswith(_TRAIT):
            raise InputError(f'The column "{name}" holds the machine\'s own scores. Name one that people filled in.')
        places[trait] = TraitPlaces(table.require(name), table.require(_TRAIT + trait), is_named=True)
    return places


def _with_traits(cases: list[Case], table: Table, rows: Rows, places: dict[str, TraitPlaces]) -> list[Case]:
    for name, own in places.items():
        if (by_human := trait_scores([cells[own.human] for _, cells in rows])) is not None:
            cases = with_trait(cases, name, by_human, _score_columns(table, rows, [own.machine])[0])
        elif own.is_named:
            raise InputError(f'The column "{table.header[own.human]}" must hold 0 and one higher score.')
    return cases


def _scale_of(cases: Sequence[Case]) -> Sequence[Score]:
    """A file names no scale, so it is taken from the scores. A second rater's count towards its step."""
    points = sorted({score for case in cases for score in (case.human, case.machine) if score is not None})
    if not points or points[-1] - points[0] > WIDEST_SCALE:
        return points
    return scale_of(points[0], points[-1], step_of([*points, *(case.pair[1] for case in cases if case.pair)]))
