"""How the review pages draw responses. Whatever depends on an item's kind is here."""

from typing import Any, NamedTuple

import regex
from django.db.models import Count, Max, Min, QuerySet
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import Indel

from clustering.models import Cluster, Member
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set, prepared_values
from scoring.display.rating import student_numbers
from scoring.display.responses import Shown, show_responses
from scoring.display.sequences import ShownSequence
from scoring.engine.markup.drawing import ColouredSpan, draw
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from scoring.engine.sequences.symbols import UNSPACED
from scoring.engine.spans import Span
from scoring.engine.text import shortened
from scoring.models import Item, Response
from scoring.scores.answers import highlighted_text

_WORD = regex.compile(UNSPACED + r"\p{M}*|[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?|[\p{S}*/%-]")
_ACTION = regex.compile(r"\S+")
_DIFFERS = "Not in the representative"
_LONGEST_COMPARED = 20_000

MOST_SHOWN = 25


class Compared(NamedTuple):
    shown: Shown
    """With what the representative does not have marked."""
    lacks: str
    """What only the representative has."""


def drawn(item: Item, response: Response) -> Shown | ShownSequence:
    """With no trace of the rubric, so that a rater's score is their own."""
    return show_responses(item, [response], scored=False)[0]


def drawn_with_numbers(item: Item, response: Response) -> Shown | ShownSequence:
    """For a list, in which equal responses could not otherwise be told apart."""
    shown = drawn(item, response)
    if shown.html and (numbers := _written_numbers(item, response)):
        return shown._replace(html=format_html('{} <bdi class="tag">{}</bdi>', shown.html, numbers))
    return shown


def _written_numbers(item: Item, response: Response) -> str:
    return ", ".join(f"{name} = {shortened(cell, 40)}" for name, cell in student_numbers(response, item) if cell)


def plain_text(item: Item, response: Response) -> str:
    return _read(item, response)[1]


def text_with_numbers(item: Item, response: Response) -> str:
    """Gives its plain text, and after it the student's own numbers, if the item has any."""
    numbers = _written_numbers(item, response)
    text = plain_text(item, response)
    return f"{text} [{numbers}]" if numbers and text.strip() else text


def words_of(item: Item, response: Response) -> list[str]:
    """Gives the words or actions by which it is compared with others."""
    return _token_of(item).findall(plain_text(item, response).casefold())


def _token_of(item: Item) -> "regex.Pattern[str]":
    return _ACTION if item.kind == Item.Kind.ACTIONS else _WORD


def compared(item: Item, response: Response, representative: Response, title: str = _DIFFERS) -> Compared:
    """Word by word, along their longest common subsequence. Another notation for the same math is no difference."""
    token = _token_of(item)
    reading, text = _read(item, response)
    _, other = _read(item, representative)
    own, theirs = list(token.finditer(text)), list(token.finditer(other))
    shared = Indel.editops(*([word[0].casefold() for word in words] for words in (own, theirs))).as_matching_blocks()
    extra, lacking, own_at, their_at = [], [], 0, 0
    for block in shared:
        added, dropped = own[own_at : block.a], theirs[their_at : block.b]
        if added:
            extra.append((added[0].start(), added[-1].end()))
        if len(dropped) > len(added):  # A word for a word is plain from the mark.
            lacking.append(other[dropped[0].start() : dropped[-1].end()])
        own_at, their_at = block.a + block.size, block.b + block.size
    if reading:
        spans = (reading.plain.in_original(*reading.normalised.in_plain(*span)) for span in extra)
        html = mark_safe(
            draw(reading.plain, [ColouredSpan(*span, title=title) for span in spans])
        )  # It escapes all text.
    else:
        html = _marked(text, extra, title)
    return Compared(Shown(html, response.language), shortened(" … ".join(lacking), 200))


def _read(item: Item, response: Response) -> tuple[Reading | None, str]:
    """With the text to compare."""
    reading = try_reading(response.text, response.language) if item.kind == Item.Kind.MATH else None
    if isinstance(reading, Reading):
        return reading, reading.normalised.text
    return None, highlighted_text(item, response)[:_LONGEST_COMPARED]


def _marked(text: str, spans: list[Span], title: str) -> SafeString:
    parts, position = [], 0
    for start, end in spans:
        parts.append(
            format_html('{}<mark class="match" title="{}">{}</mark>', text[position:start], title, text[start:end])
        )
        position = end
    return mark_safe("".join(parts) + escape(text[position:]))


class Variant(NamedTuple):
    key: str
    copies: int
    compared: Compared


class Contents(NamedTuple):
    copies: int
    """Of the representative, itself included."""
    variants: list[Variant]
    unshown: int
    """The members that are nearer to the representative than any variant shown."""


def contents_of(cluster: Cluster, most: int = MOST_SHOWN) -> Contents:
    item, representative = cluster.item, cluster.representative
    own = next(iter(_variant_of(cluster.pk, representative.pk)), None)
    rows = _variants(cluster.pk)
    others = [row for row in rows if row[0] != own]
    shown = others[:most]
    responses = {response.pk: response for response in _responses(id_set(row[-1] for row in shown))} if shown else {}
    variants = [Variant(key, copies, compared(item, responses[one], representative)) for key, copies, _, one in shown]
    return Contents(sum(row[1] for row in rows if row[0] == own), variants, sum(row[1] for row in others[most:]))


@prepared_values
def _variant_of(cluster_id: int, response_id: int) -> QuerySet[Member, str]:
    return Member.objects.filter(cluster=cluster_id, pk=response_id).values_list("variant", flat=True)


@prepared_values
def _variants(cluster_id: int) -> QuerySet[Any, tuple[str, int, float, int]]:
    """Gives each with its number of copies, its distance and its first response's id, the furthest first."""
    variants = Member.objects.filter(cluster=cluster_id).values_list("variant")
    return variants.annotate(copies=Count("pk"), far=Max("distance"), one=Min("response")).order_by("-far", "one")


@prepared
def _responses(ids: IdSet) -> QuerySet[Response]:
    return Response.objects.filter(pk__any_of=ids)
