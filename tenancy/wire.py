"""Prepared statements in batches, on libpq itself. A recall spent a quarter of its time in cursors.

The server infers each value's type from the statement, so cast where it can't tell.
"""

import re
import select
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID
from zlib import crc32

import psycopg
from django.conf import settings
from psycopg.abc import Buffer
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import FeatureNotSupported, InvalidSqlStatementName, error_from_result
from psycopg.pq import ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

Row = tuple[Any, ...]
Values = Mapping[str, Any] | Sequence[Any]

_PLACEHOLDER = re.compile(r"%(?:\((\w+)\))?s")


@dataclass(frozen=True, slots=True)
class Packed:
    """A value in PostgreSQL's binary form. The statement's cast gives its type, as in `%(v)s::halfvec`."""

    data: bytes


_BINARY: dict[type, Callable[[Any], bytes]] = {
    Packed: attrgetter("data"),
    UUID: attrgetter("bytes"),
    bytes: bytes,
}
# The server reads these as Python writes them. The driver would first look for an adapter.
_PLAIN = frozenset({int, float, bool, datetime, date})


class _Statement(NamedTuple):
    sql: bytes
    # The name or position of the value for $1, $2 and so on.
    keys: tuple[Any, ...]


@cache
def _numbered(sql: str) -> _Statement:
    keys: dict[str | int, int] = {}

    def number(found: re.Match[str]) -> str:
        return f"${keys.setdefault(found[1] or len(keys), len(keys) + 1)}"

    return _Statement(_PLACEHOLDER.sub(number, sql).encode(), tuple(keys))


class _Sent(NamedTuple):
    sql: str
    # Where the statement's rows go. None stands for its preparation.
    rows: list[Row] | None


class Wire:
    """One connection's. From `open` until `close`, nothing else can use that connection."""

    def __init__(self, driver: psycopg.Connection[Any]) -> None:
        self._driver, self._libpq = driver, driver.pgconn
        self._adapters = Transformer(driver)
        self._names: dict[str, bytes] = {}
        self._named = 0
        self._sent: list[_Sent] = []
        self.is_open = self._dispatched = False

    def open(self) -> None:
        # As the driver would, before the first statement of a transaction.
        begin = not self._driver.autocommit and self._libpq.transaction_status == TransactionStatus.IDLE
        self._libpq.enter_pipeline_mode()
        self.is_open, self._dispatched = True, False
        if begin:
            self.execute("BEGIN", ())

    def execute(self, sql: str, values: Values) -> list[Row]:
        """Adds to the batch. The list stays empty until `close`."""
        statement, rows = _numbered(sql), list[Row]()
        data, formats = self._encoded([values[key] for key in statement.keys])
        if settings.PREPARED_STATEMENTS:
            name = self._names.get(sql) or self._prepare(sql, statement)
            self._libpq.send_query_prepared(name, data, formats, Format.BINARY)
        else:
            self._libpq.send_query_params(statement.sql, data, None, formats, Format.BINARY)
        self._sent.append(_Sent(sql, rows))
        return rows

    def hurry(self) -> None:
        """Sends what it can of the batch so far, and doesn't wait."""
        self._libpq.flush()

    def dispatch(self) -> None:
        """Ends the batch and lets the server start on it."""
        self._dispatched = True
        self._libpq.pipeline_sync()
        while self._libpq.flush():
            self._wait(select.POLLIN | select.POLLOUT)

    def close(self) -> None:
        """Waits for the whole batch, and raises its first error. What follows an error is not run."""
        sent, self._sent, self.is_open = self._sent, [], False
        try:
            results = self._results(len(sent))
        except BaseException:
            # Otherwise its next user would read these answers.
            self._libpq.finish()
            raise
        failure = None
        for (sql, rows), result in zip(sent, results, strict=True):
            if result.status == ExecStatus.TUPLES_OK and rows is not None:
                self._adapters.set_pgresult(result, format=Format.BINARY)
                rows.extend(self._adapters.load_rows(0, result.ntuples, tuple))
                # The adapters are kept, and must not keep anyone's text.
                result.clear()
            elif result.status != ExecStatus.COMMAND_OK:
                failure = failure or error_from_result(result)
                # It was never prepared, or the server has lost it or can no longer use it.
                if rows is None or isinstance(failure, FeatureNotSupported | InvalidSqlStatementName):
                    self._names.pop(sql, None)
        if failure:
            raise failure

    def _prepare(self, sql: str, statement: _Statement) -> bytes:
        self._named += 1
        # A pooler may offer one connection's names to another, where they must not mean other SQL.
        name = self._names[sql] = b"memsteward_%x_%d" % (crc32(statement.sql), self._named)
        self._libpq.send_prepare(name, statement.sql)
        self._sent.append(_Sent(sql, None))
        return name

    def _encoded(self, values: list[Any]) -> tuple[list[Buffer | None], list[int]]:
        data: list[Buffer | None] = []
        formats = [0] * len(values)
        for place, value in enumerate(values):
            kind = type(value)
            if value is None:
                data.append(None)
            elif kind in _BINARY:
                data.append(_BINARY[kind](value))
                formats[place] = 1
            elif kind in _PLAIN or (kind is str and "\0" not in value):
                data.append(str(value).encode())
            else:
                data.append(self._text(value))
        return data, formats

    def _text(self, value: object) -> bytes:
        return bytes(self._adapters.get_dumper(value, PyFormat.TEXT).dump(value) or b"")

    def _results(self, count: int) -> list[PGresult]:
        if not self._dispatched:
            self.dispatch()
        results = []
        while True:
            while self._libpq.is_busy():
                self._wait(select.POLLIN)
            result = self._libpq.get_result()
            if result is None:
                # It ends each statement's results, and is all that a closed connection has left to give.
                if self._driver.closed:
                    raise psycopg.OperationalError("The connection to PostgreSQL was lost.")
            elif result.status == ExecStatus.PIPELINE_SYNC:
                break
            else:
                results.append(result)
        self._libpq.exit_pipeline_mode()
        if len(results) > count:
            # With no transaction open, the batch's end is its commit, and that can fail too.
            raise error_from_result(results[-1])
        return results

    def _wait(self, events: int) -> None:
        socket = select.poll()
        socket.register(self._libpq.socket, events)
        socket.poll()
        self._libpq.consume_input()


def wire_of(driver: psycopg.Connection[Any]) -> Wire:
    kept = vars(driver)
    wire: Wire = kept.get("memsteward_wire") or kept.setdefault("memsteward_wire", Wire(driver))
    return wire
