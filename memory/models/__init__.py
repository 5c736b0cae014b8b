from memory.models.case_exports import CaseExport
from memory.models.conflicts import Conflict
from memory.models.counters import Counter, CounterMark
from memory.models.embedders import EmbedderChoice
from memory.models.erasures import Erasure
from memory.models.evidence import Evidence
from memory.models.exports import Export
from memory.models.idempotency import IdempotentReply
from memory.models.imports import Import, ImportedPrint
from memory.models.incidents import Incident, Notice, Quarantine, StandIn
from memory.models.jobs import Job
from memory.models.memories import Memory, MemoryType, Source, Status, Version
from memory.models.metadata import Metadata
from memory.models.personas import Checkpoint, Persona, PersonaGrant, TopicFile
from memory.models.preserved import PreservedCopy
from memory.models.proposals import Proposal
from memory.models.tombstones import ForgottenPrint, Tombstone
from memory.models.traces import Trace
from memory.models.turns import Turn
from memory.models.webhooks import Delivery, Webhook
from memory.models.wordings import Wording

__all__ = [
    "CaseExport",
    "Checkpoint",
    "Conflict",
    "Counter",
    "CounterMark",
    "Delivery",
    "EmbedderChoice",
    "Erasure",
    "Evidence",
    "Export",
    "ForgottenPrint",
    "IdempotentReply",
    "Import",
    "ImportedPrint",
    "Incident",
    "Job",
    "Memory",
    "MemoryType",
    "Metadata",
    "Notice",
    "Persona",
    "PersonaGrant",
    "PreservedCopy",
    "Proposal",
    "Quarantine",
    "Source",
    "StandIn",
    "Status",
    "Tombstone",
    "TopicFile",
    "Trace",
    "Turn",
    "Version",
    "Webhook",
    "Wording",
]
