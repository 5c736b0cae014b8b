"""The built-in extractor: the user's own first-person clauses, each as a candidate."""

from collections.abc import Iterator

from memory.language.budget import shares
from memory.language.statements import Statement, statements
from memory.models import Source, Turn
from memory.write.candidates import Candidate, Grounding, Provenance

EXTRACTOR = "built-in-5"


def provenance_of(turn: Turn, extractor: str) -> Provenance:
    return Provenance(
        turn.channel,
        turn.occurred_at,
        turn.created_at,
        turn.turn_id,
        turn.conversation_id,
        extractor,
        turn.id,
    )


def candidate_of(statement: Statement, provenance: Provenance, scope: str | None = None) -> Candidate:
    return Candidate(
        statement.text,
        Source.USER_EXPLICIT if statement.explicit else Source.EXTRACTED,
        Grounding.QUOTED,
        provenance,
        quote=statement.quote,
        confidence=statement.confidence,
        scope=scope,
        expires_at=statement.expires_at,
    )


def candidates_of(turn: Turn) -> Iterator[Candidate]:
    provenance = provenance_of(turn, EXTRACTOR)
    messages = turn.user_messages or []
    for message, budget in zip(messages, shares(messages), strict=True):
        for statement in statements(message, turn.occurred_at, budget):
            yield candidate_of(statement, provenance, turn.scope)
