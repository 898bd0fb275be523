"""The arrays that annealing works on. They hold no text, so they can be stored and handed to another worker."""

import io
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint64]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Booleans = NDArray[np.bool_]

Structure = list[list[list[list[int]]]]
"""Traits, their evidence (positive first), its groups, and their candidates' numbers. Any may be empty."""


class EncodedRubric(NamedTuple):
    """A rubric, as numbers of candidates."""

    members: Integers
    """At [trait, evidence, group, slot]."""
    sizes: Integers
    """How many of each group's slots are in use."""
    needed: Integers
    """How many groups each evidence needs. 0 is all of them."""

    def copy(self) -> "EncodedRubric":
        return EncodedRubric(self.members.copy(), self.sizes.copy(), self.needed.copy())

    @property
    def structure(self) -> Structure:
        return [
            [[row[:size].tolist() for row, size in zip(*slots, strict=True)] for slots in zip(*trait, strict=True)]
            for trait in zip(self.members, self.sizes, strict=True)
        ]

    def rules_used(self) -> list[int]:
        in_use = np.arange(self.members.shape[3]) < self.sizes[..., None]
        return sorted(set(self.members[in_use].tolist()))

    def found(self, present: Booleans, trait: int, evidence: int) -> Booleans:
        """The responses that have one evidence. `present` has a row for each candidate."""
        slots = zip(self.members[trait, evidence], self.sizes[trait, evidence], strict=True)
        groups = [present[row[:size]].any(axis=0) for row, size in slots if size]
        needed = min(self.needed[trait, evidence] or len(groups), len(groups))
        return np.asarray(np.sum(groups, axis=0) >= needed if groups else np.zeros(present.shape[1], np.bool_))

    def earned(self, present: Booleans, positives: int) -> Booleans:
        """At [trait, response]."""
        traits, per_trait = self.needed.shape
        found = np.array([[self.found(present, trait, at) for at in range(per_trait)] for trait in range(traits)])
        return np.asarray(found[:, :positives].any(axis=1) & ~found[:, positives:].any(axis=1))


class SearchSpace(NamedTuple):
    """What a search is given. The objective is the sum of each response's gains, less γ times the costs."""

    present: Bits
    """One bit vector over the responses for each candidate."""
    gain: Floats
    """At [target, response, level]: what it is worth that the target's traits add up to that level."""
    worth: Integers
    """At [target, trait]: the levels that the trait adds to that target."""
    rule_costs: Floats
    """At [trait, side, candidate], where side 1 is negative evidence."""
    evidence_cost: float
    scale: float
    """What the settings' temperatures are multiplied by."""
    positives: int
    """How many of a trait's evidence slots are positive."""
    is_open: Booleans
    """At [trait, evidence, group]: whether it may take a rule."""
    room: Integers
    """How many rules each group may hold. Only sweeps heed it."""
    locked: Integers
    """How many of each group's first slots must stay. Evidence with any has some in each of its groups."""
    may_count: Booleans
    """Whether each evidence may change how many of its groups it needs."""
    is_answer: Booleans
    """For each candidate. Evidence that counts its groups counts no answer among them. Only sweeps heed it."""
    repeats: Booleans
    """At [candidate, candidate]: those that may not be in two groups of one evidence. Only sweeps heed it."""
    most_rules: int
    """Not counting locked ones. Only sweeps heed it."""
    start: EncodedRubric


class Lists(NamedTuple):
    """The candidates of response r are `rules[starts[r]:starts[r + 1]]`."""

    starts: NDArray[np.uint32]
    rules: NDArray[np.uint16]


def packed(present: Booleans) -> Bits:
    as_bytes = np.packbits(present, axis=1, bitorder="little")
    return np.ascontiguousarray(np.pad(as_bytes, ((0, 0), (0, -as_bytes.shape[1] % 8)))).view(np.uint64)


def by_response(present: Bits) -> Lists:
    counts, rules = [np.zeros(1, np.int64)], []
    for first in range(0, present.shape[1], 16):
        block = np.ascontiguousarray(present[:, first : first + 16]).view(np.uint8)
        rows = np.unpackbits(block, axis=1, bitorder="little").T
        counts.append(rows.sum(axis=1, dtype=np.int64))
        rules.append(np.nonzero(rows)[1].astype(np.uint16))
    return Lists(np.cumsum(np.concatenate(counts)).astype(np.uint32), np.concatenate(rules))


def to_bytes(terrains: Sequence[SearchSpace]) -> bytes:
    """Plain arrays in NumPy's archive format, with no pickles."""
    fields: list[Any] = [field for space in terrains for field in (*space[:-1], *space.start)]
    archive = io.BytesIO()
    np.savez_compressed(archive, *fields)
    return archive.getvalue()


def from_bytes(content: bytes) -> Iterator[SearchSpace]:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        arrays = [archive[f"arr_{number}"] for number in range(len(archive.files))]
    fields = [array if array.ndim else array.item() for array in arrays]
    own, each = len(SearchSpace._fields) - 1, len(SearchSpace._fields) - 1 + len(EncodedRubric._fields)
    for first in range(0, len(fields), each):
        yield SearchSpace._make([*fields[first : first + own], EncodedRubric(*fields[first + own : first + each])])
