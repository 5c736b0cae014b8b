"""Bringing in an export from another assistant."""

from memory.api import imports
from memory.api.openapi.failures import MISSING
from memory.api.openapi.operations import MULTIPART, Answer, Operation, Section
from memory.api.openapi.schemas import (
    example_id,
    explained,
    id_of,
    list_of,
    map_of,
    moment,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.chats import TOKENS
from memory.api.openapi.sections.memories import PAUSED, PROPOSAL, REFUSED
from memory.api.requests import PageQuery
from memory.models import Import

_IMPORT_ID = id_of("imp", "An import's id.")
_STATUS = one_of(Import.Status.values, example="done")
_IMPORT = record(
    "Import",
    id=_IMPORT_ID,
    status=_STATUS,
    progress=whole(100, "In per cent."),
    format=or_null(text("chatgpt", "What the file turned out to be."), usually=False),
    conversations=whole(2),
    user_messages=whole(5),
    notes=whole(0, "Memories that another product had kept."),
    tokens=TOKENS,
    tokens_kept=whole(4, "In what was remembered."),
    tokens_dropped=map_of(whole(0), {"assistant": 33}, "By the kind of content."),
    results=explained(record(**dict.fromkeys(imports.RESULTS, whole(1))), "What became of the candidates."),
    refused=map_of(whole(0), {"low_quality": 2}, "By reason."),
    skipped=list_of(
        record(id=text(""), place=text("line 7"), reason=text(""), detail=text("")),
        "The first parts that could not be read.",
        empty=True,
    ),
    skipped_count=whole(0),
    code=or_null(text("", "Why it failed.")),
    detail=text("", "The same in words."),
    undo=or_null(one_of(["running", "done"])),
    size=whole(20_480, "Of the file, in bytes."),
    created_at=moment(),
    finished_at=or_null(moment(), usually=False),
)
_PLAN = record(
    memories=whole(4, "Memories that would go."),
    proposals=whole(1, "Proposals that would go."),
    staying=whole(1, "Memories that have another source too."),
    restored=whole(0, "Memories that it replaced, and that would come back."),
)
_UPLOAD = record(file={"type": "string", "format": "binary", "description": "An export, zipped or not."})
_STARTED = Answer("A worker carries it out.", record(id=_IMPORT_ID))

IMPORTS = Section(
    "Imports",
    "A person's history from another assistant. Only their own words are read, through the gate.",
    [
        Operation(
            "GET /v1/imports",
            "listImports",
            "List imports",
            {200: Answer("Newest first.", page(_IMPORT))},
            query=[PageQuery],
        ),
        Operation(
            "POST /v1/imports",
            "startImport",
            "Import a file",
            {202: _STARTED},
            body=_UPLOAD,
            media_type=MULTIPART,
            example={"file": "@conversations.json"},
            errors={
                409: PAUSED[409] | {"undoing": "An import is being undone."},
                422: {"too_many_imports": "Too many imports are waiting."}
                | {code: REFUSED[422][code] for code in ("memory_off", "blocked_channel")},
            },
        ),
        Operation(
            "GET /v1/imports/{id}",
            "getImport",
            "Get an import",
            {200: Answer("Its progress and report.", _IMPORT)},
            ids=[_IMPORT_ID],
        ),
        Operation(
            "POST /v1/imports/{id}/cancel",
            "cancelImport",
            "Cancel an import",
            {200: Answer("What it has stored so far stays.", record(id=_IMPORT_ID, status=_STATUS))},
            ids=[_IMPORT_ID],
        ),
        Operation(
            "GET /v1/imports/{id}/undo",
            "previewUndo",
            "See what an undo would do",
            {200: Answer("Nothing changes.", _PLAN)},
            ids=[_IMPORT_ID],
        ),
        Operation(
            "POST /v1/imports/{id}/undo", "undoImport", "Undo an import", {202: _STARTED}, ids=[_IMPORT_ID]
        ),
        Operation(
            "GET /v1/imports/{id}/proposals",
            "listImportProposals",
            "List an import's proposals",
            {200: Answer("Oldest first.", page(PROPOSAL))},
            ids=[_IMPORT_ID],
            query=[PageQuery],
        ),
        Operation(
            "POST /v1/proposals/confirm",
            "confirmProposals",
            "Confirm many proposals",
            {
                200: Answer(
                    "The gate judges each again.",
                    record(
                        confirmed=list_of(id_of("prp")),
                        left=list_of(id_of("prp"), "Those that were not confirmed.", empty=True),
                    ),
                )
            },
            body=imports.ProposalIds,
            example={"ids": [example_id("prp")]},
            fields={"ids": "The proposals."},
            errors=MISSING | PAUSED,
        ),
    ],
)
