"""Members whose numbers are not their representative's. They joined before those were known to matter."""

from collections import Counter

from django.db.models import F, QuerySet

from clustering.clusters.split_merge import set_apart
from clustering.clusters.uniform_form import ItemForms
from clustering.engine.symbols import uniform_form
from clustering.models import Cluster, Member
from scoring.db.bulk import SIZE
from scoring.engine.flags import Flag
from scoring.engine.question_columns.grounds import variant_of
from scoring.models import User


def strangers_in(members: QuerySet[Member], columns: tuple[str, ...]) -> Counter[int]:
    """Count, by cluster, the members that differ from their representative in the columns. Blanks never do."""
    if not columns:
        return Counter()
    others = members.filter(response__is_current=True).exclude(cluster__representative=F("response"))
    fields = ("cluster", "response__text", "response__language", "response__spans", "response__attributes")
    rows = others.values_list(*fields, "cluster__representative__attributes")
    return Counter(
        cluster
        for cluster, text, language, spans, cells, shown in rows.iterator()
        if variant_of(cells, columns) != variant_of(shown, columns)
        and uniform_form(text, language, spans=spans).flag != Flag.BLANK
    )


def renew_digests(cluster: Cluster) -> list[Member]:
    """Store which members are copies of each other, now that other columns count. The caller holds the item's lock."""
    forms = ItemForms(cluster.item)
    members = list(cluster.members.select_related("response"))
    for member in members:
        response = member.response
        member.variant = forms.of(response.text, response.language, response.spans, response.attributes).digest
    Member.objects.bulk_update(members, ["variant"], batch_size=SIZE)
    return members


def set_strangers_apart(cluster: Cluster, columns: tuple[str, ...], user: User) -> None:
    """Those that differ from the representative in the columns leave, and lose its decision. The caller has locked."""
    if not strangers_in(cluster.members.all(), columns):
        return
    kept = variant_of(cluster.representative.attributes, columns)
    members = renew_digests(cluster)
    leaving = {member.variant for member in members if variant_of(member.response.attributes, columns) != kept}
    leaving -= {member.variant for member in members if member.pk == cluster.representative_id}
    if leaving:
        set_apart(cluster, leaving, user, None, is_doubted=False)
