"""Says what a test's statistics mean, in a teacher's words. A doubtful figure gets no verdict."""

from typing import NamedTuple

from scoring.engine.evaluation.resampling import Figure

_DIFFICULTIES = ((0.9, "Very easy"), (0.7, "Easy"), (0.4, "Middling"), (0.2, "Hard"), (0.0, "Very hard"))
_USEFUL_DISCRIMINATION = 0.2
_RELIABILITIES = (
    (0.8, "The totals are dependable. A similar test would put the students in much the same order.", "success"),
    (0.6, "The totals are a fair guide. Students whose totals are close could change places on a similar test.", ""),
)
_WIDEST_INTERVAL = 0.4


class Judgement(NamedTuple):
    """A short text, and the class of the page's colour for it."""

    text: str
    tone: str = ""


def difficulty_in_words(share: float | None) -> str:
    """Names the mean share of an item's points that students earned."""
    return "" if share is None else next((words for least, words in _DIFFICULTIES if share >= least), "Very hard")


def discrimination_in_words(figure: Figure, difficulty: float | None) -> Judgement:
    """Says whether the students who do well on the rest of the test do well on the item."""
    if figure.value is None or figure.low is None or figure.high is None:
        return Judgement("Everyone has the same score" if difficulty in (0, 1) else "Too little to go on")
    if figure.high < 0:
        return Judgement("No, weaker students do better. Check its scoring", "error")
    if figure.high < _USEFUL_DISCRIMINATION:
        return Judgement("Hardly", "warning")
    if figure.low <= 0:
        return Judgement("Too few students to say")
    return Judgement("Yes", "success") if figure.value >= _USEFUL_DISCRIMINATION else Judgement("A little")


def reliability_in_words(figure: Figure) -> Judgement:
    """Says how far the totals can be relied on."""
    if figure.value is None or figure.low is None or figure.high is None:
        return Judgement("To say how dependable the totals are takes two items, and five students whose totals differ.")
    if figure.high - figure.low > _WIDEST_INTERVAL and figure.high >= _RELIABILITIES[-1][0]:
        return Judgement("There are too few students to say how dependable the totals are.")
    for least, text, tone in _RELIABILITIES:
        if figure.value >= least:
            return Judgement(text, tone)
    return Judgement(
        "The totals are only a rough guide. A similar test could put the students in another order.", "warning"
    )
