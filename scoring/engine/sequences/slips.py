"""A response aligned with a true one, and the names of its slips."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from scoring.engine.sequences.lcs import common_places
from scoring.engine.sequences.symbols import SequenceForm
from scoring.engine.text import shortened


class AlignmentStep(StrEnum):
    SAME = "same"
    OMISSION = "omission"
    """The true response has it, and the response does not."""
    INSERTION = "insertion"
    GAP = "gap"
    """Between two highlighted parts of a passage."""


class Segment(NamedTuple):
    step: AlignmentStep
    text: str


class Slip(NamedTuple):
    place: str
    """Prefix, infix or suffix."""
    step: AlignmentStep
    text: str

    def __str__(self) -> str:
        return f"{self.place.capitalize()} {self.step} “{shortened(self.text.strip(), 60)}”"

    @property
    def sentence(self) -> str:
        """The slip in plain words, for an explanation."""
        verb = "leaves out" if self.step is AlignmentStep.OMISSION else "adds"
        where = {"prefix": "at the start", "infix": "in the middle", "suffix": "at the end"}[self.place]
        return f"It {verb} “{shortened(self.text.strip(), 60)}” {where}."


Alignment = tuple[Segment, ...]
GAP = Segment(AlignmentStep.GAP, " … ")


def joined(segments: Iterable[Segment]) -> Alignment:
    filled = (segment for segment in segments if segment.text)
    return tuple(
        Segment(step, "".join(each.text for each in run)) for step, run in groupby(filled, lambda each: each.step)
    )


def align(response: SequenceForm, true: SequenceForm) -> Alignment:
    """What the uniform form drops is drawn as the response has it, and is no slip."""
    segments = []
    drawn = own_next = true_next = 0
    for own, theirs in [*common_places(response.symbols, true.symbols), (len(response.symbols), len(true.symbols))]:
        if theirs > true_next:
            start, end = true.places[true_next][0], true.places[theirs - 1][1]
            before = true.text[true.places[true_next - 1][1] : start] if true_next else ""
            after = true.text[end : true.places[theirs][0]] if not true_next and theirs < len(true.symbols) else ""
            segments.append(Segment(AlignmentStep.OMISSION, before + true.text[start:end] + after))
        for step, first, last in ((AlignmentStep.INSERTION, own_next, own - 1), (AlignmentStep.SAME, own, own)):
            if first <= last < len(response.symbols):
                start, end = max(response.places[first][0], drawn), response.places[last][1]
                segments.append(Segment(AlignmentStep.SAME, response.text[drawn:start]))
                segments.append(Segment(step, response.text[start:end]))
                drawn = end
        own_next, true_next = own + 1, theirs + 1
    return joined([*segments, Segment(AlignmentStep.SAME, response.text[drawn:])])


def slips(alignment: Sequence[Segment]) -> list[Slip]:
    """Each highlighted part has its own prefix and suffix."""
    found = []
    for is_gap, run in groupby(alignment, lambda segment: segment.step is AlignmentStep.GAP):
        part = list(run)
        shared = [
            at for at, each in enumerate(part) if each.step is AlignmentStep.SAME and any(map(str.isalnum, each.text))
        ]
        for at, (step, text) in enumerate(part):
            if not is_gap and step is not AlignmentStep.SAME:
                if shared:
                    place = "prefix" if at < shared[0] else "suffix" if at > shared[-1] else "infix"
                else:
                    place = _place_of_part(alignment, part[at])
                found.append(Slip(place, step, text))
    return found


def _place_of_part(alignment: Sequence[Segment], segment: Segment) -> str:
    """For a part that shares nothing with the true response: its place in the whole."""
    at = next(at for at, each in enumerate(alignment) if each is segment)
    before, after = (any(each.step is AlignmentStep.SAME for each in side) for side in (alignment[:at], alignment[at:]))
    return "infix" if before and after else "suffix" if before else "prefix"


def as_text(alignment: Iterable[Segment]) -> str:
    """In the notation of a word diff: [-omitted-] and {+inserted+}."""
    frames = {AlignmentStep.OMISSION: "[-{}-]", AlignmentStep.INSERTION: "{{+{}+}}"}
    return "".join(frames.get(step, "{}").format(shortened(text, 300)) for step, text in alignment)
