"""Template filters for the texts that come with an item: its prompt, its guide and its model answers."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from scoring.engine.prompts.drawing import draw_prompt
from scoring.engine.prompts.words import prompt_in_one_line
from scoring.engine.reading.language import DEFAULT_LANGUAGE

register = template.Library()
register.filter(prompt_in_one_line)


@register.filter
def as_students_saw(text: str, language: str = DEFAULT_LANGUAGE) -> SafeString:
    """Draw a text in a <div>, with its math, tables and pictures."""
    drawn = mark_safe(draw_prompt(text, language))  # `draw_prompt` sanitises it.
    return format_html('<div class="item-text" lang="{}" dir="auto">{}</div>', language, drawn)
