"""A second opinion on what an export holds: the whole file in memory, and none of the readers' code.

It knows only well-formed exports, and finds the live branch in its own way.
"""

import html
import json
import re
from pathlib import Path

Chats = list[list[str]]
LABEL = re.compile(r"(Prompted|Eingegebener Prompt:|Wysłano zapytanie:)\s(.*)", re.DOTALL)


def own_words(path: Path) -> Chats:
    """The user's messages in each conversation."""
    text = path.read_text()
    if text.lstrip().startswith("<"):
        return [[html.unescape(found)] for found in re.findall(r"(?:Pokyn|Prompted)&nbsp;(.*?)<br", text)]
    items = json.loads(text)
    items = items if isinstance(items, list) else [items]
    chats = [_chatgpt(item) for item in items if "mapping" in item]
    chats += [_claude(item["chat_messages"]) for item in items if "chat_messages" in item]
    for item in items:
        if "chunkedPrompt" in item:
            chats.append([c["text"] for c in item["chunkedPrompt"]["chunks"] if c["role"] == "user"])
    chats += _takeout([item for item in items if "Gemini" in item.get("header", "")])
    return [[message for message in chat if message.strip()] for chat in chats]


def _chatgpt(chat: dict) -> list[str]:
    nodes = chat["mapping"]
    parents = {node.get("parent") for node in nodes.values()}
    leaves = [key for key in nodes if key not in parents]
    key = chat.get("current_node") or max(
        leaves, key=lambda leaf: (nodes[leaf].get("message") or {}).get("create_time") or 0
    )
    said = []
    while key:
        message, key = nodes[key].get("message"), nodes[key].get("parent")
        if not message or message["author"]["role"] != "user":
            continue
        if not message.get("metadata", {}).get("is_visually_hidden_from_conversation"):
            parts = message["content"].get("parts", [])
            said.insert(0, "\n".join(part for part in parts if isinstance(part, str)))
    return [] if chat.get("is_do_not_remember") else said


def _claude(messages: list[dict]) -> list[str]:
    if messages and "parent_message_uuid" in messages[0]:
        by_id = {message["uuid"]: message for message in messages}
        messages = [max(reversed(messages), key=lambda message: message["created_at"])]
        while parent := by_id.get(messages[0]["parent_message_uuid"]):
            messages.insert(0, parent)
    said = []
    for message in messages:
        if message["sender"] == "human":
            blocks = message.get("content") or [{"type": "text", "text": message["text"]}]
            spoken = [block for block in blocks if block["type"] in ("text", "voice_note")]
            said.append("\n".join(block.get("transcript") or block["text"] for block in spoken))
    return said


def _takeout(records: list[dict]) -> Chats:
    chats: dict[str, list[str]] = {}
    for record in sorted(records, key=lambda record: record["time"]):
        if (found := LABEL.match(record["title"])) and record["time"][0].isdigit():
            details = record.get("details")
            chats.setdefault(details[0]["url"] if isinstance(details, list) else record["time"], []).append(
                found[2]
            )
    return list(chats.values())
