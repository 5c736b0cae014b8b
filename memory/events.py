from enum import StrEnum


class MemoryEvent(StrEnum):
    TURN_RECEIVED = "turn.received"
    TURN_DONE = "turn.done"
    TURN_SKIPPED = "turn.skipped"
    TURN_FAILED = "turn.failed"
    REFUSED = "candidate.refused"
    PROPOSED = "proposal.created"
    PROPOSAL_REPEATED = "proposal.repeated"
    CONFIRMED = "proposal.confirmed"
    REJECTED = "proposal.rejected"
    PROPOSAL_DROPPED = "proposal.dropped"
    CREATED = "memory.created"
    MERGED = "memory.merged"
    EDITED = "memory.edited"
    RECALLED = "memory.recalled"
    FORGOTTEN = "memory.forgotten"
    PURGED = "memory.purged"
    CONVERSATION_FORGOTTEN = "conversation.forgotten"
    TIDIED = "owner.tidied"
