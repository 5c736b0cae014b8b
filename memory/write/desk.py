"""Putting a candidate before the gate, and keeping the record of what it said."""

from dataclasses import dataclass, replace
from uuid import UUID

from accounts.categories import SENSITIVE
from accounts.models import Profile
from audit import log as audit
from memory.events import MemoryEvent
from memory.language.reading import Reading, read
from memory.lifecycle.tombstones import screen
from memory.models import Evidence, Memory, Proposal
from memory.reasons import Reason
from memory.write import gate
from memory.write.candidates import Candidate, Grounding, Outcome, Result
from memory.write.decisions import count_decision
from memory.write.fingerprints import fingerprint
from memory.write.policy_gate import decide_under
from policies.policy import policy_of
from tenancy.actor import Actor


@dataclass(frozen=True, slots=True)
class Judged:
    facts: gate.Facts
    decision: gate.Decision
    fingerprint: bytes

    @property
    def candidate(self) -> Candidate:
        return self.facts.candidate


def _read_with_quote(candidate: Candidate) -> Reading:
    """The quote is stored too, so a sensitive subject in it counts as the candidate's."""
    reading = read(candidate.text)
    if candidate.quote in candidate.text:
        return reading
    return replace(reading, categories=reading.categories | (read(candidate.quote).categories & SENSITIVE))


class Desk:
    """One actor's writes to one owner. Make it while holding the owner's lock, and drop it with the lock."""

    def __init__(self, profile: Profile, actor: Actor) -> None:
        self.profile = profile
        self.actor = actor
        self.policy = policy_of(actor.organisation_id, profile.id)

    def judge(self, candidate: Candidate, *, despite_pause: bool = False) -> Judged:
        mark = fingerprint(self.profile, candidate.text)
        candidate, forgotten_at = screen(self.profile, candidate)
        said_in_pause = candidate.grounding != Grounding.DIRECT and self.profile.was_paused_at(
            candidate.provenance.occurred_at
        )
        facts = gate.Facts(
            candidate,
            _read_with_quote(candidate),
            paused=(self.profile.is_paused or said_in_pause) and not despite_pause,
            blocked_categories=self.policy.blocked_categories | set(self.profile.blocked_categories),
            forgotten_at=forgotten_at,
        )
        return Judged(facts, decide_under(self.policy.rules, facts), mark)

    def refuse(self, candidate: Candidate, reason: Reason, *, subject: UUID | None = None) -> Outcome:
        """A refused candidate leaves its reason, never its text."""
        # Staff choose the terms and read the log, so an event would tell them who said which word.
        if reason != Reason.BLOCKED_TERM:
            self.log(MemoryEvent.REFUSED, candidate, subject, reason)
        else:
            count_decision(MemoryEvent.REFUSED, reason)
        limit = self.policy.max_memories if reason == Reason.STORE_FULL else None
        return Outcome(Result.REFUSED, reason, limit=limit)

    def log(
        self,
        event: MemoryEvent,
        candidate: Candidate,
        subject: UUID | None,
        reason: Reason | None = None,
        **details: audit.Detail,
    ) -> None:
        count_decision(event, reason)
        audit.record(
            event,
            actor=self.actor,
            principal=self.profile.id,
            subject=subject,
            reason=reason or "",
            source=candidate.source,
            turn=candidate.provenance.turn,
            extractor=candidate.provenance.extractor,
            policy_version=self.policy.version,
            **details,
        )

    def add_evidence(self, judged: Judged, backs: Memory | Proposal, outcome: Evidence.Outcome) -> None:
        candidate, provenance = judged.candidate, judged.candidate.provenance
        Evidence.objects.create(
            memory=backs if isinstance(backs, Memory) else None,
            proposal=backs if isinstance(backs, Proposal) else None,
            quote=candidate.quote,
            fingerprint=judged.fingerprint,
            turn_id=provenance.turn_id,
            conversation_id=provenance.conversation_id,
            import_id=provenance.import_id,
            channel=provenance.channel,
            source=candidate.source,
            occurred_at=provenance.occurred_at,
            outcome=outcome,
            reason=judged.decision.reason or "",
            checks=judged.decision.checks,
            policy_version=self.policy.version,
            extractor=provenance.extractor,
            actor_kind=self.actor.kind,
            actor_id=self.actor.id,
        )
