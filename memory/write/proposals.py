"""The person's answer to a proposal."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from accounts.callers import Caller, Right
from accounts.principals import changing
from audit import log as audit
from memory.access import access_memory, access_proposal, visible_proposals
from memory.events import MemoryEvent
from memory.lifecycle.forget import bury_proposal
from memory.lifecycle.retention.preserve import preserve_held
from memory.models import Evidence, Proposal
from memory.write.candidates import Outcome, Provenance, Result
from memory.write.desk import Desk
from memory.write.explicit import direct_candidate, revise
from memory.write.fingerprints import fingerprint
from memory.write.past import restore_past
from memory.write.store import write
from tenancy.errors import Stale

# As many as one request may answer.
MOST_AT_ONCE = 50


def confirm(caller: Caller, proposal_id: UUID, *, text: str | None = None) -> Outcome:
    """Keep it, as it stands or in the person's own wording. The gate judges it again under today's rules."""
    caller.require(Right.WRITE)
    with changing(caller) as profile:
        proposal = access_proposal(caller, proposal_id, Right.WRITE)
        desk = Desk(profile, caller.actor)
        candidate = replace(
            direct_candidate(caller, text or proposal.text),
            confirmed=True,
            type=proposal.type,
            scope=proposal.scope,
            pinned=proposal.pinned,
            expires_at=proposal.expires_at,
        )
        evidence = Evidence.objects.filter(proposal=proposal)
        reworded = fingerprint(profile, candidate.text) != proposal.fingerprint
        if proposal.edits_id is not None:
            memory = access_memory(caller, proposal.edits_id, Right.WRITE)
            if _is_stale(proposal):
                raise Stale("The memory changed after this edit was proposed. Edit it again.")
            outcome = revise(desk, memory, candidate)
        else:
            # Saying yes to an import's words is no second source for them.
            brought = evidence.order_by("created_at").values_list("import_id", flat=True)
            as_first_said = Provenance(
                proposal.channel,
                occurred_at=proposal.stated_at,
                import_id=None if reworded else brought.first(),
            )
            outcome = write(desk, replace(candidate, source=proposal.source, provenance=as_first_said))
            if proposal.past and outcome.result == Result.STORED and outcome.memory and not reworded:
                restore_past(desk, outcome.memory, candidate, proposal.past)
        if outcome.memory is not None:
            if reworded:
                preserve_held(Proposal.stored.filter(id=proposal.id), caller.organisation_id)
                # What the person worded away must not stay behind in the quote.
                evidence.update(quote="")
            evidence.update(memory=outcome.memory, proposal=None)
            proposal.metadata.update(memory=outcome.memory, proposal=None)
            proposal.delete()
            desk.log(MemoryEvent.CONFIRMED, candidate, proposal_id, memory=outcome.memory.id)
        return outcome


def reject(caller: Caller, proposal_id: UUID) -> None:
    """Drop it, and don't ask about the same words again."""
    caller.require(Right.WRITE)
    with changing(caller) as profile:
        bury_proposal(access_proposal(caller, proposal_id, Right.WRITE), actor=caller.actor)
        audit.record(MemoryEvent.REJECTED, actor=caller.actor, principal=profile.id, subject=proposal_id)


def answer_each(caller: Caller, proposal_ids: Iterable[UUID], *, keep: bool) -> tuple[list[UUID], list[UUID]]:
    """The ids that were answered, and those that are gone or that the gate now refuses."""
    answered: list[UUID] = []
    left: list[UUID] = []
    for proposal_id in dict.fromkeys(proposal_ids):
        with changing(caller):
            proposal = visible_proposals(caller, Right.WRITE).filter(id=proposal_id).first()
            if proposal is None or _is_stale(proposal):
                left.append(proposal_id)
            elif keep:
                (answered if confirm(caller, proposal_id).memory else left).append(proposal_id)
            else:
                reject(caller, proposal_id)
                answered.append(proposal_id)
    return answered, left


def _is_stale(proposal: Proposal) -> bool:
    return proposal.edits is not None and proposal.edits.updated_at > proposal.created_at
