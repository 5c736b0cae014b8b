"""Updates and deletions, with what mem0's have beyond ours: metadata, chains and filters."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from accounts.callers import Caller, Right
from accounts.principals import changing, locked_profile
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.access import access_memory, visible_memories, visible_proposals, visible_turns
from memory.events import MemoryEvent
from memory.lifecycle.forget import bury_all, bury_proposal
from memory.lifecycle.forget_many import SELECTED, forget_lot
from memory.lifecycle.retention.preserve import preserve
from memory.mem0.finding import metadata_rows
from memory.models import Memory, Metadata, Proposal, Turn
from memory.models.metadata import LABELS
from memory.write.candidates import Outcome
from memory.write.chains import predecessors
from memory.write.explicit import MemoryChange, edit
from memory.write.extraction import abandon_turns
from memory.write.metadata import check_metadata
from memory.write.versions import save_version
from tenancy.scope import owner_scope


def update(caller: Caller, memory_id: UUID, change: MemoryChange, data: dict[str, Any] | None) -> Outcome:
    """New metadata replaces the old. If a new text is refused or has to wait, so does the metadata."""
    caller.require(Right.WRITE)
    if data:
        check_metadata(caller, data)
    with changing(caller):
        version = access_memory(caller, memory_id, Right.WRITE).version
        outcome = edit(caller, memory_id, change)
        if data is not None and outcome.proposal is not None:
            Metadata.objects.create(proposal=outcome.proposal, data=data)
        elif data is not None and outcome.memory is not None:
            _replace_metadata(caller, outcome.memory, data, versioned=outcome.memory.version > version)
    return outcome


def _replace_metadata(caller: Caller, memory: Memory, data: dict[str, Any], *, versioned: bool) -> None:
    rows = metadata_rows([memory.id])
    preserve({memory.id, *rows.values_list("memory", flat=True)}, caller.organisation_id)
    rows.filter(**dict.fromkeys(LABELS)).delete()
    rows.update(data=None)
    if data:
        Metadata.objects.create(memory=memory, data=data)
    if not versioned:
        save_version(memory, caller.actor)
    audit.record(
        MemoryEvent.EDITED,
        actor=caller.actor,
        principal=memory.owner_id,
        subject=memory.id,
        version=memory.version,
        fields=["metadata"],
    )


def forget_with_predecessors(caller: Caller, memory_id: UUID) -> int:
    """Says how many older memories went with it."""
    caller.require(Right.WRITE)
    with changing(caller):
        memory = access_memory(caller, memory_id, Right.WRITE)
        older = predecessors(memory)
        bury_all([memory, *older], actor=caller.actor)
    return len(older)


def forget_each(caller: Caller, ids: Sequence[UUID]) -> None:
    while ids:
        ids = forget_lot(caller, ids)


def forget_matching(caller: Caller, where: Callable[[type[Model]], Q | None]) -> int:
    """Unread turns and proposals go too, or an add from a moment ago would outlive the deletion."""
    caller.require(Right.WRITE)
    with owner_scope(caller.principal_id):
        if locked_profile() is None:
            return 0
        _drop_unread(caller, visible_turns(caller).filter(where(Turn) or Q()))
        for proposal in visible_proposals(caller).filter(where(Proposal) or Q()):
            proposal_id = proposal.id
            bury_proposal(proposal, actor=caller.actor)
            audit.record(
                MemoryEvent.REJECTED, actor=caller.actor, principal=caller.principal_id, subject=proposal_id
            )
        memories = visible_memories(caller, Right.WRITE).filter(where(Memory) or Q())
        ids = list(memories.values_list("id", flat=True))
    forget_each(caller, ids)
    return len(ids)


def _drop_unread(caller: Caller, turns: QuerySet[Turn]) -> None:
    # By id, because abandoning a turn removes the metadata by which it was chosen.
    ids = list(turns.filter(user_messages__isnull=False).values_list("id", flat=True))
    abandon_turns(Turn.objects.filter(id__in=ids), Turn.Status.SKIPPED, actor=caller.actor, reason=SELECTED)
    for turn_id in ids:
        ledger.record(
            Kind.TURN_DROPPED,
            organisation=caller.organisation_id,
            principal=caller.principal_id,
            subject=turn_id,
        )
