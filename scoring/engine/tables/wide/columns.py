"""Works out what each column of a wide table holds, from a platform's description."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import isclose
from typing import NamedTuple

from scoring.engine.parts.names import part_in_column
from scoring.engine.tables.cells import column_key, number_in
from scoring.engine.tables.found import FoundItem
from scoring.engine.tables.names import NUMBERED, STUDENT_ROLES, is_numbered, places_of, role_of
from scoring.engine.tables.wide.platforms import OWN_SHEET, PLATFORMS, SUMMARY_ROW, ColumnContent, Platform
from scoring.engine.text import shortened

_KEY_LENGTH = 190
"""It leaves room for the number that tells equal names apart."""
_WORDS_OF_A_QUESTION = 4
_LEAST_SCORES = 8
"""Fewer cells may well be small numbers that students gave as answers."""
_LONGEST_MATCHED = 20_000
_NARROW = {0xFF00 + offset: 0x20 + offset for offset in range(1, 0x5F)}
"""Full-width letters, digits and signs, as the usual ones."""
_OF_AN_ID = re.compile(r"id\b|n[uú]m|\bno\b|matr", re.IGNORECASE)
"""A column called only "Student" may hold names."""
_PART = re.compile(r"(\D{0,12}\d{1,3})[ ._]?(?:part[ _])?\(?([a-z])\)?", re.IGNORECASE)
_OF_A_QUESTION = (
    ColumnContent.ANSWER,
    ColumnContent.SCORE,
    ColumnContent.SECOND_SCORE,
    ColumnContent.MAXIMUM,
    ColumnContent.PROMPT,
    ColumnContent.MODEL_ANSWER,
    ColumnContent.FEEDBACK,
)
_PARTS_OF_ROLES = {
    **dict.fromkeys((*STUDENT_ROLES, "first_name", "last_name", "group"), ColumnContent.KEPT),
    "attempt": ColumnContent.ATTEMPT,
    "language": ColumnContent.LANGUAGE,
    **dict.fromkeys(
        ("total", "time", "comment", "score", "score2", "max_score", "response_id"), ColumnContent.LEFT_OUT
    ),
}


class _Column(NamedTuple):
    part: ColumnContent
    label: str = ""
    prompt: str = ""
    maximum: float | None = None
    is_listed: bool = True
    """False if it is only among the platform's other columns."""
    interaction: str = ""


@dataclass
class Question:
    """An item, and where its cells are."""

    item: FoundItem
    places: dict[ColumnContent, int] = field(default_factory=dict)


class Identifier(NamedTuple):
    """The columns that together name a student."""

    places: tuple[int, ...]
    is_unique: bool
    """Two students may have the same name."""


@dataclass
class Layout:
    """What each column of one wide table holds."""

    platform: Platform
    header: list[str]
    questions: list[Question]
    identifiers: list[Identifier]
    """The best first. A row goes by the first that it fills."""
    kept: list[int]
    attempt: int | None
    language: int | None

    @property
    def left_out(self) -> list[str]:
        """The names of the columns that are not read."""
        used = {place for question in self.questions for place in question.places.values()}
        used.update(self.kept, *(identifier.places for identifier in self.identifiers))
        return [name for at, name in enumerate(self.header) if name and at not in {*used, self.attempt, self.language}]

    def places_of(self, part: ColumnContent) -> list[int]:
        """The questions' columns that hold this."""
        return [question.places[part] for question in self.questions if part in question.places]


def matches(pattern: str, text: str) -> re.Match[str] | None:
    """Matches a platform's pattern against a whole name or cell."""
    return re.fullmatch(pattern, " ".join(text.split())[:_LONGEST_MATCHED].translate(_NARROW), re.IGNORECASE)


def layout_of(header: Sequence[str], below: Sequence[Sequence[str]], *, is_wide: bool = False) -> Layout | None:
    """None if the table does not look wide, unless a person says that it `is_wide`. `below` are its first rows."""
    names = [name.strip().removeprefix("\ufeff") for name in header]
    layout = _recognised_layout(names, below)
    if layout or not is_wide:
        return layout
    columns = _columns(OWN_SHEET, names)
    layout = _layout(OWN_SHEET, names, columns)
    if not layout.identifiers and len(layout.questions) > 1 and not columns[0].is_listed:
        layout = _layout(OWN_SHEET, names, [_Column(ColumnContent.KEPT), *columns[1:]])
        layout.identifiers = [Identifier((0,), is_unique=False)]
    return layout if layout.questions else None


