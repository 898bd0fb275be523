from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from clustering.decisions import decide_cluster, next_to_rate, undo_decision
from clustering.engine.colours import Colour
from clustering.models import Cluster, Member
from scoring.access import Ability, item_access
from scoring.engine.errors import InputError
from scoring.labels import INDEPENDENT
from scoring.models import Code, FinalScore
from scoring.ratings import Judgement, parse_judgement
from scoring.showing import scorer_for, show, show_prompts

PAGE_SIZE = 50


class ClusterFilter(forms.Form):
    search = forms.CharField(required=False, max_length=200, widget=forms.SearchInput)
    colour = forms.ChoiceField(required=False, choices=[("", "Any"), *((each.value, each.title()) for each in Colour)])
    language = forms.ChoiceField(required=False)

    def __init__(self, request: HttpRequest, clusters: QuerySet[Cluster]) -> None:
        super().__init__(request.GET)
        self.languages = sorted(clusters.values_list("language", flat=True).distinct())
        self.fields["language"].choices = [("", "Any"), *((tag, tag) for tag in self.languages)]  # type: ignore[attr-defined]

    def narrow(self, clusters: QuerySet[Cluster]) -> QuerySet[Cluster]:
        self.full_clean()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        if text := chosen.pop("search", ""):
            clusters = clusters.filter(
                pk__in=Member.objects.filter(cluster__in=clusters, response__text__icontains=text).values("cluster")
            )
        by_use = [F("rank").asc(nulls_last=True)] if chosen.get("colour") == Colour.YELLOW else []
        return clusters.filter(**chosen).order_by(*by_use, "-size", "number")


def overview(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.REVIEW)
    clusters = item.clusters.filter(size__gt=0)
    form = ClusterFilter(request, clusters)
    page = Paginator(form.narrow(clusters).select_related("representative"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    totals = {
        row["colour"]: row
        for row in clusters.values("colour").annotate(
            clusters=Count("pk"), responses=Sum("size"), waiting=Sum("unrated")
        )
    }
    context = access.context(
        item=item,
        form=form,
        page=page,
        rows=[(cluster, show(cluster.representative.text, cluster.language)) for cluster in page],
        totals=[totals.get(colour, {"colour": colour.value, "clusters": 0, "responses": 0}) for colour in Colour]
        if totals
        else [],
        next_cluster=next_to_rate(item),
    )
    return render(request, "clustering/overview.html", context)


def cluster_page(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.REVIEW)
    cluster = get_object_or_404(item.clusters.select_related("representative"), number=number)
    members = cluster.members.select_related(
        "response__final__machine", "response__estimate", "response__opinion"
    ).order_by("-distance", "pk")
    page = Paginator(members, PAGE_SIZE).get_page(request.GET.get("page"))
    scorer = scorer_for(item)
    context = access.context(
        item=item,
        cluster=cluster,
        prompts=show_prompts(item, first=cluster.language)[:1],
        shown=show(cluster.representative.text, cluster.language, scorer),
        page=page,
        rows=[(member, show(member.response.text, cluster.language, scorer)) for member in page],
        decision=cluster.decision(),
        codes=Code.choices,
        next_cluster=next_to_rate(item, after=cluster),
    )
    return render(request, "clustering/cluster.html", context)


@require_POST
def decide(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.RATE)
    cluster = get_object_or_404(item.clusters, number=number)
    try:
        revision = forms.IntegerField().clean(request.POST.get("revision"))
        if "undo" in request.POST:
            undo_decision(
                cluster=cluster, revision=revision, user=access.user, may_undo_others=access.can(Ability.MANAGE)
            )
            messages.success(request, "The decision is undone.")
        else:
            judgement = parse_judgement(request.POST.get("judgement", ""), item)
            rating = decide_cluster(cluster=cluster, revision=revision, user=access.user, judgement=judgement)
            taken = FinalScore.objects.filter(rating=rating, response__is_current=True).count()
            kept = " Responses that were scored singly keep their own scores." if taken < cluster.size else ""
            messages.success(
                request,
                f"{cluster} is decided: {rating}. That is now final for {taken} response{pluralize(taken)}.{kept}",
            )
            _warn_if_overruling(request, cluster, judgement)
    except (InputError, forms.ValidationError) as error:
        messages.error(
            request, str(error) if isinstance(error, InputError) else "Open the cluster again, and then decide."
        )
    return redirect(cluster)


def _warn_if_overruling(request: HttpRequest, cluster: Cluster, judgement: Judgement) -> None:
    rated = FinalScore.objects.filter(response__member__cluster=cluster, source__in=INDEPENDENT)
    others = rated.exclude(score=judgement.score).count()
    if others * 2 > rated.count():
        messages.warning(request, f"People gave another score to {others} of its members. If this was a slip, undo it.")
