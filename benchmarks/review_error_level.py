"""Whether the application keeps to an error level, with simulated raters who give each response the data's score."""

import csv
import io
from pathlib import Path
from random import Random

import click

from benchmarks.review_speed import empty_site
from benchmarks.support.data import data_option, load_items


@click.command()
@data_option
@click.option("--set", "name", default="map", show_default=True)
@click.option("--item", "key", required=True)
@click.option("--level", default=0.01, show_default=True)
@click.option("--most", default=1000, show_default=True, help="Responses, drawn at random.")
def main(data: Path, name: str, key: str, level: float, most: int) -> None:
    """Raters first work until nothing is yellow, and then go on with the random sample turned on."""
    examples = load_items(data, name)[key]
    examples = Random(0).sample(examples, min(most, len(examples)))
    table = io.StringIO()
    rows = ((at, example.response, example.language) for at, example in enumerate(examples))
    csv.writer(table).writerows([("response_id", "response", "language"), *rows])
    scores = [example.score for example in examples]
    with empty_site():
        from benchmarks.support.review_tasks import clustered_item, prepare
        from benchmarks.support.review_team import SimulatedTeam

        owner = prepare()
        team = SimulatedTeam(clustered_item(owner, table.getvalue(), max(scores)), owner, scores)
        for stage, audit_share in (("Without the sample", 0), ("With it", 0.1)):
            team.finish(level, audit_share)
            click.echo(f"{stage}: {team.standing()}")


if __name__ == "__main__":
    main()
