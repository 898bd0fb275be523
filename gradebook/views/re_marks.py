"""Asking for a re-mark, and giving one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from gradebook.re_marks import answer_re_mark, re_marks_for, request_re_mark, withdraw_re_mark
from gradebook.views.students import response_for_owner
from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.feedback.given import read_feedback
from scoring.models import Code
from scoring.projects.access import Ability, project_access
from scoring.scores.hidden import HIDDEN_REFUSAL, hidden_scores
from scoring.scores.ratings import parse_human_score


@require_POST
def ask(request: HttpRequest, response_id: int) -> HttpResponse:
    """Sends the response for a re-mark, or withdraws the request."""
    response, access = response_for_owner(request, response_id)
    item = response.item
    try:
        if item.responses.filter(hidden_scores(item, access).responses, pk=response.pk).exists():
            raise InputError(HIDDEN_REFUSAL)
        if "withdraw" in request.POST:
            withdraw_re_mark(response=response, user=access.user)
            messages.success(request, "The request is withdrawn.")
        else:
            request_re_mark(response=response, user=access.user, reason=request.POST.get("reason", ""))
            messages.success(request, "The response waits for another rater, who will not see its score.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect(reverse("student", args=[response.pk]) if response.student_id else response)


def re_marking_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows the next response to re-mark, without its student, its score or the reason for the request."""
    access = project_access(request, project_id, Ability.RATE)
    waiting = re_marks_for(access.user, access.project)
    if request.method == "POST":
        try:
            chosen = next((re_mark for re_mark in waiting if str(re_mark.pk) == request.POST.get("re_mark")), None)
            if not chosen:
                raise InputError("This re-mark no longer waits for you, so nothing was changed.")
            feedback = read_feedback(request.POST.get("feedback", ""))
            human_score = parse_human_score(request.POST.get("human_score", ""), chosen.item, feedback)
            answer_re_mark(re_mark=chosen, user=access.user, human_score=human_score)
            messages.success(request, "Your score is on the record.")
        except InputError as error:
            messages.error(request, str(error))
        return redirect("re-marks", project_id)
    context = access.context(count=len(waiting))
    if waiting:
        item = waiting[0].item
        response = waiting[0].response
        context |= {
            "item": item,
            "re_mark_id": waiting[0].pk,
            "response": response,
            "shown": show_responses(item, [response], scored=False)[0],
            "prompts": show_prompts(item, first=response.language)[:1],
            "codes": Code.choices,
        }
    return render(request, "gradebook/re_marking.html", context)
