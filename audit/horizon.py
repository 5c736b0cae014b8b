"""The id up to which the log is final.

Events commit out of the order of their ids. But a transaction locks the table for writing before it draws an
id, and keeps that lock to its end. So once all who held the lock when the sequence stood at N have ended, no
event up to N can still appear. Writers do nothing for this, and never wait for it.
"""

import time
from typing import NamedTuple

from django.db import connection

from tenancy.citus import on_citus, undecided_commits

PATIENCE_SECONDS = 2.0

_LAST_DRAWN = """SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence('audit_event', 'id')), 0),
    pg_postmaster_start_time()::text"""
_WRITERS = """SELECT virtualtransaction FROM pg_locks
    WHERE relation = 'audit_event'::regclass AND mode = 'RowExclusiveLock'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


class _Mark(NamedTuple):
    last_drawn: int
    writers: set[str]


# By the server's start. Without it, slow transactions that overlap would put sealing off for good.
_unsettled: dict[str, _Mark] = {}


def settled_through() -> int:
    """Call it outside a transaction. 0 if a slow writer leaves nothing new certain."""
    through = _ended_through()
    return 0 if on_citus() and not _workers_have_committed() else through


def _workers_have_committed() -> bool:
    """A transaction can end on the coordinator without a worker hearing of it, and commit there later."""
    undecided, deadline = undecided_commits(), time.monotonic() + PATIENCE_SECONDS
    while undecided and time.monotonic() < deadline:
        time.sleep(0.02)
        undecided &= undecided_commits()
    return not undecided


def _ended_through() -> int:
    with connection.cursor() as cursor:
        cursor.execute(_LAST_DRAWN)
        last_drawn, server = cursor.fetchone()
    mark, deadline = _Mark(last_drawn, _writers()), time.monotonic() + PATIENCE_SECONDS
    writing = mark.writers
    while writing and time.monotonic() < deadline:
        time.sleep(0.02)
        writing = writing & _writers()
    earlier = _unsettled.pop(server, mark)
    if not writing:
        return mark.last_drawn
    if earlier.writers & writing:
        _unsettled[server] = earlier
        return 0
    _unsettled[server] = mark
    return earlier.last_drawn


def _writers() -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(_WRITERS)
        return {name for (name,) in cursor.fetchall()}
