from collections.abc import Iterable
from typing import Any, NamedTuple

from django import template

from authoring.engine.editor.diff import Difference, denials_in
from scoring.engine.explanation_tree import ExplanationData
from scoring.engine.sequences.rubric import LanguageSettings
from scoring.engine.text import by_its_ends
from scoring.models import Item
from scoring.scores.publish import scored_by_earlier_engine

_LONGEST_REGION = 200

register = template.Library()


class Section(NamedTuple):
    title: str
    kind: str
    parts: list[Difference]
    """Their places are within the subject."""


@register.filter
def in_sections(differences: Iterable[Difference]) -> list[Section]:
    """One for each trait, language or setting, so that nothing stands under the heading of another."""
    sections: list[Section] = []
    for difference in differences:
        subject, _, place = difference.place.partition(" › ")
        if not subject:
            sections.append(Section(difference.text, difference.kind, []))
            continue
        if not sections or sections[-1].title not in (subject, f"Trait “{subject}”"):
            sections.append(Section(subject, "changed", []))
        sections[-1].parts.append(difference._replace(place=place))
    return sections


@register.filter
def denials(explanation: ExplanationData | None) -> list[str]:
    """What was found, but denied, in the traits that a response missed."""
    return denials_in(explanation["traits"]) if explanation else []


@register.filter
def marked_parts(in_language: LanguageSettings) -> list[tuple[str, str]]:
    """The words of all that a highlighting rule can name, since a rater's passage is unmarked."""
    maximum, forbidden = (
        [by_its_ends(in_language.stimulus[start:end], _LONGEST_REGION) for start, end in spans]
        for spans in (in_language.maximum, in_language.forbidden)
    )
    return [
        *((f"Piece {number}", words) for number, words in enumerate(in_language.pieces, 1)),
        ("Maximum", " | ".join(maximum or in_language.pieces)),
        *((f"Forbidden region {number}", words) for number, words in enumerate(forbidden, 1)),
    ]


@register.inclusion_tag("authoring/_earlier_engine.html", takes_context=True)
def earlier_engine_notice(context: template.Context) -> dict[str, Any]:
    """Says so if an earlier engine scored the page's item or, on a page with no item, any of the project's."""
    item = context.get("item")
    items = Item.objects.filter(pk=item.pk) if item else context["project"].items.all()
    return {"item": item, "can": context["can"], "items": scored_by_earlier_engine(items)}
