"""The long commands by the clock, on one core and on all. Nothing else should be running. Not for Windows."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.speed.samples import Sample, draw_sample, load_source
from benchmarks.support.data import data_option

_COMMANDS = ("link", "stress", "rescue")


@click.command(help=__doc__)
@data_option
@click.option("--responses", default=100_000, show_default=True)
@click.option("--command", "names", multiple=True, type=click.Choice(_COMMANDS), default=_COMMANDS)
@click.option("--kind", "kinds", multiple=True, type=click.Choice(["math", "prose"]), default=["math", "prose"])
@click.option("--model", default="none", show_default=True, help="The sentence model of `link`.")
def main(data: Path, responses: int, names: list[str], kinds: list[str], model: str) -> None:
    click.echo("| Command | Responses | Seconds with `--jobs 1` | On every core | Times as fast |\n" + "|---" * 5 + "|")
    with TemporaryDirectory() as folder:
        for kind in kinds:
            sample = draw_sample(load_source(data, kind, Path(folder)), responses, Path(folder))
            for name in names:
                arguments = _arguments(name, sample, model)
                alone, _, expected = _run([*arguments, "--jobs", "1"])
                shared, processor, output = _run(arguments)
                if output != expected:
                    raise click.ClickException(f"`mpt {name}` gave another output on several cores.")
                times = f"{alone:.1f} | {shared:.1f} ({processor:.1f} of processor) | {alone / shared:.2f}"
                click.echo(f"| `{name}` | {kind} | {times} |")


def _arguments(name: str, sample: Sample, model: str) -> list[object]:
    """For `stress` every response has a score, since it reads only those that do in full."""
    arguments: dict[str, list[object]] = {
        "link": [sample.table, "--model", model],
        "stress": [sample.source.rubric_file, sample.scored],
        "rescue": [sample.table, "--use-human-scores"],
    }
    return [name, *arguments[name]]


def _run(arguments: list[object]) -> tuple[float, float, bytes]:
    """Seconds by the clock, processor seconds, and all that the command wrote."""
    started, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, "-m", "mptsite", *map(str, arguments)], capture_output=True, check=True)
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, processor, done.stdout + done.stderr


if __name__ == "__main__":
    main()
