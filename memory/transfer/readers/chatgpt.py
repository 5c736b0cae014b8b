"""ChatGPT's conversations: a tree of nodes under `mapping`."""

import re
from collections.abc import Iterator
from typing import Any

from memory.transfer.readers.notes import notes_in
from memory.transfer.readers.reading import Bad, Reading, fields_of, list_of, name_of
from memory.transfer.readers.records import Dropped, Fault, Format, Origin, Record
from memory.transfer.readers.trees import Content, Tree

_MOST_NOTES = 10_000
_SPOKEN = ("text", "multimodal_text")
_KINDS = {
    "thoughts": Dropped.THINKING,
    "reasoning_recap": Dropped.THINKING,
    "app_pairing_content": Dropped.HIDDEN,
    **dict.fromkeys(
        ("code", "execution_output", "system_error", "sonic_webpage", "computer_output"), Dropped.TOOLS
    ),
    **dict.fromkeys(("tether_quote", "tether_browsing_display", "tether_browsing_code"), Dropped.TOOLS),
}
_ENTITY = re.compile('\ue200entity\ue202?\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_MARK = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue204]|【\\d+(?::\\d+)?†[^【】]*】")


def add_node(reading: Reading, tree: Tree, id: str | None, value: object) -> None:
    node = fields_of(value, "node")
    message = fields_of(node.get("message"), "message")
    content = Content(reading)
    if message:
        _sort(message, content)
    tree.add(id, name_of(node.get("parent")), reading.dates.read(message.get("create_time")), content)


def conversation(reading: Reading, tree: Tree, fields: dict[str, Any]) -> Iterator[Record]:
    chat_id = id_of(fields)
    return tree.records(
        chat_id,
        started_at=reading.dates.read(fields.get("create_time"))
        or reading.dates.read(fields.get("update_time")),
        leaf=name_of(fields.get("current_node")),
        scope=_scope(fields, chat_id),
        do_not_remember=_is_set(fields.get("is_do_not_remember")) or _is_set(fields.get("is_temporary_chat")),
    )


def id_of(fields: dict[str, Any]) -> str | None:
    return name_of(fields.get("conversation_id")) or name_of(fields.get("id"))


def _is_set(flag: object) -> bool:
    """These flags all withhold text, so any doubtful value counts as set."""
    return bool(flag) and str(flag).lower() not in ("false", "0")


def _scope(fields: dict[str, Any], id: str | None) -> str | None:
    """The export has no project names, so a project goes by its id."""
    gizmo = name_of(fields.get("gizmo_id")) or name_of(fields.get("conversation_template_id"))
    confined = fields.get("memory_scope") not in (None, "", "global_enabled")
    if gizmo and (confined or gizmo.startswith("g-p-") or fields.get("gizmo_type") == "snorlax"):
        return gizmo
    return name_of(f"chatgpt-{id or 'project'}") if confined else None


def _sort(message: dict[str, Any], content: Content) -> None:
    role = fields_of(message.get("author"), "author").get("role")
    body = fields_of(message.get("content"), "content")
    metadata = fields_of(message.get("metadata"), "metadata")
    content_type, recipient = (
        name_of(body.get("content_type")) or "",
        name_of(message.get("recipient")) or "all",
    )

    if content_type == "user_editable_context" or metadata.get("user_context_message_data"):
        _custom_instructions(body, metadata, content)
    elif content_type == "model_editable_context":
        _note(content, Origin.SAVED_MEMORY, body.pop("model_set_context", None))
        content.drop(Dropped.HIDDEN, body)
    elif role == "assistant" and recipient == "bio":
        for part in list_of(body.get("parts"), "parts") or [body.get("text")]:
            _note(content, Origin.SAVED_MEMORY, part)
    elif kind := _dropped_as(message, role, content_type, recipient, metadata):
        content.drop(kind, body)
    else:
        for part in list_of(body.get("parts"), "parts"):
            _sort_part(part, content)


def _dropped_as(
    message: dict[str, Any], role: object, type: str, recipient: str, metadata: dict[str, Any]
) -> Dropped | None:
    if recipient.startswith("canmore"):
        return Dropped.ARTIFACTS
    if role == "tool" or recipient != "all":
        return Dropped.TOOLS
    if type in _KINDS:
        return _KINDS[type]
    hidden = metadata.get("is_visually_hidden_from_conversation"), metadata.get("is_user_system_message")
    if role in ("system", "developer") or any(map(_is_set, hidden)):
        return Dropped.HIDDEN
    if type not in _SPOKEN or role not in ("user", "assistant"):
        return Dropped.OTHER
    if role == "assistant":
        return Dropped.THINKING if message.get("channel") in ("analysis", "commentary") else Dropped.ASSISTANT
    return None


def _sort_part(part: object, content: Content) -> None:
    if isinstance(part, dict):
        if part.get("content_type") != "audio_transcription" or part.get("direction") == "out":
            content.drop(Dropped.ATTACHMENTS, part)
            return
        part = part.get("text")
    content.keep(_MARK.sub("", _ENTITY.sub(r"\1", part)) if isinstance(part, str) else part)


def _custom_instructions(body: dict[str, Any], metadata: dict[str, Any], content: Content) -> None:
    plain = fields_of(metadata.get("user_context_message_data"), "custom instructions")
    for key, wrapped_key, memory_type in (
        ("about_user_message", "user_profile", None),
        ("about_model_message", "user_instructions", "instruction"),
    ):
        wrapped = body.pop(wrapped_key, None)
        text = plain.get(key) or (_unwrapped(wrapped) if isinstance(wrapped, str) else wrapped)
        _note(content, Origin.CUSTOM_INSTRUCTION, text, memory_type)
    content.drop(Dropped.HIDDEN, body)


def _unwrapped(text: str) -> str:
    """The person's part stands in a code fence, after the vendor's words to the model."""
    if not text.startswith("The user provided"):
        return text
    return text.partition("```")[2].rpartition("```")[0]


def _note(content: Content, origin: Origin, prose: object, type: str | None = None) -> None:
    if len(content.notes) > _MOST_NOTES:
        raise Bad(Fault.TOO_LARGE, f"One of its messages has more than {_MOST_NOTES:,} saved memories.")
    if isinstance(prose, str):
        content.notes += notes_in(content.reading, Format.CHATGPT, origin, prose, None, type=type)
    else:
        content.drop(Dropped.HIDDEN, prose)
