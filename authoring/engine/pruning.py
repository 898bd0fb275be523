"""Takes out of a rubric the rules that earn nothing."""

from collections.abc import Iterator

import numpy as np

from authoring.engine._loop import objective_of
from authoring.engine.terrain import Layout, Terrain

_ROUNDING = 1e-12


def pruned(layout: Layout, terrain: Terrain, strictness: float) -> Layout:
    """Makes the best removal, again and again, until any other would lower the objective. Locked rules stay."""
    objective = objective_of(terrain, layout, strictness)
    while options := [(objective_of(terrain, each, strictness), each) for each in _smaller(layout, terrain)]:
        best, smaller = max(options, key=lambda option: option[0])
        if best < objective - _ROUNDING:
            break
        objective, layout = best, smaller
    return layout


def _smaller(layout: Layout, terrain: Terrain) -> Iterator[Layout]:
    """The layouts with one rule fewer, or one whole group or evidence."""
    for trait, evidence in np.argwhere(layout.sizes.any(axis=2)):
        sizes, locked = layout.sizes[trait, evidence], terrain.locked[trait, evidence]
        if not locked.any():
            yield _emptied(layout, (trait, evidence))
        for group in np.flatnonzero(sizes).tolist():
            at = (trait, evidence, group)
            if not locked[group]:
                yield _emptied(layout, at)
                if terrain.may_count[trait, evidence] and layout.needed[trait, evidence] > 1:
                    easier = _emptied(layout, at)
                    easier.needed[trait, evidence] -= 1
                    yield easier
            for slot in range(locked[group], sizes[group] if sizes[group] > 1 else 0):
                smaller = layout.copy()
                smaller.sizes[at] -= 1
                smaller.members[at][slot] = smaller.members[at][smaller.sizes[at]]
                yield smaller


def _emptied(layout: Layout, at: tuple[int, ...]) -> Layout:
    emptied = layout.copy()
    emptied.sizes[at] = 0
    return emptied
