"""Forgetting a selection, in lots, so that the owner's lock is never held for long."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from accounts.callers import Caller, Right
from accounts.principals import changing
from audit import log as audit
from memory.access import visible_memories
from memory.lifecycle.forget import LOT, bury_all

# The reason on each memory's own event.
SELECTED = "selected"


class SelectionEvent(StrEnum):
    FORGOTTEN = "selection.forgotten"


def forget_lot(caller: Caller, ids: Sequence[UUID]) -> Sequence[UUID]:
    """Forget the first lot and return the rest. Ids that are gone, or someone else's, are passed over."""
    caller.require(Right.WRITE)
    with changing(caller) as profile:
        memories = list(visible_memories(caller, Right.WRITE).filter(id__in=ids[:LOT]))
        bury_all(memories, actor=caller.actor, reason=SELECTED)
        if memories:
            audit.record(
                SelectionEvent.FORGOTTEN, actor=caller.actor, principal=profile.id, count=len(memories)
            )
    return ids[LOT:]
