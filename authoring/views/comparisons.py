"""Starting a comparison, and reading it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from authoring.comparisons.forms import ComparisonForm
from authoring.comparisons.plans import ComparisonPlan, start_comparison
from authoring.comparisons.results import comparison_results
from scoring.display.offline import CHART_SCRIPTS, offline_page
from scoring.forms import errors_on
from scoring.models import Event, Job
from scoring.projects.access import Ability, project_access
from scoring.projects.audit_log import record
from scoring.views.exports import attachment
from scoring.views.jobs import job_access

_MOST_LISTED = 20


def comparisons(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.AUTHOR)
    item = next((each for each in access.project.items.all() if str(each.pk) == request.GET.get("item")), None)
    form = ComparisonForm(request.POST or None, access.project, item)
    if form.is_valid():
        with errors_on(form):
            return redirect("comparison", start_comparison(user=access.user, **form.order()).pk)
    jobs = Job.objects.filter(item__project=access.project, kind=Job.Kind.COMPARISON).select_related(
        "created_by", "item"
    )
    earlier = [(job, ComparisonPlan.of(job)) for job in jobs.defer("result")[:_MOST_LISTED]]
    return render(request, "authoring/comparisons/list.html", access.context(form=form, earlier=earlier))


def comparison(request: HttpRequest, job_id: int) -> HttpResponse:
    """With `progress`, the strip that polls while it runs. With `download`, a file that opens offline."""
    job, access = job_access(request, job_id)
    if job.kind != Job.Kind.COMPARISON:
        raise Http404
    context = access.context(job=job, plan=ComparisonPlan.of(job))
    if "progress" in request.GET:
        is_over = not job.is_active
        return (
            HttpResponseClientRefresh() if is_over else render(request, "authoring/comparisons/_progress.html", context)
        )
    context["results"] = comparison_results(job)
    if "download" not in request.GET:
        return render(request, "authoring/comparisons/comparison.html", context)
    context["made_at"] = timezone.now()
    page = offline_page(
        "authoring/comparisons/file.html", context, title=str(job), styles=["reports.css"], scripts=CHART_SCRIPTS
    )
    record(access.project, access.user, Event.Kind.EXPORT, f"Downloaded comparison {job.pk}.")
    return HttpResponse(page, headers=attachment(access.project.name, f"comparison-{job.pk}.html"))
