"""Turning a chosen row into a memory, and recording the day on which it was given out."""

from collections.abc import Iterable

from django.utils import timezone

from memory.models import Memory
from memory.models.memories import SEARCH_FIELDS
from tenancy.scope import current_owner
from tenancy.statements import Columns, run, uuids
from tenancy.wire import Row

# No answer shows these, and each would be read for the whole shortlist.
_UNSHOWN = {"owner_id", "fingerprint", "vouched", "channel", "superseded_at", "attribute", "curated_at"}
MEMORY = Columns(Memory, "m", without=(set(SEARCH_FIELDS) | _UNSHOWN) - {"line_tokens", "last_used_on"})
# The start of a select list on `memory_memory m`, whose rows the functions here take.
SERVED_COLUMNS = f"""{MEMORY}, ARRAY(
    SELECT turn_id FROM memory_evidence e
    WHERE e.owner_id = %(owner)s AND e.memory_id = m.id AND turn_id IS NOT NULL ORDER BY occurred_at)"""  # noqa: S608
_ID, _LAST_USE = MEMORY.place_of("id"), MEMORY.place_of("last_used_on")
_USED = """
    UPDATE memory_memory SET last_used_on = %(today)s
    WHERE owner_id = %(owner)s AND id = ANY (ARRAY(
        SELECT id FROM memory_memory WHERE owner_id = %(owner)s AND id = ANY (%(ids)s::uuid[])
        FOR NO KEY UPDATE SKIP LOCKED))"""


def memory_of(row: Row) -> Memory:
    """With its `turn_ids`."""
    memory = MEMORY.build(row)
    memory.owner_id = current_owner()
    memory.turn_ids = row[len(MEMORY)]  # type: ignore[attr-defined]
    return memory


def mark_used(rows: Iterable[Row]) -> None:
    """At most one write a day for a memory. A row that a write holds is skipped, so recall never waits."""
    today = timezone.now().date()
    if ids := [row[_ID] for row in rows if row[_LAST_USE] is None or row[_LAST_USE] < today]:
        run(_USED, {"owner": current_owner(), "today": today, "ids": uuids(ids)})
