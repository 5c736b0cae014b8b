"""Which memories stand on one import alone, and taking those out as if it had never brought them."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from memory.lifecycle.forget import bury_all
from memory.lifecycle.retention.preserve import preserve_held
from memory.models import Evidence, Memory, Proposal, Status
from memory.write import chains
from memory.write.reconcile import reconcile
from tenancy.actor import Actor


def brought_by(import_id: UUID) -> QuerySet[Evidence]:
    return Evidence.objects.filter(import_id=import_id)


def touched_by(import_id: UUID) -> QuerySet[Memory]:
    return Memory.objects.filter(id__in=brought_by(import_id).values("memory"))


def backed_only_by(import_id: UUID) -> QuerySet[Memory]:
    """What a merged copy lent is evidence for the copy's wording, which can stand by itself again."""
    lent = Evidence.objects.filter(
        memory__merged_into=OuterRef("memory"),
        created_at=OuterRef("created_at"),
        fingerprint=OuterRef("fingerprint"),
    )
    other = Evidence.objects.filter(~Exists(lent), memory=OuterRef("id")).exclude(import_id=import_id)
    return touched_by(import_id).filter(~Exists(other))


def proposed_only_by(import_id: UUID) -> QuerySet[Proposal]:
    other = Evidence.objects.filter(proposal=OuterRef("id")).exclude(import_id=import_id)
    return Proposal.stored.filter(~Exists(other), id__in=brought_by(import_id).values("proposal"))


def drop_proposals(ids: Sequence[UUID], actor: Actor) -> None:
    """Unlike a rejection, it leaves no tombstone."""
    proposals = Proposal.stored.filter(id__in=ids)
    preserve_held(proposals, actor.organisation_id)
    proposals.delete()


def take_out(
    import_id: UUID, memories: Sequence[Memory], *, actor: Actor, reason: str, restore: bool = True
) -> list[Memory]:
    """Hold the owner's lock. Returns all that went, merged copies included.

    Whatever they had displaced comes back into use. Without `restore`, the import's own memories don't.
    """
    ids = [memory.id for memory in memories]
    alone = backed_only_by(import_id)
    leaving = {each.id: each for each in (*memories, *alone.filter(merged_into__in=ids))}
    behind = Memory.objects.filter(superseded_by__in=list(leaving)).exclude(id__in=list(leaving))
    own = set(alone.filter(id__in=behind.values("id")).values_list("id", flat=True))
    back = []
    for memory in behind.filter(state=Status.SUPERSEDED):
        heir = next((each for each in chains.successors(memory) if each.id not in leaving), None)
        if memory.merged_into_id is not None or (heir is None and (restore or memory.id not in own)):
            chains.reinstate(memory, actor=actor, reason=reason, vouch=False)
            if heir is not None:
                chains.supersede(memory, heir, actor=actor, reason=reason)
            elif memory.id not in own:
                back.append(memory)
    bury_all(list(leaving.values()), actor=actor, reason=reason, may_return=True)
    for memory in back:
        # Two that the same memory had replaced have never met, and settling one may have retired the other.
        memory.refresh_from_db(fields=["state"])
        reconcile(memory, actor=actor)
    return list(leaving.values())
