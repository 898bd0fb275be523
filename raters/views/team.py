"""The owner's pages on all the raters, on one of them, and on sending a paused rater's scores back."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from clustering.clusters.display import drawn
from raters.engine.cusum import sequential_test
from raters.forms import AssignmentForm
from raters.limits import assign
from raters.models import Exercise, SeededCheck
from raters.monitoring import WorkRecord, raters_of, seeds_left, trend_charts, work_left
from raters.pauses import end_pause, pause_rater, preview_sending_back, send_scores_back
from raters.qualifying import qualifications_of, start_afresh, waive_pass
from raters.seeding import checks_that_count
from raters.standards import Standards
from raters.views.training import number_in
from scoring.engine.errors import InputError
from scoring.forms import errors_on
from scoring.models import Item, Membership, Role
from scoring.projects.access import Ability, Access, access_of, project_access
from scoring.projects.limits import limits_of

_MOST_LISTED = 30


def _chosen_items(request: HttpRequest, access: Access) -> tuple[list[Item], dict[str, Any]]:
    """Gives the one item that the query names, or else all, and the context of the form that chooses."""
    every_item = list(access.project.items.all())
    chosen = [item for item in every_item if item.pk == number_in(request.GET, "item")]
    return chosen or every_item, {"every_item": every_item, "chosen_item": next(iter(chosen), None)}


def raters_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows where each rater stands, their figures over time, and the work that is left."""
    access = project_access(request, project_id, Ability.MANAGE)
    items, context = _chosen_items(request, access)
    raters = raters_of(access.project)
    limits = limits_of(raters)
    record = WorkRecord(access.project, items, [rater.user_id for rater in raters])
    standards = Standards(project_id)
    paused = set(access.project.pauses.filter(ended_at=None).values_list("rater", flat=True))
    rows = []
    for rater in raters:
        limited = limits[rater.user_id]
        working = [item for item in items if limited.allow_work(item.pk)]
        seeded = [item for item in working if standards.of(item.pk).seed_share]
        rows.append(
            {
                "rater": rater,
                "assigned": len(context["every_item"]) - len(limited.unassigned),
                "is_paused": rater.user_id in paused,
                "stages": Counter(
                    qualification.stage() for qualification in qualifications_of(access_of(rater))
                ).most_common(),
                "is_out_of_seeds": bool(seeded) and not any(seeds_left(item, rater) for item in seeded),
                "overall": record.overall(rater.user),
                "on_checks": record.on_checks(rater.user),
                "with_others": record.with_others(rater.user),
            }
        )
    paces = sorted(task.seconds for tasks in record.timed.values() for task in tasks)
    context |= {
        "rows": rows,
        "period": record.period,
        "charts": trend_charts({rater.user: record.trend(rater.user) for rater in raters}, record.period),
        "left": work_left(items, raters, limits),
        "seconds": paces[len(paces) // 2] if paces else None,
    }
    return render(request, "raters/raters.html", access.context(**context))


def rater_page(request: HttpRequest, project_id: int, membership_id: int) -> HttpResponse:
    """Shows one rater's record, and takes the owner's steps: assigning, pausing, resuming and qualifying afresh."""
    access = project_access(request, project_id, Ability.MANAGE)
    rater = get_object_or_404(access.project.memberships.select_related("user"), pk=membership_id, role=Role.RATER)
    form = AssignmentForm(request.POST if "assign" in request.POST else None, rater)
    if form.is_valid():
        with errors_on(form, "languages"):
            items = None if form.cleaned_data["has_every_item"] else list(form.cleaned_data["items"])
            assign(membership=rater, items=items, languages=form.cleaned_data["languages"], by=access.user)
            messages.success(request, "The assignment is saved.")
            return redirect(request.path)
    elif request.method == "POST" and not form.is_bound:
        _take_step(request, access, rater)
        return redirect(request.path)
    items, context = _chosen_items(request, access)
    record = WorkRecord(access.project, items, [rater.user_id])
    trend = record.trend(rater.user)
    their_access = access_of(rater)
    pauses = list(access.project.pauses.filter(rater=rater.user).select_related("item", "created_by").order_by("-pk"))
    context |= {
        "rater": rater,
        "form": form,
        "trend": trend.items(),
        "period": record.period,
        "charts": trend_charts({rater.user: trend}, record.period),
        "pauses": pauses,
        "is_paused": any(not pause.ended_at and not pause.item_id for pause in pauses),
        "qualifications": [(qualification, qualification.stage()) for qualification in qualifications_of(their_access)],
        "tests": _sequential_tests(their_access, rater),
        "misses": _misses(items, rater),
    }
    return render(request, "raters/rater.html", access.context(**context))


def _take_step(request: HttpRequest, access: Access, rater: Membership) -> None:
    posted, by = request.POST, access.user
    if "pause" in posted:
        pause_rater(membership=rater, by=by)
        messages.success(request, f"{rater.user} is paused.")
    elif "resume" in posted:
        end_pause(
            pause=get_object_or_404(access.project.pauses, pk=number_in(posted, "resume"), rater=rater.user), by=by
        )
        messages.success(request, "The pause is over.")
    for name, step, said in (("afresh", start_afresh, "must qualify afresh"), ("waive", waive_pass, "needs no pass")):
        if name in posted:
            item = get_object_or_404(access.project.items, pk=number_in(posted, name)) if posted[name] else None
            step(membership=rater, item=item, by=by)
            messages.success(request, f"{rater.user} {said}.")


def _sequential_tests(access: Access, rater: Membership) -> list[dict[str, Any]]:
    """Where the rater stands under each standard that has seeded checks."""
    standards = Standards(access.project.pk)
    rows = []
    for standard in standards.stored.values():
        if standard.seed_share and (items := standards.items_under(standard).filter(pk__in=access.limits.seeded)):
            agreements = list(checks_that_count(standards, standard, rater.user).values_list("is_agreed", flat=True))
            test = sequential_test(standard.good_error)
            balance = test.balances(agreements)[-1] if agreements else 0
            left = sum(seeds_left(item, rater) for item in items)
            counts = {"checks": len(agreements), "agreed": sum(agreements), "left": left}
            rows.append({"standard": standard, "balance": min(balance, test.limit), "limit": test.limit, **counts})
    return rows


def _misses(items: list[Item], rater: Membership) -> list[dict[str, Any]]:
    """The latest responses on which the rater differed from the agreed score, to talk over with them."""
    checks = SeededCheck.objects.filter(item__in=items, rater=rater.user, is_agreed=False).exclude(task=None)
    exercises = Exercise.objects.filter(item__in=items, rater=rater.user).exclude(attempt=None).exclude(response=None)
    missed: list[tuple[str, Any, Any]] = [
        ("Seeded check", check, check.task and check.task.response) for check in checks.order_by("-pk")[:_MOST_LISTED]
    ]
    standards = Standards(rater.project_id)
    missed += [
        ("Qualifying set", exercise, exercise.response)
        for exercise in exercises.order_by("-pk")
        if exercise.given_score is not None
        and not standards.of(exercise.item_id).agrees(exercise.given_score, exercise.agreed_score)
    ]
    return [
        {"kind": kind, "answer": answer, "shown": drawn(answer.item, response)}
        for kind, answer, response in missed[:_MOST_LISTED]
    ]


def sending_back_page(request: HttpRequest, project_id: int, pause_id: int) -> HttpResponse:
    """Previews what would go back to the other raters, and then sends it."""
    access = project_access(request, project_id, Ability.MANAGE)
    pause = get_object_or_404(access.project.pauses, pk=pause_id)
    is_whole = "whole" in request.GET or not pause.good_until
    if request.method == "POST":
        try:
            sent = send_scores_back(
                pause=pause, by=access.user, is_whole=is_whole, digest=request.POST.get("digest", "")
            )
        except InputError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path())
        messages.success(request, f"{sent.scores:,} score{pluralize(sent.scores)} went back to the other raters.")
        return redirect("raters", project_id)
    sending = preview_sending_back(pause, is_whole=is_whole)
    listed = [(found.item, rating) for found in sending.by_item for rating in found.ratings][:_MOST_LISTED]
    context = access.context(pause=pause, sending=sending, is_whole=is_whole)
    context["listed"] = [(item, rating, drawn(item, rating.response)) for item, rating in listed]
    return render(request, "raters/sending_back.html", context)
