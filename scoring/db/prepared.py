"""Statements that the ORM turns into SQL only once. Doing that takes it ten times as long as a simple one runs for.

They are for what every request does. Write the statement as a function of its values, which must not branch on them:
it is called with a stand-in for each. A list is passed as it is, and the statement is then made afresh, unless the
list has just one value.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, wraps
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Field, Model, QuerySet, Value
from django.db.models.query import get_related_populators
from django.db.models.sql import UpdateQuery

Values = ParamSpec("Values")
Row = TypeVar("Row", bound=Model)
Statement = TypeVar("Statement")


class Update(NamedTuple):
    """What `rows.update(**values)` would do. It passes by any `update` of the model's own."""

    rows: QuerySet[Any]
    values: dict[str, Any]


def prepared(query_of: Callable[Values, QuerySet[Row]]) -> Callable[Values, list[Row]]:
    """Makes a function that returns a query into one that runs it. The query may have no annotations."""
    compiled = _compiler(query_of, _Select)

    @wraps(query_of)
    def run(*values: Values.args, **named: Values.kwargs) -> list[Row]:
        if named or any(isinstance(value, list) and len(value) != 1 for value in values):
            return list(query_of(*values, **named))
        return list(compiled(values).run(values))

    return run


def prepared_update(update_of: Callable[Values, Update]) -> Callable[Values, int]:
    """The same for an update of one table, whose values are given by position. It returns the number of rows."""
    compiled = _compiler(update_of, _update_sql)

    @wraps(update_of)
    def run(*values: Values.args, **_: Values.kwargs) -> int:
        sql, parameters = compiled(values)
        database = connections[DEFAULT_DB_ALIAS]
        with database.cursor() as cursor:
            cursor.execute(sql, filled_in(parameters, values, database))
            return int(cursor.rowcount)

    return run


class StandIn(Expression):
    """Stays among the compiled statement's parameters, where a value takes its place."""

    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def _compiler(build: Callable[..., Any], compile_: Callable[[Any], Statement]) -> Callable[[Sequence[Any]], Statement]:
    @cache
    def for_shape(are_lists: tuple[bool, ...]) -> Statement:
        stand_ins = ([StandIn(place)] if is_list else StandIn(place) for place, is_list in enumerate(are_lists))
        return compile_(build(*stand_ins))

    return lambda values: for_shape(tuple(isinstance(value, list) for value in values))


def filled_in(parameters: Sequence[Any], values: Sequence[Any], database: BaseDatabaseWrapper) -> list[Any]:
    stored = [_as_stored(value, database) for value in values]
    return [stored[parameter.place] if isinstance(parameter, StandIn) else parameter for parameter in parameters]


def _as_stored(value: Any, database: BaseDatabaseWrapper) -> Any:
    if isinstance(value, list):
        [value] = value
    return value if isinstance(value, int | str) else Value(value).output_field.get_db_prep_value(value, database)


def _update_sql(update: Update) -> tuple[str, Sequence[Any]]:
    query = update.rows.query.chain(UpdateQuery)
    assert isinstance(query, UpdateQuery)
    query.add_update_values(update.values)
    sql, parameters = query.get_compiler(DEFAULT_DB_ALIAS).as_sql()
    return sql, parameters


class _Select(Generic[Row]):
    """Follows Django's `ModelIterable`, but works out once what that does for every query."""

    def __init__(self, query: QuerySet[Row]) -> None:
        compiler: Any = query.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        self._model = query.model
        self._converters = compiler.get_converters(columns)
        self._places = compiler.klass_info["select_fields"]
        self._names = [columns[place].target.attname for place in self._places]
        populators: Callable[..., Any] = get_related_populators  # Its stubs are for a later Django.
        self._relations = populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)

    def run(self, values: Sequence[Any]) -> Iterator[Row]:
        database = connections[DEFAULT_DB_ALIAS]
        with database.cursor() as cursor:
            cursor.execute(self._sql, filled_in(self._parameters, values, database))
            rows = cursor.fetchall()
        for row in map(list, rows):
            for place, (converters, column) in self._converters.items():
                for convert in converters:
                    row[place] = convert(row[place], column, database)
            instance = self._model.from_db(DEFAULT_DB_ALIAS, self._names, [row[place] for place in self._places])
            for relation in self._relations:
                relation.populate(row, instance)
            yield instance
