"""The form beside an upload's preview."""

from typing import Any

from django import forms

from scoring.engine.points import STEPS, WIDEST_SCALE, scale_of
from scoring.engine.reading.language import language_name
from scoring.engine.tables.attempts import ATTEMPTS
from scoring.engine.tables.cells import is_between_quarters
from scoring.engine.tables.delimited import DELIMITERS
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER
from scoring.engine.tables.wide.chosen_parts import CHOOSABLE
from scoring.engine.tables.wide.platforms import ColumnContent
from scoring.engine.tables.wide.question_parts import JOINED
from scoring.engine.text import shortened
from scoring.forms import LanguageField
from scoring.imports.file_table import FileColumn
from scoring.imports.options import NEW_TEST, NO_TABLE, Choices
from scoring.imports.preview import Preview, ScoreCell
from scoring.models import Code, Item
from scoring.models.fields import ScoreFormField
from scoring.models.items import KEY_LENGTH

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16 (Excel's Unicode text)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (MS-DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
    "utf-16-le": "UTF-16 with no byte order mark",
}
_FOUND = ENCODINGS | {"utf-16": "UTF-16", "cp1252": "Windows-1252"}
_ROLES = {
    "response_id": "Response id",
    "student_id": "Student id",
    "score2": "Second score",
    "spans": "Highlighted spans",
    "min_score": "Lowest score",
    "max_score": "Highest score",
    "model_answers": "Model answers",
    "guide": "Scoring guide",
}
_PARTS = {
    ColumnContent.ANSWER: "Response",
    ColumnContent.SCORE: "Score",
    ColumnContent.MAXIMUM: "Highest score",
    ColumnContent.PROMPT: "Prompt",
    ColumnContent.MODEL_ANSWER: "Model answer",
    ColumnContent.FEEDBACK: "Comment",
    ColumnContent.STUDENT: "Student id",
    ColumnContent.ATTEMPT: "Attempt",
    ColumnContent.LANGUAGE: "Language",
    ColumnContent.KEPT: "Attribute",
    ColumnContent.LEFT_OUT: "Left out",
}
_SHAPES = {"wide": "One student", "long": "One response", "across": "One question"}
_SEPARATORS = {delimiter: name.capitalize() for delimiter, name in DELIMITERS.items()}
_MEANINGS = [
    ("none", "No score"),
    *Code.choices,
    *((str(score), f"Score {score}") for score in range(WIDEST_SCALE + 1)),
    *((str(score), f"Score {score}") for score in scale_of(0, WIDEST_SCALE, STEPS[-1]) if score % 1),
]
_LANGUAGES = ("en", "fr", "de", "es")
_OTHER_LANGUAGES = (
    "ar bg ca cs cy da de-AT de-CH el en-AU en-CA en-GB en-IN en-US en-ZA es-AR es-CL es-CO es-MX es-US et fa fi fr-BE "
    "fr-CA fr-CH he hi hr hu id is it ja ko lt lv ms nb nl pl pt pt-BR ro ru sk sl sr sv th tr uk vi zh"
)
_OF_THE_FILE = ("holds", "encoding", "delimiter", "sheet", "header_row", "shape", "attempts", "question_parts")
_PLAIN = (*_OF_THE_FILE, "item", "test", "corrects", "kind", "min_score", "max_score", "language")


