"""An item's clusters across languages, one link, and a project's items by their findings."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from clustering.clusters import display
from clustering.engine.contrasts import FEWEST
from clustering.engine.kinds import LinkReason
from clustering.languages.groups import grouping_columns
from clustering.languages.job import is_outdated, start_survey, survey_if_due
from clustering.languages.links import Link, Linked, Links, decide_link
from clustering.languages.table import LinkTable, side_by_side, spans_of
from clustering.models import Finding, Survey
from scoring.display.responses import Shown
from scoring.display.sequences import ShownSequence
from scoring.engine.errors import InputError
from scoring.engine.reading.language import language_name
from scoring.models import Item, Job, Response, User
from scoring.projects.access import Ability, item_access, project_access
from scoring.scores.answers import highlighted_text, stimulus_for

PAGE_SIZE = 15
_MOST_LISTED = 100
_MOST_OFFERED = 20


def chosen_column(request: HttpRequest, item: Item) -> tuple[str, list[str]]:
    """And those to choose from. An item in one language opens by country, if it has that."""
    columns = grouping_columns(item)
    if (asked := (request.POST or request.GET).get("by")) is not None:
        return asked if asked in columns else "", columns
    is_multilingual = item.clusters.values("language").distinct().count() > 1
    return next((name for name in columns if name.casefold() == "country" and not is_multilingual), ""), columns


def languages_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.DEVELOP)
    column, columns = chosen_column(request, item)
    survey_if_due(item=item, user=access.user, column=column)
    survey, links, table = Survey.objects.filter(item=item).first(), Links(item), LinkTable(item, column)
    page = Paginator(links.all, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = table.rows(list(page))
    lit = next(
        (row.link for row in rows if str(row.link.number) == request.GET.get("lit")), rows[0].link if rows else None
    )
    context = access.context(
        item=item,
        survey=survey,
        column=column,
        columns=columns,
        is_surveyed=bool(survey and (not column or column in survey.columns)),
        is_outdated=bool(survey and is_outdated(item, survey)),
        findings=item.findings.filter(column=column),
        groups=table.groups,
        page=page,
        rows=rows,
        heat=table.heat_map(rows),
        lit=lit,
        sides=side_by_side(item, spans_of(item, lit)) if lit else [],
        **limits_of(item, survey, links, table),
    )
    return render(request, "clustering/languages/overview.html", context)


def limits_of(item: Item, survey: Survey | None, links: Links, table: LinkTable) -> dict[str, Any]:
    """What could not be linked or compared, for `_limits.html` and `_compared.html`."""
    clusters = [cluster for link in links.all for cluster in link.clusters]
    has_prose = any(cluster.ground == LinkReason.SPELLING for cluster in clusters)
    marked = {cluster.language for cluster in clusters if item.kind == Item.Kind.HIGHLIGHT}
    small = [group.title for group in table.groups if group.size < FEWEST]
    return {
        "lacks_embeddings": bool(survey and has_prose and not survey.had_embeddings),
        "lacks_stimuli": sorted(language_name(tag) for tag in marked if not stimulus_for(item, tag)),
        "small_groups": small,
        "compared": len(table.groups) - len(small),
        "fewest": FEWEST,
    }


@require_POST
def update_survey(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.DEVELOP)
    column = chosen_column(request, item)[0]
    start_survey(item=item, user=access.user, column=column)
    return redirect(reverse("languages", args=[item.pk], query={"by": column}))


def about_link(item: Item, link: Link) -> dict[str, Any]:
    """For `_link.html`."""
    listed = link.clusters[:_MOST_LISTED]
    shown = item.responses.in_bulk([cluster.representative_id for cluster in listed])
    return {
        "link": link,
        "members": [
            (cluster, display.drawn_with_numbers(item, shown[cluster.representative_id])) for cluster in listed
        ],
        "unlisted": len(link.clusters) - len(listed),
        "sides": side_by_side(item, spans_of(item, link)),
    }


class LinkForm(forms.Form):
    act = forms.ChoiceField(choices=[(name, name) for name in ("confirm", "break", "add", "add-all")])
    cluster = forms.IntegerField()


def link_page(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.DEVELOP)
    links = Links(item)
    if not (link := links.by_number.get(number)):
        raise Http404("No cluster has that number now.")
    if request.method == "POST":
        try:
            return redirect("link", item.pk, _change(request, item, links, link, access.user))
        except InputError as error:
            messages.error(request, str(error))
    words = request.GET.get("find", "").strip()
    context = access.context(item=item, words=words, offers=_offers(item, links, link, words), **about_link(item, link))
    return render(request, "clustering/languages/link.html", context | {"has_others": len(links.all) > 1})


def _offers(item: Item, links: Links, link: Link, words: str) -> list[tuple[Linked, Link, Shown | ShownSequence]]:
    """Clusters outside the link that have that number or those words, each with its own link."""
    present = {cluster.language for cluster in link.clusters}
    others = [cluster for other in links.all if other is not link for cluster in other.clusters]
    if words:
        shown = item.responses.filter(pk__in=item.clusters.values("representative"))
        found = {each.pk for each in shown if words.casefold() in highlighted_text(item, each).casefold()}
        others = [each for each in others if each.representative_id in found or str(each.number) == words]
    # Clusters in a language that the link lacks are the likeliest to belong.
    offered = sorted(others, key=lambda each: (str(each.number) != words, each.language in present, -each.size))
    offered = offered[: _MOST_OFFERED if words else _MOST_OFFERED // 4]
    texts = Response.objects.in_bulk([cluster.representative_id for cluster in offered])
    return [
        (each, links.by_cluster[each.id], display.drawn_with_numbers(item, texts[each.representative_id]))
        for each in offered
    ]


def _change(request: HttpRequest, item: Item, links: Links, link: Link, user: User) -> int:
    """Returns the number of a cluster that is still in the link."""
    act, _, number = request.POST.get("act", "").partition(":")
    form = LinkForm({"act": act, "cluster": number or request.POST.get("cluster")})
    home = links.by_number.get(form.cleaned_data["cluster"]) if form.is_valid() else None
    if not home:
        raise InputError("Give the number of one of this item's clusters.")
    chosen = form.cleaned_data["cluster"]
    if (home is link) != (act in ("confirm", "break")):
        raise InputError(f"Cluster {chosen} is {'already' if home is link else 'no longer'} in this link.")
    if not (partner := next((cluster.number for cluster in link.clusters if cluster.number != chosen), None)):
        raise InputError(f"Cluster {chosen} is alone in its link.")
    moving = [cluster.number for cluster in home.clusters] if act == "add-all" else [chosen]
    clusters = {cluster.number: cluster for cluster in item.clusters.filter(number__in=[partner, *moving])}
    for own in moving:
        decide_link(cluster=clusters[own], partner=clusters[partner], is_together=act != "break", user=user)
    start_survey(item=item, user=user)
    done = {"confirm": "confirmed in", "break": "out of"}.get(act, "in")
    which = f"Cluster{pluralize(len(moving))} {', '.join(map(str, moving))} {pluralize(len(moving), 'is,are')}"
    messages.success(request, f"{which} now {done} this link. No score has changed.")
    return partner


class _Ranked(NamedTuple):
    item: Item
    findings: list[Finding]
    weight: float


def project_findings(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.DEVELOP)
    items = access.project.items.filter(clusters__isnull=False).distinct()
    if request.method == "POST":
        for item in items:
            start_survey(item=item, user=access.user)
        return redirect("project-findings", project_id)
    for item in items.filter(survey__isnull=False).exclude(survey__version=F("version")).exclude(version=None):
        survey_if_due(item=item, user=access.user)
    open_findings = Prefetch(
        "findings", Finding.objects.filter(is_current=True, is_resolved=False), to_attr="open_findings"
    )
    rows = []
    for item in items.select_related("survey").prefetch_related(open_findings):
        findings: list[Finding] = vars(item)["open_findings"]
        # The same fault shows by language and by country, so one grouping counts: the language, if it has any.
        by_column = [
            [each for each in findings if each.column == column] for column in {each.column for each in findings}
        ]
        own = max(by_column, key=lambda own: (not own[0].column, _weight(own)), default=[])
        rows.append(_Ranked(item, own, _weight(own)))
    jobs = Job.objects.filter(item__project=access.project, kind=Job.Kind.LINK, state__in=Job.ACTIVE)
    context = access.context(rows=sorted(rows, key=lambda row: -row.weight), running=jobs.count())
    return render(request, "clustering/languages/project.html", context)


def _weight(findings: list[Finding]) -> float:
    return sum(finding.weight for finding in findings)
