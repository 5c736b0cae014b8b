"""Forgetting: hide at once, leave a tombstone, and let a worker remove the rows."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.models import Profile
from accounts.principals import changing, locked_profile
from accounts.spares import keep_spare
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.access import access_memory
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.case_files import remove_ended_files, withdraw_case_exports
from memory.lifecycle.files import remove_stale_exports, withdraw_exports
from memory.lifecycle.quotes import redact_survivors
from memory.lifecycle.retention.preserve import preserve, preserve_held
from memory.lifecycle.stores import CASE_EXPORTS
from memory.lifecycle.tombstones import leave_tombstone, leave_tombstones, marks_of_quote, marks_of_text
from memory.models import Evidence, Job, Memory, Proposal, Source, Tombstone, Version
from memory.webhooks.outbox import announce_memories
from memory.write.chains import unlink_all
from tenancy.actor import Actor
from tenancy.scope import owner_scope

# As many as go under one hold of the owner's lock.
LOT = 250

# A piece of evidence: the fingerprint of its wording, and its quote.
Said: TypeAlias = tuple[bytes | memoryview, str]


def forget(caller: Caller, memory_id: UUID) -> Tombstone:
    """Works while paused."""
    caller.require(Right.FORGET)
    with changing(caller):
        return bury(access_memory(caller, memory_id, Right.FORGET), actor=caller.actor)


def bury(memory: Memory, *, actor: Actor, reason: str = "") -> Tombstone:
    return bury_all([memory], actor=actor, reason=reason)[0]


def bury_all(
    chosen: Sequence[Memory], *, actor: Actor, reason: str = "", may_return: bool = False
) -> list[Tombstone]:
    """The one deletion path, for a lot of one owner's memories. The caller holds the owner's lock.

    `may_return` takes back a write and says nothing against its fact, so the tombstones keep no fingerprints.
    """
    if not chosen:
        return []
    memories = _with_merged_copies(_wholes(chosen))
    ids = [memory.id for memory in memories]
    preserve(ids, actor.organisation_id)
    evidence = Evidence.objects.filter(memory__in=ids)
    texts = {memory.id: {memory.text} for memory in memories}
    # Marks stop what is inferred from coming back, and nothing in a persona's files is inferred.
    for memory_id, text in Version.objects.filter(memory__in=ids, memory__file=None).values_list(
        "memory", "text"
    ):
        texts[memory_id].add(text)
    said: dict[UUID, list[Said]] = {memory_id: [] for memory_id in ids}
    for memory_id, wording, quote in evidence.values_list("memory", "fingerprint", "quote"):
        said[memory_id].append((wording, quote))
    profile = Profile.objects.get()
    marks = {
        each.id: set() if may_return else _marks(profile, texts[each.id], said[each.id], each.source)
        for each in memories
    }

    unlink_all(ids)
    tombstones = leave_tombstones(marks)
    # Recall gave out a file's sections under ids of their own, so those are announced too.
    gone = [*ids, *Memory.objects.filter(part_of__in=ids).values_list("id", flat=True)]
    Memory.objects.filter(id__in=gone).update(forgotten_at=tombstones[0].created_at)
    _drop_proposals(profile, memories, marks, actor)
    if not may_return:
        redact_survivors(set().union(*texts.values()), evidence, actor.organisation_id)
    for tombstone in tombstones:
        memory_id = tombstone.subject_id
        audit.record(
            MemoryEvent.FORGOTTEN,
            actor=actor,
            principal=profile.id,
            subject=memory_id,
            reason=reason,
            tombstone=tombstone.id,
        )
        record_deletion(Kind.MEMORY_DELETED, tombstone, marks[memory_id], actor)
    announce_memories(gone, organisation_id=actor.organisation_id, principal_id=profile.id)
    book_purge(tombstones[0], actor)
    return tombstones


def _wholes(memories: Sequence[Memory]) -> list[Memory]:
    """A section of a persona's file is also in the file's text and history, so the whole file goes."""
    files = Memory.objects.filter(id__in={memory.part_of_id for memory in memories if memory.part_of_id})
    return [*(memory for memory in memories if memory.part_of_id is None), *files]


def _with_merged_copies(memories: Sequence[Memory]) -> list[Memory]:
    found = {memory.id: memory for memory in memories}
    reached = list(found)
    while reached:
        copies = Memory.objects.filter(merged_into__in=reached).exclude(id__in=list(found))
        found |= {copy.id: copy for copy in copies}
        reached = [copy.id for copy in copies]
    return list(found.values())


def bury_proposal(proposal: Proposal, *, actor: Actor) -> Tombstone:
    preserve_held(Proposal.stored.filter(id=proposal.id), actor.organisation_id)
    evidence = proposal.evidence.all()
    said = evidence.values_list("fingerprint", "quote")
    marks = _marks(Profile.objects.get(), [proposal.text], said, proposal.source)
    tombstone = leave_tombstone(proposal.id, marks)
    record_deletion(Kind.PROPOSAL_DELETED, tombstone, marks, actor)
    redact_survivors([proposal.text], evidence, actor.organisation_id)
    proposal.delete()
    book_purge(tombstone, actor)
    return tombstone


def _marks(profile: Profile, texts: Iterable[str], said: Iterable[Said], source: str) -> set[bytes]:
    by_model = source != Source.USER_EXPLICIT
    marks = {mark for text in texts for mark in marks_of_text(profile, text, by_model=by_model)}
    for wording, quote in said:
        marks |= {bytes(wording), *marks_of_quote(profile, quote)}
    return marks


def _drop_proposals(
    profile: Profile, memories: list[Memory], marks: dict[UUID, set[bytes]], actor: Actor
) -> None:
    """A proposal would go on showing the text in the inbox."""
    gone = {(memory.scope, mark) for memory in memories for mark in marks[memory.id]}
    alike = [
        key
        for key, scope, text in Proposal.stored.values_list("id", "scope", "text")
        if any((scope, mark) in gone for mark in marks_of_text(profile, text))
    ]
    dropped = Proposal.stored.filter(Q(id__in=alike) | Q(edits__in=list(marks)))
    preserve_held(dropped, actor.organisation_id)
    dropped.delete()


def record_deletion(kind: Kind, tombstone: Tombstone, marks: Iterable[bytes], actor: Actor) -> None:
    """In the ledger, so that a restore can't undo it."""
    keep_spare()
    ledger.record(
        kind,
        organisation=actor.organisation_id,
        principal=tombstone.owner_id,
        subject=tombstone.subject_id,
        marks=sorted(marks),
    )


