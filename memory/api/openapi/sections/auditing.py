"""The auditor's routes."""

from rest_framework.serializers import Serializer

from audit.verification import Fault
from memory.api import auditing
from memory.api.fields import Name
from memory.api.openapi.operations import AUDITOR, Answer, Operation, Section, download
from memory.api.openapi.schemas import (
    anything,
    extended,
    flag,
    id_of,
    list_of,
    map_of,
    moment,
    number,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.cases import CASE_ID, NO_MEMBER
from memory.api.openapi.sections.memories import CONVERSATION_ID, MEMORY_ID, TEXT, TURN_ID
from memory.api.openapi.sections.privacy import PERSON_ID, SIGNATURE, USER_ID
from memory.api.requests import PageQuery
from memory.auditing.exports import FORMATS
from memory.auditing.quotes import State


class CaseQuery(Serializer):
    case = Name(required=False)


_HEX = text("5c" * 32)
_WHO = record(
    "Actor",
    kind=text("service_key"),
    id=text("key_…", "What the search takes as `actor`."),
    name=or_null(text("")),
)
_WHOM = record(id=PERSON_ID, user_id=or_null(USER_ID, usually=False))
_DETAILS = map_of(anything(None), {"source": "extracted"}, "Ids, codes and counts.")
_EVENT = record(
    "AuditEvent",
    id=whole(4021),
    occurred_at=moment(),
    action=text("memory.created"),
    reason=text(""),
    actor=_WHO,
    person=or_null(_WHOM, usually=False),
    subject=or_null(text("mem_…"), usually=False),
    details=_DETAILS,
)
_QUOTE = record("Wording", state=one_of(State, "Whether the text is shown, or why not."), text=or_null(TEXT))
_CASES = list_of(CASE_ID, "Your cases through which its text can be read.", empty=True)
_STEP = record(
    at=moment(),
    action=text("memory.created"),
    actor=_WHO,
    reason=text(""),
    details=_DETAILS,
    event_id=or_null(whole(4021, "Null for a step that is not from the sealed log."), usually=False),
    quotes=list_of(_QUOTE),
)
_TRAIL = extended(
    page(_STEP), "Trail", id=MEMORY_ID, person=_WHOM, status=text("active", "Or `deleted`."), cases=_CASES
)
_TRACE_ID, _VERIFICATION_ID = id_of("trc", "A recall's `trace_id`."), id_of("vrf", "A verification's id.")
_TRACE = extended(
    page(
        record(
            memory_id=MEMORY_ID, served=flag(True), score=number(0.61), outcome=text("relevant"), quote=_QUOTE
        )
    ),
    "Trace",
    id=_TRACE_ID,
    event=_EVENT,
    trace=or_null(
        record(
            conversation_id=CONVERSATION_ID,
            turn_id=TURN_ID,
            token_budget=whole(512),
            tokens=whole(12),
            degraded=text(""),
        ),
        usually=False,
    ),
    cases=_CASES,
)
_CHECKPOINT = record(
    "AuditCheckpoint",
    type=one_of(["audit_checkpoint"]),
    organisation=text("5c" * 16),
    number=whole(18),
    after=whole(3990),
    through=whole(4021, "The last event that it seals."),
    total=whole(4021),
    trimmed_through=whole(0),
    lost=whole(0),
    sealed_at=moment(),
    previous=_HEX,
    events_sha256=_HEX,
    summary_sha256=_HEX,
    gap=text(""),
    lineage=text("…"),
    earlier_keys=map_of(whole(0), {}),
    signature=SIGNATURE,
)
_REPORT = record(
    type=one_of(["audit_verification"]),
    id=_VERIFICATION_ID,
    organisation=text("5c" * 16),
    finished_at=moment(),
    passed=flag(True),
    keys=list_of(_HEX),
    pinned=flag(False, "Whether you named the keys."),
    events=whole(4021),
    checkpoints=whole(18),
    unsealed=whole(0),
    findings=list_of(record(fault=one_of(Fault), event=or_null(whole(0)), detail=text("")), empty=True),
    notes=list_of(text(""), "What limits the meaning of a pass.", empty=True),
    signature=SIGNATURE,
)
_VERIFICATION = record(
    "Verification",
    id=_VERIFICATION_ID,
    status=one_of(["passed", "failed", "running", "unfinished", "unsigned"]),
    percent=whole(100),
    report=or_null(_REPORT, usually=False),
    created_at=moment(),
)
_FIELDS = {
    "person": "A `per_…` id or a user id.",
    "actor": "Who did it, as events name them.",
    "action": "An action's code.",
    "reason": "A reason's code.",
    "subject": "The id of what it was done to.",
    "denied": "Only refused attempts.",
    "since": "Only from this time on.",
    "until": "Only up to this time.",
    "format": "The file's format.",
    "uses": "Whether to list the recalls that received it.",
    "case": "One of your cases. Without it, no text is shown.",
    "keys": "The public keys to trust, in hex. This server's by default.",
    "checkpoint": "One that you took away earlier, to prove that nothing has been cut off since.",
}

AUDIT = Section(
    "Audit log",
    "Who did what, sealed so that a change shows. Events hold no memory text.",
    [
        Operation(
            "GET /v1/admin/audit/events",
            "listEvents",
            "Search the log",
            {200: Answer("Newest first.", page(_EVENT))},
            query=[auditing.EventQuery, PageQuery],
            fields=_FIELDS,
            roles=AUDITOR,
        ),
        Operation(
            "GET /v1/admin/audit/export",
            "exportEvents",
            "Export the log",
            {200: download("Every event that matches.", *(each.split(";")[0] for each in FORMATS.values()))},
            query=[auditing.EventQuery, auditing.FormatQuery],
            fields=_FIELDS,
            roles=AUDITOR,
        ),
        Operation(
            "GET /v1/admin/audit/memories/{id}",
            "getTrail",
            "Follow one memory",
            {200: Answer("Oldest first.", _TRAIL)},
            ids=[MEMORY_ID],
            query=[auditing.TrailQuery, CaseQuery, PageQuery],
            fields=_FIELDS,
            errors=NO_MEMBER,
            roles=AUDITOR,
        ),
        Operation(
            "GET /v1/admin/audit/traces/{id}",
            "getTrace",
            "See why a recall gave what it did",
            {200: Answer("Each memory that was weighed.", _TRACE)},
            ids=[_TRACE_ID],
            query=[CaseQuery],
            fields=_FIELDS,
            errors=NO_MEMBER,
            roles=AUDITOR,
        ),
        Operation(
            "GET /v1/admin/audit/checkpoint",
            "getAuditCheckpoint",
            "Take away the newest checkpoint",
            {200: Answer("Keep it elsewhere.", _CHECKPOINT)},
            errors={409: {"not_sealed": "Nothing is sealed yet."}},
            roles=AUDITOR,
        ),
        Operation(
            "GET /v1/admin/audit/verifications",
            "listVerifications",
            "List verifications",
            {200: Answer("Newest first.", page(_VERIFICATION))},
            query=[PageQuery],
            roles=AUDITOR,
        ),
        Operation(
            "POST /v1/admin/audit/verifications",
            "verifyLog",
            "Verify the log",
            {202: Answer("A worker will check it.", _VERIFICATION)},
            body=auditing.VerificationBody,
            example={"keys": []},
            fields=_FIELDS,
            errors={409: {"in_progress": "Another verification, or this very request, is still running."}},
            roles=AUDITOR,
        ),
        Operation(
            "GET /v1/admin/audit/verifications/{id}",
            "getVerification",
            "Get a verification",
            {200: Answer("With its signed report.", _VERIFICATION)},
            ids=[_VERIFICATION_ID],
            roles=AUDITOR,
        ),
    ],
)
