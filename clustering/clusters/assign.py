"""Puts new responses into clusters. Those that exist keep their members, so no decision or exclusion is disturbed."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from django.db.models import F, QuerySet

from clustering.clusters.pacing import paced_batches, spare_cores
from clustering.clusters.succession import hand_over_checks
from clustering.clusters.uniform_form import ItemForms
from clustering.engine.grouping import group
from clustering.engine.symbols import UniformForm
from clustering.models import Cluster, Member, ReviewPlan, Task
from scoring.db.bulk import SIZE, as_text, id_list, insert_rows, new_ids, refresh_statistics
from scoring.engine.parts.division import with_part_columns
from scoring.jobs.runner import JobAttempt
from scoring.models import Item, Response
from scoring.scores.final import mark_uncertain
from scoring.scores.human import INDEPENDENT
from scoring.scores.ratings import cover


class _Content(NamedTuple):
    """What a response says. Exact copies share one."""

    language: str
    form: UniformForm
    digest: str
    written: tuple[str, str] | None
    """Its text and spans, exactly as received. None where they do not make a copy, since its columns count too."""


class _Newcomer(NamedTuple):
    """They sort by how well they would represent their copies, the best first.

    A decision teaches the learner only if it was made on a development response.
    """

    is_held_out: bool
    is_rated: bool
    pk: int
    content: _Content
    former_number: int | None


class _Arrival(NamedTuple):
    newcomer: _Newcomer
    leader: int
    """The id of the response that represents its cluster."""
    distance: float
    cluster_id: int | None = None
    """None if that cluster is yet to be made."""
    variant: str = ""
    """That of an earlier copy, if it has one."""


def dissolve_untouched(run: JobAttempt) -> dict[int, int]:
    """Frees the members of every cluster that no person has decided, rearranged or questioned, or has open.

    Gives the revision of each cluster that is gone, by its number.
    """
    clusters = run.job.item.clusters
    with run.committing():
        ReviewPlan.of(run.job.item).take_numbers(0)  # Notes the highest number, before its cluster can go.
    revisions = dict(clusters.values_list("number", "revision"))
    _dissolve(run, clusters.all())
    kept = set(clusters.values_list("number", flat=True))
    return {number: revision for number, revision in revisions.items() if number not in kept}


def _dissolve(run: JobAttempt, clusters: QuerySet[Cluster]) -> None:
    item = run.job.item
    untouched = clusters.filter(decisions=None, checks=None, is_edited=False, request="").exclude(
        pk__in=Task.objects.leased().filter(item=item, cluster__isnull=False).values("cluster")
    )
    for ids in paced_batches(list(untouched.values_list("pk", flat=True)), item):
        with run.committing():
            deleted = untouched.filter(pk__in=ids)
            mark_uncertain(Member.objects.filter(cluster__in=deleted).values("response"), True)
            deleted.delete()


def _drop_revised(run: JobAttempt) -> None:
    """A copy takes over from a revised representative. With none, an untouched cluster's members are grouped afresh."""
    item = run.job.item
    if (revised := Member.objects.filter(cluster__item=item, response__is_current=False)).exists():
        with run.committing():
            hand_over_checks(item, item.responses.filter(is_current=False))
            revised.delete()
    headless = item.clusters.filter(representative__is_current=False)
    copies = Member.objects.filter(cluster__in=headless, distance=0).order_by("-response__partition", "-pk")
    successors = dict(copies.values_list("cluster", "response"))  # Development ones come last and win.
    for batch in paced_batches(successors.items(), item):
        with run.committing():
            for pk, successor in batch:
                Cluster.objects.filter(pk=pk).update(representative=successor, revision=F("revision") + 1)
    _dissolve(run, headless)


def place_new_responses(run: JobAttempt, tolerance: float, dissolved: dict[int, int]) -> None:
    """A new cluster takes the number of its representative's `dissolved` one, so that links to it still work."""
    item = run.job.item
    _drop_revised(run)
    by_language: dict[str, list[_Newcomer]] = defaultdict(list)
    for newcomer in _newcomers(run):
        by_language[newcomer.content.language].append(newcomer)
    arrivals = [arrival for own in by_language.values() for arrival in _arrivals(run, own, tolerance)]
    sizes = Counter(arrival.leader for arrival in arrivals)
    firsts = {arrival.leader: arrival.newcomer.pk for arrival in reversed(arrivals) if arrival.distance == 0}
    # The largest get the lowest numbers. A representative is stored first, in case the job stops midway.
    arrivals.sort(
        key=lambda each: (-sizes[each.leader], firsts.get(each.leader, each.leader), each.newcomer.pk != each.leader)
    )
    founded: dict[int, int] = {}
    for batch in paced_batches(arrivals, item):
        run.checkpoint(0.4)
        with run.committing():
            _store(item, batch, founded, dissolved)
    if len(arrivals) > SIZE:
        refresh_statistics(Cluster, Member)


def _newcomers(run: JobAttempt) -> Iterator[_Newcomer]:
    """The responses that have no cluster, in order. What exact copies say is worked out once."""
    new = run.job.item.current_responses().filter(member=None).order_by("pk")
    said = ("text", "language", as_text("spans"), as_text("attributes"))
    held_out, independent = Response.Partition.HELD_OUT.value, set(map(str, INDEPENDENT))
    places: dict[tuple[str, ...], int] = {}
    rows = [
        (row[0] == held_out, row[1] in independent, row[2], row[3], places.setdefault(row[4:], len(places)))
        for row in new.values_list("partition", "final__source", "pk", "estimate__cluster", *said).iterator()
    ]
    contents = list(_contents(run, places))
    return (
        _Newcomer(is_held_out, is_rated, pk, contents[at], number) for is_held_out, is_rated, pk, number, at in rows
    )


