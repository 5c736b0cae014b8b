"""A queued turn's way through the worker, and the ways in which it can end without one."""

from functools import partial

from django.conf import settings
from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from accounts.models import Profile
from accounts.principals import locked_profile
from audit import log as audit
from memory.events import MemoryEvent
from memory.jobs.queue import TryLater, extend_lease
from memory.models import Job, Metadata, Turn
from memory.reasons import Reason
from memory.write.borrowed.screen import Screened, note_borrowing, screen
from memory.write.candidates import Candidate, Tally
from memory.write.desk import Desk
from memory.write.extract import candidates_of
from memory.write.intake import barred_by_policy
from memory.write.llm.client import ModelFailed
from memory.write.llm.extractor import model_candidates
from memory.write.metadata import hand_on, with_expiry
from memory.write.obey import commands_of, correct_own_facts, obey
from memory.write.second_thoughts import agenda_of
from memory.write.store import write
from tenancy.actor import Actor, ActorKind
from tenancy.scope import memoising, owner_scope

SECONDS_TO_WRITE = 30


# The gate reads again what the extractor has read, and does so under the lock.
@memoising()
def process_turn(job: Job) -> None:
    waiting = Turn.objects.filter(id=job.subject_id, user_messages__isnull=False)
    with owner_scope(job.principal_id):
        turn = waiting.first()
        if turn is None:
            return
        screened = _leave_own_words(turn)
    # Outside the lock: a long message must not hold up its owner's pause or delete.
    commands, candidates, own_corrections = agenda_of(_extract(job, turn), commands_of(turn))

    with owner_scope(job.principal_id):
        profile = locked_profile()
        if profile is None or not waiting.exists():
            return
        # The sender answers for what its turn writes, not the worker.
        desk, tally = (
            Desk(profile, Actor(ActorKind(turn.actor_kind), job.organisation_id, turn.actor_id)),
            Tally(),
        )
        for outcome in obey(desk, turn, commands):
            tally.add(outcome)
        if len(candidates) > settings.MAX_CANDIDATES:
            candidates.sort(key=lambda candidate: not candidate.explicit)
        for candidate in with_expiry(turn, candidates[: settings.MAX_CANDIDATES]):
            tally.add(write(desk, candidate))
        if len(candidates) > settings.MAX_CANDIDATES:
            tally.add(desk.refuse(candidates[-1], Reason.RATE_LIMITED))
        for outcome in correct_own_facts(desk, turn, own_corrections):
            tally.add(outcome)
        hand_on(turn)
        tally.rejected += sorted({reason for each in screened for reason in each.reasons})
        borrowings = [kind for each in screened for kind in each.kinds]
        note_borrowing(borrowings, actor=desk.actor, principal=profile.id, turn=turn.id)
        waiting.update(
            status=Turn.Status.DONE,
            failure="",
            user_messages=None,
            accepted=tally.accepted,
            pending=tally.pending,
            rejected=tally.rejected,
        )
        lag = round((timezone.now() - turn.created_at).total_seconds() * 1000)
        audit.record(MemoryEvent.TURN_DONE, actor=desk.actor, principal=profile.id, subject=turn.id, ms=lag)


def _leave_own_words(turn: Turn) -> list[Screened]:
    """From here on `turn.user_messages` holds no echo and no fenced document. The row is not changed."""
    profile = Profile.objects.first()
    screened = [screen(profile, text, received_at=turn.created_at) for text in turn.user_messages or ()]
    turn.user_messages = [each.own for each in screened]
    return screened


def _extract(job: Job, turn: Turn) -> list[Candidate]:
    built_in = list(candidates_of(turn))
    if not settings.LLM_URL:
        return built_in
    try:
        suggested = model_candidates(turn, built_in, may_send=partial(_may_send, job))
    except ModelFailed as error:
        with owner_scope(job.principal_id):
            Turn.objects.filter(id=turn.id, user_messages__isnull=False).update(failure=error.failure)
        raise TryLater(error.failure, error.retry_after) from None
    return built_in if suggested is None else suggested


def _may_send(job: Job) -> bool:
    """Asked before each call to the model, since the person may have paused or deleted during the last."""
    if not extend_lease(job, settings.LLM_TIMEOUT_SECONDS + SECONDS_TO_WRITE):
        raise TryLater("lease_lost")
    with owner_scope(job.principal_id):
        profile = Profile.objects.first()
        unread = Turn.objects.filter(id=job.subject_id, user_messages__isnull=False).first()
    if unread is None or profile is None or profile.is_paused:
        return False
    return not barred_by_policy(job.organisation_id, profile.id, unread.channel)


def fail_turn(job: Job) -> None:
    """The text stays for the rest of its day, so that the job can be run again once the fault is mended."""
    with owner_scope(job.principal_id):
        if Turn.objects.filter(id=job.subject_id, status=Turn.Status.QUEUED).update(
            status=Turn.Status.FAILED, failure=Coalesce(NullIf("failure", Value("")), Value("internal_error"))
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
    if status == Turn.Status.FAILED:
        unread.filter(failure="").update(failure=reason)
    else:
        unread.update(failure="")
    Metadata.objects.filter(turn__in=unread).delete()
    unread.update(status=status, user_messages=None)
