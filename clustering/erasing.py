"""Takes responses out of their clusters before they are deleted. What people decided stays with the other members."""

from clustering import display
from clustering.models import Cluster, LinkDecision, Member
from clustering.uniform import form_of
from scoring.engine.sequences.lcs import compare
from scoring.models import Item, Response

_QUOTED = 60
"""Characters that a finding's sentence always has, of a response that it quotes."""


def erase(item: Item, doomed: list[Response]) -> None:
    for response in doomed:
        heir = _heir(response, doomed)
        for cluster in item.clusters.filter(representative=response):
            _hand_over(cluster, doomed)
        if heir:
            for field in ("response", "partner"):
                LinkDecision.objects.filter(item=item, **{field: response}).update(**{field: heir})
            item.findings.filter(anchor=response).update(anchor=heir)
        if words := display.plain_text(item, response)[:_QUOTED]:
            quoting = item.findings.filter(sentence__contains=f"“{words}")
            quoting.update(sentence="It quoted a response that has been deleted.")


def _heir(response: Response, doomed: list[Response]) -> Response | None:
    home = Member.objects.filter(response=response).values("cluster")
    nearest = Member.objects.filter(cluster__in=home).exclude(response__in=doomed).order_by("distance", "pk").first()
    return nearest.response if nearest else None


def _hand_over(cluster: Cluster, doomed: list[Response]) -> None:
    """The nearest member represents it from now on. One that a rater merged away takes its new home's."""
    home = cluster
    while home.merged_into:
        home = home.merged_into
    members = home.members.exclude(response__in=doomed).select_related("response").order_by("distance", "pk")
    if not (heir := members.first()):
        cluster.delete()
        return
    cluster.representative, cluster.revision = heir.response, cluster.revision + 1
    cluster.save(update_fields=["representative", "revision"])
    if heir.distance and home is cluster:
        _measure_from(heir.response, cluster)


def _measure_from(representative: Response, cluster: Cluster) -> None:
    own = form_of(cluster.item, representative)
    for variant in cluster.members.values_list("variant", flat=True).distinct():
        alike = cluster.members.filter(variant=variant)
        other = form_of(cluster.item, Response.objects.get(pk=alike.values("pk")[:1]))
        alike.update(distance=compare(own.symbols, other.symbols).ndissimilarity)
