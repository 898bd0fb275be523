"""An item's anchors, practice set, qualifying set and seeded checks."""

from collections import Counter
from typing import NamedTuple

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from clustering.clusters.display import drawn
from raters.examples import IS_SETTLED, mark_examples, remove_example, usable
from raters.forms import MOST_PROPOSED, SetForm, read_markings
from raters.models import Example, SeededCheck, Standard
from raters.proposals import propose_examples
from raters.standards import Standards
from scoring.display.responses import Shown, show_prompts
from scoring.display.sequences import ShownSequence
from scoring.engine.errors import InputError
from scoring.models import Item, Response
from scoring.projects.access import Ability, item_access

Purpose = Example.Purpose
_ANCHORS_A_SCORE = 3


class SetRow(NamedTuple):
    """One response of a set or a proposal, as its form shows it."""

    response: Response
    shown: Shown | ShownSequence
    score: str
    note: str
    remark: str = ""
    is_ticked: bool = True


def _address(item: Item, purpose: str) -> str:
    return reverse("examples", args=[item.pk], query={"purpose": purpose})


def examples_page(request: HttpRequest, item_id: int) -> HttpResponse:
    """Shows one set, and saves its scores and notes. A response that is unticked leaves it."""
    item, access = item_access(request, item_id, Ability.AUTHOR)
    purpose, _ = SetForm(request.GET).chosen()
    stored = item.examples.filter(purpose=purpose, is_removed=False, response__partition=Response.Partition.DEVELOPMENT)
    examples = list(stored.select_related("response").order_by("response__language", "-score", "pk"))
    if request.method == "POST":
        try:
            markings = read_markings(request.POST) if "response" in request.POST else []
            as_stored = {(example.response_id, example.score, example.note) for example in examples}
            leaving = set(request.POST.getlist("listed")) - set(request.POST.getlist("response"))
            with transaction.atomic():
                for example in examples:
                    if str(example.response_id) in leaving:
                        remove_example(example=example)
                changed = [marking for marking in markings if marking not in as_stored]
                mark_examples(item=item, access=access, purpose=purpose, markings=changed)
        except InputError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, "The set is saved.")
            return redirect(_address(item, purpose))
    remarks = _remarks(item, purpose)
    rows = [
        SetRow(
            example.response,
            drawn(item, example.response),
            str(example.score),
            example.note,
            remarks.get(example.response_id, ""),
        )
        for example in examples
    ]
    counts = Counter(item.examples.in_use().values_list("purpose", flat=True))
    standard = Standards(item.project_id).of(item.pk)
    context = access.context(item=item, purpose=purpose, rows=_as_posted(request, rows), standard=standard)
    context |= {
        "sets": [(choice, counts[choice]) for choice in Purpose],
        "most": MOST_PROPOSED,
        "prompts": show_prompts(item)[:1],
    }
    return render(request, "raters/examples.html", context | {"count": _usual_count(item, purpose, standard)})


def _remarks(item: Item, purpose: Purpose) -> dict[int, str]:
    """By response: why it is not given to raters, or how they have fared on it."""
    stored = item.examples.filter(purpose=purpose)
    remarks = {}
    if purpose == Purpose.SEED:
        checks = SeededCheck.objects.filter(item=item).values_list("task__response")
        for pk, given, missed in checks.annotate(Count("pk"), missed=Count("pk", filter=Q(is_agreed=False))):
            remarks[pk] = f"Missed by {missed} of {given}"
        unsettled = stored.exclude(pk__in=stored.filter(IS_SETTLED)).values_list("response", flat=True)
        remarks |= dict.fromkeys(unsettled, "Not used until a person has settled its live score")
    unusable = stored.exclude(pk__in=usable(item, purpose)).values_list("response", flat=True)
    return remarks | dict.fromkeys(unusable, "Not used: it is revised, off the scale, or like a revealed example")


def _usual_count(item: Item, purpose: Purpose, standard: Standard) -> int:
    counts = {
        Purpose.ANCHOR: min(_ANCHORS_A_SCORE * len(item.scale), 15),
        Purpose.PRACTICE: 10,
        Purpose.QUALIFYING: standard.set_size * standard.most_attempts,
        Purpose.SEED: 50,
    }
    return min(counts[purpose], MOST_PROPOSED)


def _as_posted(request: HttpRequest, rows: list[SetRow]) -> list[SetRow]:
    """After a refusal, the rows keep what was typed."""
    posted = request.POST
    return [
        row._replace(
            score=posted.get(f"score-{row.response.pk}", ""),
            note=posted.get(f"note-{row.response.pk}", ""),
            is_ticked=str(row.response.pk) in posted.getlist("response"),
        )
        if str(row.response.pk) in posted.getlist("listed")
        else row
        for row in rows
    ]


def proposals_page(request: HttpRequest, item_id: int) -> HttpResponse:
    """Proposes responses for a set, and adds those that stay ticked."""
    item, access = item_access(request, item_id, Ability.AUTHOR)
    purpose, count = SetForm(request.GET).chosen()
    if request.method == "POST":
        try:
            markings = read_markings(request.POST)
            mark_examples(item=item, access=access, purpose=purpose, markings=markings)
        except InputError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"Added {len(markings)} response{pluralize(len(markings))}.")
            return redirect(_address(item, purpose))
        listed = [pk for pk in request.POST.getlist("listed") if pk.isdecimal() and len(pk) < 10]
        responses = item.responses.filter(partition=Response.Partition.DEVELOPMENT, pk__in=listed)
        in_order = sorted(responses, key=lambda response: listed.index(str(response.pk)))
        rows = _as_posted(request, [SetRow(response, drawn(item, response), "", "") for response in in_order])
    else:
        count = count or _usual_count(item, purpose, Standards(item.project_id).of(item.pk))
        rows = [
            SetRow(response, drawn(item, response), "" if score is None else str(score), "", basis)
            for response, score, basis in propose_examples(item, purpose, count)
        ]
    context = access.context(item=item, purpose=purpose, rows=rows, count=count, prompts=show_prompts(item)[:1])
    return render(request, "raters/proposals.html", context)


@require_POST
def mark(request: HttpRequest, item_id: int) -> HttpResponse:
    """Adds one response to a set, from its own page."""
    item, access = item_access(request, item_id, Ability.AUTHOR)
    purpose, _ = SetForm(request.POST).chosen()
    try:
        mark_examples(item=item, access=access, purpose=purpose, markings=read_markings(request.POST))
        messages.success(request, "The response is in the set.")
    except InputError as error:
        typed = [note for name, note in request.POST.items() if name.startswith("note-") and note]
        messages.error(request, " ".join([str(error), *(f"Your note was: {note}" for note in typed)]))
    return redirect(_address(item, purpose))
