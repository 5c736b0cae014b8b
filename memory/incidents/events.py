from enum import StrEnum

# The reason on the events of what an incident does to a memory.
REASON = "incident"


class IncidentEvent(StrEnum):
    PREVIEWED = "incident.previewed"
    OPENED = "incident.opened"
    STEP_ASKED = "incident.step_asked"
    STEP_DONE = "incident.step_done"
    CONVERSATIONS_READ = "incident.conversations_read"
    REPLAYED = "incident.replayed"
    QUARANTINED = "memory.quarantined"
    RELEASED = "memory.released"
    NOTICE_DISMISSED = "incident.notice_dismissed"
