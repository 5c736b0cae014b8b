"""Cutting borrowed text out of a message before anything reads it, and noting who sent it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from accounts.models import Profile
from audit import log as audit
from memory.events import MemoryEvent
from memory.language.folding import Span, merged
from memory.models import Memory
from memory.reasons import Reason
from memory.write.borrowed.echoes import echoes_in
from memory.write.borrowed.fences import OMITTED, fenced_in
from tenancy.actor import Actor


class Borrowing(StrEnum):
    ECHOED = "echoed"  # our own context
    COPIED = "copied"  # a retrieved or tool message of the same turn
    FENCED = "fenced"


@dataclass(frozen=True, slots=True)
class Screened:
    # All that may be read for facts and commands.
    own: str
    echoed: str
    kinds: frozenset[Borrowing]
    # What to tell the client about the echoed notes.
    reasons: frozenset[Reason]


def screen(profile: Profile | None, message: str, *, received_at: datetime) -> Screened:
    """Call it in the owner's scope. It needs no lock. A person with no profile was never served anything."""
    echoes, notes = echoes_in(profile, message, received_at=received_at) if profile else ([], set())
    fenced = fenced_in(message, echoes)
    kinds = {Borrowing.ECHOED} if echoes else {Borrowing.FENCED} if fenced else set()
    echoed = "\n".join(message[start:end] for start, end in echoes)
    return Screened(without(message, echoes + fenced), echoed, frozenset(kinds), _reasons(notes))


def _reasons(notes: set[frozenset[UUID]]) -> frozenset[Reason]:
    if not notes:
        return frozenset()
    kept = set(Memory.objects.filter(id__in=frozenset().union(*notes)).values_list("id", flat=True))
    return frozenset(Reason.DUPLICATE if ids & kept else Reason.FORGOTTEN for ids in notes)


def without(message: str, spans: list[Span]) -> str:
    """An empty block takes each span's place, so that a "summarise this:" doesn't point at what follows."""
    pieces: list[str] = []
    position = 0
    for start, end in merged(spans):
        between = message[position:start]
        if not pieces or any(map(str.isalnum, between)):
            pieces.append(f"{between}\n<{OMITTED}-{start}></{OMITTED}-{start}>\n")
        position = end
    return "".join(pieces) + message[position:]


def note_borrowing(kinds: Iterable[Borrowing], *, actor: Actor, principal: UUID, turn: UUID | None) -> None:
    for kind in sorted(set(kinds)):
        audit.record(MemoryEvent.TURN_BORROWED, actor=actor, principal=principal, subject=turn, reason=kind)
