"""The grounds on which a column is part of the question, or is not."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from scoring.engine.errors import InputError
from scoring.engine.filling.columns import number_in_cell
from scoring.engine.filling.placeholders import placeholder_key

NO_DRAFT = "Write a rubric whose rules use the columns, since a model answer fits only some."
NO_SEEN_REFERENCES = "So a rubric cannot take the scored responses as its reference answers."


class Ground(StrEnum):
    RUBRIC = "rubric"
    DRAFT = "draft"
    PROMPT = "prompt"
    TICKED = "ticked"
    WORDING = "wording"
    FORMULA = "formula"
    DOUBT = "doubt"
    UNTICKED = "unticked"
    USUAL = "usual"
    UNRELATED = "unrelated"
    WORDS = "words"
    CONSTANT = "constant"

    @property
    def is_named(self) -> bool:
        """Whether a rubric or the prompt names the column, so that nobody can untick it."""
        return self in (Ground.RUBRIC, Ground.DRAFT, Ground.PROMPT)

    @property
    def is_of_question(self) -> bool:
        """Whether responses that differ in the column are kept apart."""
        return self.is_named or self in (Ground.TICKED, Ground.WORDING, Ground.FORMULA, Ground.DOUBT)

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self.value]


_DESCRIPTIONS = {
    "rubric": "The published rubric uses it.",
    "draft": "A draft uses it.",
    "prompt": "The prompt names it.",
    "ticked": "An author has said that it is part of the question.",
    "wording": "It holds the question or its right answer, which differs among students.",
    "formula": "The students' answers follow from it.",
    "doubt": "It differs among students, and may be part of the question.",
    "unticked": "An author has said that it is not part of the question.",
    "usual": "It looks like an id, a time, a score, an age, a class or the like.",
    "unrelated": "Students give the same answers whatever it holds.",
    "words": "It does not hold numbers.",
    "constant": "It is the same for every student.",
}


def question_columns(grounds: Mapping[str, str]) -> tuple[str, ...]:
    """Give the keys of the columns that are part of the question, in order."""
    return tuple(sorted(column for column, ground in grounds.items() if Ground(ground).is_of_question))


def require_no_columns(columns: Sequence[str], consequence: str, remedy: str, item: str = "") -> None:
    """Raise `InputError` if any columns are part of the question. `remedy` is how a user says that they are not."""
    if columns:
        where = f" in {item}" if item else ""
        raise InputError(
            f"Students were given different numbers{where} ({', '.join(columns)}), so one student's answer may be "
            f"wrong for another. {consequence} If those columns are not part of the question, {remedy}."
        )


def with_named(grounds: Mapping[str, Ground], named: Iterable[str], ground: Ground) -> dict[str, Ground]:
    """Give that ground to the named columns. A name that is no column's is passed over."""
    return {**grounds, **{column: ground for column in named if column in grounds}}


def variant_of(attributes: Mapping[str, str], columns: tuple[str, ...]) -> tuple[str, ...]:
    """Give a response's cell in each column. Responses whose variants differ have answered different questions."""
    if not columns:
        return ()
    cells = {placeholder_key(name): cell.strip() for name, cell in attributes.items() if cell.strip()}
    return tuple(cells.get(column, "") for column in columns)


def in_any_language(variant: tuple[str, ...], language: str) -> tuple[str, ...]:
    """Write a variant so that the German 2,5 equals the English 2.5."""
    numbers = (number_in_cell(cell, language) for cell in variant)
    return tuple(cell if number is None else str(number) for cell, number in zip(variant, numbers, strict=True))
