"""The job that puts new responses into clusters, and colours and ranks all of an item's clusters afresh."""

from collections import defaultdict
from functools import lru_cache

from django.db.models import Max

from clustering.engine.colours import Colour, Facts, Reason, assess
from clustering.engine.grouping import group
from clustering.engine.symbols import Form, Symbols, uniform_form
from clustering.models import Cluster, Member
from scoring.finals import Guess, record_estimates
from scoring.jobs.running import Run
from scoring.labels import INDEPENDENT
from scoring.models import Item, Rating, Response
from scoring.opinions import opinions_on
from scoring.ratings import cover

_remembered_form = lru_cache(maxsize=20_000)(uniform_form)
_ASSESSED = ["size", "unrated", "colour", "reason", "score", "rank"]


def refresh_clusters(run: Run) -> None:
    _place_new_responses(run)
    run.checkpoint(0.5)
    _recolour(run)


def _form(item: Item, response: Response) -> Form:
    symbols = Symbols.ACTIONS if item.kind == Item.Kind.SEQUENCE else Symbols.GRAPHEMES
    return _remembered_form(response.text, response.language, symbols)


def _place_new_responses(run: Run) -> None:
    """Existing clusters keep their representatives, so no decision is ever disturbed."""
    item = run.job.item
    by_language: dict[str, list[Response]] = defaultdict(list)
    for response in item.current_responses().filter(member=None).select_related("final").order_by("pk"):
        by_language[response.language].append(response)
    members: dict[Cluster | Response, list[Member]] = defaultdict(list)
    for language, new in by_language.items():
        # A decision teaches the learner only if it was made on a development response, so those represent first.
        new.sort(key=lambda each: (each.partition != Response.Partition.DEVELOPMENT, each.final.source in INDEPENDENT))
        clusters = list(item.clusters.filter(language=language).select_related("representative"))
        forms = [_form(item, each) for each in [*(cluster.representative for cluster in clusters), *new]]
        leaders: list[Cluster | Response] = [*clusters, *new]
        for response, placement in zip(new, group(forms, fixed=len(clusters))[len(clusters) :], strict=True):
            members[leaders[placement.representative]].append(Member(response=response, distance=placement.distance))

    with run.committing():
        Member.objects.filter(cluster__item=item, response__is_current=False).delete()
        founders = sorted(
            (each for each in members if isinstance(each, Response)), key=lambda each: -len(members[each])
        )
        last = item.clusters.aggregate(last=Max("number"))["last"] or 0
        founded = Cluster.objects.bulk_create(
            Cluster(item=item, number=number, language=founder.language, representative=founder)
            for number, founder in enumerate(founders, last + 1)
        )
        homes = {cluster.representative: cluster for cluster in founded}
        for leader, own in members.items():
            for member in own:
                member.cluster = leader if isinstance(leader, Cluster) else homes[leader]
            if isinstance(leader, Cluster) and (decision := leader.decision()):
                cover(decision, [member.response_id for member in own])
        Member.objects.bulk_create((member for own in members.values() for member in own), batch_size=1000)


def _recolour(run: Run) -> None:
    item = run.job.item
    clusters = {cluster.pk: cluster for cluster in item.clusters.select_related("representative").order_by("number")}
    opinions = opinions_on(run, progress=0.5)
    facts: dict[int, Facts] = {}
    members: dict[int, list[int]] = defaultdict(list)
    final = ("source", "score", "machine__score", "machine__flag")
    rows = Member.objects.filter(cluster__item=item).order_by("cluster", "pk")
    for pk, home, source, score, by_rubric, flag in rows.values_list(
        "pk", "cluster", *(f"response__final__{name}" for name in final)
    ):
        if home not in facts:
            facts[home] = Facts(_form(item, clusters[home].representative), clusters[home].language)
        # A member that a person gave a condition code earns no credit.
        human = (item.min_score if score is None else score) if source in INDEPENDENT else None
        facts[home].add(human, by_rubric, is_flagged=bool(flag), opinion=opinions.get(pk))
        members[home].append(pk)
    for home, score in (
        Rating.objects.standing().filter(clusters__item=item).order_by("pk").values_list("clusters", "score")
    ):
        if home in facts:
            facts[home].is_decided, facts[home].decision = True, score
    assessments = assess(list(facts.values()), item.min_score)

    with run.committing():
        revisions = dict(item.clusters.values_list("pk", "revision"))
        changed = []
        guesses: dict[int, Guess] = {}
        for (home, own), assessment in zip(facts.items(), assessments, strict=True):
            cluster = clusters[home]
            # A cluster decided in the meantime is left as it is. That decision queued another job.
            if revisions[home] != cluster.revision:
                continue
            colour, reason, score, inferred, rank = assessment
            values = dict(
                zip(_ASSESSED, (own.size, own.size - own.human.total(), colour, reason, score, rank), strict=True)
            )
            if any(getattr(cluster, name) != value for name, value in values.items()):
                vars(cluster).update(values)
                changed.append(cluster)
            guess = Guess(cluster.number, inferred, colour is Colour.YELLOW, _basis(own, reason), own.form.flag)
            guesses |= dict.fromkeys(members[home], guess)
        # An upsert, because `bulk_update` builds a CASE for every row and is many times slower.
        Cluster.objects.bulk_create(changed, 1000, update_conflicts=True, unique_fields=["id"], update_fields=_ASSESSED)
        item.clusters.filter(members=None).update(size=0, unrated=0, rank=None)
        record_estimates(item, guesses)


def _basis(facts: Facts, reason: Reason) -> str:
    if facts.human:
        return "Inferred from the human scores in its cluster."
    if not facts.form.symbols:
        return "It says nothing, so it has the lowest score."
    if reason is Reason.UNKNOWN:
        return "A guess: nothing like it has been rated, and this is the score of the least distant responses."
    return "Inferred from the most similar responses that people have scored."
