"""Undoing an import: what only it backs goes, what it replaced comes back, and the file can come again."""

import time
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max
from django.utils import timezone

from accounts.callers import Caller
from accounts.principals import locked_profile
from accounts.spares import keep_spare
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.access import access_import
from memory.jobs.queue import JobKind, Unfinished, enqueue
from memory.lifecycle.conversations import drop_wordings
from memory.lifecycle.files import remove_stale_exports, withdraw_exports
from memory.lifecycle.retention.preserve import preserve_held
from memory.models import Evidence, Import, ImportedPrint, Job, Memory, Proposal, Status
from memory.transfer.endings import ImportEvent, Stop, stop
from memory.transfer.imports import require_importer
from memory.transfer.removal import (
    backed_only_by,
    brought_by,
    drop_proposals,
    proposed_only_by,
    take_out,
    touched_by,
)
from tenancy.actor import Actor
from tenancy.scope import owner_scope

REASON = "import_undone"
LOT = 100
ROWS = 2_000
SHIFT_SECONDS = 2.0


class Plan(NamedTuple):
    """What an undo would do now."""

    memories: int
    proposals: int
    # Memories that have another source too, and lose only the import's quotes.
    staying: int
    restored: int
    sample: list[Memory]


def plan_undo(caller: Caller, import_id: UUID) -> Plan:
    with owner_scope(caller.principal_id):
        access_import(caller, import_id)
        alone = backed_only_by(import_id)
        links = dict(alone.values_list("id", "superseded_by"))
        behind = Memory.objects.filter(superseded_by__in=list(links), state=Status.SUPERSEDED)
        return Plan(
            memories=len(links),
            proposals=proposed_only_by(import_id).count(),
            staying=touched_by(import_id).count() - len(links),
            restored=sum(
                key not in links and _ends_within(successor, links)
                for key, successor in behind.values_list("id", "superseded_by")
            ),
            sample=list(alone.order_by("state", "-stated_at")[:8]),
        )


def _ends_within(link: UUID | None, links: dict[UUID, UUID | None]) -> bool:
    for _ in links:
        if link is None or link not in links:
            break
        link = links[link]
    return link is None


def undo_import(caller: Caller, import_id: UUID) -> Import:
    """Works while paused. An import that is still running is cancelled first."""
    require_importer(caller)
    with owner_scope(caller.principal_id):
        locked_profile()
        imported = access_import(caller, import_id)
        begin_undo(imported, actor=caller.actor)
    return imported


def begin_undo(imported: Import, *, actor: Actor) -> None:
    """Hold the owner's lock."""
    if imported.undo_asked_at is not None:
        return
    if imported.is_open:
        stop(imported, Stop.CANCELLED, actor=actor)
    imported.undo_asked_at = timezone.now()
    imported.save(update_fields=["undo_asked_at"])
    audit.record(ImportEvent.UNDO_ASKED, actor=actor, principal=imported.owner_id, subject=imported.id)
    keep_spare()
    ledger.record(
        Kind.IMPORT_UNDONE,
        organisation=actor.organisation_id,
        principal=imported.owner_id,
        subject=imported.id,
    )
    enqueue(
        JobKind.UNDO_IMPORT,
        imported.id,
        organisation_id=actor.organisation_id,
        principal_id=imported.owner_id,
    )


def continue_undo(job: Job) -> None:
    deadline = time.monotonic() + SHIFT_SECONDS
    while True:
        with owner_scope(job.principal_id):
            if locked_profile() is None or not undo_lot(job.subject_id, Actor.system(job.organisation_id)):
                return
        if time.monotonic() >= deadline:
            raise Unfinished


def undo_lot(import_id: UUID, actor: Actor) -> bool:
    """Hold the owner's lock. False once nothing is left."""
    imported = Import.objects.filter(id=import_id, undo_asked_at__isnull=False, undone_at=None).first()
    if imported is None:
        return False
    if memories := list(backed_only_by(import_id)[:LOT]):
        take_out(import_id, memories, actor=actor, reason=REASON)
    elif memories := list(touched_by(import_id)[:LOT]):
        _withdraw_evidence(import_id, memories, actor)
    elif ids := list(proposed_only_by(import_id).values_list("id", flat=True)[:ROWS]):
        drop_proposals(ids, actor)
    elif ids := list(imported.prints.values_list("id", flat=True)[:ROWS]):
        ImportedPrint.objects.filter(id__in=ids).delete()
    else:
        # A hidden memory keeps its quotes until the purge, which may have to preserve them for a hold.
        shared = brought_by(import_id).filter(proposal__isnull=False)
        preserve_held(Proposal.stored.filter(id__in=shared.values("proposal")), actor.organisation_id)
        shared.delete()
        withdraw_exports()
        remove_stale_exports()
        imported.undone_at = timezone.now()
        imported.save(update_fields=["undone_at"])
        audit.record(ImportEvent.UNDONE, actor=actor, principal=imported.owner_id, subject=import_id)
        return False
    return True


def _withdraw_evidence(import_id: UUID, memories: list[Memory], actor: Actor) -> None:
    ids, brought = [memory.id for memory in memories], brought_by(import_id)
    other = Evidence.objects.exclude(import_id=import_id)
    preserve_held(Memory.objects.filter(id__in=ids), actor.organisation_id)
    for memory in memories:
        drop_wordings(memory, brought, other)
        if brought.filter(memory=memory, occurred_at=memory.stated_at).exists():
            last_said = other.filter(memory=memory).aggregate(at=Max("occurred_at"))["at"]
            Memory.objects.filter(id=memory.id).update(stated_at=last_said)
    brought.filter(memory__in=ids).delete()
