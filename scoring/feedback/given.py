"""Checks the traits and comments that a rater gives with a score."""

from pydantic import BaseModel, ConfigDict, ValidationError

from scoring.engine.errors import InputError
from scoring.engine.levels import score_from_traits
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.models import Item, Rating
from scoring.models.ratings import COMMENT_LENGTH

MOST_COMMENTS = 20


class GivenFeedback(BaseModel):
    """As pages send it, in JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    traits: list[str] = []
    comments: list[str] = []

    @classmethod
    def of(cls, rating: Rating | None) -> "GivenFeedback":
        return cls(traits=rating.traits or [], comments=rating.comments) if rating else cls()


def read_feedback(posted: str) -> GivenFeedback:
    """Reads what a page sent. An empty text is no feedback."""
    try:
        return GivenFeedback.model_validate_json(posted or "{}")
    except ValidationError as error:
        raise InputError("The feedback could not be read. Open it, and choose it again.") from error


def rubric_with_traits(item: Item) -> Rubric | None:
    """Gives the rubric in use, if it is of the kind that has traits."""
    rubric = item.version.any_rubric if item.version else None
    return rubric if isinstance(rubric, Rubric) else None


def checked_traits(ticked: list[str], item: Item, score: Score | None) -> list[str] | None:
    """Gives them in the rubric's order. They must make the score, or the feedback would argue for another."""
    if not ticked:
        return None
    rubric = rubric_with_traits(item)
    names = [trait.name for trait in rubric.traits] if rubric else []
    if not rubric or not set(ticked) <= set(names):
        raise InputError("A ticked trait is not in the rubric that is in use. Open the feedback, and tick them again.")
    if (made := score_from_traits(rubric, ticked)) != score:
        given = "a condition code" if score is None else score
        raise InputError(f"The ticked traits make a score of {made}, and not {given}. Change the ticks or the score.")
    return [name for name in names if name in ticked]


def checked_comments(comments: list[str]) -> list[str]:
    """Gives each once, on one line, without the empty ones."""
    lines = list(dict.fromkeys(filter(None, map(in_one_line, comments))))
    if len(lines) > MOST_COMMENTS or any(len(line) > COMMENT_LENGTH for line in lines):
        raise InputError(f"Give at most {MOST_COMMENTS} comments, of at most {COMMENT_LENGTH} characters each.")
    return lines


def in_one_line(comment: str) -> str:
    """Gives it as it is stored, with single spaces."""
    return " ".join(comment.replace("\0", " ").split())