class ChoicesForm(forms.Form):
    """Has the fields that make sense for the file, as it was last read."""

    holds = forms.ChoiceField(label="It holds", choices=[("responses", "Responses or scores"), ("items", "Items")])
    encoding = forms.ChoiceField(required=False)
    delimiter = forms.ChoiceField(label="Separator", required=False)
    header_row = forms.IntegerField(required=False, min_value=1, max_value=ROWS_ABOVE_HEADER)
    sheet = forms.ChoiceField(required=False)
    shape = forms.ChoiceField(label="Each row is", required=False)
    attempts = forms.ChoiceField(required=False)
    question_parts = forms.ChoiceField(label="Parts of a question", required=False)
    item = forms.CharField(required=False, max_length=KEY_LENGTH)
    test = forms.ChoiceField(label="The questions are", required=False)
    corrects = forms.ChoiceField(label="These rows have no ids, and are", required=False)
    kind = forms.ChoiceField(
        label="Kind of new items", required=False, choices=[("", "By their responses"), *Item.Kind.choices]
    )
    min_score = ScoreFormField(label="Lowest score", required=False, min_value=-1000, max_value=1000)
    max_score = ScoreFormField(label="Highest score", required=False, min_value=-1000, max_value=1000)
    language = LanguageField(label="Language of rows that name none", required=False)

    def __init__(self, data: Any, preview: Preview) -> None:
        self._chosen = chosen = preview.choices
        super().__init__(data, initial=chosen.model_dump(include=set(_PLAIN)))
        self._offer_readings(preview)
        self._offer_earlier_files(preview)
        self.fields["item"].label = "Take only this item's rows" if chosen.columns.get("item") else "Item of all rows"
        for name in ("item", "kind", "min_score", "max_score") if chosen.holds != "responses" else ():
            del self.fields[name]
        self._offer_languages(preview)
        if not chosen.holds:
            del self.fields["holds"], self.fields["language"]
        self._columns = preview.table.columns if preview.table else []
        self._offer_roles()
        self._cells = preview.score_cells
        for place, cell in enumerate(self._cells):
            unchosen = "Left out" if is_between_quarters(cell.text) else "Choose…" if cell.is_code else "As written"
            meanings = [("", unchosen), *_MEANINGS]
            self.fields[f"code_{place}"] = forms.ChoiceField(
                label=f"“{cell.text}”", required=False, choices=meanings, initial=chosen.codes.get(cell.text, "")
            )

    def _offer(self, name: str, choices: list[tuple[str, str]], *, is_needed: bool) -> None:
        if is_needed:
            self.fields[name] = forms.ChoiceField(label=self.fields[name].label, required=False, choices=choices)
        else:
            del self.fields[name]

    def _offer_readings(self, preview: Preview) -> None:
        chosen, is_unread = self._chosen, bool(preview.refusal)
        found = f"Found: {_FOUND[preview.encoding]}" if preview.encoding and not chosen.encoding else "Find it"
        is_text = bool(preview.encoding) or (is_unread and not preview.sheets)
        self._offer("encoding", [("", found), *ENCODINGS.items()], is_needed=is_text)
        is_found = preview.delimiter and not chosen.delimiter
        found = f"Found: {DELIMITERS.get(preview.delimiter, 'none')}" if is_found else "Find it"
        has_separator = bool(preview.delimiter) or (is_text and is_unread)
        self._offer("delimiter", [("", found), *_SEPARATORS.items()], is_needed=has_separator)
        sheets = [("", "Choose one")] * (not chosen.sheet) + [(name, name) for name in preview.sheets]
        self._offer("sheet", sheets, is_needed=len(preview.sheets) > 1)
        if not (has_separator or preview.sheets):
            del self.fields["header_row"]
        elif preview.table:
            self.fields["header_row"].widget.attrs["placeholder"] = f"Found: {preview.table.header_row}"
        self._offer(
            "attempts",
            [("", "As described"), *ATTEMPTS.items()],
            is_needed=preview.has_attempts or bool(chosen.attempts),
        )
        self._offer("question_parts", [("", "As described"), (JOINED, "One item")], is_needed=preview.has_parts)
        found = "Find out" if chosen.shape else f"Found: {_SHAPES[preview.shape or 'long'].lower()}"
        shapes = [("", found), *_SHAPES.items()]
        may_be_wide = "header_row" in self.fields and bool(preview.table) and chosen.holds != "items"
        self._offer("shape", shapes, is_needed=may_be_wide or bool(chosen.shape))

    def _offer_languages(self, preview: Preview) -> None:
        """Any tag may be sent, as the API takes it. The list has the likely ones first."""
        found = f"Found: {language_name(preview.language)}" if preview.language_note else "Not found, so English"
        unchosen = (
            "Choose one"
            if preview.language_doubt
            else found
            if preview.language and not self._chosen.language
            else "Find it"
        )
        others = sorted({*_OTHER_LANGUAGES.split(), self._chosen.language} - {"", *_LANGUAGES}, key=language_name)
        choices = [("", unchosen), *((tag, language_name(tag)) for tag in (*_LANGUAGES, *others))]
        self.fields["language"].widget = forms.Select(choices=choices)

    def _offer_earlier_files(self, preview: Preview) -> None:
        tests = {NEW_TEST: "Another test, with new items"}
        tests |= {test: f"Those of {name} (item {shortened(test, 30)})" for test, name in preview.earlier_tests.items()}
        self._offer_guess("test", tests, preview.chosen_test)
        tables = {NO_TABLE: "New responses"}
        tables |= {table: f"A corrected copy of {name}" for table, name in preview.earlier_tables.items()}
        self._offer_guess("corrects", tables, "" if preview.asks_for_table else preview.corrected_table or NO_TABLE)

    def _offer_guess(self, name: str, labels: dict[str, str], guessed: str) -> None:
        guess = "Choose one"
        if found := labels.get(guessed):
            guess = "Find out" if getattr(self._chosen, name) else f"Found: {found[0].lower()}{found[1:]}"
        self._offer(name, [("", guess), *labels.items()], is_needed=len(labels) > 1)

    def _offer_roles(self) -> None:
        chosen = self._chosen
        roles = [("", "Not used" if chosen.holds == "items" else "Attribute")]
        roles += [(role, _ROLES.get(role, role.capitalize())) for role in chosen.columns]
        for column in self._columns:
            if column.part and column.name:
                parts = dict.fromkeys([*CHOOSABLE, ColumnContent(column.part)])
                self._offer_role(column, [(part.value, _PARTS[part]) for part in parts], column.part)
            elif chosen.columns and column.name and column.name in chosen.header:
                role = next((role for role, name in chosen.columns.items() if name == column.name), "")
                self._offer_role(column, roles, role)

    def _offer_role(self, column: FileColumn, roles: list[tuple[str, str]], role: str) -> None:
        widget = forms.Select({"aria-label": f"Role of column {column.letter}, {column.short_name}"})
        self.fields[_role_field(column)] = forms.ChoiceField(required=False, choices=roles, initial=role, widget=widget)

    @property
    def file_fields(self) -> list[forms.BoundField]:
        """Those that say how the file is read."""
        return [self[name] for name in _OF_THE_FILE if name in self.fields]

    @property
    def column_roles(self) -> list[tuple[FileColumn, forms.BoundField | None, str]]:
        """Each column of the file, with its field if its role can be changed, and its role."""
        return [
            (column, self[name], self[name].initial)
            if (name := _role_field(column)) in self.fields
            else (column, None, _PARTS[ColumnContent(column.part)] if column.part else "")
            for column in self._columns
        ]

    @property
    def code_fields(self) -> list[tuple[forms.BoundField, ScoreCell]]:
        return [(self[f"code_{place}"], cell) for place, cell in enumerate(self._cells)]

    def clean(self) -> None:
        if self.cleaned_data.get("min_score") is not None and self.cleaned_data.get("max_score") is None:
            self.add_error("max_score", "Give the highest score too.")

    def choices(self) -> Choices:
        data, before = self.cleaned_data, self._chosen
        choices = before.model_copy(update={name: data[name] for name in _PLAIN if name in data})
        codes = before.codes | {cell.text: data[f"code_{place}"] for place, cell in enumerate(self._cells)}
        choices.codes = {cell: meaning for cell, meaning in codes.items() if meaning}
        changed = [
            (column, data[name])
            for column in self._columns
            if (name := _role_field(column)) in self.changed_data and name in self.data
        ]
        # A role belongs to one column, so the column that is given it takes it from the other.
        given_up = {column.name for column, _ in changed}
        choices.columns = {role: "" if name in given_up else name for role, name in before.columns.items()}
        choices.columns |= {role: column.name for column, role in changed if role}
        if parts := {column.place: ColumnContent(role) for column, role in changed if column.part and role}:
            single = {ColumnContent.STUDENT, ColumnContent.LANGUAGE} & set(parts.values())
            choices.parts = {place: part for place, part in before.parts.items() if part not in single} | parts
            choices.columns = {}
        is_other_table = any(
            getattr(choices, name) != getattr(before, name) for name in ("sheet", "delimiter", "header_row")
        )
        if is_other_table or (choices.holds, choices.shape) != (before.holds, before.shape):
            choices.columns, choices.parts = {}, {}
        if choices.attempts != before.attempts:  # Responses have ids of their own only if every attempt is read.
            choices.columns.pop("response_id", None)
        if is_other_table:
            choices.holds = ""
        return choices


def _role_field(column: FileColumn) -> str:
    return f"role_{column.place}"
