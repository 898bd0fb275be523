"""Takes columns as notebooks hold them (lists, arrays, series), and says what is wrong with one and where."""

import math
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from operator import index
from typing import Any, TypeVar

from scoring.engine.answer import Answer
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.reading.language import language_tag
from scoring.engine.spans import parse_spans, written_spans
from scoring.engine.tables.cells import parse_score
from scoring.engine.text import shortened

Value = TypeVar("Value")
Column = Iterable[Any]


def answers_of(responses: Column, language: str | Column, spans: Column | None = None) -> list[Answer]:
    texts = _parsed("responses", responses, _text)
    count = len(texts)
    if isinstance(language, str):
        languages = _parsed("language", [language], _language) * count
    else:
        languages = _parsed("language", language, _language, count)
    places = [()] * count if spans is None else _parsed("spans", spans, _spans, count)
    return [Answer(*row) for row in zip(texts, languages, places, strict=True)]


def scores_of(name: str, scores: Column | None, count: int | None = None) -> list[Score | None]:
    return [None] * (count or 0) if scores is None else _parsed(name, scores, _score, count)


def entries_of(name: str, column: Column) -> list[Any]:
    # Each of these can be iterated, and would give letters, column names or an order of its own.
    is_no_column = isinstance(column, str | bytes | Mapping | AbstractSet) or getattr(column, "ndim", 1) == 0
    if is_no_column or hasattr(column, "columns") or not isinstance(column, Iterable):
        raise InputError(f"{name} must be a list or one column of a table, not a {type(column).__name__}.")
    return list(column)


def _parsed(name: str, column: Column, parse: Callable[[Any], Value], count: int | None = None) -> list[Value]:
    values = []
    for place, value in enumerate(entries_of(name, column)):
        try:
            values.append(parse(value))
        except ValueError as error:
            raise InputError(f"{name}[{place}]: {error}") from None
    if count is not None and len(values) != count:
        raise InputError(f"{name} has {len(values):,} entries, and should have {count:,}: one for each response.")
    return values


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value)) or str(value) == "<NA>"


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(
            f'{shortened(repr(value))} is not text. pandas changes responses such as "007" and "NA" unless it reads '
            "with dtype=str, keep_default_na=False."
        )
    return str(value)


def _language(value: Any) -> str:
    if tag := language_tag("" if _is_missing(value) else str(value)):
        return tag
    raise ValueError(f'"{shortened(str(value))}" is no language. Use a code such as fr-CA.')


def _score(value: Any) -> Score | None:
    value = getattr(value, "score", value)  # A result of `score` or `cluster` stands for its score.
    return None if _is_missing(value) else parse_score({"True": "1", "False": "0"}.get(str(value), str(value)))


def _spans(value: Any) -> tuple[tuple[int, int], ...]:
    if _is_missing(value) or isinstance(value, str):
        return parse_spans("" if _is_missing(value) else value)
    try:
        pairs = [(index(start), index(end)) for start, end in value]
    except (TypeError, ValueError):
        raise ValueError("a response's spans are a list of pairs of whole numbers, such as [(10, 27)].") from None
    return parse_spans(written_spans(pairs))
