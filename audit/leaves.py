"""What a checkpoint keeps of its events: a hash of each, and a summary for search."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import product
from uuid import UUID

from django.db import connection

from audit.models import Checkpoint

PAGE = 5_000
LEAF = struct.Struct(">q32s")

# Every column but the id, so that an event which moved is still recognised. No setting changes this text.
_CONTENT = """row(extract(epoch FROM occurred_at), organisation_id, principal_id, action, actor_kind,
    actor_id, subject_id, reason, details)::text"""
_RANGE = "FROM audit_event WHERE organisation_id = %s AND id > %s AND id <= %s ORDER BY id LIMIT %s"
_SUMMARY = """floor(least(greatest(extract(epoch FROM occurred_at), 0), 1e12))::bigint,
    coalesce(actor_id::text, actor_kind), action, reason"""


def term(actor: str, action: str, reason: str) -> int:
    """Stands for one search, where a blank means any. A collision only costs a needless read."""
    return zlib.crc32(f"{actor} {action} {reason}".encode()) - 2**31


def hashes(organisation_id: UUID, after: int, through: int) -> Iterator[tuple[int, bytes]]:
    """Of the events as they are now, in order of id."""
    while rows := _read(_CONTENT, organisation_id, after, through, PAGE):
        yield from ((key, sha256(content.encode()).digest()) for key, content in rows)
        after = rows[-1][0]


def gather(organisation_id: UUID, after: int, through: int, size: int) -> Checkpoint:
    """The next events as a checkpoint that has yet to be numbered and signed. It may have none."""
    rows = _read(f"{_CONTENT}, {_SUMMARY}", organisation_id, after, through, size) if size else []
    times = [row[2] for row in rows]
    return Checkpoint(
        organisation_id=organisation_id,
        after=after,
        through=rows[-1][0] if rows else after,
        leaves=b"".join(LEAF.pack(row[0], sha256(row[1].encode()).digest()) for row in rows),
        earliest=min(times, default=0),
        latest=max(times, default=0),
        terms=_terms({row[3:] for row in rows}),
    )


def digests(checkpoint: Checkpoint) -> dict[str, object]:
    """The part of a statement that binds the row's other columns."""
    summary = f"{checkpoint.earliest} {checkpoint.latest} {checkpoint.terms}"
    return {
        "number": checkpoint.number,
        "after": checkpoint.after,
        "through": checkpoint.through,
        "events_sha256": sha256(checkpoint.leaves).hexdigest(),
        "summary_sha256": sha256(summary.encode()).hexdigest(),
    }


def _terms(kinds: Iterable[tuple[str, ...]]) -> list[int]:
    return sorted({term(*asked) for kind in kinds for asked in product(*((part, "") for part in kind))})


def _read(columns: str, organisation_id: UUID, after: int, through: int, size: int) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, {columns} {_RANGE}", [organisation_id, after, through, size])
        return list(cursor.fetchall())
