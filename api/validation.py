"""Reads a request's body or query, and lets nothing through that the schema forbids or a database cannot hold."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ParseError, ValidationError
from rest_framework.parsers import BaseParser, JSONParser
from rest_framework.request import Request

from api.errors import REFUSED, TooLarge, refusal
from scoring.engine.points import STEPS, Score, as_score, checked_score
from scoring.engine.reading.language import language_tag
from scoring.models.items import LANGUAGE_LENGTH

LARGEST_INTEGER = 2**31 - 1
_DEEPEST = 40
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_JSON_TYPES: dict[Any, tuple[type, str]] = {
    serializers.CharField: (str, "a string"),
    serializers.ChoiceField: (str, "a string"),
    serializers.BooleanField: (bool, "true or false"),
    serializers.IntegerField: (int, "a whole number"),
    serializers.FloatField: (float, "a number"),
}


class BoundedJsonParser(BaseParser):
    """No subclass of `JSONParser`, whose bodies the framework holds to Django's limit for forms."""

    media_type = JSONParser.media_type

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        limit = settings.MPT_API_MAX_BODY_BYTES
        if len(content := stream.read(limit + 1)) > limit:
            raise TooLarge(f"A body may be at most {limit:,} bytes. Send less at a time.")
        try:
            data = JSONParser().parse(BytesIO(content), media_type, {"encoding": "utf-8-sig"})
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        check_storable(data)
        return data


def check_storable(data: Any, path: tuple[str | int, ...] = ()) -> None:
    problem = ""
    if isinstance(data, str):
        if found := _UNSTORABLE.search(data):
            problem = f"It holds {'a NUL character' if found[0] == chr(0) else 'half of a surrogate pair'}."
    elif isinstance(data, float) and not math.isfinite(data):
        problem = "The number is too large."
    elif isinstance(data, dict | list) and len(path) >= _DEEPEST:
        problem = "It is nested too deeply."
    elif isinstance(data, dict | list):
        for key, inner in data.items() if isinstance(data, dict) else enumerate(data):
            check_storable(key, path)
            check_storable(inner, (*path, key))
    if problem:
        raise refusal(".".join(map(str, path)), problem)


def check_types(serializer: serializers.BaseSerializer[Any], data: Any) -> None:
    """The framework would take "1" for 1 and 7 for "007", and pass over a misspelt name."""
    if misfits := dict(_misfits(serializer, data, ())):
        raise ValidationError(misfits)


def _misfits(field: Any, value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(field, serializers.Serializer):
        if not isinstance(value, dict):
            yield ".".join(path), "It must be an object."
            return
        for name, inner in value.items():
            if name not in field.fields:
                yield ".".join((*path, name)), "There is no such field."
            elif not field.fields[name].read_only:
                yield from _misfits(field.fields[name], inner, (*path, name))
    elif hasattr(field, "child") and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _misfits(field.child, inner, (*path, str(key)))
    elif value is not None:
        for kind, (wanted, wording) in _JSON_TYPES.items():
            is_whole = wanted is int and type(value) is float and value.is_integer()
            is_number = wanted is float and type(value) is int
            if isinstance(field, kind) and type(value) is not wanted and not (is_whole or is_number):
                yield ".".join(path), f"It must be {wording}."


def body_of(request: Request, kind: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    serializer = _shared(kind)
    check_types(serializer, request.data)
    return dict(serializer.run_validation(request.data))


@cache
def _shared(kind: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """Making a serializer's fields takes longer than checking a body, and `run_validation` keeps nothing of one."""
    return kind()


def form_of(fields: Mapping[str, list[Any]], kind: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    """Of a query or an upload. A filter that is misspelt or empty must not pass for none."""
    known, data, misfits = kind().fields, {}, {}
    for name, values in fields.items():
        check_storable({name: "".join(value for value in values if isinstance(value, str))})
        is_list = isinstance(known.get(name), serializers.ListField)
        if name not in known:
            misfits[name] = f"There is no such parameter. There are: {', '.join(known)}."
        elif len(values) > 1 and not is_list:
            misfits[name] = "Give it once."
        elif isinstance(known[name], serializers.BooleanField) and values[0].lower() not in ("true", "false"):
            misfits[name] = "It must be true or false."
        else:
            data[name] = values if is_list else values[0]
    if misfits:
        raise ValidationError(misfits)
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def query_of(request: Request, kind: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    return form_of(dict(request.query_params.lists()), kind)


class BaseSerializer(serializers.Serializer[Any]):
    pass


class NameField(serializers.CharField):
    """Text that names something. Spaces around it are dropped, as in imported files."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        written = super().run_validation(data)
        if written and not written.strip() and not self.allow_blank:
            raise ValidationError("It holds nothing but spaces.", REFUSED)
        return written.strip()


class LanguageTagField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LANGUAGE_LENGTH, trim_whitespace=False, **options)

    def run_validation(self, data: Any = serializers.empty) -> str:
        return known_language(super().run_validation(data))


def known_language(written: str) -> str:
    if not written.strip() or not (tag := language_tag(written)) or len(tag) > LANGUAGE_LENGTH:
        raise ValidationError([ErrorDetail("That language is not known. Use a code such as en or fr-CA.", REFUSED)])
    return tag


@extend_schema_field({"type": "number", "multipleOf": STEPS[-1]})
class ScoreField(serializers.FloatField):
    """A multiple of a quarter. A whole one is written without a point."""

    def to_internal_value(self, data: Any) -> Score:
        try:
            return checked_score(super().to_internal_value(data))
        except ValueError:
            raise ValidationError("It must be a whole number, a half or a quarter.") from None

    def to_representation(self, value: float) -> Score:  # type: ignore[override]
        return as_score(value)


def whole_number(least: int = 0, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=LARGEST_INTEGER, **options)
