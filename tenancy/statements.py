"""Hand-written SQL for the path that every chat turn takes, where the ORM would cost more than the query.

Values are bound on the server, so each statement is planned once for a connection. A statement on owner
data must name the owner itself: nothing here adds it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import psycopg
from django.db import connection, models
from psycopg.adapt import Dumper

M = TypeVar("M", bound=models.Model)
Row = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Packed:
    """A value in PostgreSQL's binary form. The statement's cast gives its type, as in `%(v)b::halfvec`."""

    data: bytes


class _PackedDumper(Dumper):
    format = psycopg.pq.Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj.data


def run(sql: str, values: Mapping[str, Any] | Sequence[Any]) -> list[Row]:
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    raw: Any = psycopg.Cursor(connection.connection)
    raw.adapters.register_dumper(Packed, _PackedDumper)
    # Django's wrapper turns the driver's errors into its own, and lets tests count statements.
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with wrap(raw) as cursor:
        cursor.execute(sql, values)
        return list(raw.fetchall()) if raw.rownumber is not None else []


class Columns(Generic[M]):
    """A model's select list, and the way from it to an instance. It follows the model as fields are added."""

    def __init__(self, model: type[M], alias: str, *, without: Collection[str] = ()) -> None:
        fields = [field for field in model._meta.concrete_fields if field.name not in without]
        self._model = model
        self._names = [field.attname for field in fields]
        self._converters = [
            (place, field, field.from_db_value)
            for place, field in enumerate(fields)
            if hasattr(field, "from_db_value")
        ]
        self._sql = ", ".join(f'{alias}."{field.column}"' for field in fields)

    def __str__(self) -> str:
        return self._sql

    def __len__(self) -> int:
        return len(self._names)

    def build(self, row: Sequence[Any]) -> M:
        values = list(row[: len(self)])
        for place, field, convert in self._converters:
            values[place] = convert(values[place], field, connection)
        return self._model.from_db(connection.alias, self._names, values)
