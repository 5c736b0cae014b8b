"""A bot's own memory, as topic files."""

from rest_framework.serializers import Serializer

from memory.api.fields import Text
from memory.api.openapi.failures import STALE
from memory.api.openapi.operations import MULTIPART, Answer, Operation, Section, download
from memory.api.openapi.schemas import (
    extended,
    flag,
    id_of,
    link,
    list_of,
    map_of,
    moment,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.chats import RECALL, RECALL_FIELDS
from memory.api.openapi.sections.memories import MEMORY_ID, PAUSED, REFUSED
from memory.api.openapi.sections.privacy import DEACTIVATED, PERSON_ID, USER_ID
from memory.api.personas import files, manage, sharing
from memory.api.requests import PageQuery, Retrieval


class FolderQuery(Serializer):
    folder = Text(required=False, allow_blank=True)


_ID, _CHECKPOINT_ID = id_of("bot", "A persona's id."), id_of("chk", "A checkpoint's id.")
_PATH = text("team/rituals.md", "A file's path. It may hold slashes.")
_NOTE = "Stand-up is at nine."
_PERSONA = record("Persona", id=_ID, name=text("Scribe"), created_at=moment())
_ENTRY = record(
    "FileEntry",
    id=MEMORY_ID,
    path=_PATH,
    pinned=flag(False),
    size=whole(20, "In bytes."),
    version=whole(1),
    updated_at=moment(),
)
_FILE = extended(_ENTRY, "File", text=text(_NOTE))
_MANAGER = record("Manager", id=PERSON_ID, user_id=USER_ID)
_CHECKPOINT = record("Checkpoint", id=_CHECKPOINT_ID, name=text("Before the launch"), created_at=moment())
_PREVIEW = record(
    contents=map_of(
        text(""),
        {"team/rituals.md": _NOTE, "manifest.json": "…"},
        "All that would leave, by its name in the zip.",
    ),
    unmatched=list_of(text(""), "Paths that name nothing.", empty=True),
    digest=text("5c" * 32),
    previewed_at=moment(),
)
_A_PERSONA = Answer("The persona.", _PERSONA)
_REFUSED = {422: REFUSED[422] | {"injection_risk": "It reads like an attempt to change the bot's rules."}}
_FIELDS = {
    "folder": "Only what is under this folder.",
    "text": "The whole file, in Markdown.",
    "forget_earlier": "Forget every earlier version, as a deletion does. The file gets a new id.",
    "query": "What to look for.",
    "limit": "The most items.",
    "paths": "Files and folders. `/` is the whole tree.",
    "as_of": "The files as they stood then.",
    "checkpoint": "The same, by a checkpoint's name or id.",
    "facets": "What to add besides the files.",
    "digest": "A preview's. If the snapshot would differ from that preview, the answer is 409.",
    "previewed_at": "The same preview's.",
    "file": "A snapshot's zip.",
}

PERSONAS = Section(
    "Personas",
    "A persona is a bot with one undivided memory of its own. People's memories never flow into it.",
    [
        Operation(
            "GET /v1/personas",
            "listPersonas",
            "List personas",
            {200: Answer("Those within the credential's reach.", page(_PERSONA))},
        ),
        Operation(
            "POST /v1/personas",
            "createPersona",
            "Make a persona",
            {201: _A_PERSONA},
            about="A person who makes one is its first manager.",
            body=manage.Named,
            example={"name": "Scribe"},
        ),
        Operation("GET /v1/personas/{id}", "getPersona", "Get a persona", {200: _A_PERSONA}, ids=[_ID]),
        Operation(
            "PATCH /v1/personas/{id}",
            "renamePersona",
            "Rename a persona",
            {200: _A_PERSONA},
            ids=[_ID],
            body=manage.Named,
            example={"name": "Clerk"},
            takes_retry_key=False,
        ),
        Operation(
            "DELETE /v1/personas/{id}",
            "erasePersona",
            "Erase a persona",
            {
                202: Answer(
                    "It is hidden already.",
                    record(id=id_of("ers"), receipt_url=link("/…", "It needs no key.")),
                )
            },
            ids=[_ID],
            takes_retry_key=False,
        ),
        Operation(
            "GET /v1/personas/{id}/files",
            "listFiles",
            "List a persona's files",
            {200: Answer("Without their text.", page(_ENTRY))},
            ids=[_ID],
            query=[FolderQuery],
            fields=_FIELDS,
        ),
        Operation(
            "GET /v1/personas/{id}/files/{path}",
            "readFile",
            "Read a file",
            {200: Answer("The file.", _FILE)},
            ids=[_ID, _PATH],
        ),
        Operation(
            "PUT /v1/personas/{id}/files/{path}",
            "writeFile",
            "Write a file",
            {201: Answer("It is new.", _FILE), 200: Answer("It is replaced.", _FILE)},
            ids=[_ID, _PATH],
            body=files.FileBody,
            example={"text": _NOTE},
            fields=_FIELDS,
            errors={
                409: STALE[409]
                | PAUSED[409]
                | {
                    "path_taken": "Another spelling of this name exists.",
                    "quarantined": "An incident has set it aside.",
                },
                413: {"file_too_large": "Split it by topic."},
                **_REFUSED,
            },
        ),
        Operation(
            "DELETE /v1/personas/{id}/files/{path}",
            "deleteFile",
            "Delete a file",
            {204: Answer("It is forgotten.")},
            ids=[_ID, _PATH],
        ),
        Operation(
            "POST /v1/personas/{id}/search",
            "searchFiles",
            "Search a persona's files",
            {200: Answer("Best first.", page(record(path=_PATH, text=text(_NOTE))))},
            ids=[_ID],
            body=files.SearchBody,
            example={"query": "stand-up"},
            fields=_FIELDS,
        ),
        Operation(
            "POST /v1/personas/{id}/retrieve",
            "recallForPersona",
            "Recall for a persona",
            {200: Answer("As for a person.", RECALL)},
            ids=[_ID],
            body=Retrieval,
            example={"query": "When is stand-up?"},
            fields=RECALL_FIELDS,
        ),
        Operation(
            "GET /v1/personas/{id}/managers",
            "listManagers",
            "List a persona's managers",
            {200: Answer("All of them.", page(_MANAGER))},
            ids=[_ID],
        ),
        Operation(
            "POST /v1/personas/{id}/managers",
            "addManager",
            "Add a manager",
            {201: Answer("The manager.", _MANAGER)},
            ids=[_ID],
            body=manage.NewManager,
            example={"user_id": "ada"},
            errors={422: DEACTIVATED},
            takes_retry_key=False,
        ),
        Operation(
            "DELETE /v1/personas/{id}/managers/{manager}",
            "removeManager",
            "Remove a manager",
            {204: Answer("They no longer manage it.")},
            ids=[_ID, PERSON_ID],
            errors={422: {"last_manager": "Add another first."}},
        ),
        Operation(
            "GET /v1/personas/{id}/checkpoints",
            "listCheckpoints",
            "List checkpoints",
            {200: Answer("Newest first.", page(_CHECKPOINT))},
            ids=[_ID],
            query=[PageQuery],
        ),
        Operation(
            "POST /v1/personas/{id}/checkpoints",
            "nameCheckpoint",
            "Name this moment",
            {201: Answer("A snapshot can be taken as of it.", _CHECKPOINT)},
            ids=[_ID],
            body=sharing.NewCheckpoint,
            example={"name": "Before the launch"},
        ),
        Operation(
            "DELETE /v1/personas/{id}/checkpoints/{checkpoint}",
            "removeCheckpoint",
            "Remove a checkpoint",
            {204: Answer("No file changes.")},
            ids=[_ID, _CHECKPOINT_ID],
        ),
        Operation(
            "POST /v1/personas/{id}/snapshots/preview",
            "previewSnapshot",
            "Preview a snapshot",
            {200: Answer("Nothing leaves.", _PREVIEW)},
            ids=[_ID],
            body=sharing.Chosen,
            example={"paths": ["/"]},
            fields=_FIELDS,
            takes_retry_key=False,
        ),
        Operation(
            "POST /v1/personas/{id}/snapshots",
            "takeSnapshot",
            "Take a snapshot",
            {200: download("The chosen files, with a manifest.", "application/zip")},
            ids=[_ID],
            body=sharing.Confirmed,
            example={"paths": ["/"], "facets": ["profile"]},
            fields=_FIELDS,
            errors=STALE,
            takes_retry_key=False,
        ),
        Operation(
            "POST /v1/personas/imports",
            "importSnapshot",
            "Make a persona from a snapshot",
            {
                201: Answer(
                    "The new persona.",
                    extended(_PERSONA, files=whole(1), skipped=whole(0, "Entries that are no topic files.")),
                )
            },
            body=sharing.Upload,
            media_type=MULTIPART,
            example={"file": "@snapshot.zip"},
            fields=_FIELDS,
            errors={413: {"archive_too_large": "It unpacks to too much."}, **_REFUSED},
        ),
    ],
)
