"""What an author should know before publishing a rubric that can be used as it is."""

from collections import Counter
from collections.abc import Sequence

from scoring.engine.points import Score
from scoring.engine.rubric import Rubric

_FEWEST_RESPONSES = 10
_NEARLY_ALL = 0.9
_AS_PEOPLE_DO = 0.05
"""How much more often than people a rubric may give a score that people too give nearly everyone."""


def one_score_warnings(scores: Sequence[Score | None], human_scores: Sequence[Score | None]) -> list[str]:
    """Warn of a rubric that gives nearly every response one score, or none, unless people do the same."""
    if len(scores) < _FEWEST_RESPONSES:
        return []
    given = Counter(score for score in scores if score is not None)
    if (unscored := len(scores) - given.total()) >= _NEARLY_ALL * len(scores):
        return [f"The rubric gives no score to {unscored:,} of the {len(scores):,} development responses."]
    [(commonest, size)] = given.most_common(1)
    rated = [score for score in human_scores if score is not None]
    by_people = rated.count(commonest) / len(rated) if len(rated) >= _FEWEST_RESPONSES else None
    share = size / given.total()
    if share < _NEARLY_ALL or (by_people is not None and share - by_people <= _AS_PEOPLE_DO):
        return []
    people = "" if by_people is None else f" People gave that score to {by_people:.0%}."
    return [
        f"The rubric gives nearly everyone the same score: {commonest} to {size:,} of the {given.total():,} "
        f"development responses that it scores.{people} Read some of them to check that they deserve it."
    ]


def unknown_column_warning(column: str) -> str:
    """Warn of a placeholder whose column no response has."""
    return f"No development response has the column “{column}”, and a response without it gets no score."


def traits_in_no_level(rubric: Rubric) -> list[int]:
    """Give the places of the traits that count for nothing, since no level names them and they give no feedback."""
    named = {name for level in rubric.levels for name in level.traits + level.unless}
    return [
        number
        for number, trait in enumerate(rubric.traits if rubric.levels else ())
        if trait.name not in named and not (trait.feedback or trait.feedback_if_earned)
    ]


def trait_warnings(rubric: Rubric) -> list[str]:
    """Warn of traits that cannot be earned, or that change no score."""
    unearnable = [trait.name for trait in rubric.without_blanks().traits if not trait.positive_evidence]
    loss = "earn it" if rubric.levels else "get its points"
    return [
        *(f"The trait “{name}” has no rule that earns it, so no response will {loss}." for name in unearnable),
        *(
            f"No level names the trait “{rubric.traits[at].name}”, so it changes no score."
            for at in traits_in_no_level(rubric)
        ),
    ]
