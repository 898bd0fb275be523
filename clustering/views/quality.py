"""The quality of an item's review, and the owner's settings for it."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from clustering.clusters import display
from clustering.forms import PlanForm
from clustering.models import Check, CheckResult, ReviewPlan
from clustering.review.blind_checks import unread_and_settled
from clustering.review.error_level import RandomSample
from clustering.review.quality import double_scoring, rater_records, seconds_a_task
from clustering.review.queue import RaterQueue
from clustering.review.settings import change_plan, workloads
from clustering.views.clusters import cluster_access
from scoring.forms import errors_on
from scoring.models import ErrorKind, Rating, Role
from scoring.projects.access import Ability, item_access
from scoring.scores.hidden import hidden_scores
from scoring.scores.viewings import note_viewing

_MOST_LISTED = 30


def quality_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = cluster_access(request, item_id, Ability.REVIEW)
    checks = Check.objects.filter(item=item).select_related("response", "created_by", "first", "answer__created_by")
    hidden = hidden_scores(item, access, shows_scores=False)
    hidden_responses = item.responses.filter(hidden.responses)
    questions = checks.open().exclude(response__in=hidden_responses).order_by("pk")[:_MOST_LISTED]
    noted = Rating.objects.active().filter(response__item=item).exclude(error_kind="")
    noted = noted.exclude(response__in=hidden_responses)
    if access.role == Role.RATER and (questions or noted.exists()):
        note_viewing(item, access.user)
    plan = ReviewPlan.of(item)
    sample = RandomSample.of(item, plan)
    unread = unread_and_settled(item).count()
    counts = dict(noted.values_list("error_kind").annotate(Count("response", distinct=True)))
    context = access.context(
        item=item,
        plan=plan,
        hidden=hidden,
        sample=sample,
        unread=unread,
        unread_wrong=[round(share * unread) for share in sample.wrong.interval],
        dependent_samples=sum(not check.is_independent for check in sample.counted),
        dependent_seconds=len(CheckResult.all_for(item, kind=Check.Kind.SECOND, is_independent=False)),
        doubles=double_scoring(item),
        waiting_seconds=checks.waiting().count(),
        question_count=checks.open().count(),
        questions=[(check, display.drawn_with_numbers(item, check.response)) for check in questions],
        may_adjudicate=access.can(Ability.RATE) and any(RaterQueue(item, access.user).questions()),
        records=rater_records(item),
        error_kinds=[(kind, counts[kind]) for kind in ErrorKind if kind in counts],
        noted=[
            (rating, display.drawn_with_numbers(item, rating.response))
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
