from enum import StrEnum


class AuditEvent(StrEnum):
    """What is done to the log itself. None names a principal, which would put it in that person's export."""

    EXPORTED = "audit.exported"
    CHECKPOINT_EXPORTED = "audit.checkpoint_exported"
    VERIFICATION_REQUESTED = "audit.verification_requested"
    VERIFIED = "audit.verified"
    INSPECTED = "audit.inspected"
    GAP = "audit.gap"
