"""What a person writes themselves, in the console or through the API: a new memory, or an edit."""

from dataclasses import replace
from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from accounts.callers import Caller, Right
from accounts.principals import changing
from memory.access import access_memory
from memory.events import MemoryEvent
from memory.lifecycle.retention.preserve import preserve
from memory.models import Conflict, Evidence, Memory, Source, Status
from memory.reasons import Reason
from memory.write import chains
from memory.write.candidates import Candidate, Grounding, Outcome, Provenance, Result
from memory.write.desk import Desk
from memory.write.gate import Verdict
from memory.write.reconcile import reconcile
from memory.write.repeats import find_twin, in_quarantine
from memory.write.store import hold, write
from memory.write.versions import save_version, set_text
from tenancy.actor import ActorKind
from tenancy.errors import Stale


class MemoryChange(TypedDict, total=False):
    text: str
    type: str
    scope: str | None
    pinned: bool
    expires_at: datetime | None


EDITABLE = ("text", "type", "scope", "pinned", "expires_at")


def direct_candidate(caller: Caller, text: str) -> Candidate:
    channel = "console" if caller.actor.kind in (ActorKind.USER, ActorKind.PORTAL) else "api"
    return Candidate(text, Source.USER_EXPLICIT, Grounding.DIRECT, Provenance(channel))


def remember(
    caller: Caller,
    text: str,
    *,
    type: str | None = None,
    scope: str | None = None,
    pinned: bool = False,
    expires_at: datetime | None = None,
) -> Outcome:
    caller.require(Right.WRITE)
    candidate = replace(
        direct_candidate(caller, text),
        type=type,
        scope=caller.within(scope),
        pinned=pinned,
        expires_at=expires_at,
    )
    with changing(caller) as profile:
        return write(Desk(profile, caller.actor), candidate)


def edit(caller: Caller, memory_id: UUID, change: MemoryChange, *, version: int | None = None) -> Outcome:
    """Works while paused. The earlier version stays in the history."""
    caller.require(Right.WRITE)
    if "scope" in change:
        change = {**change, "scope": caller.within(change["scope"])}
    with changing(caller) as profile:
        memory = access_memory(caller, memory_id, Right.WRITE)
        if version not in (None, memory.version):
            raise Stale(f"This memory changed after you read it, and is now at version {memory.version}.")
        wanted: dict[str, Any] = {name: getattr(memory, name) for name in EDITABLE} | dict(change)
        return revise(
            Desk(profile, caller.actor), memory, replace(direct_candidate(caller, memory.text), **wanted)
        )


def revise(desk: Desk, memory: Memory, wanted: Candidate) -> Outcome:
    """Bring a memory to the wanted state. New text passes the gate; a pin or an expiry needs no judging."""
    changed = [name for name in EDITABLE if getattr(wanted, name) != getattr(memory, name)]
    if not changed:
        return Outcome(Result.STORED, memory=memory)
    judged = desk.judge(wanted, despite_pause=True) if "text" in changed else None
    if (
        judged is not None
        and judged.decision.verdict == Verdict.REFUSE
        and judged.decision.reason is not None
    ):
        return desk.refuse(wanted, judged.decision.reason, subject=memory.id)
    if memory.state == Status.QUARANTINED or (judged and in_quarantine(judged.fingerprint)):
        return desk.refuse(wanted, Reason.QUARANTINED, subject=memory.id)
    twin = find_twin(judged.fingerprint if judged else bytes(memory.fingerprint), wanted.scope)
    if twin is not None and twin != memory and twin.status == memory.status == Status.ACTIVE:
        return desk.refuse(wanted, Reason.DUPLICATE, subject=memory.id)
    if judged is not None and judged.decision.verdict == Verdict.WAIT:
        return hold(desk, judged, edits=memory)

    preserve([memory.id], desk.actor.organisation_id)
    if "scope" in changed:
        chains.unlink_all([memory.id])
    elif judged is not None:
        # Whatever was asked or answered was about the old words.
        Conflict.objects.filter(members__contains=[memory.id]).delete()
    for name in changed:
        setattr(memory, name, getattr(wanted, name))
    memory.vouched = True
    if judged is not None:
        set_text(memory, judged)
        memory.confidence, memory.verified, memory.stated_at = 1.0, True, wanted.provenance.occurred_at
        desk.add_evidence(judged, memory, Evidence.Outcome.EDITED)
    save_version(memory, desk.actor)
    desk.log(MemoryEvent.EDITED, wanted, memory.id, version=memory.version, fields=changed)
    if {"text", "scope", "expires_at"} & set(changed):
        reconcile(memory, actor=desk.actor, edited=True)
    return Outcome(Result.STORED, memory=memory)
