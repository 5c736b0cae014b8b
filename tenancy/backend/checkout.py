"""Taking a connection from the pool. The one question that shows it to be alive also says where it leads.

A pooler can lead the same connection to another server, so asking once when it is made would not do.
"""

import select
import time
from collections.abc import Callable
from typing import Any, Protocol

import psycopg
from django.db import OperationalError
from psycopg_pool import ConnectionPool

# It changes with a restart, another server, or a standby's promotion.
_WHICH_SERVER = b"SELECT concat(extract(epoch FROM pg_postmaster_start_time()), pg_is_in_recovery())"
# No failover that loses data is quicker, and hardly a recall is slower.
FRESH_SECONDS = 0.25

Connection = psycopg.Connection[Any]


class Guard(Protocol):
    def trusts(self, server: bytes) -> bool: ...

    def examine(self, server: bytes) -> None:
        """Raises OperationalError unless the server is trusted afterwards."""


guard: Guard | None = None


def check_out(pool: ConnectionPool, take: Callable[[], Connection]) -> Connection:
    """The pool's own check pauses after each dead connection, and so fails requests after an outage."""
    deadline = time.monotonic() + pool.timeout
    # Every connection may be dead, and the first live one may lead to a new server.
    for _ in range(pool.max_size + 2):
        connection, server = take(), None
        try:
            server = _just_seen(connection) or _server_of(connection)
        finally:
            if server is None:
                connection.close()
                pool.putconn(connection)
        if server is None:
            if time.monotonic() > deadline:
                break
        elif guard is None or guard.trusts(server):
            return connection
        else:
            pool.putconn(connection)
            guard.examine(server)
    raise psycopg.OperationalError("No connection to PostgreSQL works.")


def confirm(connection: Connection) -> None:
    """Call it in a transaction, which stays on one server. A pooler may hold a request through a failover."""
    if guard and time.monotonic() > vars(connection).get("memsteward_fresh_until", 0):
        server = _server_of(connection)
        if server is None or not guard.trusts(server):
            vars(connection)["memsteward_fresh_until"] = 0
            raise OperationalError("The connection no longer leads to the same server.")


def _just_seen(connection: Connection) -> bytes | None:
    """A busy process needn't ask each time. An idle connection has something to read only if it was ended."""
    if connection.closed or time.monotonic() > vars(connection).get("memsteward_fresh_until", 0):
        return None
    socket = select.poll()
    socket.register(connection.pgconn.socket, select.POLLIN)
    return None if socket.poll(0) else vars(connection).get("memsteward_server")


def _server_of(connection: Connection) -> bytes | None:
    try:
        result = connection.pgconn.exec_(_WHICH_SERVER)
    except psycopg.OperationalError:
        return None
    server = result.get_value(0, 0) if result.status == psycopg.pq.ExecStatus.TUPLES_OK else None
    vars(connection).update(memsteward_server=server, memsteward_fresh_until=time.monotonic() + FRESH_SECONDS)
    return server
