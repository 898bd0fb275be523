"""Tells the students' rows of a wide table from those that hold labels, maximums, right answers or totals."""

from scoring.engine.tables.cells import number_in
from scoring.engine.tables.wide.columns import Layout, is_sentence, matches, told_part
from scoring.engine.tables.wide.platforms import (
    HEADING_ROW,
    LABELLED_ROWS,
    LABELS_OR_NAMES,
    NO_SCORE,
    OWN_SHEET,
    SUMMARY_ROW,
    ColumnContent,
)

_LONGEST_LABEL = 40


class RowKinds:
    """Each row must be at least as wide as the header."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._platform = layout, layout.platform
        self._answers = layout.places_of(ColumnContent.ANSWER)
        self._scores = layout.places_of(ColumnContent.SCORE)
        first = min((at for question in layout.questions for at in question.places.values()), default=0)
        naming = {at for identifier in layout.identifiers for at in identifier.places}
        self._label_places = sorted({*range(first), *naming})
        self._naming = sorted(naming)
        self._has_prompts = any(question.item.prompt for question in layout.questions)
        self._trial_signs = self._places_of(layout.platform.trials)
        self._unfinished_signs = self._places_of(layout.platform.unfinished)

    def _places_of(self, signs: tuple[tuple[str, str], ...]) -> list[tuple[int, str]]:
        header = self._layout.header
        return [(at, cell) for name, cell in signs for at in self._label_places if matches(name, header[at])]

    def part_of(self, cells: list[str], *, is_top: bool, follows_summary: bool) -> ColumnContent | None:
        """What the row holds, or None if it is a student's. No student stands above a row that `is_top`."""
        platform = self._platform
        if is_top and all(matches(r"[(\[].*[)\]]|-?", cell) for cell in cells):
            return ColumnContent.LEFT_OUT  # Units or hints, such as "(points)".
        if is_top and platform.telling_column and (part := told_part(platform, self._layout.header, cells)):
            return part
        label_place = next((at for at in self._label_places if cells[at].strip()), None)
        if label_place is not None and (part := labelled_part(cells[label_place], cells[label_place + 1 :])):
            return part
        # A teacher who fills in their own form gives the label as their name.
        for places, _ in self._layout.identifiers:
            if places != (label_place,) and (part := _describing_part(" ".join(cells[at] for at in places))):
                return part
        if (label := self.label_or_name(cells)) and self._is_label(label, cells, follows_summary=follows_summary):
            return LABELS_OR_NAMES[label]
        if platform is OWN_SHEET and self._naming and not any(cells[at].strip() for at in self._naming):
            return self._unnamed_part([cells[at].strip() for at in self._answers], is_top=is_top)
        return None

    def is_trial(self, cells: list[str]) -> bool:
        """Whether the platform marks the row as a preview, a test of the quiz, or spam."""
        return any(matches(pattern, cells[at]) for at, pattern in self._trial_signs)

    def is_unfinished(self, cells: list[str]) -> bool:
        """Whether the platform marks the attempt as never handed in."""
        return any(matches(pattern, cells[at]) for at, pattern in self._unfinished_signs)

    def is_answered(self, cells: list[str]) -> bool:
        """Whether the attempt has an answer, or a score in a file of scores alone."""
        return any(cells[at] not in ("", self._platform.no_answer) for at in self._answers or self._scores)

    def label_or_name(self, cells: list[str]) -> str:
        """Gives a word such as "max" if the row has no other name or id, and its cells would suit that label."""
        names = [name for at in self._naming if (name := cells[at].strip(" .:").casefold())]
        if len(names) != 1 or names[0] not in LABELS_OR_NAMES:
            return ""
        has_only_figures = all(number_in(cells[at]) is not None for at in self._answers if cells[at].strip())
        return names[0] if has_only_figures or names[0] == "key" else ""

    def _is_label(self, label: str, cells: list[str], *, follows_summary: bool) -> bool:
        if label == "key":  # It is a surname, which would not stand alone.
            return True
        has_points = any(number_in(cells[at]) for at in self._scores)
        has_no_answers = bool(self._answers) and not self.is_answered(cells)
        return follows_summary or (has_points and has_no_answers)

    def _unnamed_part(self, answers: list[str], *, is_top: bool) -> ColumnContent | None:
        if answers and not any(answers):
            return ColumnContent.LEFT_OUT  # Totals with no label, or with one that is not known.
        are_questions = all(map(is_sentence, answers)) and any(answer.endswith("?") for answer in answers)
        return ColumnContent.PROMPT if is_top and are_questions and not self._has_prompts else None


def _describing_part(label: str) -> ColumnContent | None:
    if len(label) > _LONGEST_LABEL:
        return None
    return next((part for part, pattern in LABELLED_ROWS if matches(pattern, label.rstrip(": "))), None)


def labelled_part(label: str, rest: list[str]) -> ColumnContent | None:
    """What a row with this label and these other cells holds, or None if it is a student's."""
    if part := _describing_part(label):
        return part
    label = label.rstrip(": ")
    # Sum is also a last name, so the rest must be figures. The average of texts is an error, such as #DIV/0!.
    if matches(SUMMARY_ROW, label) and not any(has_words(cell) for cell in rest):
        return ColumnContent.LEFT_OUT
    return ColumnContent.LEFT_OUT if matches(HEADING_ROW, label) and not any(map(str.strip, rest)) else None


def has_words(cell: str) -> bool:
    """Whether it is more than a figure, or a sign that one is missing."""
    is_no_figure = cell[:1] == "#" or cell.strip().casefold() in (*NO_SCORE, "n/a", "na")
    return not is_no_figure and any(map(str.isalpha, cell))
