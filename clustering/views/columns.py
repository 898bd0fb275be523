"""The page on which an author says which columns are part of an item's question."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clustering.clusters.question_columns import choose_columns, preview_columns, untick_in_whole_test
from scoring.projects.access import Ability, item_access, project_access
from scoring.scores.question_columns import columns_of_question


def columns_page(request: HttpRequest, item_id: int) -> HttpResponse:
    """Say what the ticks in the address would change, and change it when they are posted."""
    item, access = item_access(request, item_id, Ability.AUTHOR)
    given = request.POST if request.method == "POST" else request.GET
    ticked, offered = given.getlist("ticked"), given.getlist("offered")
    if request.method == "POST":
        choose_columns(item=item, user=access.user, ticked=ticked, offered=offered)
        names = ", ".join(columns_of_question(item))
        messages.success(request, f"Part of the question: {names}." if names else "No column is part of the question.")
        return redirect(item)
    change = preview_columns(item, ticked, offered)
    context = access.context(item=item, change=change, ticked=ticked, offered=offered)
    return render(request, "clustering/question_columns.html", context)


@require_POST
def untick_everywhere(request: HttpRequest, project_id: int) -> HttpResponse:
    """Take a column in doubt out of every question of the test."""
    access = project_access(request, project_id, Ability.AUTHOR)
    column = request.POST.get("column", "")
    keeping = untick_in_whole_test(project=access.project, user=access.user, columns=[column])
    message = f"The column “{column}” no longer keeps responses apart."
    if keeping:
        message += f" It still does in these items, whose pages say why: {', '.join(map(str, keeping))}."
    messages.success(request, message)
    item = next((item for item in access.project.items.all() if str(item.pk) == request.POST.get("item")), None)
    return redirect(item or access.project)