def _recognised_layout(names: list[str], below: Sequence[Sequence[str]]) -> Layout | None:
    roles, keys = set(map(role_of, names)), set(map(column_key, names))
    if keys & {"response", "spans"}:
        return None
    has_questions = any("?" in name for name in names) or sum(map(is_numbered, names)) > 1
    is_long = bool(roles & {"spans", "item", "prompt", "stimulus"}) or ("response" in roles and not has_questions)
    for platform in PLATFORMS:
        if platform.is_form and (is_long or {"response_id", "student_id"} & set(names)):
            continue
        if all(any(matches(sign, name) for name in names) for sign in platform.signs):
            labels = next(
                (cells for cells in below[:1] if told_part(platform, names, cells) is ColumnContent.PROMPT), []
            )
            layout = _layout(platform, names, _columns(platform, names), labels)
            if layout.questions:
                return layout
    if is_long or "response_id" in keys or _has_parts_of_one_item(names):
        return None
    return _own_layout(names, below)


def _has_parts_of_one_item(names: list[str]) -> bool:
    """Whether it has columns such as "Part A" and "Part B", with no questions' numbers and no scores of their own."""
    parts = [name.casefold() for name in names if part_in_column(name)]
    about_parts = [name for name in names if any(part in name.casefold() for part in parts)]
    return len(parts) > 1 and len(about_parts) == len(parts) and not any(map(is_numbered, names))


def told_part(platform: Platform, header: Sequence[str], cells: Sequence[str]) -> ColumnContent | None:
    """What a row right below the header holds, if the platform's telling column says that it is no student's."""
    telling = next(
        (cell for name, cell in zip(header, cells, strict=False) if matches(platform.telling_column, name)), ""
    )
    return next((part for part, pattern in platform.rows if matches(pattern, telling)), None)


def _columns(platform: Platform, names: list[str]) -> list[_Column]:
    columns = [_column(platform, name, role_of(name)) for name in names]
    asked = set(map(identity_of_question, names))
    for place, name in enumerate(names):
        if not columns[place].is_listed:  # "Points Why?" beside "Why?" has only lost the dash of "Points - Why?".
            dashed = _column(platform, name.replace(" ", " - ", 1), "")
            is_beside = dashed.part in (ColumnContent.SCORE, ColumnContent.FEEDBACK) and dashed.label
            columns[place] = dashed if is_beside and identity_of_question(dashed.label) in asked else columns[place]
    scored = {
        identity_of_question(column.label) for column in columns if column.part is ColumnContent.SCORE and column.label
    }
    for place, name in enumerate(names):
        if (
            columns[place].part is ColumnContent.LEFT_OUT and identity_of_question(name) in scored
        ):  # A question may be called "Average".
            columns[place] = _column(platform, name, "")
        if platform.is_score_next and place and columns[place - 1].part is ColumnContent.ANSWER:
            columns[place] = _Column(ColumnContent.SCORE, maximum=columns[place].maximum)
    return _with_interactions_apart(columns)


def _with_interactions_apart(columns: list[_Column]) -> list[_Column]:
    """As in QTI, each of an item's several interactions is a question, and the score of the whole is none of theirs."""
    counts = Counter(column.label for column in columns if column.interaction)
    return [
        column
        if counts[column.label] < 2
        else column._replace(label=f"{column.label}-{column.interaction}")
        if column.interaction
        else _Column(ColumnContent.LEFT_OUT)
        for column in columns
    ]


def _column(platform: Platform, name: str, role: str) -> _Column:
    for part, pattern in platform.columns:
        if (found := matches(pattern, name)) and not (role == "total" and part in _OF_A_QUESTION):
            said = found.groupdict(default="")
            details = (said.get("item", ""), said.get("prompt", "").strip(), number_in(said.get("maximum", "")))
            return _Column(part, *details, interaction=said.get("interaction", ""))
    if role in _PARTS_OF_ROLES or not name:
        return _Column(_PARTS_OF_ROLES.get(role, ColumnContent.LEFT_OUT))
    prompt = name if platform.is_name_prompt and (platform is not OWN_SHEET or is_sentence(name)) else ""
    return _Column(platform.rest, " ".join(name.split()), prompt, is_listed=False)


def is_sentence(name: str) -> bool:
    """Whether it reads as a question's text."""
    return "?" in name or len(name.split()) >= _WORDS_OF_A_QUESTION or (" " in name and name.endswith("."))


