"""Asking the person about memories that may not go together, and acting on their answer."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.principals import changing
from audit import log as audit
from memory.access import access_conflict, access_memory, members_of
from memory.events import MemoryEvent
from memory.lifecycle.forget import bury
from memory.models import Conflict, Memory, Status
from memory.write import chains
from tenancy.actor import Actor
from tenancy.errors import Invalid, Refused


def open_conflict(kind: Conflict.Kind, memories: Sequence[Memory], *, actor: Actor) -> Conflict:
    members = [memory.id for memory in sorted(memories, key=lambda each: (each.stated_at, each.created_at))]
    conflict, created = Conflict.objects.get_or_create(
        kind=kind,
        scope=memories[0].scope,
        members__contains=members,
        members__contained_by=members,
        resolved_at=None,
        defaults={"members": members},
    )
    if created:
        _log(MemoryEvent.CONFLICT_OPENED, conflict, actor, members=members)
    return conflict


def resolve(caller: Caller, conflict_id: UUID, keep: Collection[UUID]) -> Conflict:
    """The members that aren't kept are superseded, merged or forgotten, by its kind. Works while paused."""
    caller.require(Right.WRITE)
    with changing(caller):
        conflict = access_conflict(caller, conflict_id, Right.WRITE)
        if not set(keep) <= set(conflict.members):
            raise Invalid.field("keep", "Name only memories that are part of this conflict.")
        members = members_of(conflict)
        kept = [memory for memory in members if memory.id in keep]
        dropped = [memory for memory in members if memory.id not in keep]
        conflict.resolved_at = timezone.now()
        conflict.save()
        if conflict.kind == Conflict.Kind.FORGET:
            for memory in dropped:
                bury(memory, actor=caller.actor, reason="asked_in_turn")
        else:
            _choose(conflict, kept, dropped, caller.actor)
        _log(MemoryEvent.CONFLICT_RESOLVED, conflict, caller.actor, kept=[memory.id for memory in kept])
    return conflict


def _choose(conflict: Conflict, kept: list[Memory], dropped: list[Memory], actor: Actor) -> None:
    if not kept:
        raise Invalid.field("keep", "Keep at least one. To be rid of all of them, delete them.")
    for memory in kept:
        memory.vouched = True
        if dropped and conflict.kind == Conflict.Kind.CONTRADICTION:
            # Choosing it says that it holds today, so nothing said earlier can overturn it.
            memory.stated_at = max(memory.stated_at, timezone.now())
        memory.save(update_fields=("vouched", "stated_at"))
    link = chains.fold_into if conflict.kind == Conflict.Kind.DUPLICATE else chains.supersede
    for memory in dropped:
        link(memory, kept[-1], actor=actor, reason="resolved")


def restore(caller: Caller, memory_id: UUID) -> Memory:
    """Make a superseded or merged memory active again, beside what took its place. Works while paused."""
    caller.require(Right.WRITE)
    with changing(caller):
        memory = access_memory(caller, memory_id, Right.WRITE)
        if memory.state == Status.ACTIVE:
            return memory
        if memory.state != Status.SUPERSEDED:
            raise Refused("Only a superseded memory can be restored.", code="not_superseded")
        if Memory.objects.active().filter(fingerprint=memory.fingerprint, scope=memory.scope).exists():
            raise Refused("The same words are already remembered.", code="duplicate")
        kind = Conflict.Kind.DUPLICATE if memory.merged_into_id else Conflict.Kind.CONTRADICTION
        Conflict.objects.bulk_create(
            Conflict(kind=kind, scope=memory.scope, members=[memory.id, later.id], resolved_at=timezone.now())
            for later in chains.successors(memory)
        )
        chains.reinstate(memory, actor=caller.actor)
    return memory


def _log(event: MemoryEvent, conflict: Conflict, actor: Actor, **details: audit.Detail) -> None:
    audit.record(
        event, actor=actor, principal=conflict.owner_id, subject=conflict.id, reason=conflict.kind, **details
    )
