"""The statements that finish a recall: fetching what was chosen, and recording that it was given out."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.utils import timezone

from memory.models import Memory
from memory.models.memories import SEARCH_FIELDS
from tenancy.scope import current_owner
from tenancy.statements import Columns, run

_MEMORY = Columns(Memory, "m", without=set(SEARCH_FIELDS) - {"last_used_on"})
_SERVED = f"""
    SELECT memory.* FROM unnest(%(ids)s::uuid[]) AS served (id), LATERAL (
        SELECT {_MEMORY}, ARRAY(
            SELECT turn_id FROM memory_evidence e
            WHERE e.owner_id = %(owner)s AND e.memory_id = m.id AND turn_id IS NOT NULL ORDER BY occurred_at)
        FROM memory_memory m
        WHERE m.owner_id = %(owner)s AND m.id = served.id AND state = 'active' AND forgotten_at IS NULL
        LIMIT 1
    ) AS memory"""  # noqa: S608
_USED = """
    UPDATE memory_memory SET last_used_on = %(today)s
    WHERE owner_id = %(owner)s AND id = ANY (ARRAY(
        SELECT id FROM memory_memory WHERE owner_id = %(owner)s AND id = ANY (%(ids)s::uuid[])
        FOR NO KEY UPDATE SKIP LOCKED))"""


def fetch_served(versions: Mapping[UUID, int]) -> dict[UUID, Memory]:
    """Those that are still active and at the version given, each with its `turn_ids`."""
    memories = {}
    for row in run(_SERVED, {"owner": current_owner(), "ids": list(versions)}) if versions else ():
        memory = _MEMORY.build(row)
        memory.turn_ids = row[-1]  # type: ignore[attr-defined]
        if memory.version == versions[memory.id]:
            memories[memory.id] = memory
    return memories


def mark_used(memories: Sequence[Memory]) -> None:
    """At most one write a day for a memory. A row that a write holds is skipped, so recall never waits."""
    today = timezone.now().date()
    if ids := [each.id for each in memories if each.last_used_on is None or each.last_used_on < today]:
        run(_USED, {"owner": current_owner(), "today": today, "ids": ids})
