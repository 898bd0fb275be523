"""Tells the students' rows of a wide table from those that hold labels, maximums, right answers or totals."""

from scoring.engine.tables.platforms import HEADING_ROW, OWN_SHEET, SUMMARY_ROW, ColumnContent
from scoring.engine.tables.wide_columns import Layout, is_sentence, matches, told_part


class RowKinds:
    """Each row must be at least as wide as the header."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._platform = layout, layout.platform
        self._answers = layout.places_of(ColumnContent.ANSWER)
        self._work = self._answers or layout.places_of(ColumnContent.SCORE)
        first = min((at for question in layout.questions for at in question.places.values()), default=0)
        naming = {at for identifier in layout.identifiers for at in identifier.places}
        self._label_places = sorted({*range(first), *naming})
        self._naming = sorted(naming)
        self._has_prompts = any(question.item.prompt for question in layout.questions)

    def part_of(self, cells: list[str], *, is_top: bool) -> ColumnContent | None:
        """What the row holds, or None if it is a student's. No student stands above a row that `is_top`."""
        platform = self._platform
        if is_top and all(matches(r"[(\[].*[)\]]|-?", cell) for cell in cells):
            return ColumnContent.LEFT_OUT  # Units or hints, such as "(points)".
        if is_top and platform.telling_column and (part := told_part(platform, self._layout.header, cells)):
            return part
        label_place = next((at for at in self._label_places if cells[at].strip()), None)
        if label_place is not None and (part := self._labelled_part(cells[label_place], cells[label_place + 1 :])):
            return part
        if platform is OWN_SHEET and self._naming and not any(cells[at].strip() for at in self._naming):
            return self._unnamed_part([cells[at].strip() for at in self._answers], is_top=is_top)
        return None

    def is_handed_in(self, cells: list[str]) -> bool:
        """Whether the attempt is finished and has an answer, or a score in a file of scores alone."""
        platform = self._platform
        if platform.unfinished and any(matches(platform.unfinished, cells[at]) for at in self._label_places):
            return False
        return any(cells[at] not in ("", platform.no_answer) for at in self._work)

    def _labelled_part(self, label: str, rest: list[str]) -> ColumnContent | None:
        label = label.rstrip(": ")
        for part, pattern in () if self._platform.telling_column else self._platform.rows:
            if matches(pattern, label):
                return part
        # Sum is also a last name, so the rest must be figures. The average of texts is an error, such as #DIV/0!.
        if matches(SUMMARY_ROW, label) and not any(any(map(str.isalpha, cell)) for cell in rest if cell[:1] != "#"):
            return ColumnContent.LEFT_OUT
        return ColumnContent.LEFT_OUT if matches(HEADING_ROW, label) and not any(map(str.strip, rest)) else None

    def _unnamed_part(self, answers: list[str], *, is_top: bool) -> ColumnContent | None:
        if answers and not any(answers):
            return ColumnContent.LEFT_OUT  # Totals with no label, or with one that is not known.
        are_questions = all(map(is_sentence, answers)) and any(answer.endswith("?") for answer in answers)
        return ColumnContent.PROMPT if is_top and are_questions and not self._has_prompts else None
