"""What a project's items show of the language of a file that goes to them."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from scoring.engine.tables.language.finding import StoredTexts
from scoring.models import ItemText, Project, Response

_MOST_ITEMS, _MOST_RESPONSES = 50, 2_000


def stored_texts(project: Project, keys: Iterable[str]) -> StoredTexts:
    """The prompts and some responses of the items with these ids, if the project has any."""
    items = list(project.items.filter(key__in=list(islice(keys, _MOST_ITEMS))).values_list("pk", flat=True))
    prompts = ItemText.objects.filter(item__in=items).values_list("language", "prompt")
    responses = Response.objects.filter(item__in=items, is_current=True).exclude(text="").order_by()
    stored = [*prompts, *responses.values_list("language", "text")[:_MOST_RESPONSES]]
    languages = Counter(language for language, _ in stored)
    return StoredTexts([language for language, _ in languages.most_common()], [text for _, text in stored])
