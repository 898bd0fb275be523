"""One held-out response at a time, with no trace of the rubric's score or of anyone else's."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.engine.evaluation.checks import FEWEST
from scoring.feedback.given import read_feedback
from scoring.models import Code, Item, Response
from scoring.projects.access import Ability, Access, item_access
from scoring.reports.blind import (
    HELD_OUT,
    begin_turn,
    end_turns,
    has_seen_first_scores,
    next_to_score,
    score_blind,
    undo_blind,
)
from scoring.reports.exposure import not_yet_opened, open_held_out
from scoring.reports.fair_sample import fairest_sample
from scoring.scores.ratings import parse_human_score


def sample_page(request: HttpRequest, item_id: int) -> HttpResponse:
    """With `second`, those that someone else has scored."""
    item, access = item_access(request, item_id, Ability.RATE)
    is_second = "second" in request.GET
    last_key = f"last-blind-rating-{item.pk}"
    if "stop" in request.POST:
        end_turns(access.project, access.user)
        return redirect("evaluation" if access.can(Ability.VIEW) else "item", item.pk)
    if request.method == "POST":
        take_blind_score(request, access, Item.objects.filter(pk=item.pk), last_key)
        if not access.can(Ability.AUTHOR):
            return finish_turn(request, access, None)
    ratings = fairest_sample(item, HELD_OUT)
    response = next_to_score(item, access.user, ratings, is_second=is_second)
    if request.method == "POST":
        return finish_turn(request, access, response)
    context = access.context(
        item=item,
        is_second=is_second,
        done=ratings.scored_twice if is_second else len(ratings.individual_scores) - ratings.from_review,
        wanted=FEWEST,
        has_seen_first_scores=is_second and not response and has_seen_first_scores(item, access.user, ratings),
        may_undo=bool(request.session.get(last_key)),
        **blind_context(access, response),
    )
    return render(request, "scoring/reports/sample.html", context)


def blind_context(access: Access, response: Response | None) -> dict[str, Any]:
    """Begins the turn, and gives what its page shows. A rubric's author sees nothing that is not recorded as opened."""
    if not response or (access.can(Ability.AUTHOR) and not_yet_opened([response.pk], access.user)):
        return {"response": response}
    begin_turn(response, access.user)
    return {
        "response": response,
        "shown": show_responses(response.item, [response], scored=False)[0],
        "prompts": show_prompts(response.item, first=response.language)[:1],
        "codes": Code.choices,
    }


def finish_turn(request: HttpRequest, access: Access, upcoming: Response | None) -> HttpResponse:
    """Goes back to the page. What a rubric's author is to be shown there counts as opened."""
    if upcoming and access.can(Ability.AUTHOR):
        open_held_out(item=upcoming.item, ids=[upcoming.pk], user=access.user)
    return redirect(request.get_full_path())


def take_blind_score(request: HttpRequest, access: Access, items: QuerySet[Item], last_key: str) -> None:
    """Records or undoes a score of one of the items' responses, or says why not.

    Only a first score that was given on the page can be undone there, and the session keeps it under `last_key`.
    """
    try:
        if "undo" in request.POST:
            rating_id = request.session.pop(last_key, None) or 0
            if not (item := items.filter(responses__ratings=rating_id).first()):
                raise InputError("That score was undone already.")
            undo_blind(item=item, user=access.user, rating_id=rating_id)
        elif "human_score" in request.POST:
            response = _posted_response(request.POST.get("response", ""), items, access)
            feedback = read_feedback(request.POST.get("feedback", ""))
            human_score = parse_human_score(request.POST["human_score"], response.item, feedback)
            rating = score_blind(response=response, user=access.user, human_score=human_score)
            request.session[last_key] = None if rating.is_second else rating.pk
    except InputError as error:
        messages.error(request, str(error))


def _posted_response(pk: str, items: QuerySet[Item], access: Access) -> Response:
    held_out = Response.objects.filter(
        access.in_languages("language"), item__in=items, is_current=True, partition=HELD_OUT
    )
    if not (response := held_out.filter(pk=pk).first() if pk.isdecimal() else None):
        raise InputError("That response is no longer in the sample, so nothing was recorded.")
    return response
