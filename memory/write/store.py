"""The one door in: a candidate is refused, held for the person, merged into its twin, or stored."""

from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from accounts.principals import tidy_by
from memory.events import MemoryEvent
from memory.models import Conflict, Evidence, Memory, Metadata, Proposal, Source, Status
from memory.models.proposals import LIFETIME as PROPOSAL_LIFETIME
from memory.reasons import Reason
from memory.write.candidates import Candidate, Grounding, Outcome, Result
from memory.write.desk import Desk, Judged
from memory.write.gate import Verdict
from memory.write.reconcile import ON_WRITE, reconcile
from memory.write.repeats import home_of, in_quarantine, was_corrected
from memory.write.versions import save_version, set_text
from tenancy.ids import traceable_id


def write(desk: Desk, candidate: Candidate) -> Outcome:
    judged = desk.judge(candidate)
    verdict, reason, _ = judged.decision
    if verdict == Verdict.REFUSE and reason is not None:
        return desk.refuse(candidate, reason)
    twin = home_of(judged)
    # What is already remembered needs no second confirmation, but only the user's own words add to it.
    if twin is not None and (verdict == Verdict.STORE or twin.status == Status.ACTIVE):
        return _merge(desk, judged, twin) if candidate.from_user else desk.refuse(candidate, Reason.DUPLICATE)
    if in_quarantine(judged.fingerprint):
        return desk.refuse(candidate, Reason.QUARANTINED)
    if was_corrected(judged):
        return desk.refuse(candidate, Reason.DUPLICATE)
    if _over_rate(candidate, desk.policy.inferred_writes_per_hour):
        return desk.refuse(candidate, Reason.RATE_LIMITED)
    if Memory.objects.count() >= desk.policy.max_memories:
        return desk.refuse(candidate, Reason.STORE_FULL)
    return hold(desk, judged) if verdict == Verdict.WAIT else _create(desk, judged)


def _over_rate(candidate: Candidate, limit: int) -> bool:
    if candidate.explicit or candidate.source == Source.IMPORTED:
        return False
    provenance = candidate.provenance
    recent = Evidence.objects.filter(
        conversation_id=provenance.conversation_id,
        created_at__gt=timezone.now() - timedelta(hours=1),
        source__in=(Source.EXTRACTED, Source.MODEL_PROPOSED),
        outcome__in=(Evidence.Outcome.STORED, Evidence.Outcome.HELD),
    )
    if provenance.conversation_id is None:
        recent = recent.filter(turn_id=provenance.turn_id)
    return recent.count() >= limit


def _create(desk: Desk, judged: Judged) -> Outcome:
    candidate, now = judged.candidate, timezone.now()
    memory = Memory(
        id=traceable_id(desk.profile.id),
        type=judged.facts.type,
        scope=candidate.scope,
        pinned=candidate.pinned,
        expires_at=candidate.expires_at,
        source=candidate.source,
        confidence=judged.facts.confidence,
        vouched=candidate.explicit,
        verified=candidate.grounding != Grounding.UNCHECKED,
        channel=candidate.provenance.channel,
        stated_at=candidate.provenance.occurred_at,
        created_at=now,
        updated_at=now,
    )
    set_text(memory, judged)
    save_version(memory, desk.actor)
    desk.add_evidence(
        judged, memory, Evidence.Outcome.CONFIRMED if candidate.confirmed else Evidence.Outcome.STORED
    )
    desk.log(MemoryEvent.CREATED, candidate, memory.id)
    if candidate.explicit:
        _answer_waiting_twins(memory)
    apart_from = candidate.provenance.import_id if candidate.restored else None
    kept = reconcile(memory, actor=desk.actor, reach=replace(ON_WRITE, apart_from=apart_from))
    if kept is not memory:
        return Outcome(Result.MERGED, Reason.DUPLICATE, memory=kept)
    return Outcome(Result.STORED, memory=memory)


def _answer_waiting_twins(memory: Memory) -> None:
    """Stating something outright answers the proposal that asked about it."""
    waiting = Proposal.stored.filter(fingerprint=memory.fingerprint, scope=memory.scope, edits=None)
    if ids := list(waiting.values_list("id", flat=True)):
        Evidence.objects.filter(proposal__in=ids).update(memory=memory, proposal=None)
        Metadata.objects.filter(proposal__in=ids).update(memory=memory, proposal=None)
        waiting.delete()


def _merge(desk: Desk, judged: Judged, memory: Memory) -> Outcome:
    candidate, lapsed = judged.candidate, memory.status == Status.EXPIRED
    memory.vouched |= candidate.explicit
    memory.confidence = max(memory.confidence, judged.facts.confidence)
    memory.verified |= candidate.grounding != Grounding.UNCHECKED
    memory.stated_at = max(memory.stated_at, candidate.provenance.occurred_at)
    before = (memory.type, memory.pinned, memory.expires_at)
    if candidate.explicit and candidate.type is not None:
        memory.type = candidate.type
    memory.pinned |= candidate.pinned
    if _renews(candidate, memory):
        memory.expires_at = candidate.expires_at
    if (memory.type, memory.pinned, memory.expires_at) == before:
        memory.save()
    else:
        save_version(memory, desk.actor)
    _add_evidence_once(desk, judged, memory)
    desk.log(MemoryEvent.MERGED, candidate, memory.id)
    # Saying it again, outright or later, can settle what was in doubt.
    if lapsed or Conflict.objects.filter(members__contains=[memory.id], resolved_at=None).exists():
        memory = reconcile(memory, actor=desk.actor)
    return Outcome(Result.MERGED, Reason.DUPLICATE, memory=memory)


def _renews(candidate: Candidate, memory: Memory) -> bool:
    """Saying it again after it expired brings it back; only the person moves a running expiry."""
    if memory.expires_at is not None and memory.expires_at <= candidate.provenance.occurred_at:
        return True
    return candidate.explicit and candidate.expires_at is not None


def _add_evidence_once(desk: Desk, judged: Judged, backs: Memory | Proposal) -> None:
    provenance = judged.candidate.provenance
    if not backs.evidence.filter(turn_id=provenance.turn_id, fingerprint=judged.fingerprint).exists():
        desk.add_evidence(judged, backs, Evidence.Outcome.MERGED)


def hold(desk: Desk, judged: Judged, *, edits: Memory | None = None) -> Outcome:
    candidate, reason = judged.candidate, judged.decision.reason
    proposal = Proposal.objects.filter(
        fingerprint=judged.fingerprint, scope=candidate.scope, edits=edits
    ).first()
    if proposal is not None:
        _add_evidence_once(desk, judged, proposal)
        desk.log(MemoryEvent.PROPOSAL_REPEATED, candidate, proposal.id, reason)
        return Outcome(Result.HELD, reason, proposal=proposal)
    proposal = Proposal.objects.create(
        text=candidate.text,
        fingerprint=judged.fingerprint,
        type=judged.facts.type,
        category=judged.facts.reading.category,
        scope=candidate.scope,
        pinned=candidate.pinned,
        expires_at=candidate.expires_at,
        reason=str(reason),
        source=candidate.source,
        confidence=judged.facts.confidence,
        channel=candidate.provenance.channel,
        stated_at=candidate.provenance.occurred_at,
        edits=edits,
    )
    desk.add_evidence(judged, proposal, Evidence.Outcome.HELD)
    desk.log(MemoryEvent.PROPOSED, candidate, proposal.id, reason)
    tidy_by(desk.profile.id, proposal.created_at + PROPOSAL_LIFETIME)
    return Outcome(Result.HELD, reason, proposal=proposal)
