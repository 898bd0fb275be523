from django import template

register = template.Library()


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


@register.simple_tag
def time_for(turns: int, seconds_each: float) -> str:
    minutes = turns * seconds_each / 60
    return f"{max(round(minutes), min(turns, 1))} min" if minutes < 90 else f"{minutes / 60:,.1f} h"
