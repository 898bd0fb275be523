"""Proposes the scores of a screen, from the ratings as they stand now. The clustering job may be some way behind."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.db.models import F, Q

from clustering.board.choice import choose_for_screen
from clustering.board.layout import MOST_CARDS, Chances
from clustering.clusters.context import context_of
from clustering.clusters.uniform_form import ItemForms
from clustering.engine.colours import Facts
from clustering.engine.context import ItemContext
from clustering.engine.proposed_scores import ProposedScore, propose_scores, side_by_side
from clustering.models import Cluster
from scoring.engine.points import Score
from scoring.engine.sentence_model.model import sentence_model
from scoring.engine.threads import one_thread
from scoring.models import Item, Response

_MOST_RATED = 400


class CardProposal(NamedTuple):
    cluster: Cluster
    chances: Chances
    facts: Facts


def propose_for(item: Item, clusters: Sequence[Cluster], hidden: Q, certain: int = 0) -> list[CardProposal]:
    """Gives a screenful of these clusters of one language, the best first. `hidden` responses' scores play no part.

    The first `certain` clusters come before all others.
    """
    if not clusters:
        return []
    forms = ItemForms(item)
    unrated = [_facts(forms, cluster.representative, cluster.size) for cluster in clusters]
    for cluster, facts in zip(clusters, unrated, strict=True):
        facts.is_requested = bool(cluster.request)
        facts.is_set_apart = cluster.is_set_apart
    rated = [
        _facts(forms, response, 1, response.final.score) for response in _rated(item, clusters[0].language, hidden)
    ]
    context = _context(item)
    proposed = propose_scores([*unrated, *rated], item.min_score, context)[: len(unrated)]
    with one_thread():
        best = choose_for_screen(unrated, [proposal.sureness for proposal in proposed], rated, context, MOST_CARDS)
    requested = [at for at, cluster in enumerate(clusters) if cluster.request or at < certain]
    places = list(dict.fromkeys([*requested, *best]))[:MOST_CARDS]
    return [CardProposal(clusters[at], _chances(item, clusters[at], proposed[at]), unrated[at]) for at in places]


def by_meaning(item: Item, proposals: Sequence[CardProposal]) -> list[CardProposal]:
    """Orders them so that each is much like the one before it."""
    return [proposals[at] for at in side_by_side([proposal.facts for proposal in proposals], _context(item))]


def _context(item: Item) -> ItemContext:
    return context_of(item, sentence_model(settings.MPT_EMBEDDING_MODEL).embed_if_downloaded)


def _rated(item: Item, language: str, hidden: Q) -> list[Response]:
    """The latest that a person read and scored."""
    read = item.current_responses().filter(
        language=language, final__rating__response=F("pk"), final__is_provisional=False, final__score__isnull=False
    )
    return list(read.exclude(hidden).select_related("final__machine").order_by("-final__rating")[:_MOST_RATED])


def _facts(forms: ItemForms, response: Response, size: int, human: Score | None = None) -> Facts:
    form = forms.of(response.text, response.language, response.spans, response.attributes)
    facts = Facts(form, response.language, text=response.text)
    machine = response.final.machine
    facts.add(human, machine.score if machine else None, is_flagged=bool(machine and machine.flag))
    facts.size = size
    return facts


def _chances(item: Item, cluster: Cluster, proposed: ProposedScore) -> Chances:
    """There is no proposal where the rubric failed or withheld credit, or where someone asked for a rater's view."""
    machine = cluster.representative.final.machine
    if proposed.score is None or proposed.score not in item.scale or cluster.request:
        return ()
    if machine and machine.score is None:
        return ()
    chances = proposed.chances or {proposed.score: 1.0}
    others = sorted((score for score in chances if score != proposed.score), key=lambda score: -chances[score])
    return [(score, round(chances.get(score, 0), 3)) for score in (proposed.score, *others)]
