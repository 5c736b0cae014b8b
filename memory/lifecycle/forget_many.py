"""Forgetting a selection, in lots, so that the owner's lock is never held for long."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from accounts.callers import Caller, Right
from accounts.principals import changing
from audit import log as audit
from memory.access import visible_memories
from memory.lifecycle.forget import bury

# Small, because each purge job holds a worker while it waits for that lock.
LOT = 25
# The reason on each memory's own event.
SELECTED = "selected"


class SelectionEvent(StrEnum):
    FORGOTTEN = "selection.forgotten"


def forget_lot(caller: Caller, ids: Sequence[UUID]) -> Sequence[UUID]:
    """Forget the first lot and return the rest. Ids that are gone, or someone else's, are passed over."""
    caller.require(Right.WRITE)
    with changing(caller) as profile:
        # Merged copies go first, or their memory would take them along and they would be buried twice.
        memories = list(
            visible_memories(caller, Right.WRITE).filter(id__in=ids[:LOT]).order_by("merged_into")
        )
        for memory in memories:
            bury(memory, actor=caller.actor, reason=SELECTED)
        if memories:
            audit.record(
                SelectionEvent.FORGOTTEN, actor=caller.actor, principal=profile.id, count=len(memories)
            )
    return ids[LOT:]