def book_purge(tombstone: Tombstone, actor: Actor) -> None:
    withdraw_exports()
    withdraw_case_exports(actor.organisation_id)
    enqueue(
        JobKind.PURGE, tombstone.id, organisation_id=actor.organisation_id, principal_id=tombstone.owner_id
    )


def purge(job: Job) -> None:
    """Carry through every tombstone that the owner has waiting, so one job serves a whole lot."""
    while _purge_lot(job):
        pass


def _purge_lot(job: Job) -> bool:
    """The database cascades from a memory's row to its versions and quotes."""
    with owner_scope(job.principal_id):
        if locked_profile() is None:
            # An erasure has taken over.
            return False
        waiting = dict(Tombstone.objects.filter(purged_at=None).values_list("id", "subject_id")[:LOT])
        hidden = Memory.stored.filter(id__in=list(waiting.values()))
        # The cascade takes merged copies along, even those of a later lot.
        merged = Memory.stored.filter(merged_into__isnull=False, forgotten_at__isnull=False)
        preserve_held(hidden | merged, job.organisation_id)
        hidden.delete()
        remove_stale_exports()
        remove_ended_files(CASE_EXPORTS.rows(job.principal_id))
        Tombstone.objects.filter(id__in=list(waiting)).update(purged_at=timezone.now())
        for tombstone_id, subject_id in waiting.items():
            audit.record(
                MemoryEvent.PURGED,
                actor=Actor.system(job.organisation_id),
                principal=job.principal_id,
                subject=subject_id,
                tombstone=tombstone_id,
            )
    return len(waiting) == LOT
