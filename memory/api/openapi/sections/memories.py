"""A memory, and the routes on one."""

from accounts.categories import Category
from memory.api import requests
from memory.api.openapi.failures import STALE
from memory.api.openapi.operations import Answer, Operation, Section
from memory.api.openapi.schemas import (
    explained,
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
from memory.models import Evidence, MemoryType, Source, Status
from memory.reasons import Reason
from tenancy.actor import ActorKind
from tenancy.errors import Paused

MEMORY_ID = id_of("mem", "A memory's id.")
TEXT = text("I live in Lisbon")
TYPE = one_of(MemoryType.values, example="fact")
CATEGORY = one_of(Category.values, example="home")
SOURCE = one_of(Source.values, "How it came to be.")
SCOPE = or_null(text("", "Its project, or null."))
REASON = one_of(Reason.values, "Why the gate refused it or made it wait.", example="sensitive")
ACTOR = one_of(ActorKind, "The kind of credential that did it.")
TURN_ID = or_null(text("t1"), usually=False)
CONVERSATION_ID = or_null(text("c1"), usually=False)

_CONTENT = record(
    text=TEXT,
    type=TYPE,
    category=CATEGORY,
    scope=SCOPE,
    pinned=flag(False, "Whether it comes with every recall that has room for it."),
    expires_at=or_null(moment("When it stops being recalled.")),
    created_at=moment(),
    version=whole(1, "Counts up with each change."),
)
MEMORY = record(
    "Memory",
    id=MEMORY_ID,
    **_CONTENT["properties"],
    status=one_of(Status.values, "Only an active memory is recalled."),
    source=SOURCE,
    confidence=number(1.0, "From 0 to 1."),
    verified=flag(True, "False if a model proposed it with no user message to check it against."),
    updated_at=moment(),
    superseded_by=or_null(id_of("mem", "The memory that took its place.")),
    merged_into=or_null(id_of("mem", "The memory of which it is another wording.")),
    source_turn_ids=list_of(text("t1"), "The turns in which it was said."),
)
PROPOSAL = record(
    "Proposal",
    id=id_of("prp"),
    text=text("I have asthma"),
    reason=REASON,
    category=one_of(Category.values, example="health"),
    type=TYPE,
    source=one_of(Source.values, example="extracted"),
    scope=SCOPE,
    created_at=moment("It is dropped 30 days after this."),
    edits=or_null(id_of("mem", "The memory that it would reword.")),
)
_VERSION = extended(
    _CONTENT,
    "Version",
    memory_id=MEMORY_ID,
    actor=ACTOR,
    superseded_at=or_null(moment("When it was replaced.")),
)
_EVIDENCE = record(
    "Evidence",
    id=id_of("evd"),
    quote=or_null(explained(TEXT, "The user's own clause. A direct write has none."), usually=False),
    turn_id=TURN_ID,
    conversation_id=CONVERSATION_ID,
    channel=text("chat"),
    source=SOURCE,
    occurred_at=moment(),
    decision=record(
        outcome=one_of(Evidence.Outcome.values),
        checks=map_of(one_of(["pass", "wait", "refuse"]), {"secret": "pass"}, "Each row of the gate."),
        policy_version=whole(0),
        reason=or_null(REASON),
        extractor=or_null(text("", "Which extractor read the turn.")),
    ),
)
_USE = record(
    "Use",
    trace_id=id_of("trc"),
    conversation_id=CONVERSATION_ID,
    turn_id=TURN_ID,
    scope=SCOPE,
    created_at=moment(),
)

REFUSED = {
    422: {
        str(reason): str(reason.label)
        for reason in (
            *(Reason.SECRET, Reason.BLOCKED_CATEGORY, Reason.BLOCKED_TERM, Reason.BLOCKED_CHANNEL),
            *(Reason.MEMORY_OFF, Reason.LOW_QUALITY, Reason.DUPLICATE, Reason.STORE_FULL),
        )
    }
}
PAUSED = {409: {Paused.code: Paused.detail}}
_WAITS = Answer("It waits for the person to confirm it.", PROPOSAL)

MEMORIES = Section(
    "Memories",
    "What is remembered about one person. Every new text passes the write gate.",
    [
        Operation(
            "GET /v1/memory",
            "listMemories",
            "List memories",
            {200: Answer("Newest first.", page(MEMORY))},
            query=[requests.MemoryQuery],
            fields={"status": "Only those in this state.", "scope": "Only this project's. All by default."},
        ),
        Operation(
            "POST /v1/memory",
            "createMemory",
            "Remember something",
            {
                201: Answer("It is stored, and can be recalled at once.", MEMORY),
                200: Answer("It was already remembered.", MEMORY),
                202: _WAITS,
            },
            about="For what the person states outright. Send a model's suggestions to `/v1/memory/propose`.",
            body=requests.NewMemory,
            example={"text": "I live in Lisbon"},
            fields={"source": "Only the person's own statements are taken here."},
            errors=REFUSED | PAUSED,
        ),
        Operation(
            "GET /v1/memory/{id}",
            "getMemory",
            "Get a memory",
            {200: Answer("The memory.", MEMORY)},
            ids=[MEMORY_ID],
        ),
        Operation(
            "PATCH /v1/memory/{id}",
            "editMemory",
            "Edit a memory",
            {200: Answer("The memory as it now is.", MEMORY), 202: _WAITS},
            about="It works while paused. The earlier version stays in the history.",
            ids=[MEMORY_ID],
            body=requests.MemoryPatch,
            example={"pinned": True},
            errors=REFUSED | STALE,
        ),
        Operation(
            "DELETE /v1/memory/{id}",
            "forgetMemory",
            "Forget a memory",
            {204: Answer("It is hidden already, and a worker removes every copy.")},
            about="Only an explicit write brings it back. It works while paused.",
            ids=[MEMORY_ID],
        ),
        Operation(
            "GET /v1/memory/{id}/history",
            "listVersions",
            "List a memory's versions",
            {200: Answer("What it replaced, then its own versions, oldest first.", page(_VERSION))},
            ids=[MEMORY_ID],
            query=[requests.PageQuery],
        ),
        Operation(
            "GET /v1/memory/{id}/evidence",
            "listEvidence",
            "List a memory's evidence",
            {200: Answer("Each time that it was stated, oldest first.", page(_EVIDENCE))},
            ids=[MEMORY_ID],
            query=[requests.PageQuery],
        ),
        Operation(
            "GET /v1/memory/{id}/uses",
            "listUses",
            "List a memory's uses",
            {200: Answer("The recalls that received it, newest first.", page(_USE))},
            ids=[MEMORY_ID],
            query=[requests.PageQuery],
        ),
        Operation(
            "POST /v1/memory/{id}/restore",
            "restoreMemory",
            "Restore a replaced memory",
            {200: Answer("The superseded or merged memory, active again.", MEMORY)},
            errors={
                422: {"not_superseded": "It was not replaced.", "duplicate": "The same words are active."}
            },
            ids=[MEMORY_ID],
        ),
    ],
)
