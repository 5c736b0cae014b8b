"""Forgetting: hide at once, leave a tombstone, and let a worker remove the rows."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.models import Profile
from accounts.principals import changing, locked_profile
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.access import access_memory
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.files import remove_stale_exports, withdraw_exports
from memory.lifecycle.quotes import redact_survivors
from memory.lifecycle.tombstones import leave_tombstone, marks_of_quote, marks_of_text
from memory.models import Evidence, Job, Memory, Proposal, Source, Tombstone
from memory.webhooks.outbox import announce_memory
from memory.write.chains import unlink
from tenancy.actor import Actor
from tenancy.scope import owner_scope


def forget(caller: Caller, memory_id: UUID) -> Tombstone:
    """Works while paused."""
    caller.require(Right.FORGET)
    with changing(caller):
        return bury(access_memory(caller, memory_id, Right.FORGET), actor=caller.actor)


def bury(memory: Memory, *, actor: Actor, reason: str = "") -> Tombstone:
    """The one deletion path. The caller holds the owner's lock."""
    # A legal hold takes its copy here, while the memory, its versions and its quotes are whole.
    texts = {memory.text, *memory.versions.values_list("text", flat=True)}
    marks = _marks(texts, memory.evidence.all(), memory.source)
    for copy in Memory.objects.filter(merged_into=memory):
        bury(copy, actor=actor, reason=reason)
    unlink(memory)
    tombstone = leave_tombstone(memory.id, marks)
    Memory.objects.filter(id=memory.id).update(forgotten_at=tombstone.created_at)
    _drop_proposals(memory, marks)
    redact_survivors(texts, memory.evidence.all())
    audit.record(
        MemoryEvent.FORGOTTEN,
        actor=actor,
        principal=memory.owner_id,
        subject=memory.id,
        reason=reason,
        tombstone=tombstone.id,
    )
    record_deletion(Kind.MEMORY_DELETED, tombstone, marks, actor)
    announce_memory(memory.id, organisation_id=actor.organisation_id, principal_id=memory.owner_id)
    book_purge(tombstone, actor)
    return tombstone


def bury_proposal(proposal: Proposal, *, actor: Actor) -> Tombstone:
    evidence = proposal.evidence.all()
    marks = _marks([proposal.text], evidence, proposal.source)
    tombstone = leave_tombstone(proposal.id, marks)
    record_deletion(Kind.PROPOSAL_DELETED, tombstone, marks, actor)
    redact_survivors([proposal.text], evidence)
    proposal.delete()
    book_purge(tombstone, actor)
    return tombstone


def _marks(texts: Iterable[str], evidence: QuerySet[Evidence], source: str) -> set[bytes]:
    profile, by_model = Profile.objects.get(), source != Source.USER_EXPLICIT
    marks = {mark for text in texts for mark in marks_of_text(profile, text, by_model=by_model)}
    for wording, quote in evidence.values_list("fingerprint", "quote"):
        marks |= {bytes(wording), *marks_of_quote(profile, quote)}
    return marks


def _drop_proposals(memory: Memory, marks: set[bytes]) -> None:
    """A proposal would go on showing the text in the inbox."""
    profile = Profile.objects.get()
    waiting = Proposal.stored.filter(scope=memory.scope).values_list("id", "text")
    alike = [key for key, text in waiting if marks & marks_of_text(profile, text)]
    Proposal.stored.filter(Q(id__in=alike) | Q(edits=memory)).delete()


def record_deletion(kind: Kind, tombstone: Tombstone, marks: Iterable[bytes], actor: Actor) -> None:
    """In the ledger, so that a restore can't undo it."""
    ledger.record(
        kind,
        organisation=actor.organisation_id,
        principal=tombstone.owner_id,
        subject=tombstone.subject_id,
        marks=sorted(marks),
    )


def book_purge(tombstone: Tombstone, actor: Actor) -> None:
    withdraw_exports()
    enqueue(
        JobKind.PURGE, tombstone.id, organisation_id=actor.organisation_id, principal_id=tombstone.owner_id
    )


def purge(job: Job) -> None:
    """The database cascades from the memory's row to its versions and quotes."""
    with owner_scope(job.principal_id):
        if locked_profile() is None:
            # An erasure has taken over.
            return
        tombstone = Tombstone.objects.filter(id=job.subject_id, purged_at=None).first()
        if tombstone is None:
            return
        Memory.stored.filter(id=tombstone.subject_id).delete()
        remove_stale_exports()
        tombstone.purged_at = timezone.now()
        tombstone.save()
        audit.record(
            MemoryEvent.PURGED,
            actor=Actor.system(job.organisation_id),
            principal=job.principal_id,
            subject=tombstone.subject_id,
            tombstone=tombstone.id,
        )
