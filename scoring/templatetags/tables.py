"""Template tags for tables."""

from django import template

register = template.Library()


@register.inclusion_tag("_table_head.html")
def table_head(*headings: str) -> dict[str, tuple[str, ...]]:
    """Draw the head of a table whose columns need no styles of their own."""
    return {"headings": headings}
