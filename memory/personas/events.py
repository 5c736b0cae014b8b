from enum import StrEnum


class PersonaEvent(StrEnum):
    """Writes, deletions and recalls are logged as any memory's are."""

    CREATED = "persona.created"
    RENAMED = "persona.renamed"
    MANAGER_ADDED = "persona.manager_added"
    MANAGER_REMOVED = "persona.manager_removed"
    CHECKPOINT_NAMED = "persona.checkpoint_named"
    CHECKPOINT_REMOVED = "persona.checkpoint_removed"
    SNAPSHOT_MADE = "persona.snapshot_made"
    SNAPSHOT_REFUSED = "persona.snapshot_refused"
    SNAPSHOT_IMPORTED = "persona.snapshot_imported"
