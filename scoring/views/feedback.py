"""What a rater can tick for an item, and the page of the project's comments."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scoring.engine.errors import InputError
from scoring.feedback.comments import comments_offered, list_comments, readable_comments, unlist_comment
from scoring.feedback.given import rubric_with_traits
from scoring.projects.access import Ability, item_access, project_access


def feedback_choices(request: HttpRequest, item_id: int) -> HttpResponse:
    """Gives the traits and the comments. They are the same for every response, so they give no score away."""
    item, access = item_access(request, item_id, Ability.RATE)
    rubric = rubric_with_traits(item)
    has_points = bool(rubric and not rubric.levels)
    traits = [{"name": trait.name, "points": trait.points * has_points} for trait in (rubric.traits if rubric else ())]
    return JsonResponse({"traits": traits, "comments": comments_offered(item, access)})


def comments_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows the list, and adds comments for every item."""
    access = project_access(request, project_id, Ability.RATE)
    typed = request.POST.get("comments", "")
    if request.method == "POST":
        try:
            list_comments(project=access.project, item=None, user=access.user, comments=typed.splitlines())
        except InputError as error:
            messages.error(request, str(error))
        else:
            return redirect("comments", project_id)
    listed = access.project.comments.select_related("item", "created_by").order_by("item", "pk")
    listed = listed.exclude(item__in=[*access.limits.unassigned, *access.limits.barred])
    context = access.context(comments=readable_comments(listed, access), typed=typed)
    return render(request, "scoring/comments.html", context)


@require_POST
def unlist(request: HttpRequest, project_id: int, comment_id: int) -> HttpResponse:
    """Takes a comment off the list."""
    access = project_access(request, project_id, Ability.RATE)
    unlist_comment(comment=get_object_or_404(access.project.comments, pk=comment_id), access=access)
    messages.success(request, "The comment is off the list. Students who were given it keep it.")
    return redirect("comments", project_id)
