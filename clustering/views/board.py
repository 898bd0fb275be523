"""The raters' board. The page loads once, and confirming a screen gets the next one in reply."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from clustering.board.actions import SKIP, confirm_screen, undo_screen
from clustering.board.cards import groups_of
from clustering.board.screens import clusters_left, next_screen
from clustering.forms import ScreenForm
from clustering.models import Task
from clustering.review.actions import StaleError
from clustering.review.queue import RaterQueue, renew_leases
from clustering.review.rounds import RatingRound
from clustering.views.rounds import (
    CODE_KEYS,
    about_the_end,
    in_line,
    is_paused_by_checks,
    item_parts,
    round_access,
    with_parts,
)
from scoring.display.responses import show_prompts
from scoring.engine.errors import InputError
from scoring.feedback.given import GivenFeedback, read_feedback


def board_page(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    _, _, context = round_access(request, item_id, project_id)
    marks = [(code.value, code.label, key) for code, key in CODE_KEYS.items()] + [(SKIP, "Skip", "s")]
    return render(request, "clustering/board.html", with_parts("board", context) | {"marks": marks})


@require_POST
def act_on_screen(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    """A refusal that the rater can mend comes back as `problem`, and the page stays as it is."""
    rating_round, access, context = round_access(request, item_id, project_id)
    form = ScreenForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    posted, user = form.cleaned_data, access.user
    try:
        with in_line():
            reply = _act(rating_round, posted)
    except StaleError as error:
        reply = {"warning": str(error)}
    except InputError as error:
        return JsonResponse({"problem": str(error)})
    if posted["action"] in ("renew", "release"):
        return JsonResponse({})
    if is_paused_by_checks(access):
        rating_round, access, context = round_access(request, item_id, project_id)
    context["is_board"] = True
    reply["undoable"] = rating_round.undoable().exclude(screen=None).values_list("screen", flat=True).first()
    start = None if posted["action"] == "undo" else posted["item"]
    if not (found := rating_round.first_work(start, lambda item: next_screen(item=item, user=user))):
        may_rule = any(any(RaterQueue(item, user).questions()) for item in rating_round.items)
        context |= {"may_rule": may_rule} | about_the_end(rating_round, access)
        html = render_to_string("clustering/_queue_end.html", context)
        return JsonResponse(reply | {"html": html, "screen": None, "item": None, "left": 0})
    item, tasks = found
    if project_id and (item.pk != posted["item"] or not posted["screen"]):
        reply["parts"] = item_parts(item, "board", context)
    reply["choices"] = reverse("feedback-choices", args=[item.pk])
    prompts = show_prompts(item, first=tasks[0].response.language)[:1]
    context |= {"item": item, "groups": groups_of(item, tasks), "prompts": prompts}
    is_seeded = context["is_seeded"] = item.pk in access.limits.seeded
    # This screen is left out, or the count would tell how many of its cards are blind checks.
    left = clusters_left(RaterQueue(item, user)).exclude(representative__in=[task.response_id for task in tasks])
    html = render_to_string("clustering/_screen.html", context)
    reply |= {"html": html, "screen": tasks[0].screen, "item": item.pk}
    return JsonResponse(reply | {"left": None if is_seeded else left.count()})


def _act(rating_round: RatingRound, posted: dict[str, Any]) -> dict[str, Any]:
    """Gives what to tell the rater."""
    action, user = posted["action"], rating_round.user
    if action == "renew":
        renew_leases(*rating_round.tasks.filter(outcome=Task.Outcome.OPEN, screen__isnull=False))
    if action in ("release", "unskip"):
        rating_round.release(skipped_too=action == "unskip")
    if action not in ("confirm", "undo"):
        return {}
    if not (card := rating_round.tasks.filter(screen=posted["screen"]).first()):
        raise StaleError("That screen is not yours, so nothing was recorded.")
    item = rating_round.item_with_id(card.item_id) or card.item
    if action == "confirm":
        marks = dict(zip(posted["places"], posted["marks"], strict=True))
        feedback = dict(zip(posted["places"], map(read_feedback, posted["feedback"]), strict=False))
        scored, skipped, lost = confirm_screen(
            item=item, user=user, screen=posted["screen"], marks=marks, feedback=feedback
        )
        return {
            "said": f"Saved {scored} score{pluralize(scored)}" + (f", and skipped {skipped}." if skipped else "."),
            "warning": f"Someone else took or changed {_cards(lost)}, so your score there was not recorded."
            * bool(lost),
        }
    ratings = {task.place: task.last_score() for task in rating_round.undoable().filter(screen=posted["screen"])}
    marks, kept = undo_screen(item=item, user=user, screen=posted["screen"])
    return {
        "said": f"Undid {_cards(len(marks))}.",
        "marks": marks or None,
        "feedback": {place: GivenFeedback.of(ratings.get(place)).model_dump() for place in marks},
        "warning": f"{_cards(kept)} stayed as scored: a blind check, or a score acted on since, cannot be undone."
        * bool(kept),
    }


def _cards(count: int) -> str:
    return f"{count} card{pluralize(count)}"
