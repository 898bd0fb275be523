"""Times every feature through every interface that has it, on a class and on a large project. For Linux."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, NamedTuple

import click

from benchmarks.speed.features import FEATURES, INTERFACES, Feature
from benchmarks.speed.samples import KINDS, Sample, Source, draw_sample, load_source
from benchmarks.speed.timing import Cost, cost_of, cost_of_command
from benchmarks.support.data import data_option
from benchmarks.support.installs import install
from scoring.engine.cache import collect_garbage_rarely

if TYPE_CHECKING:  # It needs Django set up.
    from benchmarks.speed.site import Site

_CLASS = 30
_IN_SITE = {"page", "api", "job"}
_HEADINGS = ("Feature", "Responses", "Page", "API", "Job", "Command", "Python", "Most MB")


class _Project(NamedTuple):
    samples: dict[str, Sample]
    site: "Site"


class _Cell(NamedTuple):
    feature: Feature
    kind: str
    """Empty for the whole project."""
    interface: str
    is_timed: bool


def _project(sources: Sequence[Source], students: int, folder: Path, skip: int = 0) -> _Project:
    from benchmarks.speed.site import Site

    files = Path(mkdtemp(dir=folder))
    samples = {source.kind: draw_sample(source, students, files, skip) for source in sources}
    return _Project(samples, Site(list(samples.values())))


def _rows(names: Sequence[str], kinds: Sequence[str], interfaces: Sequence[str]) -> Iterator[list[_Cell]]:
    """The cells that are to be timed, and those that store what they use."""
    last = max(at for at, feature in enumerate(FEATURES) if feature.name in names)
    for at, feature in enumerate(FEATURES[: last + 1]):
        chosen = set(interfaces) if feature.name in names else set()
        needed = {"page"} if "job" in chosen else set()
        if feature.is_needed and at < last and _IN_SITE.intersection(interfaces):
            needed = {"page", "job"}
        offered = [name for name in INTERFACES if getattr(feature, name) and name in chosen | needed]
        for kind in [kind for kind in feature.kinds or [""] if kind in ("", *kinds)]:
            yield [_Cell(feature, kind, name, name in chosen) for name in offered]


def _cost(cell: _Cell, project: _Project, *, is_warm_up: bool = False) -> Cost:
    sample = project.samples.get(cell.kind) or next(iter(project.samples.values()))
    step = getattr(cell.feature, cell.interface)
    if cell.interface == "command":
        return Cost(0, 0) if is_warm_up else cost_of_command(step(sample))
    work = partial(step, project.site, sample) if cell.interface in _IN_SITE else partial(step, sample)
    if is_warm_up:
        work()
        return Cost(0, 0)
    return cost_of(work)


def _line(row: list[_Cell], costs: dict[str, list[Cost]]) -> str:
    seconds = [" / ".join(_rounded(cost.seconds) for cost in costs.get(name, ())) for name in INTERFACES]
    peak = max(cost.megabytes for by_size in costs.values() for cost in by_size)
    return f"| {' | '.join([row[0].feature.name.capitalize(), row[0].kind or 'all', *seconds, f'{peak:.0f}'])} |"


def _rounded(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds < 1 else f"{seconds:.1f}" if seconds < 10 else f"{seconds:.0f}"


_NAMES = [feature.name for feature in FEATURES]


@click.command(help=__doc__)
@data_option
@click.option("--responses", default=100_000, show_default=True, help="Of the large project, over four items. 0: none.")
@click.option("--no-class", is_flag=True, help="Leave out the class.")
@click.option("--feature", "names", multiple=True, type=click.Choice(_NAMES), default=_NAMES, help="By default, all.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), default=KINDS)
@click.option("--interface", "interfaces", multiple=True, type=click.Choice(INTERFACES), default=INTERFACES)
@click.option("--model", default="none", show_default=True, help="The sentence model, as in MPT_EMBEDDING_MODEL.")
@click.option(
    "--rubrics", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Keeps the learned rubrics."
)
def main(
    data: Path,
    responses: int,
    no_class: bool,
    names: list[str],
    kinds: list[str],
    interfaces: list[str],
    model: str,
    rubrics: Path | None,
) -> None:
    os.environ.update(MPT_API_MAX_BODY_BYTES=str(10**9), MPT_API_CLUSTER_DELAY_SECONDS="3600")
    collect_garbage_rarely()  # As the server and the workers do.
    sizes = [size for size in (0 if no_class else _CLASS, responses // len(KINDS)) if size]
    if not sizes:
        raise click.UsageError("With no class and no large project, there is nothing to time.")
    warnings.simplefilter("ignore", UserWarning)  # Those on what is learned from a class.
    rows = [row for row in _rows(names, kinds, interfaces) if row]
    with install(model) as folder:
        sources = [load_source(data, kind, rubrics or folder) for kind in kinds]
        # Another class goes first, in this process, so that no cell pays for loading a library or a word list.
        other_class = _project(sources, _CLASS, folder, skip=_CLASS)
        for row in rows:
            for cell in row:
                _cost(cell, other_class, is_warm_up=True)
        projects = [_project(sources, size, folder) for size in sizes]
        click.echo(f"Processor seconds, with {' / '.join(f'{size:,}' for size in sizes)} responses to each item\n")
        click.echo(f"| {' | '.join(_HEADINGS)} |\n{'|---' * len(_HEADINGS)}|")
        for row in rows:
            costs = {cell: [_cost(cell, project) for project in projects] for cell in row}
            if timed := {cell.interface: by_size for cell, by_size in costs.items() if cell.is_timed}:
                click.echo(_line(row, timed))


if __name__ == "__main__":
    main()
