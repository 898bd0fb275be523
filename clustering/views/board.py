"""The raters' board. The page loads once, and confirming a screen gets the next one in reply."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from clustering.board.actions import SKIP, confirm_screen, undo_screen, undoable_screen
from clustering.board.cards import groups_of
from clustering.board.screens import clusters_left, next_screen, open_screen
from clustering.forms import ScreenForm
from clustering.review.actions import StaleError
from clustering.review.queue import RaterQueue, release_tasks, renew_lease
from clustering.views.queue import CODE_KEYS, about_the_end
from scoring.display.responses import show_prompts
from scoring.engine.errors import InputError
from scoring.models import Item, User
from scoring.projects.access import Ability, item_access


def board_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.RATE)
    marks = [(code.value, code.label, key) for code, key in CODE_KEYS.items()] + [(SKIP, "Skip", "s")]
    return render(request, "clustering/board.html", access.context(item=item, marks=marks))


@require_POST
def act_on_screen(request: HttpRequest, item_id: int) -> HttpResponse:
    """A refusal that the rater can mend comes back as `problem`, and the page stays as it is."""
    item, access = item_access(request, item_id, Ability.RATE)
    form = ScreenForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    try:
        told = _act(item, access.user, form.cleaned_data)
    except StaleError as error:
        told = {"warning": str(error)}
    except InputError as error:
        return JsonResponse({"problem": str(error)})
    if form.cleaned_data["action"] in ("renew", "release"):
        return JsonResponse({})
    tasks = next_screen(item=item, user=access.user)
    rater_queue = RaterQueue(item, access.user)
    if tasks:
        prompts = show_prompts(item, first=tasks[0].response.language)[:1]
        context = access.context(item=item, groups=groups_of(item, tasks), prompts=prompts)
    else:
        context = access.context(
            item=item, is_board=True, may_rule=any(rater_queue.questions()), **about_the_end(rater_queue)
        )
    reply = {
        "html": render_to_string(f"clustering/{'_screen' if tasks else '_queue_end'}.html", context),
        "screen": tasks[0].screen if tasks else None,
        "undoable": undoable_screen(item, access.user),
        # This screen is left out, or the count would tell how many of its cards are blind checks.
        "left": clusters_left(rater_queue).exclude(representative__in=[task.response_id for task in tasks]).count(),
    }
    return JsonResponse(reply | told)


def _act(item: Item, user: User, posted: dict[str, Any]) -> dict[str, Any]:
    """Gives what to tell the rater."""
    action = posted["action"]
    if action == "confirm":
        marks = dict(zip(posted["places"], posted["marks"], strict=True))
        scored, skipped, lost = confirm_screen(item=item, user=user, screen=posted["screen"], marks=marks)
        return {
            "said": f"Saved {scored} score{pluralize(scored)}" + (f", and skipped {skipped}." if skipped else "."),
            "warning": f"Someone else took or changed {_cards(lost)}, so your score there was not recorded."
            * bool(lost),
        }
    if action == "undo":
        marks, kept = undo_screen(item=item, user=user, screen=posted["screen"])
        return {
            "said": f"Undid {_cards(len(marks))}.",
            "marks": marks,
            "warning": f"{_cards(kept)} stayed as scored: a blind check, or a score acted on since, cannot be undone."
            * bool(kept),
        }
    if action == "renew":
        for task in open_screen(item, user):
            renew_lease(task)
    elif action != "next":
        release_tasks(item=item, user=user, skipped_too=action == "unskip")
    return {}


def _cards(count: int) -> str:
    return f"{count} card{pluralize(count)}"
