from enum import StrEnum


class Kind(StrEnum):
    """What a restore must not undo. Each kind has one function in `memory.recovery.handlers`."""

    MEMORY_DELETED = "memory.deleted"
    PROPOSAL_DELETED = "proposal.deleted"
    CONVERSATION_DELETED = "conversation.deleted"
    TURN_DROPPED = "turn.dropped"
    IMPORT_UNDONE = "import.undone"
    PERSON_ERASED = "person.erased"
    PAUSE_CHANGED = "pause.changed"
    BLOCKS_CHANGED = "blocks.changed"
    POLICY_BLOCKS_CHANGED = "policy.blocks_changed"
    CREDENTIAL_REVOKED = "credential.revoked"
    CREDENTIAL_ROTATED = "credential.rotated"
    CREDENTIAL_LIMITED = "credential.limited"
    ACTIVE_CHANGED = "person.active_changed"
    ROLES_REMOVED = "roles.removed"
    MANAGER_REMOVED = "persona.manager_removed"
    RETENTION_CHANGED = "retention.changed"
    CASE_CHANGED = "case.changed"
    INCIDENT_CHANGED = "incident.changed"
    QUARANTINE_CHANGED = "quarantine.changed"
    WEBHOOK_REMOVED = "webhook.removed"
