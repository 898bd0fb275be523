from django import template

from scoring.engine.reading.language import language_name

register = template.Library()
register.filter(language_name)


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


@register.filter
def share(value: float) -> str:
    """A small one is not rounded to nothing."""
    return "<0.1%" if 0 < value < 0.0005 else percent(value, 1 if value < 0.095 else 0)


@register.simple_tag
def time_for(tasks: int, seconds_each: float) -> str:
    minutes = tasks * seconds_each / 60
    return f"{max(round(minutes), min(tasks, 1))} min" if minutes < 90 else f"{minutes / 60:,.1f} h"
