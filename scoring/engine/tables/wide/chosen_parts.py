"""Changes the layout of a wide table where a person has said what a column holds."""

from collections.abc import Mapping

from scoring.engine.tables.found import FoundItem
from scoring.engine.tables.wide.columns import Identifier, Layout, Question, name_apart
from scoring.engine.tables.wide.platforms import ColumnContent

CHOOSABLE = (
    ColumnContent.ANSWER,
    ColumnContent.SCORE,
    ColumnContent.STUDENT,
    ColumnContent.LANGUAGE,
    ColumnContent.KEPT,
    ColumnContent.LEFT_OUT,
)


def apply_parts(layout: Layout, parts: Mapping[int, ColumnContent]) -> None:
    """`parts` are by the column's place. A score belongs to the nearest question before it."""
    parts = {place: part for place, part in sorted(parts.items()) if place < len(layout.header)}
    for place, part in parts.items():
        if not any(question.places.get(part) == place for question in layout.questions):
            _free(layout, place)
            _take(layout, place, part)
    layout.kept.sort()
    name_apart([question.item for question in layout.questions])


def _free(layout: Layout, place: int) -> None:
    """A question goes with the column of its answers."""
    questions = [question for question in layout.questions if question.places.get(ColumnContent.ANSWER) != place]
    for question in questions:
        question.places = {part: at for part, at in question.places.items() if at != place}
    layout.questions = [
        question for question in questions if question.places.keys() & {ColumnContent.ANSWER, ColumnContent.SCORE}
    ]
    layout.identifiers = [identifier for identifier in layout.identifiers if place not in identifier.places]
    layout.kept = [at for at in layout.kept if at != place]
    layout.attempt = None if layout.attempt == place else layout.attempt
    layout.language = None if layout.language == place else layout.language


def _take(layout: Layout, place: int, part: ColumnContent) -> None:
    before = [question for question in layout.questions if min(question.places.values()) < place]
    if part is ColumnContent.SCORE and before and ColumnContent.ANSWER in before[-1].places:
        before[-1].places[part] = place
    elif part in (ColumnContent.ANSWER, ColumnContent.SCORE):
        item = FoundItem(" ".join(layout.header[place].split()))
        layout.questions.insert(len(before), Question(item, {part: place}))
    elif part is ColumnContent.STUDENT:
        layout.identifiers = [Identifier((place,), is_unique=False)]
    elif part is ColumnContent.LANGUAGE:
        layout.language = place
    elif part is ColumnContent.KEPT:
        layout.kept.append(place)
