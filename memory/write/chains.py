"""The links between memories: one replaces another, or takes in a copy. Each can be undone."""

from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef
from django.utils import timezone

from audit import log as audit
from memory.events import MemoryEvent
from memory.models import Conflict, Evidence, Memory, Status
from tenancy.actor import Actor

_LINKS = ("state", "superseded_by", "superseded_at", "merged_into", "updated_at")


def supersede(memory: Memory, successor: Memory, *, actor: Actor, reason: str = "") -> None:
    memory.state, memory.updated_at = Status.SUPERSEDED, timezone.now()
    memory.superseded_by, memory.superseded_at = successor.id, successor.stated_at
    memory.save(update_fields=_LINKS)
    _log(MemoryEvent.SUPERSEDED, memory, actor, reason, by=successor.id)


def fold_into(copy: Memory, kept: Memory, *, actor: Actor, reason: str = "") -> None:
    """The copy keeps its own wording and evidence, so that the merge can be undone."""
    # Read afresh: merging into a memory that is itself a copy would make a ring with no active member.
    if kept == copy or not Memory.objects.filter(id=kept.id, state=Status.ACTIVE).exists():
        raise ValueError("A copy can be merged only into another memory that is active.")
    lent = list(copy.evidence.all())
    for evidence in lent:
        evidence.id, evidence.memory, evidence.outcome = uuid4(), kept, Evidence.Outcome.MERGED
    Evidence.objects.bulk_create(lent)
    kept.vouched |= copy.vouched
    kept.verified |= copy.verified
    kept.confidence = max(kept.confidence, copy.confidence)
    kept.stated_at = max(kept.stated_at, copy.stated_at)
    kept.save(update_fields=("vouched", "verified", "confidence", "stated_at"))

    Memory.objects.filter(merged_into=copy).update(merged_into=kept)
    Memory.objects.filter(superseded_by=copy.id).update(superseded_by=kept.id)
    copy.state, copy.updated_at = Status.SUPERSEDED, timezone.now()
    copy.merged_into, copy.superseded_by, copy.superseded_at = kept, kept.id, copy.updated_at
    copy.save(update_fields=_LINKS)
    _log(MemoryEvent.FOLDED, copy, actor, reason, by=kept.id)


def reinstate(memory: Memory, *, actor: Actor, reason: str = "", vouch: bool = True) -> None:
    """Only the person's own choice vouches for it."""
    _take_back_evidence(memory)
    memory.state, memory.updated_at = Status.ACTIVE, timezone.now()
    memory.vouched |= vouch
    memory.superseded_by = memory.superseded_at = memory.merged_into = None
    memory.save(update_fields=(*_LINKS, "vouched"))
    _log(MemoryEvent.RESTORED, memory, actor, reason)


def detach_copy(copy: Memory) -> None:
    """It stays superseded, but is no longer forgotten with the memory that took it in."""
    _take_back_evidence(copy)
    copy.merged_into = None
    copy.save(update_fields=["merged_into"])


def unlink_all(ids: list[UUID]) -> None:
    """Close the chains over memories that leave them. What they replaced stays superseded until restored."""
    leaving = Memory.objects.filter(id__in=ids)
    for copy in leaving.exclude(merged_into=None).exclude(merged_into__in=ids):
        _take_back_evidence(copy)
    links = dict(leaving.values_list("id", "superseded_by"))
    behind = Memory.objects.filter(superseded_by__in=ids, merged_into=None).exclude(id__in=ids)
    for gone in set(behind.values_list("superseded_by", flat=True)):
        successor, passed = gone, set()
        while successor in links and successor not in passed:
            passed.add(successor)
            successor = links[successor]
        behind.filter(superseded_by=gone).update(superseded_by=None if successor in links else successor)
    Conflict.objects.filter(members__overlap=ids).delete()


def _take_back_evidence(copy: Memory) -> None:
    if copy.merged_into_id is not None:
        own = Evidence.objects.filter(
            memory=copy, created_at=OuterRef("created_at"), fingerprint=OuterRef("fingerprint")
        )
        Evidence.objects.filter(Exists(own), memory=copy.merged_into_id).delete()


def successors(memory: Memory) -> list[Memory]:
    """What replaced it, what replaced that, and so on."""
    chain = [memory]
    while (link := chain[-1].superseded_by) and (later := Memory.objects.filter(id=link).first()):
        if later in chain:
            break
        chain.append(later)
    return chain[1:]


def predecessors(memory: Memory) -> list[Memory]:
    """Everything that it replaced, directly or not, in the order stated. Merged copies are left out."""
    found: dict[UUID, Memory] = {}
    reached = [memory.id]
    while reached:
        earlier = Memory.objects.filter(superseded_by__in=reached, merged_into=None, scope=memory.scope)
        new = {each.id: each for each in earlier if each.id not in found and each != memory}
        found |= new
        reached = list(new)
    return sorted(found.values(), key=lambda each: (each.stated_at, each.created_at))


def _log(event: MemoryEvent, memory: Memory, actor: Actor, reason: str, **details: UUID) -> None:
    audit.record(event, actor=actor, principal=memory.owner_id, subject=memory.id, reason=reason, **details)
