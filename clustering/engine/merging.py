"""Which clusters a rater may merge, and which are worth offering."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from clustering.engine.colours import Facts
from clustering.engine.lcs import distance_blocks
from clustering.engine.neighbours import REACH
from clustering.engine.substance import says_the_same
from clustering.engine.symbols import GrowingAlphabet, UniformForm

MOST_OFFERED = 5


def may_join(form: UniformForm, representative: UniformForm) -> bool:
    """A person can vouch for other wording, but not for other math, a negation, another variant or another place."""
    is_same_kind = (form.guard, form.variant) == (representative.guard, representative.variant)
    return is_same_kind and form.shares_place_with(representative)


def mergeable(clusters: Sequence[Facts], wanted: Iterable[int], candidates: Iterable[int]) -> dict[int, list[int]]:
    """For each of the places `wanted`, the nearest candidates by LCS that may join it and say the same."""
    kinds: dict[tuple[str, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, places in enumerate((wanted, candidates)):
        for at in places:
            kinds[clusters[at].language, clusters[at].form.guard][side].append(at)
    alphabet, offers = GrowingAlphabet(), {}
    for rows, columns in kinds.values():
        if not (rows and columns):
            continue
        spelled = ([alphabet.spell(clusters[at].form) for at in places] for places in (rows, columns))
        distances = (row for block in distance_blocks(next(spelled), next(spelled), REACH) for row in block)
        for at, row in zip(rows, distances, strict=True):
            within = np.flatnonzero(row < 1)
            near = [columns[column] for column in within[np.argsort(row[within], kind="stable")[: 4 * MOST_OFFERED]]]
            fitting = (other for other in near if other != at and _is_offered(clusters[other].form, clusters[at].form))
            offers[at] = list(islice(fitting, MOST_OFFERED))
    return offers


def _is_offered(form: UniformForm, representative: UniformForm) -> bool:
    return may_join(form, representative) and says_the_same(form, representative)
