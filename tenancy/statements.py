"""Hand-written SQL for the path that every chat turn takes, where the ORM would cost more than the query.

Values are bound on the server, so each statement is planned once for a connection. A statement on owner
data must name the owner itself: nothing here adds it.
"""

import struct
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar
from uuid import UUID

import orjson
import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.base import ModelState
from psycopg.adapt import Dumper

M = TypeVar("M", bound=models.Model)
Row = tuple[Any, ...]

_UUID_OID = psycopg.postgres.types["uuid"].oid


@dataclass(frozen=True, slots=True)
class Packed:
    """A value in PostgreSQL's binary form. The statement's cast gives its type, as in `%(v)b::halfvec`."""

    data: bytes


class _PackedDumper(Dumper):
    format = psycopg.pq.Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj.data


def run(sql: str, values: Mapping[str, Any] | Sequence[Any]) -> list[Row]:
    """`sql` must be one of a fixed few. Results are binary, so select only PostgreSQL's own types.

    Inside `pipelined` it doesn't wait for the server, and so gives no rows.
    """
    database = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    database.ensure_connection()
    sql, raw = _cursor_for(database.connection, sql)
    # Django's wrapper turns the driver's errors into its own, and lets tests count statements.
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    wrap(raw).execute(sql, values)
    if database.connection.pgconn.pipeline_status:
        return []
    rows = list(raw.fetchall()) if raw.rownumber is not None else []
    # The cursor is kept, and must not keep anyone's text.
    raw.pgresult.clear()
    return rows


@contextmanager
def pipelined() -> Iterator[None]:
    """For a transaction's last writes. The server works while the block goes on. Its end waits."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.wrap_database_errors, database.connection.pipeline():
        yield


def begin_commit() -> None:
    """Inside `pipelined`, after the last statement. It does nothing within a larger transaction."""
    if len(connections[DEFAULT_DB_ALIAS].atomic_blocks) == 1:
        run("COMMIT", ())


def _cursor_for(driver: Any, sql: str) -> tuple[str, Any]:
    """A cursor that is given the very same string again keeps its adapters, which are half of its cost."""
    kept: dict[str, tuple[str, Any]] = vars(driver).setdefault("memsteward_cursors", {})
    if sql not in kept:
        cursor = psycopg.Cursor(driver)
        cursor.format = psycopg.pq.Format.BINARY
        cursor.adapters.register_dumper(Packed, _PackedDumper)
        kept[sql] = (sql, cursor)
    return kept[sql]


class Columns(Generic[M]):
    """A model's select list, and the way from it to an instance. It follows the model as fields are added."""

    def __init__(self, model: type[M], alias: str, *, without: Collection[str] = ()) -> None:
        fields = [field for field in model._meta.concrete_fields if field.name not in without]
        self._model = model
        self._names = [field.attname for field in fields]
        self._converters = [
            (place, field, field.from_db_value)
            for place, field in enumerate(fields)
            # The driver decodes binary JSON itself.
            if hasattr(field, "from_db_value") and not isinstance(field, models.JSONField)
        ]
        self._sql = ", ".join(f'{alias}."{field.column}"' for field in fields)

    def __str__(self) -> str:
        return self._sql

    def __len__(self) -> int:
        return len(self._names)

    def place_of(self, name: str) -> int:
        return self._names.index(name)

    def build(self, row: Sequence[Any]) -> M:
        values = list(row[: len(self)])
        for place, field, convert in self._converters:
            values[place] = convert(values[place], field, connection)
        # As unpickling does. The constructor would take longer than the query.
        instance = self._model.__new__(self._model)
        vars(instance).update(zip(self._names, values, strict=True), _state=ModelState())
        instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
        return instance


def uuids(keys: Sequence[UUID]) -> Packed:
    """A `uuid[]`: one dimension, no nulls, the element type, size and first index, then sized elements."""
    head = struct.pack(">5i", 1, 0, _UUID_OID, len(keys), 1)
    return Packed(b"\0\0\0\x10".join([head, *[key.bytes for key in keys]]))


def _jsonb(value: object) -> Packed:
    return Packed(b"\1" + orjson.dumps(value))


def _as_it_is(value: object) -> object:
    return value


# Django's own conversions would take longer than the statement. `str` makes an enum's member its value.
_CONVERSIONS: dict[str, Callable[[Any], object]] = {"jsonb": _jsonb, "uuid[]": uuids, "varchar": str}


def insert(row: models.Model) -> None:
    """Like `save()` for a new row of plain values. Inside `pipelined`, a serial id stays unset."""
    sql, conversions = _insertion(type(row))
    given = vars(row)
    values = [None if given[name] is None else convert(given[name]) for name, convert in conversions]
    for (key,) in run(sql, values):
        row.pk = key
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list[tuple[str, Callable[[Any], object]]]]:
    table = model._meta
    fields = [field for field in table.concrete_fields if field is not table.auto_field]
    columns, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    conversions = [
        (field.attname, _CONVERSIONS.get(str(field.db_type(connection)).partition("(")[0], _as_it_is))
        for field in fields
    ]
    return f'INSERT INTO "{table.db_table}" ({columns}) VALUES ({places}) RETURNING id', conversions  # noqa: S608
