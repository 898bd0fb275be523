"""What review can start from in a stored item, before anything is rated."""

from clustering.engine.context import ItemContext
from scoring.engine.sentence_model.model import Embed
from scoring.models import Item


def context_of(item: Item, embed: Embed) -> ItemContext:
    """`embed` is the sentence model's."""
    prompts = dict(item.texts.exclude(prompt="").values_list("language", "prompt"))
    return ItemContext(item.max_score, item.model_answers, prompts, item.symbols, embed)
