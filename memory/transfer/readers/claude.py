"""Claude's conversations, projects and memory."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from memory.transfer.readers.notes import notes_in
from memory.transfer.readers.reading import Reading, digest, fields_of, list_of, name_of
from memory.transfer.readers.records import Dropped, Format, LeftOut, Origin, Record, Unreadable
from memory.transfer.readers.trees import Content, Tree

MEMORY_KEYS = frozenset({"conversations_memory", "project_memories", "memory_files"})

_PLACEHOLDER = re.compile(r"(?:```\n)?This block is not supported on your current device yet\.(?:\n```)?")
_INLINE = re.compile(r"<(antArtifact|antThinking)\b.*?(?:</\1>|\Z)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---(?:\n|\Z)", re.DOTALL)
_PROJECT_FOLDER = re.compile(r"(?:^|/)projects/([^/]+)/")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ARTIFACT_TOOLS = ("artifacts", "create_file", "str_replace", "present_files")


def manifest() -> Unreadable:
    return Unreadable(
        "claude_manifest",
        "This is Claude's manifest: a list of download links, with no conversations in it. Memsteward never "
        "opens those links. Open them yourself (each works once), then import conversations-000.zip, and "
        "memories-000.zip and projects-000.zip if you have them.",
    )


def add_message(reading: Reading, tree: Tree, _key: str | None, value: object) -> None:
    message = fields_of(value, "message")
    content = Content(reading)
    sender = message.get("sender") or message.get("role")
    blocks = message.get("content")
    if isinstance(blocks, dict):
        # A design chat.
        content.drop(Dropped.ATTACHMENTS, blocks.get("attachments"))
        blocks = blocks.get("contentBlocks") or blocks.get("content")
    if isinstance(blocks, str):
        _sort_text(blocks, sender, content)
    elif list_of(blocks, "content"):
        for block in list_of(blocks, "content"):
            _sort_block(fields_of(block, "content block"), sender, content)
    else:
        text = message.get("text")
        _sort_text(_PLACEHOLDER.sub("", text) if isinstance(text, str) else text, sender, content)
    for attachment in list_of(message.get("attachments"), "attachments"):
        content.drop(Dropped.ATTACHMENTS, fields_of(attachment, "attachment").get("extracted_content"))
    # Older exports name no parents, and are one branch.
    parent = name_of(message.get("parent_message_uuid")) or tree.last
    tree.add(name_of(message.get("uuid")), parent, reading.dates.read(message.get("created_at")), content)


def conversation(reading: Reading, tree: Tree, fields: dict[str, Any]) -> Iterator[Record]:
    account = fields.get("account")
    reading.belongs_to(_account(account.get("uuid")) if isinstance(account, dict) else None, "account")
    project = fields.get("project")
    project = project if isinstance(project, dict) else {"uuid": fields.get("project_uuid")}
    return tree.records(
        name_of(fields.get("uuid")),
        started_at=reading.dates.read(fields.get("created_at")),
        scope=name_of(project.get("name")) or _scope(reading, name_of(project.get("uuid"))),
    )


def _account(value: object) -> str | None:
    """A team's export holds every member's chats and memory. What is no UUID names no account of Claude's."""
    return value if isinstance(value, str) and _UUID.fullmatch(value) else None


def _sort_block(block: dict[str, Any], sender: object, content: Content) -> None:
    match block.get("type"):
        case "text":
            _sort_text(block.get("text"), sender, content)
        case "voice_note":
            _sort_text(block.get("transcript") or block.get("text"), sender, content)
        case "thinking":
            content.drop(Dropped.THINKING, [block.get("thinking"), block.get("summaries")])
        case "tool_use" | "tool_result":
            kind = Dropped.ARTIFACTS if block.get("name") in _ARTIFACT_TOOLS else Dropped.TOOLS
            content.drop(kind, [block.get("input"), block.get("content")])
        case "injected_prompt_block":
            content.drop(Dropped.HIDDEN, block.get("prompt"))
        case "image" | "document":
            content.drop(Dropped.ATTACHMENTS, block)
        case _:
            content.drop(Dropped.OTHER, block)


def _sort_text(text: object, sender: object, content: Content) -> None:
    if isinstance(text, str) and "<ant" in text:
        for found in _INLINE.finditer(text):
            content.drop(Dropped.ARTIFACTS if found[1] == "antArtifact" else Dropped.THINKING, found[0])
        text = _INLINE.sub("", text)
    if sender in ("human", "user"):
        content.keep(text)
    else:
        content.drop(Dropped.ASSISTANT if sender == "assistant" else Dropped.OTHER, text)


def project(reading: Reading, fields: dict[str, Any]) -> Iterator[Record]:
    project_id, name = name_of(fields.get("uuid")) or digest(fields.get("name")), name_of(fields.get("name"))
    if name and reading.is_new(f"project {project_id}") and len(reading.project_names) < 10_000:
        reading.project_names[project_id] = name
    content = Content(reading)
    content.drop(Dropped.OTHER, fields.get("description"))
    for document in list_of(fields.get("docs"), "documents"):
        content.drop(Dropped.ATTACHMENTS, fields_of(document, "document").get("content"))
    instructions = fields.get("prompt_template")
    # The starter project is Claude's own guide.
    if fields.get("is_starter_project") or not isinstance(instructions, str):
        content.drop(Dropped.HIDDEN, instructions)
    else:
        at = reading.dates.read(fields.get("updated_at") or fields.get("created_at"))
        origin, scope = Origin.CUSTOM_INSTRUCTION, _scope(reading, project_id)
        yield from notes_in(reading, Format.CLAUDE, origin, instructions, at, scope=scope, type="instruction")
    yield LeftOut(format=Format.CLAUDE, id=project_id, dropped=content.dropped)


def memory(reading: Reading, fields: dict[str, Any]) -> Iterator[Record]:
    reading.belongs_to(_account(fields.get("account_uuid")), "account_uuid")
    texts: list[tuple[object, str | None, datetime | None]] = [
        (fields.get("conversations_memory"), None, None)
    ]
    for project_id, text in fields_of(fields.get("project_memories"), "project memories").items():
        texts.append((text, name_of(project_id) or "unknown", None))
    for value in list_of(fields.get("memory_files"), "memory files"):
        file = fields_of(value, "memory file")
        folder = _PROJECT_FOLDER.search(str(file.get("path")))
        at = reading.dates.read(file.get("updated_at"))
        texts.append((file.get("content"), name_of(folder[1]) if folder else None, at))
    rest = Content(reading)
    for text, within, at in texts:
        if isinstance(text, str):
            prose, scope = _FRONT_MATTER.sub("", text.replace("\r\n", "\n")), _scope(reading, within)
            yield from notes_in(reading, Format.CLAUDE, Origin.SAVED_MEMORY, prose, at, scope=scope)
        else:
            rest.keep(text)
    if rest.dropped:
        yield LeftOut(format=Format.CLAUDE, id="memory", dropped=rest.dropped)


def _scope(reading: Reading, project_id: str | None) -> str | None:
    if project_id is None:
        return None
    return reading.project_names.get(project_id) or name_of(f"claude-project-{project_id}")
