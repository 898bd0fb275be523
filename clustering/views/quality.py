"""The quality of an item's review, and the owner's settings for it."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from clustering.clusters import display
from clustering.forms import PlanForm
from clustering.models import Check, ReviewPlan
from clustering.review.quality import double_scoring, rater_records, remaining_error, seconds_a_task
from clustering.review.queue import RaterQueue
from clustering.review.settings import change_plan, workloads
from scoring.forms import errors_on
from scoring.models import ErrorKind, Rating
from scoring.projects.access import Ability, item_access

_MOST_LISTED = 30


def quality_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.REVIEW)
    checks = Check.objects.filter(item=item).select_related("response", "created_by", "first", "answer__created_by")
    noted = Rating.objects.active().filter(response__item=item).exclude(error_kind="")
    counts = dict(noted.values_list("error_kind").annotate(Count("response", distinct=True)))
    context = access.context(
        item=item,
        plan=ReviewPlan.of(item),
        error=remaining_error(item),
        doubles=double_scoring(item),
        waiting_seconds=checks.waiting().count(),
        question_count=checks.open().count(),
        questions=[(each, display.drawn(item, each.response)) for each in checks.open().order_by("pk")[:_MOST_LISTED]],
        may_adjudicate=access.can(Ability.RATE) and RaterQueue(item, access.user).questions(own_too=True).exists(),
        records=rater_records(item),
        error_kinds=[(kind, counts[kind]) for kind in ErrorKind if kind in counts],
        noted=[
            (rating, display.drawn(item, rating.response))
            for rating in noted.select_related("response", "created_by").order_by("-pk")[:_MOST_LISTED]
        ],
    )
    return render(request, "clustering/quality.html", context)


def plan_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.MANAGE)
    form = PlanForm(request, ReviewPlan.of(item))
    if form.is_valid():
        with errors_on(form):
            change_plan(item=item, user=access.user, **form.cleaned_data)
            messages.success(request, "The review settings are saved.")
            return redirect("clusters", item.pk)
    context = access.context(
        item=item,
        form=form,
        workloads=workloads(item),
        seconds=seconds_a_task(item),
        chosen=str(form["error_level"].value()),
    )
    return render(request, "clustering/plan.html", context)
