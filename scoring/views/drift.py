from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from scoring.display.responses import show_responses
from scoring.projects.access import Ability, item_access
from scoring.reports.dashboard import arrivals_of, batches_of
from scoring.scores.hidden import hidden_scores

PAGE_SIZE = 50


def drift_page(request: HttpRequest, item_id: int) -> HttpResponse:
    """With `batch` and `share`, it lists those responses, as far as the user may see them."""
    item, access = item_access(request, item_id, Ability.VIEW)
    batches = batches_of(item)
    context = access.context(item=item, batches=batches)
    shares = {
        (later.key, share.key): (later, share)
        for later in (batches.later if batches else ())
        for share in later.drift.shares
    }
    if chosen := shares.get((request.GET.get("batch", ""), request.GET.get("share", ""))):
        later, share = chosen
        visible = arrivals_of(access.responses(item), later.batch)
        hidden_scores(item, access).require_none_checked(visible)
        ids = sorted(set(visible.values_list("pk", flat=True)).intersection(share.ids))
        page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
        responses = list(visible.filter(pk__in=list(page)).select_related("final__machine", "estimate").order_by("pk"))
        rows = list(zip(responses, show_responses(item, responses), strict=True))
        context |= {"later": later, "share": share, "page": page, "rows": rows}
    return render(request, "scoring/reports/drift.html", context)
