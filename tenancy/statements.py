"""Hand-written SQL for the path that every chat turn takes, where the ORM would cost more than the query.

Values are bound on the server, so each statement is planned once for a connection. A statement on owner
data must name the owner itself: nothing here adds it.
"""

import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any, Generic, TypeVar
from uuid import UUID

import orjson
import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.backends.utils import CursorDebugWrapper, CursorWrapper
from django.db.models.base import ModelState

from tenancy.wire import Packed, Row, Values, wire_of

M = TypeVar("M", bound=models.Model)

_FLOAT = struct.Struct(">d")


def run(sql: str, values: Values) -> list[Row]:
    """`sql` must be one of a fixed few. Results are binary, so select only PostgreSQL's own types.

    Inside `pipelined` it doesn't wait for the server, and the list is empty until the block ends.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None or not (wire := wire_of(database.connection)).is_open:
        with pipelined():
            return run(sql, values)
    if not (database.needs_rollback or database.execute_wrappers or database.queries_logged):
        return wire.execute(sql, values)
    # Django's wrappers refuse a broken transaction, and let tests count statements.
    with CursorDebugWrapper(wire, database).debug_sql(sql) if database.queries_logged else nullcontext():
        rows: Any = CursorWrapper(wire, database).execute(sql, values)
    return rows  # type: ignore[no-any-return]


@contextmanager
def pipelined() -> Iterator[None]:
    """What is `run` in the block goes to the server together, and its end waits. The ORM can't be used."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    wire = wire_of(database.connection)
    if wire.is_open:
        raise RuntimeError("One batch of statements can't be opened inside another.")
    with database.wrap_database_errors:
        try:
            wire.open()
            yield
        finally:
            wire.close()


def hurry() -> None:
    """Inside `pipelined`. The server starts on what was run so far, while the block goes on."""
    wire_of(connections[DEFAULT_DB_ALIAS].connection).hurry()


def begin_commit() -> None:
    """Inside `pipelined`, after the last statement. The server works while the block goes on.

    Within a larger transaction nothing is committed.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if len(database.atomic_blocks) == 1:
        run("COMMIT", ())
    wire_of(database.connection).dispatch()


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
    return _array("uuid", [key.int.to_bytes(16) for key in keys])


def _floats(values: Sequence[float]) -> Packed:
    return _array("float8", list(map(_FLOAT.pack, values)))


def _texts(values: Sequence[str]) -> Packed:
    return _array("text", list(map(str.encode, values)))


def _array(kind: str, elements: list[bytes]) -> Packed:
    """One dimension, no nulls, the elements' type, their count and first index, then each after its size."""
    head = struct.pack(">5i", 1, 0, psycopg.postgres.types[kind].oid, len(elements), 1)
    return Packed(b"".join([head, *[len(each).to_bytes(4) + each for each in elements]]))


def _jsonb(value: object) -> Packed:
    return Packed(b"\1" + orjson.dumps(value))


def _as_it_is(value: object) -> object:
    return value


# Django's own conversions would take longer than the statement. `str` makes an enum's member its value.
_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    "jsonb": _jsonb,
    "uuid[]": uuids,
    "double precision[]": _floats,
    "text[]": _texts,
    "varchar": str,
}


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