def _contents(run: JobAttempt, stored: Iterable[tuple[str, ...]]) -> Iterator[_Content]:
    """Of responses that are each given as a text, a language, and the JSON of its spans and of its attributes."""
    forms, digest_of, from_json = ItemForms(run.job.item), cache(attrgetter("digest")), cache(json.loads)
    said = [(text, language, from_json(spans), from_json(attributes)) for text, language, spans, attributes in stored]
    forms.read_ahead(said, tick=lambda: run.checkpoint(0.1))
    for text, language, spans, attributes in said:
        run.checkpoint(0.1)
        form = forms.of(text, language, spans, attributes)
        has_columns = form.variant or (attributes and with_part_columns(text, tuple(attributes.items())) != text)
        yield _Content(language, form, digest_of(form), None if has_columns else (text, repr(spans)))


def _arrivals(run: JobAttempt, new: list[_Newcomer], tolerance: float) -> Iterator[_Arrival]:
    """Of one language."""
    item, language = run.job.item, new[0].content.language
    clusters = item.clusters.filter(language=language, merged_into=None).order_by("number")
    copies = _beside_their_copies(clusters, new)
    yield from copies.values()
    new = [newcomer for newcomer in new if newcomer.pk not in copies]

    shown_fields = ("representative__text", "language", "representative__spans", "representative__attributes")
    old = list(clusters.values_list("pk", "representative", *shown_fields))
    item_forms = ItemForms(item)
    forms = [*(item_forms.of(*row[2:]) for row in old), *(newcomer.content.form for newcomer in new)]
    placements = group(
        forms, fixed=len(old), tolerance=tolerance, tick=lambda: run.checkpoint(0.25), cores=spare_cores()
    )
    shown = {each.content.form: each.pk for each in sorted(new, reverse=True)}
    for each, (place, distance) in zip(new, placements[len(old) :], strict=True):
        if place < len(old):
            yield _Arrival(each, old[place][1], distance, old[place][0])
        else:
            yield _Arrival(each, shown[forms[place]], distance)


def _beside_their_copies(clusters: QuerySet[Cluster], new: list[_Newcomer]) -> dict[int, _Arrival]:
    """By id, those that have an exact copy in a cluster. They go there, whichever representative is nearest.

    The texts are compared too, since a variant that an earlier release stored may not be the one worked out now.
    """
    if not clusters.exists():
        return {}
    wanted = {key for newcomer in new for key in (newcomer.content.written, newcomer.content.digest)}
    homes: dict[object, tuple[int, float, int, str]] = {}
    fields = ("response__text", "response__spans", "cluster__representative", "distance", "cluster", "variant")
    members = Member.objects.filter(cluster__in=clusters).values_list(*fields)
    for text, spans, leader, distance, cluster_id, variant in members.iterator():
        for key in wanted.intersection([(text, repr(spans)), variant]):
            homes[key] = leader, distance, cluster_id, variant
    found = ((each, homes.get(each.content.written) or homes.get(each.content.digest)) for each in new)
    return {newcomer.pk: _Arrival(newcomer, *home) for newcomer, home in found if home}


def _found(item: Item, founders: list[_Newcomer], dissolved: dict[int, int]) -> dict[int, int]:
    """Makes a cluster for each, and gives the clusters' ids by those of their founders."""
    # The revision moves on, since the members may not be the ones on an open page.
    kept = {
        founder.pk: (founder.former_number, dissolved.pop(founder.former_number) + 1)
        for founder in founders
        if founder.former_number in dissolved
    }
    numbers = iter(ReviewPlan.of(item).take_numbers(len(founders) - len(kept)))
    ids = dict(zip((founder.pk for founder in founders), new_ids(Cluster, len(founders)), strict=True))
    rows = [
        (ids[founder.pk], founder.content.language, founder.pk, *(kept.get(founder.pk) or (next(numbers), 0)))
        for founder in founders
    ]
    insert_rows(Cluster, ["id", "language", "representative", "number", "revision"], rows, item_id=item.pk)
    return ids


def _store(item: Item, batch: list[_Arrival], founded: dict[int, int], dissolved: dict[int, int]) -> None:
    """`founded` gathers the ids of the clusters made so far, by that of their representative."""
    founders = [each.newcomer for each in batch if each.newcomer.pk == each.leader and not each.cluster_id]
    made = _found(item, founders, dissolved)
    founded.update(made)
    joining: dict[int, list[_Arrival]] = defaultdict(list)
    for arrival in batch:
        joining[arrival.cluster_id or founded[arrival.leader]].append(arrival)
    homes = {pk: pk for pk in made.values()}
    for cluster in Cluster.objects.filter(pk__in=id_list(joining.keys() - homes.keys())):
        home = cluster
        while home.merged_into:  # By a rater, since this job began.
            home = home.merged_into
        homes[cluster.pk] = home.pk
        if home.revision and (decision := home.decision()):
            cover(decision, [arrival.newcomer.pk for arrival in joining[cluster.pk]])
    members = [
        (newcomer.pk, home_id, distance, variant or newcomer.content.digest)
        for pk, home_id in homes.items()
        for newcomer, _, distance, _, variant in joining[pk]
    ]
    insert_rows(Member, ["response", "cluster", "distance", "variant"], members)
