"""The sentence model, as the commands offer it."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from scoring.engine.sentence_model.model import SentenceModel

model_option = click.option(
    "--model",
    metavar="NAME",
    envvar="MPT_EMBEDDING_MODEL",
    help="The sentence model, which compares meanings: a name on the model hub, a folder or none.",
)


def note_if_missing(model: "SentenceModel") -> None:
    """Says that the command had to do without the model, unless that is what was asked for."""
    if model.warning:
        click.echo(f"Warning: {model.warning}", err=True)
