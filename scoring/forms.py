from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import UsernameField
from django.core.files.uploadedfile import UploadedFile

from scoring.engine.errors import InputError
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.points import STEP_NAMES, read_score
from scoring.engine.prompts.pictures import length_problem, with_full_addresses, with_short_addresses
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_tag
from scoring.engine.tables.items import ITEM_TEXTS
from scoring.engine.tables.responses import Columns
from scoring.engine.text import filled_lines, written_size
from scoring.imports.options import ImportOptions
from scoring.imports.upload_storage import check_size
from scoring.models import Item, ItemText, Project, Role, User
from scoring.models.fields import ScoreFormField
from scoring.models.items import KEY_LENGTH, LANGUAGE_LENGTH
from scoring.projects.items import published_stimuli

_ITEM_DETAILS = ("title", "kind", "min_score", "max_score", "step")


@contextmanager
def errors_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows a use case's refusal on the form that asked for it."""
    try:
        yield
    except InputError as error:
        form.add_error(field, list(error.problems))


class LanguageField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LANGUAGE_LENGTH, **options)

    def clean(self, value: Any) -> str:
        written = super().clean(value)
        tag = language_tag(written) if written else ""
        if tag is None:
            raise forms.ValidationError("That language is not known. Use a code such as en or fr-CA.")
        return tag


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "description"]
        widgets = {"description": forms.Textarea({"rows": 2})}


class MemberForm(forms.Form):
    username = UsernameField(
        max_length=150,
        validators=[User.username_validator],
        help_text="Someone who has an account is invited. For anyone else, you get a link to pass on.",
    )
    role = forms.ChoiceField(choices=Role.choices, initial=Role.RATER)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["username"].widget.attrs["autocomplete"] = "off"  # Or browsers offer the owner's own.


class UploadField(forms.FileField):
    def validate(self, value: UploadedFile[bytes] | None) -> None:
        super().validate(value)
        try:
            check_size(value.size or 0 if value else 0)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """With these, the page's script refuses a file before it is sent."""
        limit = settings.MPT_MAX_UPLOAD_BYTES
        return {"data-limit": limit, "data-refusal": f"A file may be at most {written_size(limit)}."}


class ImportForm(forms.Form):
    """The page shows the file and the item, and leaves the rest to the preview. Scripts may post all of it."""

    file = UploadField(
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.jsonl,.ndjson,.xml,.zip"})
    )
    item = forms.CharField(
        label="Item (optional)",
        required=False,
        max_length=KEY_LENGTH,
        help_text="Name the item if the file has no item column. If it has one, only this item's rows are imported.",
    )
    kind = forms.ChoiceField(
        label="Kind of new items",
        required=False,
        choices=[("", "Highlighting if they have spans, or else math plus text"), *Item.Kind.choices],
    )
    min_score = ScoreFormField(label="Lowest score", required=False)
    max_score = ScoreFormField(label="Highest score", required=False)
    language = LanguageField(label="Default language", required=False, help_text="For rows that name none.")
    encoding = forms.CharField(required=False, max_length=40, help_text="Only if not UTF-8, UTF-16 or Windows-1252.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for column in fields(Columns):
            widget = forms.TextInput({"placeholder": column.name})
            self.fields[f"{column.name}_column"] = forms.CharField(
                label=f"Column for {column.name}", required=False, widget=widget
            )

    @property
    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"{column.name}_column"] for column in fields(Columns)]

    def clean(self) -> None:
        if self.cleaned_data.get("min_score") is not None and self.cleaned_data.get("max_score") is None:
            self.add_error("max_score", "Give the highest score too.")

    def options(self) -> ImportOptions:
        data = self.cleaned_data
        return ImportOptions(
            item=data["item"],
            kind=data["kind"],
            scale=None if data["max_score"] is None else (data["min_score"] or 0, data["max_score"]),
            language=data["language"],
            encoding=data["encoding"],
            columns=Columns(
                **{column.name: data[f"{column.name}_column"] or column.name for column in fields(Columns)}
            ),
        )


