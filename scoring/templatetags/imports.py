"""What the list of imports says of each."""

from django import template

from scoring.imports.unfinished import is_under_way, never_finished
from scoring.models import Import

register = template.Library()


@register.filter
def import_state(batch: Import) -> str:
    """Empty for one that is whole and in force."""
    if not batch.undone_by:
        return ""
    if is_under_way(batch):
        return "Under way"
    if never_finished(batch.project).filter(pk=batch.pk).exists():
        return "Stopped, and taken back" if batch.undone_at else "Stopped, and being taken back"
    return f"Undone by {batch.undone_by}" if batch.undone_at else f"Being undone by {batch.undone_by}"
