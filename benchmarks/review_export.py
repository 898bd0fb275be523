"""The simulated rater of `benchmarks.review` in the application itself, from the import to the export."""

import csv
import io
from pathlib import Path

import click

from benchmarks.review_speed import empty_site
from benchmarks.support.data import data_option, load_items

SHARES = (0.05, 0.1)


@click.command()
@data_option
@click.option("--set", "name", default="powergrading", show_default=True)
@click.option("--sample", is_flag=True, help="Leave the blind random sample on, and charge its turns to the rater.")
def main(data: Path, name: str, sample: bool) -> None:
    items = load_items(data, name)
    with empty_site():
        from benchmarks.support.review_tasks import clustered_item, prepare, right_in_exports

        user, counts = prepare(), []
        for key, examples in items.items():
            table, scores = io.StringIO(), [example.score for example in examples]
            rows = ((at, example.response, example.language) for at, example in enumerate(examples))
            csv.writer(table).writerows([("response_id", "response", "language"), *rows])
            item = clustered_item(user, table.getvalue(), max(*scores, 1))
            budgets = [int(share * len(scores)) for share in SHARES]
            counts.append(list(right_in_exports(item, user, scores, budgets, with_sample=sample)))
            click.echo(f"{key}: " + ", ".join(f"{right / len(scores):.4f}" for right in counts[-1]))
    for share, column in zip(SHARES, zip(*counts, strict=True), strict=True):
        click.echo(f"After {share:.0%}: {sum(column) / sum(map(len, items.values())):.4f}")


if __name__ == "__main__":
    main()
