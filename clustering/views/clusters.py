"""An item's clusters, and one cluster."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.db.models.functions import TruncMinute
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from clustering.clusters import display
from clustering.clusters.changing import holder_of
from clustering.clusters.decisions import decide_cluster, next_to_rate, undo_decision
from clustering.clusters.split_merge import merge_clusters, split_cluster
from clustering.engine.colours import Colour
from clustering.forms import ClusterFilter, RearrangeForm
from clustering.models import Check, Cluster, Move, ReviewPlan
from clustering.review.progress import map_tiles, progress_by_language
from clustering.review.quality import seconds_a_task
from clustering.review.questions import questions_for
from scoring.db.cache import cached_count, page_of
from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.engine.reading.language import language_name
from scoring.feedback.given import read_feedback
from scoring.models import Code, FinalScore, Item
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.hidden import hidden_scores, require_not_hidden
from scoring.scores.human import INDEPENDENT
from scoring.scores.ratings import HumanScore, parse_human_score

PAGE_SIZE = 50


def cluster_access(request: HttpRequest, item_id: int, ability: Ability) -> tuple[Item, Access]:
    """The pages of the review show every language, with ids and the computer's scores."""
    item, access = item_access(request, item_id, ability)
    access.require(Ability.VIEW)
    return item, access


def overview(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.REVIEW)
    if not access.can(Ability.VIEW):  # Owners give this address to raters, as the place to start.
        return redirect(item)
    hidden = hidden_scores(item, access)
    clusters = item.clusters.filter(size__gt=0).exclude(pk__in=hidden.cluster_ids)
    form = ClusterFilter(request, clusters)
    chosen = form.narrow(clusters)
    if hidden.has_guesses and form.cleaned_data.get("score") is not None:
        chosen = chosen.exclude(colour=Colour.YELLOW)
    page = page_of(request, item, chosen.select_related("representative"), PAGE_SIZE)
    by_language = cached_count(item, ("progress", *hidden.cluster_ids), lambda: progress_by_language(clusters))
    overall = by_language.get(form.cleaned_data.get("language", ""))
    known = overall if set(form.changed_data) <= {"language", "order"} else None
    context = access.context(
        item=item,
        form=form,
        hidden=hidden,
        page=page,
        rows=[(cluster, display.drawn_with_numbers(item, cluster.representative)) for cluster in page],
        overall=overall,
        totals=list(overall.values()) if overall else [],
        languages=[(tag, by_language[tag]) for tag in sorted(by_language, key=language_name) if tag],
        map=cached_count(
            item,
            ("map", chosen.query.sql_with_params(), hidden.has_guesses),
            lambda: map_tiles(item, chosen, known, with_guesses=not hidden.has_guesses),
        ),
        plan=ReviewPlan.of(item),
        seconds=seconds_a_task(item),
        questions=Check.objects.filter(item=item).open().count(),
        next_cluster=next_to_rate(item),
    )
    return render(request, "clustering/overview.html", context)


