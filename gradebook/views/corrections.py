"""The page on which an owner acts on an answer that item analysis casts doubt on."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from gradebook.corrections import answers_to_correct, correct_answers
from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.engine.points import read_score
from scoring.models import Code
from scoring.projects.access import Ability, item_access
from scoring.scores.ratings import parse_human_score


def correction_page(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    """Shows the different texts that have one score in a cluster, and gives those that are ticked another."""
    item, access = item_access(request, item_id, Ability.MANAGE)
    score = read_score(request.GET.get("score", ""))
    try:
        if request.method == "POST":
            human_score = parse_human_score(request.POST.get("human_score", ""), item)
            ticked = request.POST.getlist("answer")
            count = correct_answers(
                item=item, access=access, cluster=number, score=score, ticked=ticked, human_score=human_score
            )
            messages.success(request, f"Gave {count:,} response{pluralize(count)} the new score.")
            return redirect("analysis", item.project_id)
        answers = answers_to_correct(item=item, access=access, cluster=number, score=score)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(request.get_full_path()) if request.method == "POST" else redirect("analysis", item.project_id)
    shown = show_responses(item, [answer.example for answer in answers], scored=False)
    context = access.context(item=item, number=number, current=score, answers=list(zip(answers, shown, strict=True)))
    return render(
        request, "gradebook/correction.html", context | {"prompts": show_prompts(item), "codes": Code.choices}
    )
