"""What may be said in support of a score. Exports, the API and students' reports all take it from here."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.feedback.given import rubric_with_traits
from scoring.feedback.vetted import passed, vetted_wordings
from scoring.models import FinalScore, Item, MachineScore
from scoring.scores.machine import scorer_of


class RubricOpinion(NamedTuple):
    """What the rubric in use made of a response."""

    score: Score | None
    traits: dict[str, int]
    feedback: str


class Reasons(NamedTuple):
    is_overruled: bool
    """A person gave another score than the rubric, or ticked other traits."""
    earned: list[str] | None
    """The traits behind the score. None if nobody has said."""
    feedback: str
    """For the student: the rubric's words on those traits, and then the rater's comments that were passed."""


def reasons_for(
    item: Item, opinion: RubricOpinion | None, *, rated: tuple[Score | None, list[str] | None, Sequence[str]] | None
) -> Reasons:
    """`rated` has the score, ticks and passed comments of the rating that counts, if there is one."""
    found = [name for name, is_earned in opinion.traits.items() if is_earned] if opinion else []
    score, ticked, comments = rated or (opinion.score if opinion else None, None, ())
    if opinion and score is not None and score == opinion.score and (ticked is None or set(ticked) == set(found)):
        return Reasons(False, found, _joined([opinion.feedback, *comments]))
    rubric = rubric_with_traits(item) if ticked else None
    messages = _messages(rubric, ticked) if rubric and ticked else []
    return Reasons(bool(opinion and rated), ticked, _joined([*messages, *comments]))


def reasons_of(final: FinalScore, item: Item) -> Reasons:
    """`reasons_for` a final score."""
    machine, rating = final.machine, final.rating
    opinion = RubricOpinion(machine.score, _traits_in_order(machine), machine.feedback) if machine else None
    if not rating:
        return reasons_for(item, opinion, rated=None)
    vetted = vetted_wordings([final.pk]) if rating.comment else {}
    return reasons_for(item, opinion, rated=(rating.score, rating.traits, passed(rating.comments, final.pk, vetted)))


def _traits_in_order(machine: MachineScore) -> dict[str, int]:
    """That of their rubric. PostgreSQL gives the keys of stored JSON back in an order of its own."""
    rubric = scorer_of(machine.version).rubric if len(machine.traits) > 1 else None
    names = [trait.name for trait in rubric.traits] if isinstance(rubric, Rubric) else []
    return {name: machine.traits[name] for name in (*names, *machine.traits) if name in machine.traits}


def _messages(rubric: Rubric, ticked: list[str]) -> list[str]:
    if not set(ticked) <= {trait.name for trait in rubric.traits}:
        return []  # They were ticked under a rubric with other traits.
    return [trait.feedback_if_earned if trait.name in ticked else trait.feedback for trait in rubric.traits]


def _joined(messages: Sequence[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, map(str.strip, messages))))
