"""Groups responses around representatives.

LCS distance is not transitive, so joining neighbours of neighbours would drift. Every member lies within the
tolerance of its cluster's representative instead, and says the same as it. Time is O(distinct forms × clusters with the
same guard and a similar length), and memory is linear.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from clustering.engine.lcs import distances
from clustering.engine.substance import corrected, says_the_same
from clustering.engine.symbols import GrowingAlphabet, UniformForm

TOLERANCE = 0.15
_BLOCK = 128
"""rapidfuzz compares many short sequences at once in the processor's vector registers."""
_MOST_TRIED = 8
"""Of the representatives that are near a form, so many are compared with it word by word."""


class Placement(NamedTuple):
    representative: int
    """The place, among the forms given, of its cluster's representative."""
    distance: float


def group(
    forms: Sequence[UniformForm],
    *,
    fixed: int = 0,
    tolerance: float = TOLERANCE,
    tick: Callable[[], None] = lambda: None,
    cores: int = 1,
) -> list[Placement]:
    """The first `fixed` forms already represent clusters. Of the rest, the commonest found new ones first.

    Among equally common forms the shortest goes first. `tick` is called now and then, and may raise to stop the work.
    """
    places: dict[UniformForm, list[int]] = defaultdict(list)
    for place in range(fixed, len(forms)):
        places[forms[place]].append(place)
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for form, own in sorted(places.items(), key=lambda entry: (-len(entry[1]), len(entry[0].symbols))):
        waiting[_kind(form)].append(own[0])
    established: dict[Hashable, list[int]] = defaultdict(list)
    for place in range(fixed):
        established[_kind(forms[place])].append(place)

    placements = [Placement(place, 0.0) for place in range(len(forms))]
    for kind, own in waiting.items():
        leaders = _Leaders(forms, established[kind], tolerance, cores)
        for start in range(0, len(own), _BLOCK):
            tick()
            block = own[start : start + _BLOCK]
            for first, placement in zip(block, leaders.place(block), strict=True):
                for place in places[forms[first]]:
                    placements[place] = placement
    return placements


def _kind(form: UniformForm) -> Hashable:
    return form.guard, form.scope, form.variant


class _Leaders:
    """The representatives that have one guard, scope and variant."""

    def __init__(self, forms: Sequence[UniformForm], places: list[int], tolerance: float, cores: int) -> None:
        self._forms, self._tolerance = forms, tolerance
        self._cores = cores
        self._corrected: dict[int, UniformForm] = {}
        self._alphabet = GrowingAlphabet()
        self._places = places
        self._spellings = [self._alphabet.spell(forms[place]) for place in places]
        self._lengths = [len(spelling) for spelling in self._spellings]

    def place(self, block: list[int]) -> list[Placement]:
        """Each form joins the nearest representative within the tolerance that says the same, or else becomes one."""
        spellings = [self._alphabet.spell(self._forms[place]) for place in block]
        rivals = self._of_like_length(spellings)
        columns = [*(self._places[at] for at in rivals), *block]
        matrix = distances(
            spellings, [*(self._spellings[at] for at in rivals), *spellings], self._tolerance, self._cores
        )
        is_leader = np.arange(len(columns)) < len(rivals)
        placements = []
        for at, (place, row) in enumerate(zip(block, matrix, strict=True)):
            near = np.flatnonzero((row < 1) & is_leader)
            form, nearest = self._forms[place], near[np.argsort(row[near], kind="stable")].tolist()
            in_place = (column for column in nearest if form.shares_place_with(self._forms[columns[column]]))
            for column in islice(in_place, _MOST_TRIED):
                if self._admit(form, columns[column]):
                    placements.append(Placement(columns[column], float(row[column])))
                    break
            else:
                is_leader[len(rivals) + at] = True
                self._places.append(place)
                self._spellings.append(spellings[at])
                self._lengths.append(len(spellings[at]))
                placements.append(Placement(place, 0.0))
        return placements

    def _admit(self, form: UniformForm, leader: int) -> bool:
        """The first member to spell a misspelt word rightly fixes its meaning, so that it cannot gather two words."""
        representative = self._corrected.get(leader, self._forms[leader])
        if not says_the_same(form, representative):
            return False
        if form.words != representative.words:
            self._corrected[leader] = corrected(representative, form)
        return True

    def _of_like_length(self, spellings: list[str]) -> list[int]:
        """The difference in length alone puts the others beyond the tolerance."""
        ratio = (1 - self._tolerance) / (1 + self._tolerance)
        lengths, own = np.array(self._lengths), [len(spelling) for spelling in spellings]
        like: list[int] = np.flatnonzero(
            (lengths >= int(min(own) * ratio)) & (lengths * ratio <= max(own) + 1)
        ).tolist()
        return like
