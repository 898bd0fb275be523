"""The fields in which scores and explanations are stored."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from scoring.db.compression import compressed, decompressed
from scoring.engine.points import Score, as_score, read_score


class ScoreFormField(forms.FloatField):
    """Takes a score as a person writes it, such as 1.5, 1,5 or 1½."""

    def to_python(self, value: Any) -> Score | None:  # type: ignore[override]
        if value in self.empty_values:
            return None
        if (score := read_score(str(value))) is None:
            raise ValidationError("Enter a whole number, a half or a quarter, such as 2 or 1.5.", code="invalid")
        return score

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        steps = {"step": "0.25"} if isinstance(widget, forms.NumberInput) else {}
        return super().widget_attrs(widget) | steps


class ScoreField(models.FloatField):
    """Holds a multiple of a quarter exactly, and gives a whole one back as an `int`."""

    def from_db_value(self, value: float | None, *_: object) -> Score | None:
        return None if value is None else as_score(value)

    def to_python(self, value: Any) -> Score | None:
        return self.from_db_value(super().to_python(value))

    def formfield(self, *args: Any, **options: Any) -> forms.Field | None:
        return super().formfield(*args, **{"form_class": ScoreFormField, **options})


class CompressedTextField(models.TextField):
    """For long texts that repeat themselves. As plain text, explanations would be nine tenths of the database."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def from_db_value(self, value: bytes | memoryview | None, *_: object) -> str | None:
        return None if value is None else decompressed(bytes(value))

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else compressed(value)
