"""Turns, recall, and the questions that they leave for the person."""

from memory.api import requests
from memory.api.conflicts import Resolution
from memory.api.openapi.failures import STALE
from memory.api.openapi.operations import Answer, Operation, Section
from memory.api.openapi.schemas import (
    example_id,
    extended,
    id_of,
    list_of,
    moment,
    number,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.incidents import NOTICES
from memory.api.openapi.sections.memories import MEMORY, MEMORY_ID, PAUSED, PROPOSAL, REASON, REFUSED, SCOPE
from memory.models import Conflict, Turn

TOKENS = record(received=whole(42, "In every message."), counted=whole(9, "In the user's own."))
REJECTED = list_of(record(reason=REASON), "A reason for each that was refused, never its text.", empty=True)
_TALLY = record(
    "Tally",
    accepted=list_of(MEMORY_ID, "New memories."),
    pending=list_of(id_of("prp"), "Proposals that wait for the person.", empty=True),
    rejected=REJECTED,
)
_TURN = record(
    "Turn",
    turn_id=text("t1"),
    status=one_of(
        Turn.Status.values, "Skipped means paused, temporary, or from before a deletion.", example="done"
    ),
    failure=or_null(text("", "A code for why the last try failed.")),
    **_TALLY["properties"],
    tokens=TOKENS,
)
RECALL = record(
    "Recall",
    items=list_of(
        extended(
            MEMORY,
            "Recalled",
            score=number(0.61),
            reason=one_of(["relevant", "pinned", "instruction"], "Why it came."),
        )
    ),
    context=text(
        "Things I've mentioned before:\n- I live in Lisbon",
        "Ready for a prompt. Empty when there are no items.",
    ),
    tokens=whole(12, "Of the whole context. Never more than the budget."),
    degraded=or_null(text("", "Why a configured embedder was not used.")),
    trace_id=id_of("trc"),
)
RECALL_FIELDS = {
    "query": "Usually the user's latest message.",
    "token_budget": "The most tokens that the context may take. 512 by default.",
    "limit": "How many items at most, besides pinned ones and instructions. 8 by default.",
}
_CONFLICT_ID, _PROPOSAL_ID = id_of("cfl", "A conflict's id."), id_of("prp", "A proposal's id.")
_CONFLICT = record(
    "Conflict",
    id=_CONFLICT_ID,
    kind=one_of(Conflict.Kind.values, "What isn't kept is superseded, merged or forgotten, in that order."),
    scope=SCOPE,
    memory_ids=list_of(MEMORY_ID),
    memories=list_of(extended(MEMORY, stated_at=moment("When it was last said."))),
    created_at=moment(),
)

TURNS = Section(
    "Turns and recall",
    "The two calls around each reply of an assistant: recall before it, and send the turn after it.",
    [
        Operation(
            "POST /v1/memory/retrieve",
            "recall",
            "Recall what bears on a query",
            {200: Answer("Empty while paused, or for a temporary chat.", RECALL)},
            about="The query is never stored.",
            body=requests.Retrieval,
            example={"query": "Where do I live?", "token_budget": 256},
            fields=RECALL_FIELDS,
        ),
        Operation(
            "POST /v1/turns",
            "sendTurn",
            "Send a turn",
            {202: Answer("A worker will read it.", _TURN)},
            about="Sending the same `turn_id` again changes nothing.",
            body=requests.NewTurn,
            example={
                "turn_id": "t1",
                "conversation_id": "c1",
                "messages": [{"role": "user", "content": "I live in Lisbon."}],
            },
            fields={"occurred_at": "When it was said, if not now. Turns are ordered by this."},
        ),
        Operation(
            "GET /v1/turns/{id}",
            "getTurn",
            "See what became of a turn",
            {200: Answer("The turn.", _TURN)},
            ids=[text("t1", "Your `turn_id`.")],
        ),
        Operation(
            "POST /v1/memory/propose",
            "proposeMemories",
            "Propose memories from your own model",
            {200: Answer("What became of each.", _TALLY)},
            about="Whatever they claim, they pass the gate as model-proposed.",
            body=requests.Proposition,
            example={
                "turn_id": "t2",
                "user_message": "I play the cello.",
                "candidates": [{"text": "I play the cello"}],
            },
            fields={
                "user_message": "What the user wrote, to check the candidates against.",
                "candidates": "What your model would remember.",
                "confidence": "Your model's own, from 0 to 1.",
                "quote": "The user's words that back it.",
                "origin": "Anything but `user`, such as `document`, makes it wait for the person.",
            },
        ),
        Operation(
            "DELETE /v1/conversations/{id}",
            "forgetConversation",
            "Forget a conversation",
            {204: Answer("Its quotes are gone, with whatever had no other evidence.")},
            ids=[text("c1", "Your `conversation_id`.")],
        ),
    ],
)

INBOX = Section(
    "Inbox",
    "What waits for the person. A model's credential can't answer for them.",
    [
        Operation(
            "GET /v1/proposals",
            "listProposals",
            "List proposals",
            {200: Answer("Those that wait.", page(PROPOSAL))},
            query=[requests.PageQuery],
        ),
        Operation(
            "POST /v1/proposals/{id}/confirm",
            "confirmProposal",
            "Confirm a proposal",
            {201: Answer("The memory.", MEMORY)},
            about="The gate judges it again, under today's rules.",
            ids=[_PROPOSAL_ID],
            body=requests.Confirmation,
            example={"text": "I have mild asthma"},
            fields={"text": "The person's own wording, if it differs."},
            errors={**REFUSED, 409: PAUSED[409] | STALE[409]},
        ),
        Operation(
            "POST /v1/proposals/{id}/reject",
            "rejectProposal",
            "Reject a proposal",
            {204: Answer("It is gone, and the same words aren't proposed again.")},
            ids=[_PROPOSAL_ID],
        ),
        Operation(
            "GET /v1/conflicts",
            "listConflicts",
            "List conflicts",
            {200: Answer("The open ones.", page(_CONFLICT))},
            query=[requests.PageQuery],
        ),
        Operation(
            "POST /v1/conflicts/{id}/resolve",
            "resolveConflict",
            "Resolve a conflict",
            {200: Answer("It is settled.", record(id=_CONFLICT_ID, kept=list_of(MEMORY_ID)))},
            ids=[_CONFLICT_ID],
            body=Resolution,
            example={"keep": [example_id("mem")]},
            fields={"keep": "Those of its memories that stay."},
        ),
        *NOTICES,
    ],
)
