"""Hand-written SQL for the path that every chat turn takes, where the ORM would cost more than the query.

Values are bound on the server, so each statement is planned once for a connection. A statement on owner
data must name the owner itself: nothing here adds it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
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
    database = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    database.ensure_connection()
    raw: Any = psycopg.Cursor(database.connection)
    raw.adapters.register_dumper(Packed, _PackedDumper)
    # Django's wrapper turns the driver's errors into its own, and lets tests count statements.
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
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
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, values)


def insert(row: models.Model) -> None:
    """Like `save()` for a new row whose key is already set, with no signals."""
    sql, fields = _insertion(type(row))
    database = connections[DEFAULT_DB_ALIAS]
    run(sql, [field.get_db_prep_save(field.pre_save(row, add=True), database) for field in fields])


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list[models.Field]]:
    fields = list(model._meta.concrete_fields)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(f"%s::{field.db_type(connection)}" for field in fields)
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places})', fields  # noqa: S608
