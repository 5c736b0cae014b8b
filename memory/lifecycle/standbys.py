"""Following a finished erasure to the standbys, so that its receipt can say how many still lack it."""

from django.db import connection

from memory.models import Erasure


def _positions() -> list[int]:
    """How far each known standby has replayed. One that is away, or doesn't say, is at 0."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT coalesce(replayed - '0/0', 0)::bigint FROM standby_positions() AS replayed")
        return [position for (position,) in cursor.fetchall()]


def _own_position() -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT (pg_current_wal_lsn() - '0/0')::bigint")
        return int(cursor.fetchone()[0])


def await_standbys(erasure: Erasure) -> None:
    """In the transaction that ends it, which no standby can have yet. The caller saves."""
    erasure.lagging_standbys, erasure.wal_position = len(_positions()), None


def confirm_erasures() -> None:
    """Once every standby has confirmed an erasure, its receipt stays as it is."""
    waiting = list(Erasure.objects.filter(lagging_standbys__gt=0))
    if not waiting:
        return
    # Read after the rows, so it lies past their commits.
    now, standbys = _own_position(), _positions()
    for erasure in waiting:
        # A backup that was restored on another server brings positions that this log may never reach.
        needed = min(erasure.wal_position or now, now)
        lagging = sum(position < needed for position in standbys)
        if (lagging, needed) != (erasure.lagging_standbys, erasure.wal_position):
            # Not if it has just gone from retained to done, and so awaits a later commit.
            same = Erasure.objects.filter(
                principal_id=erasure.principal_id, id=erasure.id, status=erasure.status
            )
            same.update(lagging_standbys=lagging, wal_position=needed)
