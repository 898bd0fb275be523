"""An item's links as they stand: what the job found, with people's decisions laid over it."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction

from clustering.engine.kinds import LinkReason
from clustering.engine.linking.units import LinkedCluster, leading
from clustering.models import Cluster, LinkDecision, Member
from clustering.models.links import LINK_REASONS
from scoring.engine.errors import InputError
from scoring.engine.question_columns.grounds import in_any_language, variant_of
from scoring.models import Item, User
from scoring.scores.question_columns import columns_of_question

WEAK = 0.5
_FIELDS: tuple[str, ...] = ("pk", "language", "size", "number", "colour", "representative")
_FIELDS += ("tie__link", "tie__ground", "tie__strength", "tie__neighbours")


@dataclass
class Linked(LinkedCluster):
    """A stored cluster in its link."""

    number: int
    colour: str
    representative_id: int
    decision: LinkDecision | None = None
    """The last that put it where it is."""
    shown_ground: LinkReason | None = None

    @property
    def ground_text(self) -> str:
        return LINK_REASONS[self.shown_ground or LinkReason(self.ground)]

    @property
    def is_weak(self) -> bool:
        return self.strength < WEAK and not self.decision


@dataclass
class Link:
    clusters: list[Linked] = field(default_factory=list)
    """The largest first."""

    @property
    def number(self) -> int:
        """That of its largest cluster."""
        return self.clusters[0].number

    @property
    def size(self) -> int:
        return sum(cluster.size for cluster in self.clusters)

    def by_language(self) -> dict[str, Linked]:
        return leading(self.clusters)

    def only_in(self, language: str) -> "Link":
        if not (own := [cluster for cluster in self.clusters if cluster.language == language]):
            raise InputError("The link has no cluster in that language now.")
        return Link(own)


class Links:
    def __init__(self, item: Item) -> None:
        clusters: dict[int, Linked] = {}
        homes: dict[int, object] = {}
        for pk, language, size, number, colour, shown, link, ground, strength, near in item.clusters.filter(
            size__gt=0
        ).values_list(*_FIELDS):
            clusters[pk] = Linked(
                pk, language, size, ground or LinkReason.NONE, strength or 0, near or [], number, colour, shown
            )
            homes[pk] = link or object()
        decisions = list(item.link_decisions.select_related("created_by").order_by("pk"))
        named = {pk for decision in decisions for pk in (decision.response_id, decision.partner_id)}
        within = dict(Member.objects.filter(response__in=named, cluster__size__gt=0).values_list("response", "cluster"))
        variants = variants_of_clusters(item) if decisions else {}
        for decision in decisions:
            moved, partner = within.get(decision.response_id), within.get(decision.partner_id)
            if (
                moved in clusters
                and partner in clusters
                and moved != partner
                and variants.get(moved) == variants.get(partner)
            ):
                if decision.is_together or homes[moved] == homes[partner]:
                    homes[moved] = homes[partner] if decision.is_together else object()
                clusters[moved].decision = decision
        links: dict[object, Link] = defaultdict(Link)
        for cluster in sorted(clusters.values(), key=lambda cluster: (-cluster.size, cluster.number)):
            links[homes[cluster.id]].clusters.append(cluster)
        for link in links.values():
            # The first of some prose is marked as embedded, even if nothing joined it by its meaning.
            embedded = [cluster for cluster in link.clusters if cluster.ground == LinkReason.MEANING]
            if len(embedded) == 1 and embedded[0].strength == 1:
                embedded[0].shown_ground = LinkReason.SPELLING
        self.all = sorted(links.values(), key=lambda link: (-link.size, link.number))
        self.by_cluster = {cluster.id: link for link in self.all for cluster in link.clusters}
        self.by_number = {cluster.number: link for link in self.all for cluster in link.clusters}

    def of_response(self, response_id: int | None) -> Link | None:
        home = Member.objects.filter(response=response_id or 0).values_list("cluster", flat=True).first()
        return self.by_cluster.get(home or 0)


def variants_of_clusters(item: Item) -> dict[int, tuple[str, ...]]:
    """By id, each cluster's cells that are part of the question. It is empty if no column is."""
    columns = columns_of_question(item)
    rows = item.clusters.values_list("pk", "representative__attributes", "language") if columns else ()
    return {pk: in_any_language(variant_of(attributes, columns), language) for pk, attributes, language in rows}


@transaction.atomic
def decide_link(*, cluster: Cluster, partner: Cluster, is_together: bool, user: User) -> LinkDecision:
    """Puts the cluster into the partner's link, or takes it out of it. No score changes."""
    if cluster == partner or cluster.item_id != partner.item_id:
        raise InputError("A link needs two clusters of one item.")
    cluster.item.lock()
    variants = variants_of_clusters(cluster.item)
    if is_together and variants.get(cluster.pk) != variants.get(partner.pk):
        raise InputError("These students were given different numbers, so their responses cannot be linked.")
    pair = {"response_id": cluster.representative_id, "partner_id": partner.representative_id}
    # It takes the place of the last word on this pair, unless a later one builds on that.
    decisions = cluster.item.link_decisions
    for earlier in decisions.filter(**pair):
        if not decisions.filter(pk__gt=earlier.pk, partner__member__cluster=cluster).exists():
            earlier.delete()
    return decisions.create(is_together=is_together, created_by=user, **pair)
