"""One held-out response at a time, with no trace of the rubric's score or of anyone else's."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.engine.evaluation.checks import FEWEST
from scoring.models import Code, Item
from scoring.projects.access import Ability, Access, item_access
from scoring.reports.blind import HELD_OUT, begin_turn, has_seen_first_scores, next_to_score, score_blind, undo_blind
from scoring.reports.exposure import not_yet_opened, open_held_out
from scoring.reports.fair_sample import fairest_sample
from scoring.scores.ratings import parse_human_score


def sample_page(request: HttpRequest, item_id: int) -> HttpResponse:
    """With `second`, those that someone else has scored. What a rubric's author is shown counts as opened."""
    item, access = item_access(request, item_id, Ability.RATE)
    is_second, is_author = "second" in request.GET, access.can(Ability.AUTHOR)
    if request.method == "POST":
        try:
            _act(request, item, access)
        except InputError as error:
            messages.error(request, str(error))
        if not is_author:
            return redirect(request.get_full_path())
    ratings = fairest_sample(item, HELD_OUT)
    response = next_to_score(item, access.user, ratings, is_second=is_second)
    if request.method == "POST":
        if response:
            open_held_out(item=item, ids=[response.pk], user=access.user)
        return redirect(request.get_full_path())
    context = access.context(
        item=item,
        is_second=is_second,
        done=ratings.scored_twice if is_second else len(ratings.individual_scores) - ratings.from_review,
        wanted=FEWEST,
        response=response,
        has_seen_first_scores=is_second and not response and has_seen_first_scores(item, access.user, ratings),
        may_undo=bool(request.session.get(_last_key(item))),
    )
    if response and not (is_author and not_yet_opened([response.pk], access.user)):
        begin_turn(response, access.user)
        context["shown"] = show_responses(item, [response], scored=False)[0]
        context |= {"prompts": show_prompts(item, first=response.language)[:1], "codes": Code.choices}
    return render(request, "scoring/reports/sample.html", context)


def _last_key(item: Item) -> str:
    """Only a first score that was given on this page can be undone on it. A second can be compared at once."""
    return f"last-blind-rating-{item.pk}"


def _act(request: HttpRequest, item: Item, access: Access) -> None:
    if "undo" in request.POST:
        undo_blind(item=item, user=access.user, rating_id=request.session.pop(_last_key(item), None) or 0)
    elif "human_score" in request.POST:
        human_score, pk = parse_human_score(request.POST["human_score"], item), request.POST.get("response", "")
        held_out = item.current_responses().filter(partition=HELD_OUT)
        if not (response := held_out.filter(pk=pk).first() if pk.isdecimal() else None):
            raise InputError("That response is no longer in the sample, so nothing was recorded.")
        rating = score_blind(response=response, user=access.user, human_score=human_score)
        request.session[_last_key(item)] = None if rating.is_second else rating.pk
