"""The form beside an upload's preview."""

from typing import Any

from django import forms

from scoring.engine.tables.attempts import ATTEMPTS
from scoring.engine.text import shortened
from scoring.forms import LanguageField
from scoring.imports.options import NO_TABLE, Choices
from scoring.imports.preview import Preview, ScoreCell
from scoring.models import Code, Item
from scoring.models.items import KEY_LENGTH
from scoring.projects.items import WIDEST_SCALE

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
    "min_score": "Lowest score",
    "max_score": "Highest score",
}
_MEANINGS = [
    ("none", "No score"),
    *Code.choices,
    *((str(score), f"Score {score}") for score in range(WIDEST_SCALE + 1)),
]
_PLAIN = (
    *("holds", "encoding", "sheet", "shape", "attempts"),
    *("item", "corrects", "kind", "min_score", "max_score", "language"),
)


class ChoicesForm(forms.Form):
    """Has the fields that make sense for the file, as it was last read."""

    holds = forms.ChoiceField(label="It holds", choices=[("responses", "Responses or scores"), ("items", "Items")])
    encoding = forms.ChoiceField(required=False)
    sheet = forms.ChoiceField(required=False)
    shape = forms.ChoiceField(
        label="Each row is", required=False, choices=[("", "One student"), ("long", "One response")]
    )
    attempts = forms.ChoiceField(required=False)
    item = forms.CharField(required=False, max_length=KEY_LENGTH)
    corrects = forms.ChoiceField(label="These rows have no ids, and are", required=False)
    kind = forms.ChoiceField(
        label="Kind of new items", required=False, choices=[("", "By their responses"), *Item.Kind.choices]
    )
    min_score = forms.IntegerField(label="Lowest score", required=False, min_value=-1000, max_value=1000)
    max_score = forms.IntegerField(label="Highest score", required=False, min_value=-1000, max_value=1000)
    language = LanguageField(label="Language of rows that name none", required=False)

    def __init__(self, data: Any, preview: Preview) -> None:
        self._chosen = chosen = preview.choices
        super().__init__(data, initial=chosen.model_dump(include=set(_PLAIN)))
        found = f"Found: {_FOUND[preview.encoding]}" if preview.encoding and not chosen.encoding else "Find it"
        self._offer("encoding", [("", found), *ENCODINGS.items()], is_needed=not preview.sheets)
        sheets = [("", "Choose one")] * (not chosen.sheet) + [(name, name) for name in preview.sheets]
        self._offer("sheet", sheets, is_needed=len(preview.sheets) > 1)
        self._offer("attempts", [("", "As described"), *ATTEMPTS.items()], is_needed=preview.has_attempts)
        if not (preview.is_wide or chosen.shape):
            del self.fields["shape"]
        tables = {NO_TABLE: "New responses"}
        tables |= {table: f"A corrected copy of {name}" for table, name in preview.earlier_tables.items()}
        found = tables[preview.corrected_table or NO_TABLE]
        guess = "Find out" if chosen.corrects else f"Found: {found[0].lower()}{found[1:]}"
        self._offer("corrects", [("", guess), *tables.items()], is_needed=bool(preview.earlier_tables))
        self.fields["item"].label = "Take only this item's rows" if chosen.columns.get("item") else "Item of all rows"
        for name in ("item", "kind", "min_score", "max_score") if chosen.holds != "responses" else ():
            del self.fields[name]
        if not chosen.holds:
            del self.fields["holds"], self.fields["language"]
        names = [("", "(none)"), *((name, shortened(name)) for name in chosen.header if name)]
        for role, name in chosen.columns.items():
            label = _ROLES.get(role, role.capitalize())
            self.fields[f"column_{role}"] = forms.ChoiceField(label=label, required=False, choices=names, initial=name)
        self._cells = preview.score_cells
        for place, cell in enumerate(self._cells):
            meanings = [("", "Choose…" if cell.is_code else "As written"), *_MEANINGS]
            self.fields[f"code_{place}"] = forms.ChoiceField(
                label=f"“{cell.text}”", required=False, choices=meanings, initial=chosen.codes.get(cell.text, "")
            )

    def _offer(self, name: str, choices: list[tuple[str, str]], *, is_needed: bool) -> None:
        if is_needed:
            self.fields[name] = forms.ChoiceField(label=self.fields[name].label, required=False, choices=choices)
        else:
            del self.fields[name]

    @property
    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{role}"] for role in self._chosen.columns]

    @property
    def code_fields(self) -> list[tuple[forms.BoundField, ScoreCell]]:
        return [(self[f"code_{place}"], cell) for place, cell in enumerate(self._cells)]

    def clean(self) -> None:
        if self.cleaned_data.get("min_score") is not None and self.cleaned_data.get("max_score") is None:
            self.add_error("max_score", "Give the highest score too.")

    def choices(self) -> Choices:
        data, before = self.cleaned_data, self._chosen
        choices = before.model_copy(update={name: data[name] for name in _PLAIN if name in data})
        choices.language = choices.language or Choices().language
        codes = before.codes | {cell.text: data[f"code_{place}"] for place, cell in enumerate(self._cells)}
        choices.codes = {cell: meaning for cell, meaning in codes.items() if meaning}
        choices.columns = {role: data[f"column_{role}"] for role in before.columns}
        if (choices.sheet, choices.holds, choices.shape) != (before.sheet, before.holds, before.shape):
            choices.columns = {}
        if choices.attempts != before.attempts:  # Responses have ids of their own only if every attempt is read.
            choices.columns.pop("response_id", None)
        if choices.sheet != before.sheet:
            choices.holds = ""
        return choices
