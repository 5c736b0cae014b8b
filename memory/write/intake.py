"""Taking in a turn. Only the user's own words get past here, with their secrets masked."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.models import Principal
from accounts.principals import changing, tidy_by
from audit import log as audit
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue
from memory.language.secrets import mask
from memory.lifecycle.erasure import erased_at
from memory.lifecycle.tombstones import conversation_deleted_at
from memory.models import Turn
from memory.models.turns import TEXT_LIFETIME
from memory.reasons import Reason
from memory.recall.budget import count_tokens
from memory.write.borrowed.copies import Sources
from memory.write.borrowed.screen import Borrowing, note_borrowing, without
from policies.policy import policy_of
from tenancy.errors import Erasing, Invalid
from tenancy.scope import owner_scope

ROLES = ("user", "assistant", "system", "developer", "tool", "retrieved")


class Message(NamedTuple):
    role: str
    text: str


def receive_turn(
    caller: Caller,
    *,
    turn_id: str,
    conversation_id: str,
    messages: Sequence[Message],
    channel: str = "chat",
    scope: str | None = None,
    occurred_at: datetime | None = None,
    temporary: bool = False,
) -> Turn:
    caller.require(Right.WRITE)
    scope = caller.within(scope)
    own = [message.text for message in messages if message.role == "user" and message.text.strip()]
    whole = [mask(text) for text in own]
    masked = _without_copies(whole, messages)
    received, counted = sum(count_tokens(message.text) for message in messages), sum(map(count_tokens, own))

    if occurred_at is not None and (erased := erased_at(caller.principal_id)) and occurred_at <= erased:
        return _refuse_as_erased(caller, turn_id, scope, occurred_at)
    with changing(caller) as profile:
        if earlier := Turn.objects.defer("user_messages").filter(turn_id=turn_id).first():
            if caller.scope not in (None, earlier.scope):
                raise Invalid.field("turn_id", "This id is already taken.")
            return earlier
        paused = profile.is_paused or (occurred_at is not None and profile.was_paused_at(occurred_at))
        skipped = "temporary" if temporary else "paused" if paused else ""
        barred = None if skipped else barred_by_policy(caller.organisation_id, profile.id, channel)
        skipped = barred or skipped
        deleted = occurred_at and conversation_deleted_at(profile, conversation_id, scope)
        if occurred_at and deleted and occurred_at <= deleted:
            skipped = "forgotten"
        status = Turn.Status.SKIPPED if skipped else Turn.Status.QUEUED if masked else Turn.Status.DONE
        turn = Turn.objects.create(
            turn_id=turn_id,
            conversation_id=conversation_id,
            channel=channel,
            scope=scope,
            occurred_at=occurred_at or timezone.now(),
            status=status,
            rejected=[barred] if barred else [],
            user_messages=masked if status == Turn.Status.QUEUED else None,
            tokens_received=received,
            tokens_counted=0 if skipped else counted,
            actor_kind=caller.actor.kind,
            actor_id=caller.actor.id,
        )
        audit.record(
            MemoryEvent.TURN_SKIPPED if skipped else MemoryEvent.TURN_RECEIVED,
            actor=caller.actor,
            principal=profile.id,
            subject=turn.id,
            reason=skipped,
            tokens_received=turn.tokens_received,
            tokens_counted=turn.tokens_counted,
        )
        if status == Turn.Status.QUEUED:
            if masked != whole:
                note_borrowing([Borrowing.COPIED], actor=caller.actor, principal=profile.id, turn=turn.id)
            enqueue(JobKind.EXTRACT, turn.id, organisation_id=caller.organisation_id, principal_id=profile.id)
            tidy_by(profile.id, turn.created_at + TEXT_LIFETIME)
    return turn


def barred_by_policy(organisation_id: UUID, principal_id: UUID, channel: str) -> Reason | None:
    """Why no text at all may be taken from this channel, if so."""
    rules = policy_of(organisation_id, principal_id).rules
    if not rules.enabled:
        return Reason.MEMORY_OFF
    return None if rules.allows_channel(channel) else Reason.BLOCKED_CHANNEL


def _without_copies(own: list[str], messages: Sequence[Message]) -> list[str]:
    """Done here because the other roles' text goes no further."""
    spoke = max((at for at, message in enumerate(messages) if message.role == "user"), default=0)
    documents = [message.text for message in messages if message.role == "retrieved"]
    documents += [message.text for message in messages[:spoke] if message.role == "tool"]
    sources = Sources(documents, (message.text for message in messages[spoke:] if message.role == "tool"))
    return [without(text, sources.copied_into(text)) for text in own]


def _refuse_as_erased(caller: Caller, turn_id: str, scope: str | None, occurred_at: datetime) -> Turn:
    """An old turn doesn't make its person known again. Its id stays, so the sender can read its fate."""
    with owner_scope(caller.principal_id):
        if Principal.objects.filter(id=caller.principal_id, erasing=True).exists():
            raise Erasing
        turn, created = Turn.objects.get_or_create(
            turn_id=turn_id,
            defaults={
                "scope": scope,
                "occurred_at": occurred_at,
                "status": Turn.Status.SKIPPED,
                "tokens_received": 0,
                "tokens_counted": 0,
                "actor_kind": caller.actor.kind,
                "actor_id": caller.actor.id,
            },
        )
        if created:
            audit.record(
                MemoryEvent.TURN_SKIPPED,
                actor=caller.actor,
                principal=caller.principal_id,
                subject=turn.id,
                reason="erased",
            )
    return turn
