"""A queued turn's way through the worker, and the ways in which it can end without one."""

from django.conf import settings
from django.db.models import QuerySet

from accounts.principals import locked_profile
from audit import log as audit
from memory.events import MemoryEvent
from memory.models import Job, Turn
from memory.reasons import Reason
from memory.write.candidates import Tally
from memory.write.desk import Desk
from memory.write.extract import candidates_of
from memory.write.store import write
from tenancy.actor import Actor, ActorKind
from tenancy.scope import owner_scope


def process_turn(job: Job) -> None:
    waiting = Turn.objects.filter(id=job.subject_id, user_messages__isnull=False)
    with owner_scope(job.principal_id):
        turn = waiting.first()
    if turn is None:
        return
    # Outside the lock: a long message must not hold up its owner's pause or delete.
    candidates = [found for found in candidates_of(turn) if len(found.text) <= settings.MAX_TEXT_CHARS]

    with owner_scope(job.principal_id):
        profile = locked_profile()
        if profile is None or not waiting.exists():
            return
        # The sender answers for what its turn writes, not the worker.
        desk, tally = (
            Desk(profile, Actor(ActorKind(turn.actor_kind), job.organisation_id, turn.actor_id)),
            Tally(),
        )
        if len(candidates) > settings.MAX_CANDIDATES:
            candidates.sort(key=lambda candidate: not candidate.explicit)
        for candidate in candidates[: settings.MAX_CANDIDATES]:
            tally.add(write(desk, candidate))
        if len(candidates) > settings.MAX_CANDIDATES:
            tally.add(desk.refuse(candidates[-1], Reason.RATE_LIMITED))
        waiting.update(
            status=Turn.Status.DONE,
            user_messages=None,
            accepted=tally.accepted,
            pending=tally.pending,
            rejected=tally.rejected,
        )
        audit.record(MemoryEvent.TURN_DONE, actor=desk.actor, principal=profile.id, subject=turn.id)


def fail_turn(job: Job) -> None:
    """The text stays for the rest of its day, so that the job can be run again once the fault is mended."""
    with owner_scope(job.principal_id):
        if Turn.objects.filter(id=job.subject_id, status=Turn.Status.QUEUED).update(
            status=Turn.Status.FAILED
        ):
            actor = Actor.system(job.organisation_id)
            audit.record(
                MemoryEvent.TURN_FAILED, actor=actor, principal=job.principal_id, subject=job.subject_id
            )


def abandon_turns(turns: QuerySet[Turn], status: Turn.Status, *, actor: Actor, reason: str) -> None:
    """Drop the text of those turns that still have it. Their jobs then find nothing to do."""
    unread = turns.filter(user_messages__isnull=False)
    event = MemoryEvent.TURN_SKIPPED if status == Turn.Status.SKIPPED else MemoryEvent.TURN_FAILED
    for owner_id, turn_id in unread.values_list("owner_id", "id"):
        audit.record(event, actor=actor, principal=owner_id, subject=turn_id, reason=reason)
    unread.update(status=status, user_messages=None)
