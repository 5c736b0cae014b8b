"""Candidates from the caller's own model. Whatever they claim, they pass the gate as model-proposed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.models import Profile
from accounts.principals import changing
from memory.access import visible_turns
from memory.language.secrets import mask
from memory.models import Source, Turn
from memory.reasons import Reason
from memory.write.borrowed.screen import note_borrowing, screen
from memory.write.candidates import Candidate, Grounding, Provenance, Tally
from memory.write.desk import Desk
from memory.write.grounding import UserMessage
from memory.write.store import write
from tenancy.scope import owner_scope


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    type: str | None = None
    confidence: float | None = None
    quote: str | None = None
    origin: str = "user"
    expires_at: datetime | None = None


class _Message:
    """The user's message, parted into their own words, our echoed context, and all of it."""

    def __init__(self, caller: Caller, text: str) -> None:
        with owner_scope(caller.principal_id):
            screened = screen(Profile.objects.first(), text, received_at=timezone.now())
        self.borrowings = screened.kinds
        self.echo_reason = min(screened.reasons) if len(screened.reasons) == 1 else Reason.NO_EVIDENCE
        self._own, self._echoed, self._whole = map(UserMessage, (screened.own, screened.echoed, text))

    def echoes(self, text: str) -> bool:
        return self._echoed.ground(text, None)[0] != Grounding.MISSING

    def ground(self, text: str, quote: str | None) -> tuple[Grounding, str]:
        if not self.borrowings:
            return self._own.ground(text, quote)
        if quote is not None and self._whole.find(quote) is None:
            return Grounding.MISSING, ""
        # A quote can run across a cut.
        own = self._own.ground(text, quote if quote is None or self._own.find(quote) else None)
        if own[0] != Grounding.MISSING or self.echoes(text):
            return own
        pasted = self._whole.ground(text, quote)[0] != Grounding.MISSING
        return Grounding.NOT_OWN if pasted else Grounding.MISSING, ""


def propose(
    caller: Caller,
    suggestions: Sequence[Suggestion],
    *,
    turn_id: str,
    user_message: str | None = None,
    conversation_id: str | None = None,
    scope: str | None = None,
    channel: str = "chat",
) -> Tally:
    caller.require(Right.PROPOSE)
    scope = caller.within(scope)
    message = None if user_message is None else _Message(caller, mask(user_message))
    grounded = [(suggestion, *_ground(caller, suggestion, message)) for suggestion in suggestions]
    tally = Tally()
    with changing(caller) as profile:
        desk = Desk(profile, caller.actor)
        provenance = Provenance(channel, turn_id=turn_id, conversation_id=conversation_id)
        turn = visible_turns(caller, Right.PROPOSE).filter(turn_id=turn_id).first()
        if turn is None and profile.is_paused and not Turn.objects.filter(turn_id=turn_id).exists():
            turn = _note_skipped_turn(caller, provenance, scope)
        if turn is not None:
            scope = scope or turn.scope
            provenance = Provenance(
                turn.channel, turn.occurred_at, turn.created_at, turn_id, turn.conversation_id, turn=turn.id
            )
        if message is not None and not profile.is_paused:
            note_borrowing(message.borrowings, actor=caller.actor, principal=profile.id, turn=provenance.turn)
        for suggestion, grounding, quote in grounded:
            candidate = Candidate(
                suggestion.text,
                Source.MODEL_PROPOSED,
                grounding,
                provenance,
                quote=quote,
                type=suggestion.type,
                confidence=suggestion.confidence,
                scope=scope,
                expires_at=suggestion.expires_at,
                from_user=suggestion.origin == "user",
            )
            # A turn that was paused, temporary or deleted is never back-filled.
            skipped = turn is not None and turn.status == turn.Status.SKIPPED
            if skipped and turn is not None and turn.rejected:
                tally.add(desk.refuse(candidate, Reason(turn.rejected[0])))
            elif skipped or profile.is_paused:
                tally.add(desk.refuse(candidate, Reason.PAUSED))
            elif grounding == Grounding.MISSING and message is not None and message.echoes(suggestion.text):
                tally.add(desk.refuse(candidate, message.echo_reason))
            else:
                tally.add(write(desk, candidate))
    return tally


def _note_skipped_turn(caller: Caller, provenance: Provenance, scope: str | None) -> Turn:
    return Turn.objects.create(
        turn_id=provenance.turn_id or "",
        conversation_id=provenance.conversation_id or "",
        channel=provenance.channel,
        scope=scope,
        occurred_at=provenance.occurred_at,
        status=Turn.Status.SKIPPED,
        tokens_received=0,
        tokens_counted=0,
        actor_kind=caller.actor.kind,
        actor_id=caller.actor.id,
    )


def _ground(caller: Caller, suggestion: Suggestion, message: _Message | None) -> tuple[Grounding, str]:
    if message is None:
        return Grounding.UNCHECKED, ""
    if suggestion.origin != "user" and not suggestion.quote:
        return Grounding.MISSING if message.echoes(suggestion.text) else Grounding.UNCHECKED, ""
    grounding, quote = message.ground(suggestion.text, mask(suggestion.quote) if suggestion.quote else None)
    if grounding == Grounding.QUOTED and Right.WRITE not in caller.rights:
        # An agent writes the "user's message" itself, so it can count against a candidate but not for it.
        return Grounding.UNCHECKED, ""
    return grounding, quote
