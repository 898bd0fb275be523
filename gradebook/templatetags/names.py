"""What the gradebook's pages call a student and an item."""

from django import template

from gradebook.roster import name_in
from scoring.models import Item, Response

register = template.Library()


@register.filter
def student_name(response: Response) -> str:
    """Gives the name of the response's student with their id, or the id alone."""
    name = name_in(response.attributes)
    return f"{name} ({response.student_id})" if name and name != response.student_id else response.student_id


@register.filter
def is_named_by(item: Item, prompt: str) -> bool:
    """Says whether the item's name is its prompt, perhaps cut short, as in an export from Forms."""
    name = str(item)
    return prompt == name or (name.endswith("…") and prompt.startswith(name.removesuffix("…")))