class ItemForm(forms.Form):
    """Has a prompt, model answers and a guide for each language of the item. Without an item, it makes a new one."""

    key = forms.CharField(label="Id", max_length=KEY_LENGTH, help_text="As in the item column of your files.")
    title = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(
        required=False,
        choices=Item.Kind.choices,
        help_text="Math plus text is scored by traits, highlighting by pieces of a stimulus, and the others by their "
        "likeness to reference answers. If in doubt, keep math plus text. You can change it later.",
    )
    min_score = ScoreFormField(label="Lowest score", initial=0)
    max_score = ScoreFormField(label="Highest score", initial=2)
    step = forms.TypedChoiceField(
        label="Scores go up in", required=False, choices=list(STEP_NAMES.items()), coerce=read_score, empty_value=None
    )

    def __init__(self, data: Any, item: Item | None) -> None:
        super().__init__(data)
        texts = {}
        if item:
            del self.fields["key"]
            self.initial = {name: getattr(item, name) for name in _ITEM_DETAILS}
            texts = dict.fromkeys(item.responses.values_list("language", flat=True).distinct(), ItemText())
            texts |= {text.language: text for text in item.texts.all()}
        self.languages = sorted(texts) or [DEFAULT_LANGUAGE]
        for language in self.languages:
            text = texts.get(language, ItemText())
            self.fields[f"prompt_{language}"] = _text_field("Prompt", language, text.prompt)
            if item and item.kind == Item.Kind.HIGHLIGHT:
                is_published = language in published_stimuli(item)
                self.fields[f"stimulus_{language}"] = forms.CharField(
                    label=f"Stimulus ({language})",
                    required=False,
                    strip=False,  # Spans count from its first character.
                    max_length=MAX_CHARACTERS,
                    initial=item.stimuli.get(language),
                    disabled=is_published,
                    help_text="It is part of the published rubric. Change it in a draft." * is_published,
                    widget=forms.Textarea({"rows": 6, "lang": language, "dir": "auto"}),
                )
            self.fields[f"model_answers_{language}"] = _text_field(
                "Model answers",
                language,
                "\n".join(text.model_answers),
                "Write answers that earn the highest score, one on each line.",
            )
            self.fields[f"guide_{language}"] = _text_field(
                "Scoring guide", language, text.guide, "Say in your own words what earns each score."
            )

    def details(self) -> dict[str, Any]:
        """What `update_item` takes."""
        texts: dict[str, Any] = {name: self._typed(field) for name, field in ITEM_TEXTS.items()}
        texts["model_answers"] = {language: filled_lines(text) for language, text in texts["model_answers"].items()}
        return {name: self.cleaned_data[name] for name in _ITEM_DETAILS} | texts

    def _typed(self, field: str) -> dict[str, str]:
        typed = {language: self.cleaned_data.get(f"{field}_{language}") for language in self.languages}
        # A browser sends each line break as two characters, which would shift every span after it.
        return {language: text.replace("\r\n", "\n") for language, text in typed.items() if text is not None}


class _ItemTextField(forms.CharField):
    """Shows a short name in place of each picture's bytes, and puts the bytes back."""

    def prepare_value(self, value: Any) -> Any:
        return with_short_addresses(value) if value == self.initial else value

    def clean(self, value: Any) -> str:
        text = with_full_addresses(super().clean(value), self.initial)
        if problem := length_problem(text):
            raise forms.ValidationError(f"It {problem}.")
        return text


def _text_field(label: str, language: str, initial: str, help_text: str = "") -> forms.CharField:
    return _ItemTextField(
        label=f"{label} ({language})",
        required=False,
        initial=initial,
        help_text=help_text,
        widget=forms.Textarea({"rows": 3, "lang": language, "dir": "auto"}),
    )
