"""Going back to an earlier version. It is an edit like any other: judged by the gate, and a new version."""

from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.principals import changing
from memory.access import versions_of
from memory.write.candidates import Outcome
from memory.write.explicit import MemoryChange, edit
from tenancy.errors import NotFound


def revert(caller: Caller, memory_id: UUID, number: int, *, version: int | None = None) -> Outcome:
    """An expiry that has since passed is not brought back, as it would take the memory out of use at once."""
    caller.require(Right.WRITE)
    with changing(caller):
        then = versions_of(caller, memory_id).filter(number=number).first()
        if then is None:
            raise NotFound
        change = MemoryChange(text=then.text, type=then.type, scope=then.scope, pinned=then.pinned)
        if then.expires_at is None or then.expires_at > timezone.now():
            change["expires_at"] = then.expires_at
        return edit(caller, memory_id, change, version=version)
