from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from scoring.db.cache import Summary
from scoring.display.responses import show_prompts
from scoring.forms import ItemForm, errors_on
from scoring.jobs.queue import unfinished_jobs
from scoring.models import Item, Response
from scoring.models.items import FLAGGED
from scoring.projects.access import Ability, item_access, project_access
from scoring.projects.items import create_item, update_item
from scoring.projects.kinds import USES, change_kind, preview_kind_change
from scoring.reports.dashboard import batches_of
from scoring.reports.options import default_options
from scoring.reports.report import summary_of
from scoring.scores.final import summarise_finals
from scoring.scores.hidden import hidden_scores
from scoring.scores.human import INDEPENDENT


def item_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.ENTER)
    if not access.can(Ability.VIEW):
        return render(request, "raters/work.html", access.context(item=item, prompts=show_prompts(item)))
    # The jobs are read first. If one ends while the page is made, the page still shows it, and so loads again.
    shown_jobs = unfinished_jobs(item)
    item.refresh_from_db(from_queryset=Item.objects.select_related("version"))
    summary = Summary(request)
    figures = summary.counted(item, ("overview", default_options(access.project)), lambda: _figures(item)) or {}
    context = access.context(item=item, prompts=show_prompts(item), summary=summary, shown_jobs=shown_jobs, **figures)
    context["has_drafts"] = not item.version_id and item.drafts.exists()
    if figures and access.can(Ability.REVIEW):
        context["hidden"] = hidden_scores(item, access, shows_scores=False)
        context["finals"] = context["hidden"].left_out_of(context["finals"], item)
    return render(request, "scoring/item.html", context)


def _figures(item: Item) -> dict[str, object]:
    counts = item.current_responses().aggregate(
        total=Count("pk"),
        rated=Count("pk", filter=Q(final__source__in=INDEPENDENT)),
        decided=Count("pk", filter=Q(final__rating__isnull=False)),
        held_out=Count("pk", filter=Q(partition=Response.Partition.HELD_OUT)),
        flagged=Count("pk", filter=FLAGGED),
    )
    return {
        "counts": counts,
        "report": summary_of(item),
        "batches": batches_of(item),
        "finals": summarise_finals(item),
    }


def new_item(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.AUTHOR)
    form = ItemForm(request.POST or None, None)
    if form.is_valid():
        with errors_on(form), transaction.atomic():
            scale = {name: form.cleaned_data[name] for name in ("min_score", "max_score")}
            item = create_item(project=access.project, key=form.cleaned_data["key"], **scale)
            update_item(item=item, user=access.user, **form.details())
            return redirect(item)
    return render(request, "scoring/new_item.html", access.context(form=form))


def item_settings(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    form = ItemForm(request.POST or None, item)
    if form.is_valid():
        with errors_on(form):
            details = form.details()
            kind = details["kind"] or item.kind
            if item.responses.exists() or item.versions.exists() or item.drafts.exists():
                details["kind"] = item.kind  # A page first says what another kind would change.
            update_item(item=item, user=access.user, **details)
            if kind != item.kind:
                messages.success(request, "The item is saved. Its kind has not changed yet.")
                return redirect(reverse("item-kind", args=[item.pk], query={"kind": kind}))
            messages.success(request, "The item is saved.")
            return redirect(item)
    return render(request, "scoring/item_settings.html", access.context(item=item, form=form))


def item_kind(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    kind = next((kind for kind in Item.Kind if kind == request.GET.get("kind") != item.kind), None)
    if request.method == "POST":
        if kind:
            change_kind(item=item, user=access.user, kind=kind)
        messages.success(request, f"The item's kind is now {item.get_kind_display().lower()}.")
        return redirect("rubrics", item.pk)
    change = preview_kind_change(item, kind) if kind else None
    return render(request, "scoring/item_kind.html", access.context(item=item, change=change, uses=USES.items()))