def cluster_page(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = cluster_access(request, item_id, Ability.REVIEW)
    cluster = get_object_or_404(item.clusters.select_related("representative"), number=number)
    if cluster.merged_into:
        messages.info(request, f"{cluster} was merged into cluster {cluster.merged_into.number}.")
        return redirect(cluster.merged_into)
    members = cluster.members.select_related("response__final__machine", "response__estimate", "response__opinion")
    page = Paginator(members.order_by("-distance", "variant", "pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(member, display.compared(item, member.response, cluster.representative)) for member in page]
    prompts = show_prompts(item, first=cluster.language)[:1]
    hidden = hidden_scores(item, access)
    if cluster.pk in hidden.cluster_ids:
        shown = display.drawn(item, cluster.representative)
        context = access.context(item=item, number=number, prompts=prompts, shown=shown, page=page, rows=rows)
        return render(request, "clustering/hidden_cluster.html", context)
    witness = item.clusters.filter(number=cluster.witness or 0).exclude(pk__in=hidden.cluster_ids).first()
    questions = questions_for(access, item, Check.objects.about(cluster))
    moves = Move.objects.filter(source=cluster) | Move.objects.filter(target=cluster)
    context = access.context(
        item=item,
        cluster=cluster,
        hidden=hidden,
        prompts=prompts,
        shown=show_responses(item, [cluster.representative])[0],
        page=page,
        rows=rows,
        own_variant=members.filter(pk=cluster.representative_id).values_list("variant", flat=True).first(),
        decision=cluster.decision(),
        decisions=cluster.decisions.select_related("created_by", "superseded_by__created_by").order_by("-pk"),
        moves=moves.values("source__number", "target__number", "created_by__username", at=TruncMinute("created_at"))
        .annotate(count=Count("pk"))
        .order_by("-at"),
        questions=questions,
        may_change=access.can(Ability.RATE) and not questions.refusal,
        witness=witness and (witness, display.drawn(item, witness.representative)),
        holder=holder_of(cluster, besides=access.user),
        plan=ReviewPlan.of(item),
        codes=Code.choices,
        next_cluster=next_to_rate(item, after=cluster),
    )
    return render(request, "clustering/cluster.html", context)


@require_POST
def rearrange(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = cluster_access(request, item_id, Ability.RATE_CHOSEN)
    cluster, form = get_object_or_404(item.clusters, number=number), RearrangeForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("Open the cluster again, and tick members or give another cluster's number.")
        revision, leaving, other = (form.cleaned_data[name] for name in ("revision", "leaving", "number"))
        for changed in item.clusters.filter(number__in=[number, other]):
            require_not_hidden(changed.representative, access)
        if other is not None:
            count = merge_clusters(cluster=cluster, revision=revision, user=access.user, numbers=[other])
            messages.success(request, f"Cluster {other} is merged in, with {count} response{pluralize(count)}.")
        else:
            made = split_cluster(cluster=cluster, revision=revision, user=access.user, variants=leaving)
            numbers = ", ".join(str(each.number) for each in made)
            messages.success(request, f"They wait for a rater in cluster{pluralize(len(made))} {numbers}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect(cluster)


@require_POST
def decide(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = cluster_access(request, item_id, Ability.RATE_CHOSEN)
    cluster = get_object_or_404(item.clusters, number=number)
    try:
        revision = forms.IntegerField().clean(request.POST.get("revision"))
        require_not_hidden(cluster.representative, access)
        if "undo" in request.POST:
            undo_decision(
                cluster=cluster, revision=revision, user=access.user, may_undo_others=access.can(Ability.MANAGE)
            )
            messages.success(request, "The decision is undone.")
        else:
            feedback = read_feedback(request.POST.get("feedback", ""))
            human_score = parse_human_score(request.POST.get("human_score", ""), item, feedback)
            rating = decide_cluster(cluster=cluster, revision=revision, user=access.user, human_score=human_score)
            taken = FinalScore.objects.filter(rating=rating, response__is_current=True).count()
            kept = " Responses that were scored singly keep their own scores." if taken < cluster.size else ""
            messages.success(
                request,
                f"{cluster} is decided: {rating}. That is now final for {taken} response{pluralize(taken)}.{kept}",
            )
            if cluster.pk not in hidden_scores(item, access).cluster_ids:
                _warn_if_overruling(request, cluster, human_score)
    except (InputError, forms.ValidationError) as error:
        messages.error(
            request, str(error) if isinstance(error, InputError) else "Open the cluster again, and then decide."
        )
    return redirect(cluster)


def _warn_if_overruling(request: HttpRequest, cluster: Cluster, human_score: HumanScore) -> None:
    rated = FinalScore.objects.filter(response__member__cluster=cluster, source__in=INDEPENDENT)
    others = rated.exclude(score=human_score.score).count()
    if others * 2 > rated.count():
        messages.warning(request, f"People gave another score to {others} of its members. If this was a slip, undo it.")
