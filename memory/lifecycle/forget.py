"""Forgetting: hide at once, leave a tombstone, and let a worker remove the rows."""

from collections.abc import Iterable
from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.models import Profile
from accounts.principals import changing, locked_profile
from audit import log as audit
from memory.access import access_memory
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue
from memory.models import ForgottenPrint, Job, Memory, Proposal, Tombstone
from memory.write.chains import unlink
from memory.write.fingerprints import fingerprint
from tenancy.actor import Actor
from tenancy.scope import owner_scope


def forget(caller: Caller, memory_id: UUID) -> Tombstone:
    """Works while paused."""
    caller.require(Right.FORGET)
    with changing(caller):
        return bury(access_memory(caller, memory_id, Right.FORGET), actor=caller.actor)


def bury(memory: Memory, *, actor: Actor, reason: str = "") -> Tombstone:
    """The one deletion path. The caller holds the owner's lock."""
    profile = Profile.objects.get()
    wordings = {
        *(
            fingerprint(profile, quote)
            for quote in memory.evidence.exclude(quote="").values_list("quote", flat=True)
        ),
        *map(bytes, memory.versions.values_list("fingerprint", flat=True)),
        *map(bytes, memory.evidence.values_list("fingerprint", flat=True)),
    }
    for copy in Memory.objects.filter(merged_into=memory):
        bury(copy, actor=actor, reason=reason)
    unlink(memory)
    tombstone = _mark(memory.id, wordings)
    Memory.objects.filter(id=memory.id).update(forgotten_at=tombstone.created_at)
    # A proposal would go on showing the text in the inbox.
    (
        Proposal.stored.filter(fingerprint__in=wordings, scope=memory.scope)
        | Proposal.stored.filter(edits=memory)
    ).delete()
    audit.record(
        MemoryEvent.FORGOTTEN,
        actor=actor,
        principal=memory.owner_id,
        subject=memory.id,
        reason=reason,
        tombstone=tombstone.id,
    )
    enqueue(JobKind.PURGE, tombstone.id, organisation_id=actor.organisation_id, principal_id=memory.owner_id)
    return tombstone


def bury_proposal(proposal: Proposal) -> None:
    """A proposal has no other copies, so it needs no worker."""
    _mark(proposal.id, [proposal.fingerprint], purged=True)
    proposal.delete()


def _mark(subject_id: UUID, fingerprints: Iterable[bytes | memoryview], *, purged: bool = False) -> Tombstone:
    tombstone = Tombstone.objects.create(subject_id=subject_id, purged_at=timezone.now() if purged else None)
    ForgottenPrint.objects.bulk_create(
        ForgottenPrint(tombstone=tombstone, fingerprint=mark) for mark in fingerprints
    )
    return tombstone


def purge(job: Job) -> None:
    """The database cascades from the memory's row to its versions and quotes."""
    with owner_scope(job.principal_id):
        locked_profile()
        tombstone = Tombstone.objects.filter(id=job.subject_id, purged_at=None).first()
        if tombstone is None:
            return
        Memory.stored.filter(id=tombstone.subject_id).delete()
        tombstone.purged_at = timezone.now()
        tombstone.save()
        audit.record(
            MemoryEvent.PURGED,
            actor=Actor.system(job.organisation_id),
            principal=job.principal_id,
            subject=tombstone.subject_id,
            tombstone=tombstone.id,
        )
