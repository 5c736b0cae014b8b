"""Deleting a conversation: its quotes go, and so does whatever had no other support."""

from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.callers import Caller, Right
from accounts.models import Profile
from accounts.principals import locked_profile
from audit import log as audit
from ledger.kinds import Kind
from memory.events import MemoryEvent
from memory.lifecycle.forget import book_purge, bury, bury_proposal, record_deletion
from memory.lifecycle.retention.preserve import preserve_held
from memory.lifecycle.tombstones import leave_tombstone, mark_of_conversation
from memory.models import Delivery, Evidence, Memory, Metadata, Proposal, Tombstone, Turn, Version
from memory.webhooks.outbox import announce
from memory.write.extraction import abandon_turns
from tenancy.actor import Actor
from tenancy.scope import owner_scope

REASON = "conversation_deleted"


def forget_conversation(caller: Caller, conversation_id: str) -> None:
    """Works while paused, and for a conversation whose turns have yet to arrive. It creates nobody."""
    caller.require(Right.WRITE)
    with owner_scope(caller.principal_id):
        if profile := locked_profile():
            bury_conversation(profile, conversation_id, scope=caller.scope, actor=caller.actor)


def bury_conversation(
    profile: Profile, conversation_id: str, *, scope: str | None, actor: Actor, at: datetime | None = None
) -> Tombstone:
    """With a scope, only that part of it. The caller holds the owner's lock. A replay gives its time."""
    turns = Turn.objects.filter(conversation_id=conversation_id)
    # A model's proposal can arrive before its turn, and then names only the turn.
    evidence = Evidence.objects.filter(
        Q(conversation_id=conversation_id) | Q(turn_id__in=turns.values("turn_id"))
    )
    if scope is not None:
        turns = turns.filter(scope=scope)
        evidence = evidence.filter(Q(memory__scope=scope) | Q(proposal__scope=scope))
    if at is not None:
        turns, evidence = turns.filter(created_at__lte=at), evidence.filter(created_at__lte=at)
    abandon_turns(turns, Turn.Status.SKIPPED, actor=actor, reason=REASON)

    evidence = Evidence.objects.filter(id__in=list(evidence.values_list("id", flat=True)))
    # Saying yes to a proposal is no second source for it.
    other = Evidence.objects.exclude(id__in=evidence.values("id")).exclude(outcome=Evidence.Outcome.CONFIRMED)
    preserve_held(Memory.objects.filter(id__in=evidence.values("memory")), actor.organisation_id)
    preserve_held(Proposal.stored.filter(id__in=evidence.values("proposal")), actor.organisation_id)
    forgotten = 0
    for memory_id in set(evidence.exclude(memory=None).values_list("memory", flat=True)):
        # A merged copy may have gone with an earlier one.
        if memory := Memory.objects.filter(id=memory_id).first():
            if other.filter(memory=memory).exists():
                drop_wordings(memory, evidence, other)
            else:
                bury(memory, actor=actor, reason=REASON)
                forgotten += 1
    for proposal in Proposal.stored.filter(id__in=evidence.values("proposal")):
        if not other.filter(proposal=proposal).exists():
            bury_proposal(proposal, actor=actor)
    _drop_metadata(conversation_id, evidence, at)
    evidence.delete()

    mark = mark_of_conversation(profile, conversation_id, scope)
    tombstone = leave_tombstone(UUID(bytes=mark[:16]), [mark], at=at)
    audit.record(
        MemoryEvent.CONVERSATION_FORGOTTEN,
        actor=actor,
        principal=profile.id,
        subject=tombstone.subject_id,
        tombstone=tombstone.id,
        memories=forgotten,
    )
    record_deletion(Kind.CONVERSATION_DELETED, tombstone, [mark], actor)
    announce(
        Delivery.Type.CONVERSATION_DELETED,
        tombstone.id,
        organisation_id=actor.organisation_id,
        principal_id=profile.id,
        conversation_id=conversation_id,
    )
    book_purge(tombstone, actor)
    return tombstone


def _drop_metadata(conversation_id: str, evidence: QuerySet[Evidence], at: datetime | None) -> None:
    """mem0's `run_id` is the conversation, so what came with it leaves the memories that stay."""
    backed = Q(memory__in=evidence.values("memory")) | Q(proposal__in=evidence.values("proposal"))
    sent = Metadata.objects.filter(backed, run_id=conversation_id).exclude(memory__forgotten_at__isnull=False)
    (sent if at is None else sent.filter(created_at__lte=at)).delete()


def drop_wordings(memory: Memory, evidence: QuerySet[Evidence], other: QuerySet[Evidence]) -> None:
    """A memory that was edited since still has the conversation's words in its history."""
    Version.objects.filter(
        memory=memory, fingerprint__in=evidence.filter(memory=memory).values("fingerprint")
    ).exclude(fingerprint__in=other.filter(memory=memory).values("fingerprint")).exclude(
        fingerprint=memory.fingerprint
    ).delete()
