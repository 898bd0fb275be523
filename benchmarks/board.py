"""Counts the keys that a simulated rater presses to finish an item on the board, in Chromium and on the real page.

    python -m benchmarks.board beetle scientsbank --items 12

Each item starts with its prompt and model answers, no rubric and no scores. The rater gives each card the data set's
score of the response that it shows, and goes on until the board is empty. Every key counts: corrections, moves,
scrolling and confirming. The window is 1280 by 800 pixels.
"""

import os
import shutil
from pathlib import Path
from random import Random

import click
from playwright.sync_api import sync_playwright

from benchmarks.support.data import data_option, half_of, half_option, item_texts, load_items
from benchmarks.support.installs import install


@click.command()
@click.argument("names", nargs=-1, required=True)
@data_option
@half_option
@click.option("--items", "count", default=1000, help="At most this many of each data set, drawn at random.")
@click.option("--model", default="", help="The sentence model, or none. By default, the product's own.")
@click.option("--model-answers/--no-model-answers", default=True)
@click.option(
    "--shots", type=click.Path(file_okay=False, path_type=Path), help="A folder for a picture of each screen."
)
def main(
    names: tuple[str, ...], data: Path, half: str, count: int, model: str, model_answers: bool, shots: Path | None
) -> None:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread.
    with install(model=model), sync_playwright() as playwright:
        from benchmarks.support.board_rater import Effort, finish_item, new_item, signed_in

        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with signed_in(browser) as (page, user):
            for name in names:
                examples, texts = load_items(data, name), item_texts(data, name)
                keys = half_of(examples, half)
                efforts = []
                for key in sorted(Random(0).sample(keys, min(count, len(keys)))):
                    item = new_item(user, key, examples[key], texts[key], with_model_answers=model_answers)
                    efforts.append(finish_item(page, item, user, examples[key], shots))
                total = Effort(*map(sum, zip(*efforts, strict=True)))
                click.echo(
                    f"{name}: {len(efforts)} items, {total.responses:,} responses, {total.screens} screens. "
                    f"Keys for each response {total.keys / total.responses:.3f} "
                    f"({total.scoring_keys:,} to score and {total.enter_keys:,} to scroll and confirm). "
                    f"Right {total.right / total.responses:.3f}."
                )


if __name__ == "__main__":
    main()
