"""Groups responses around representatives.

LCS distance is not transitive, so joining neighbours of neighbours would drift. Every member lies within the
tolerance of its cluster's representative instead. Time is O(distinct forms × clusters with the same guard).
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from clustering.engine.lcs import nearest
from clustering.engine.symbols import Alphabet, Form

TOLERANCE = 0.15


class Placement(NamedTuple):
    representative: int
    """The place, among the forms given, of its cluster's representative."""
    distance: float


def group(forms: Sequence[Form], *, fixed: int = 0, tolerance: float = TOLERANCE) -> list[Placement]:
    """The first `fixed` forms already represent clusters. Of the rest, the commonest found new ones first."""
    alphabet = Alphabet()
    places: dict[Form, list[int]] = defaultdict(list)
    for place in range(fixed, len(forms)):
        places[forms[place]].append(place)
    leaders: dict[str, tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    placements = [Placement(place, 0.0) for place in range(len(forms))]

    def lead(place: int) -> Placement:
        spellings, owners = leaders[forms[place].guard]
        spellings.append(alphabet.spell(forms[place]))
        owners.append(place)
        return placements[place]

    for place in range(fixed):
        lead(place)
    for form, own in sorted(places.items(), key=lambda entry: -len(entry[1])):
        spellings, owners = leaders[form.guard]
        found = nearest(alphabet.spell(form), spellings, tolerance)
        placement = Placement(owners[found[0]], found[1]) if found else lead(own[0])
        for place in own:
            placements[place] = placement
    return placements
