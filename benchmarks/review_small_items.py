"""Review of small items that have model answers, with a simulated rater who is asked in rounds of 5%."""

from pathlib import Path

import click

from benchmarks.review import Simulation
from benchmarks.support.data import data_option, half_of, half_option, item_texts, load_items
from clustering.engine.context import ItemContext
from mptsite.cli.meaning import model_option, note_if_missing
from scoring.engine.sentence_model.model import Embed, no_model, sentence_model

PERCENTAGES = (0, 10, 25, 50)
_ROUND = 5


def right_after_rounds(item: Simulation) -> list[int]:
    """How many responses have the right score, after each of `PERCENTAGES` is rated."""
    rated: list[int] = []
    right = []
    for percentage in range(0, max(PERCENTAGES) + 1, _ROUND):
        if wanted := percentage * len(item.examples) // 100 - len(rated):
            rated += item.asked_next(rated)[:wanted]
        if percentage in PERCENTAGES:
            right.append(item.right(rated))
    return right


@click.command(help=__doc__)
@data_option
@half_option
@model_option
def main(data: Path, half: str, model: str | None) -> None:
    chosen = sentence_model(model)
    ways: dict[str, Embed] = {"Model answers and meaning": chosen.embed, "Model answers": no_model}
    for name in ("beetle", "scientsbank"):
        examples, texts = load_items(data, name), item_texts(data, name)
        keys = half_of(examples, half)
        total = sum(len(examples[key]) for key in keys)
        click.echo(f"\n| `{name}`, {len(keys)} items | " + " | ".join(f"{share}%" for share in PERCENTAGES) + " |")
        contexts = {
            way: [ItemContext(1, texts[key].model_answers, texts[key].prompts, embed=embed) for key in keys]
            for way, embed in ways.items()
        }
        contexts["Meaning"] = [ItemContext(embed=chosen.embed)] * len(keys)
        contexts["Neither"] = [ItemContext()] * len(keys)
        for way, of_items in contexts.items():
            items = (Simulation(examples[key], context=context) for key, context in zip(keys, of_items, strict=True))
            counts = zip(*map(right_after_rounds, items), strict=True)
            click.echo(f"| {way} | " + " | ".join(f"{sum(right) / total:.3f}" for right in counts) + " |")
    note_if_missing(chosen)


if __name__ == "__main__":
    main()
