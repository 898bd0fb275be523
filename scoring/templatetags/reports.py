from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from scoring.engine.evaluation.checks import CheckOutcome
from scoring.engine.evaluation.resampling import Figure

register = template.Library()
_LOOKS = {
    CheckOutcome.PASS: ("green", "✓"),
    CheckOutcome.FAIL: ("red", "✗"),
    CheckOutcome.TOO_LITTLE_DATA: ("yellow", "?"),
}


@register.filter
def percent(share: float | None) -> str:
    """A few are never rounded to none."""
    return "–" if share is None else "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"


@register.filter
def with_interval(figure: Figure | None) -> str:
    if figure is None:
        return ""
    if figure.value is None:
        return format_html('<span class="muted">{}</span>', figure)
    if not figure.interval:
        return format_html("<b>{}</b>", figure)
    return format_html('<b>{}</b> <span class="interval">({})</span>', figure, figure.interval)


@register.filter
def tone(outcome: CheckOutcome) -> str:
    return _LOOKS[outcome][0]


@register.simple_tag
def outcome_tag(outcome: CheckOutcome, text: str = "") -> SafeString:
    return format_html('<span class="colour {}">{} {}</span>', *_LOOKS[outcome], text or outcome.label)


@register.simple_tag(takes_context=True)
def to_responses(context: template.Context, text: object, **selection: Any) -> SafeString:
    """A link to a cell's responses, where the page has `links` that lead somewhere."""
    address = context["links"].to(**selection)
    return format_html('<a href="{}">{}</a>', address, text) if address else format_html("{}", text)
