"""What goes into the gate, and what comes out of a write."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, StrEnum, auto
from uuid import UUID

from django.utils import timezone

from memory.models import Memory, Proposal, Source
from memory.reasons import Reason
from tenancy.errors import Paused, Problem, Refused


class Grounding(Enum):
    """How the text relates to what the user wrote."""

    DIRECT = auto()  # typed in the console, or sent to the API as the person's own
    QUOTED = auto()  # found in their own voice in a message
    NOT_OWN = auto()  # found only in pasted, quoted, fictional or hypothetical text
    MISSING = auto()  # not in the message
    UNCHECKED = auto()  # there is no message to trust


class Worth(Enum):
    """What an import knows of whether a text is worth keeping. The checks for safety ignore it."""

    UNKNOWN = auto()  # a clause of a chat
    CLAIMED = auto()  # an entry in a list of memories
    SETTLED = auto()  # a "remember that…", or a memory of another installation


@dataclass(frozen=True, slots=True)
class Provenance:
    channel: str
    occurred_at: datetime = field(default_factory=timezone.now)
    received_at: datetime = field(default_factory=timezone.now)
    turn_id: str | None = None
    conversation_id: str | None = None
    extractor: str = ""
    # The turn's own row. Audit events name this, never an id that the caller chose.
    turn: UUID | None = None
    import_id: UUID | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    source: str
    grounding: Grounding
    provenance: Provenance
    quote: str = ""
    type: str | None = None
    confidence: float | None = None
    scope: str | None = None
    pinned: bool = False
    expires_at: datetime | None = None
    from_user: bool = True
    # The person has seen this very text and said yes.
    confirmed: bool = False
    worth: Worth = Worth.UNKNOWN
    # From our own export, which says how it stands to the file's other memories: they aren't compared.
    restored: bool = False

    @property
    def explicit(self) -> bool:
        return self.confirmed or self.source == Source.USER_EXPLICIT


class Result(StrEnum):
    STORED = "stored"
    MERGED = "merged"
    HELD = "held"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Outcome:
    """A refusal is returned and not raised, because its audit event has to commit."""

    result: Result
    reason: Reason | None = None
    memory: Memory | None = None
    proposal: Proposal | None = None
    # The limit that a refusal ran into.
    limit: int | None = None

    def problem(self) -> Problem:
        assert self.reason is not None
        if self.reason == Reason.PAUSED:
            return Paused()
        limit = f" The limit is {self.limit:,}." if self.limit else ""
        return Refused(f"{self.reason.label}{limit}", code=self.reason.value)


@dataclass(slots=True)
class Tally:
    """What became of the candidates of one turn."""

    accepted: list[UUID] = field(default_factory=list)
    pending: list[UUID] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)

    def add(self, outcome: Outcome) -> None:
        if outcome.result == Result.STORED and outcome.memory is not None:
            self.accepted.append(outcome.memory.id)
        elif outcome.proposal is None:
            self.rejected.append(str(outcome.reason))
        elif outcome.proposal.id not in self.pending:
            self.pending.append(outcome.proposal.id)