def _own_layout(names: list[str], below: Sequence[Sequence[str]]) -> Layout | None:
    columns = _columns(OWN_SHEET, names)
    layout = _layout(OWN_SHEET, names, columns)
    sure = [
        question
        for question in layout.questions
        if (place := question.places.get(ColumnContent.ANSWER)) is not None
        and (columns[place].is_listed or len(question.places) > 1 or question.item.prompt or is_numbered(names[place]))
    ]
    if sure:  # Unknown columns before the first question describe the student.
        first = sure[0].places[ColumnContent.ANSWER]
        columns[:first] = [column if column.is_listed else _Column(ColumnContent.KEPT) for column in columns[:first]]
        for place in _students_numbers(layout, columns, below):
            columns[place] = _Column(ColumnContent.KEPT)
        # Those after the total, such as a teacher's remark, are no questions either.
        last = sure[-1].places[ColumnContent.ANSWER]
        end = min((at for at in places_of("total", names) if at > last), default=len(names))
        columns[end:] = [column if column.is_listed else _Column(ColumnContent.LEFT_OUT) for column in columns[end:]]
        layout = _layout(OWN_SHEET, names, columns)
    elif numbered := [column for column in columns if column.part is ColumnContent.SCORE and is_numbered(column.label)]:
        columns = [column if column.is_listed else _Column(ColumnContent.KEPT) for column in columns]
        return _layout(OWN_SHEET, names, columns) if len(numbered) > 1 and layout.identifiers else None
    elif not layout.identifiers or any(column.part is ColumnContent.SCORE for column in columns):
        return None
    if len(layout.questions) < 2 and not any(is_numbered(question.item.key) for question in sure):
        return None
    if len(layout.questions) > 1 and not layout.places_of(ColumnContent.SCORE):
        # Averages are rounded, so they need not add up.
        rows = [cells for cells in below if not matches(SUMMARY_ROW, next(filter(None, cells), "").rstrip(": "))]
        for question in layout.questions if _adds_up(layout, rows) or _is_within_maximums(layout, rows) else ():
            question.places[ColumnContent.SCORE] = question.places.pop(ColumnContent.ANSWER)
    return layout


def _students_numbers(layout: Layout, columns: list[_Column], below: Sequence[Sequence[str]]) -> list[int]:
    """Among numbered questions, the columns such as "price" or "Q1 price" that have numbers alone, and no scores."""
    numbered = {
        identity_of_question(column.label) for column in columns if column.is_listed and _is_number(column.label)
    }
    places = []
    for question in layout.questions if numbered else ():
        place = question.places.get(ColumnContent.ANSWER)
        if place is None or columns[place].is_listed or len(question.places) > 1 or question.item.prompt:
            continue
        name = layout.header[place]
        of_question = matches(rf"({NUMBERED})[ _]\w\w+", name)
        is_beside_question = identity_of_question(of_question[1]) in numbered if of_question else not is_numbered(name)
        filled = [cells[place] for cells in below if place < len(cells) and cells[place].strip()]
        if is_beside_question and filled and all(number_in(cell.strip("$€£ ")) is not None for cell in filled):
            places.append(place)
    return places


def _is_within_maximums(layout: Layout, below: Sequence[Sequence[str]]) -> bool:
    """Whether each question has a maximum and its cells are numbers up to that, and so are scores and not answers."""
    pairs = [
        (number_in(cells[at]), question.item.max_score)
        for question in layout.questions
        for cells in below
        if (at := question.places[ColumnContent.ANSWER]) < len(cells) and cells[at].strip() not in ("", "-")
    ]
    return len(pairs) >= _LEAST_SCORES and all(
        number is not None and maximum and 0 <= number <= maximum for number, maximum in pairs
    )


def _adds_up(layout: Layout, below: Sequence[Sequence[str]]) -> bool:
    """Whether the questions' cells add up to a total in each row, and so are scores and not answers."""
    places = layout.places_of(ColumnContent.ANSWER)
    for total in places_of("total", layout.header) + places_of("score", layout.header):
        rows = [cells for cells in below if len(cells) > max(total, *places) and number_in(cells[total]) is not None]
        totals = [number_in(cells[total]) or 0 for cells in rows]
        sums = [sum(number_in(cells[at]) or 0 for at in places) for cells in rows]
        if any(totals) and all(map(isclose, totals, sums)):
            return True
    return False


def _layout(platform: Platform, names: list[str], columns: list[_Column], labels: Sequence[str] = ()) -> Layout:
    """`labels` are the questions' texts, where a row has them. One may ask for the student's name or class."""
    names, columns = list(names), list(columns)
    for place, label in enumerate(labels[: len(names)]):
        is_embedded = label.strip() == names[place] and not is_numbered(label)  # Data, such as a student's own price.
        is_kept = is_embedded or _PARTS_OF_ROLES.get(role_of(label)) is ColumnContent.KEPT
        if columns[place].part is ColumnContent.ANSWER and is_kept:
            names[place], columns[place] = label.strip(), _Column(ColumnContent.KEPT)
    places = {part: [at for at, column in enumerate(columns) if column.part is part] for part in ColumnContent}
    questions = _questions(columns)
    if any(column.interaction for column in columns):  # The scores come first, and some questions have none.
        questions.sort(key=lambda question: question.places.get(ColumnContent.ANSWER, len(columns)))
    return Layout(
        platform,
        names,
        questions,
        _identifiers(names, places[ColumnContent.STUDENT]),
        places[ColumnContent.KEPT],
        next(iter(places[ColumnContent.ATTEMPT]), None),
        next(iter(places[ColumnContent.LANGUAGE]), None),
    )


