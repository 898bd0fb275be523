"""The pages on which a rater practises and qualifies."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from clustering.clusters.display import drawn
from raters.practice import answer_practice, next_to_practise, practice_set, practised, restart_practice
from raters.qualifying import Qualification
from raters.standards import Standards
from raters.views.standards import scope_access
from scoring.display.responses import show_prompts
from scoring.engine.errors import InputError
from scoring.models import Code, Item, Response, Role
from scoring.projects.access import Ability, Access
from scoring.scores.ratings import parse_human_score


def number_in(posted: Any, name: str) -> int:
    """Reads an id from a form or a query. Anything else gives 0, which no row has."""
    written = posted.get(name, "")
    return int(written) if written.isascii() and written.isdecimal() and len(written) < 10 else 0


def _training_access(request: HttpRequest, item_id: int, project_id: int, *roles: Role) -> tuple[Item | None, Access]:
    """A rater who is barred from live work can still train."""
    item, access = scope_access(request, item_id, project_id, Ability.ENTER)
    if access.role not in roles:
        raise PermissionDenied("This page is for raters.")
    return item, access


def _about(response: Response) -> dict[str, Any]:
    item = response.item
    prompts = show_prompts(item, first=response.language)[:1]
    return {
        "item": item,
        "response": response,
        "shown": drawn(item, response),
        "prompts": prompts,
        "codes": Code.choices,
    }


def practice_page(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    """With `after`, shows the agreed score and the note of a response that the rater has answered."""
    item, access = _training_access(request, item_id, project_id, Role.RATER, Role.OWNER)
    items = [item] if item else list(access.items())
    examples = practice_set(access, items)
    if request.method == "POST":
        if "restart" in request.POST:
            restart_practice(access=access, items=items)
            return redirect(request.path)
        try:
            if not (example := examples.filter(pk=number_in(request.POST, "example")).first()):
                raise InputError("That response is no longer in the practice set.")
            human_score = parse_human_score(request.POST.get("human_score", ""), example.item)
            return redirect(
                f"{request.path}?after={answer_practice(access=access, example=example, human_score=human_score).pk}"
            )
        except InputError as error:
            messages.error(request, str(error))
            return redirect(request.path)
    answers = practised(access, items)
    standards = Standards(access.project.pk)
    verdicts = {
        answer.pk: standards.of(answer.item_id).agrees(answer.given_score or 0, answer.agreed_score)
        for answer in answers
    }
    answer = answers.filter(pk=number_in(request.GET, "after")).first()
    example = examples.get(response=answer.response_id or 0) if answer else next_to_practise(access, items)
    context = access.context(item=item, is_whole_test=not item, example=example, answer=answer, total=examples.count())
    context |= {"done": len(verdicts), "agreed": sum(verdicts.values()), "is_agreed": answer and verdicts[answer.pk]}
    context["back"] = (item or access.project).get_absolute_url()
    return render(request, "raters/practice.html", context | (_about(example.response) if example else {}))


def qualifying_page(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    """Shows the next response of an attempt, or else where the rater stands. It never shows an agreed score."""
    item, access = _training_access(request, item_id, project_id, Role.RATER)
    standards = Standards(access.project.pk)
    standard = standards.of(item_id or None)
    if item and standard.needs_pass and not standard.item_id:
        return redirect("project-qualifying", access.project.pk)
    context = access.context(item=item, is_whole_test=not item, back=(item or access.project).get_absolute_url())
    if not standard.needs_pass:
        return render(request, "raters/qualifying.html", context)
    qualification = Qualification(access, standards, standard)
    if request.method == "POST":
        try:
            _act(request, qualification)
        except InputError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    context |= {"qualification": qualification, "stage": qualification.stage()}
    context["board"] = reverse("board", args=[item.pk]) if item else reverse("project-board", args=[project_id])
    if (exercise := qualification.next_exercise()) and exercise.response and exercise.attempt:
        number = exercise.attempt.exercises.exclude(given_score=None).count() + 1
        context |= {"exercise_id": exercise.pk, "number": number, "size": exercise.attempt.size} | _about(
            exercise.response
        )
    return render(request, "raters/qualifying.html", context)


def _act(request: HttpRequest, qualification: Qualification) -> None:
    if "start" in request.POST:
        qualification.start()
    elif exercise := qualification.next_exercise():
        human_score = parse_human_score(request.POST.get("human_score", ""), exercise.item)
        qualification.answer(number_in(request.POST, "exercise"), human_score)
