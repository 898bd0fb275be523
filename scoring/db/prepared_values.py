"""`scoring.db.prepared` for queries that give plain values, a count, or whether there is any row.

Values are passed by position. The function may branch on an argument that is passed by name, since the statement is
made once for each value of those. A set of ids is one value: make it with `id_set`, and filter by `__any_of`.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import Any, NewType, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, ForeignObject, Lookup, QuerySet
from django.db.models.query import FlatValuesListIterable

from scoring.db.prepared import StandIn, filled_in

Values = ParamSpec("Values")
Row = TypeVar("Row")
IdSet = NewType("IdSet", str)
_MOST_FORMS = 64
"""Of one statement, that are kept."""


def id_set(ids: Iterable[int]) -> IdSet:
    """Any number of ids as one value, which any prepared statement can take."""
    return IdSet(",".join(map(str, ids)))


@Field.register_lookup
@ForeignObject.register_lookup
class AnyOf(Lookup[Any]):
    """`pk__any_of=id_set(ids)` is `pk__in=ids`, with SQL that is the same for all ids."""

    lookup_name = "any_of"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        if connection.vendor == "sqlite":
            return f"{column} IN (SELECT value FROM json_each('[' || %s || ']'))", [*parameters, self.rhs]
        return f"{column} = ANY(string_to_array(%s, ',')::bigint[])", [*parameters, self.rhs]


def prepared_values(query_of: Callable[Values, QuerySet[Any, Row]]) -> Callable[Values, list[Row]]:
    """Makes a function that returns a `values_list`, of tuples or flat, into one that runs it."""
    return _runner(query_of, _Rows)


def prepared_exists(query_of: Callable[Values, QuerySet[Any, Any]]) -> Callable[Values, bool]:
    """Makes a function that returns a query into one that says whether it has any row."""
    run = _runner(query_of, lambda query: _Rows(query.order_by().values_list("pk")[:1]))
    return lambda *values, **options: bool(run(*values, **options))


def prepared_count(query_of: Callable[Values, QuerySet[Any, Any]]) -> Callable[Values, int]:
    """Makes a function that returns a query, which may be sliced, into one that counts its rows."""
    run = _runner(query_of, lambda query: _Rows(query.values_list("pk"), "SELECT COUNT(*) FROM ({}) counted"))
    return lambda *values, **options: int(run(*values, **options)[0][0])


class _Rows:
    """Follows Django's `ValuesListIterable`, but works out once what that does for every query."""

    def __init__(self, query: QuerySet[Any, Any], outer_sql: str = "{}") -> None:
        compiler: Any = query.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, self._parameters = compiler.as_sql()
        self._sql = outer_sql.format(sql)
        self._converters = compiler.get_converters([column for column, *_ in compiler.select])
        self._is_flat = query._iterable_class is FlatValuesListIterable

    def run(self, values: tuple[Any, ...]) -> list[Any]:
        database = connections[DEFAULT_DB_ALIAS]
        with database.cursor() as cursor:
            cursor.execute(self._sql, filled_in(self._parameters, values, database))
            rows: list[Any] = cursor.fetchall()
        if self._converters:
            rows = [self._converted(list(row), database) for row in rows]
        return [value for (value,) in rows] if self._is_flat else rows

    def _converted(self, row: list[Any], database: object) -> tuple[Any, ...]:
        for place, (converters, column) in self._converters.items():
            for convert in converters:
                row[place] = convert(row[place], column, database)
        return tuple(row)


def _runner(
    query_of: Callable[Values, QuerySet[Any, Any]], compile_: Callable[[QuerySet[Any, Any]], _Rows]
) -> Callable[Values, list[Any]]:
    build: Callable[..., QuerySet[Any, Any]] = query_of

    @lru_cache(_MOST_FORMS)
    def compiled(count: int, options: tuple[tuple[str, Any], ...]) -> _Rows:
        return compile_(build(*map(StandIn, range(count)), **dict(options)))

    @wraps(query_of)
    def run(*values: Values.args, **options: Values.kwargs) -> list[Any]:
        return compiled(len(values), tuple(options.items())).run(values)

    return run