def _identifiers(names: list[str], listed: list[int]) -> list[Identifier]:
    ids = [
        Identifier((place,), role != "student_id" or bool(_OF_AN_ID.search(names[place])))
        for role in STUDENT_ROLES[:-1]
        for place in places_of(role, names)
    ]
    whole = places_of("name", names)
    first, last = places_of("first_name", names)[:1], places_of("last_name", names)[:1]
    # Beside a first name, "Nom" and "Name" are the last name, and beside a last name "Nombre" is the first.
    parts = (first or whole[:1]) + (last or whole[:1]) if first or last else []
    by_name = [Identifier(tuple(dict.fromkeys(parts)), False)] * bool(parts)
    by_name += [Identifier((place,), False) for place in whole]
    # The id of a survey's response says nothing of who gave it, so it comes last.
    of_response = [Identifier((at,), True) for at in listed if column_key(names[at]).startswith("response")]
    of_student = [Identifier((at,), True) for at in listed if not column_key(names[at]).startswith("response")]
    return of_student + ids + by_name + of_response


def identity_of_question(label: str) -> str:
    """ "Q1", "Question 1" and "1" are one question."""
    plain = label.translate(_NARROW).casefold()
    return re.sub(r"^\D+|[ _]part[ _]|[ ()]", "", plain) if matches(NUMBERED, label) else plain


def split_part(label: str) -> tuple[str, str] | None:
    """Gives "Q3" and "a" for "Q3 (a)", "Q3a" or "Q3 part a", and None for what is no part of a question."""
    found = _PART.fullmatch(label.strip())
    return (found[1], found[2].lower()) if found and _is_number(found[1]) else None


def _is_number(label: str) -> bool:
    return label.isdigit() or is_numbered(label)


def _questions(columns: list[_Column]) -> list[Question]:
    questions: list[Question] = []
    latest: dict[str, Question] = {}
    answered = {identity_of_question(column.label) for column in columns if column.part is ColumnContent.ANSWER}
    stems = Counter(split[0] for label in answered if (split := split_part(label)))
    wholes = {stem for stem, parts in stems.items() if parts > 1}
    # A lone "Score" after the last of several questions is the total.
    unlabelled = sum(
        before.part is ColumnContent.ANSWER and column.part is ColumnContent.SCORE and not column.label
        for before, column in pairwise(columns)
    )
    is_score_of_one = unlabelled > 1 or len(answered) == max(stems.values(), default=0)
    for place, column in enumerate(columns):
        if column.part not in _OF_A_QUESTION:
            continue
        identity = identity_of_question(column.label)
        is_next = column.part is ColumnContent.SCORE and bool(place) and columns[place - 1].part is ColumnContent.ANSWER
        if identity and (identity in answered or identity in wholes or not answered):
            question = latest.get(identity)
            if not question or (column.part is ColumnContent.ANSWER and ColumnContent.ANSWER in question.places):
                question = latest[identity] = Question(FoundItem(column.label))
                questions.append(question)
        elif is_next and not identity and is_score_of_one and (stem := _stem_of_parts(columns[:place])):
            question = latest[identity_of_question(stem)] = Question(FoundItem(stem))
            questions.append(question)
        elif is_next and (_is_number(column.label) if identity else unlabelled > 1 or len(answered) == 1):
            question = latest[identity_of_question(columns[place - 1].label)]
        else:
            continue
        if question.places.setdefault(column.part, place) == place:
            question.item.prompt = question.item.prompt or column.prompt
            question.item.max_score = question.item.max_score or column.maximum
    questions = [
        question for question in questions if question.places.keys() & {ColumnContent.ANSWER, ColumnContent.SCORE}
    ]
    name_apart([question.item for question in questions])
    return questions


def _stem_of_parts(before: list[_Column]) -> str:
    """Gives "Q3" if the last two columns hold answers to its parts, so that a score after them is that of both."""
    splits = [column.part is ColumnContent.ANSWER and split_part(column.label) for column in before[-2:]]
    stems = [split[0] for split in splits if split]
    return stems[0] if len(stems) == 2 and stems[0] == stems[1] else ""


def name_apart(items: list[FoundItem]) -> None:
    """Shortens their keys, and numbers those that are equal."""
    taken: set[str] = set()
    for item in items:
        name = item.key = shortened(item.key, _KEY_LENGTH)
        count = 1
        while item.key in taken:
            count += 1
            item.key = f"{name} ({count})"
        taken.add(item.key)
