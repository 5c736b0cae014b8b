"""An add is a turn, and its event is that turn's fate."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from accounts.callers import Caller, Right
from memory.access import access_turn, visible_memories, visible_proposals
from memory.models import Evidence, Memory, Metadata, Proposal, Turn
from memory.reasons import Reason
from memory.write.intake import Message, receive_turn
from memory.write.metadata import check_metadata, hand_on
from memory.write.propose import Suggestion, propose
from tenancy.ids import public_id, traceable_id
from tenancy.scope import owner_scope

EVENT_PREFIX = "evt"


class Event(NamedTuple):
    turn: Turn
    # What it stored or repeated and what waits for the person, as they are now.
    memories: list[Memory]
    proposals: list[Proposal]


def add(
    caller: Caller,
    messages: Sequence[Message],
    *,
    infer: bool,
    labels: dict[str, str],
    data: dict[str, Any] | None = None,
    occurred_at: datetime | None = None,
    expires_at: datetime | None = None,
) -> str:
    """Returns the event's id, which is also the turn's."""
    caller.require(Right.WRITE)
    if data:
        check_metadata(caller, data)
    event_id = public_id(EVENT_PREFIX, traceable_id(caller.principal_id))
    # Nobody vouches that a text to be kept as given is the user's own, so it is counted like a model's.
    heard = messages if infer else [Message("assistant", message.text) for message in messages]
    with owner_scope(caller.principal_id):
        turn = receive_turn(
            caller,
            turn_id=event_id,
            conversation_id=labels.get("run_id", event_id),
            messages=heard,
            occurred_at=occurred_at,
        )
        if turn.status != (Turn.Status.QUEUED if infer else Turn.Status.DONE):
            return event_id
        if data or labels or expires_at:
            Metadata.objects.create(turn=turn, data=data or None, expires_at=expires_at, **labels)
        if not infer:
            _keep_as_given(caller, turn, messages, expires_at)
    return event_id


def _keep_as_given(
    caller: Caller, turn: Turn, messages: Sequence[Message], expires_at: datetime | None
) -> None:
    own = [Suggestion(text, expires_at=expires_at) for role, text in messages if role == "user"]
    tally = propose(caller, own, turn_id=turn.turn_id)
    turn.accepted, turn.pending = tally.accepted, tally.pending
    turn.rejected = tally.rejected + [Reason.UNTRUSTED_ORIGIN] * (len(messages) - len(own))
    turn.save(update_fields=("accepted", "pending", "rejected"))
    hand_on(turn)


def access_event(caller: Caller, event_id: UUID) -> Event:
    turn = access_turn(caller, public_id(EVENT_PREFIX, event_id))
    backed = Evidence.objects.filter(conversation_id=turn.conversation_id, turn_id=turn.turn_id)
    memories = visible_memories(caller).filter(id__in=backed.values("memory"), merged_into=None)
    proposals = visible_proposals(caller).filter(id__in=backed.values("proposal"))
    return Event(turn, list(memories.order_by("created_at")), list(proposals.order_by("created_at")))
