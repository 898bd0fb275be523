"""Finds the links of an item's clusters, and stores them."""

import hashlib
from collections.abc import Sequence
from functools import partial

from django.conf import settings

from clustering.engine.linking.embeddings import Embed, Vectors, embedder
from clustering.engine.linking.linker import link_units, placed
from clustering.engine.linking.texts import MOST_EMBEDDED
from clustering.engine.linking.units import Unit
from clustering.engine.symbols import Symbols, uniform_form
from clustering.models import Cluster, Tie
from scoring.answers import stimulus_for
from scoring.jobs.running import Run
from scoring.models import Item


def basis_of(item: Item) -> str:
    """It changes whenever the links may."""
    clusters = list(item.clusters.filter(size__gt=0).order_by("pk").values_list("pk", "representative"))
    parts = (clusters, item.kind, sorted(item.stimuli.items()), settings.MPT_EMBEDDING_MODEL)
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def has_embeddings() -> bool:
    return embedder(settings.MPT_EMBEDDING_MODEL) is not None


def link_clusters(run: Run) -> None:
    item = run.job.item
    symbols = Symbols.ACTIONS if item.kind == Item.Kind.SEQUENCE else Symbols.GRAPHEMES
    fields = ("pk", "representative__text", "representative__spans", "language", "size")
    rows = list(item.clusters.filter(size__gt=0).order_by("number").values_list(*fields))
    units = []
    for _, text, given, language, size in rows:
        run.checkpoint(0.05)
        text, spans = placed(text, given, stimulus_for(item, language) if item.kind == Item.Kind.HIGHLIGHT else "")
        units.append(Unit(text, language, size, uniform_form(text, language, symbols, spans), bool(given)))
    embed, progress = embedder(settings.MPT_EMBEDDING_MODEL), 0.1

    def counted(embed: Embed, texts: Sequence[str]) -> Vectors:
        """Embedding can take minutes, and all else seconds, so the progress follows it."""
        nonlocal progress
        progress += 0.7 * len(texts) / min(len(units), MOST_EMBEDDED)
        return embed(texts)

    links = link_units(
        units,
        stimuli=item.stimuli,
        symbols=symbols,
        embed=partial(counted, embed) if embed else None,
        tick=lambda: run.checkpoint(progress),
    )
    ties = [
        Tie(
            cluster_id=rows[part.id][0],
            link=number,
            ground=part.ground,
            strength=part.strength,
            neighbours=[rows[other][0] for other in part.neighbours],
        )
        for number, parts in links.items()
        for part in parts
    ]
    with run.committing():
        Tie.objects.filter(cluster__item=item).delete()
        there = set(Cluster.objects.filter(item=item).values_list("pk", flat=True))
        Tie.objects.bulk_create((tie for tie in ties if tie.cluster_id in there), batch_size=2000)
