"""Memories from mem0 and OpenMemory: as JSON items, and as the plugin's Markdown."""

import re
from collections.abc import Iterator
from typing import Any

from memory.transfer.readers.reading import Bad, Reading, name_of
from memory.transfer.readers.records import Format, Record, Skipped
from memory.transfer.readers.rows import read_row
from memory.transfer.readers.sources import Source

MARKDOWN = re.compile(r"\s*(?:#[^\n]*\n\s*)?--- *\nid:")
_RULE = re.compile(r"\n--- *\n")


def is_item(fields: dict[str, Any]) -> bool:
    return "memory" in fields or fields.keys() >= {"id", "content", "state"}


def item(reading: Reading, fields: dict[str, Any]) -> Iterator[Record]:
    metadata = fields.get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    scopes = (metadata.get("scope"), metadata.get("project"), metadata.get("project_id"))
    values = fields | {
        "text": fields.get("memory", fields.get("content")),
        "status": fields.get("state"),
        "role": fields.get("attributed_to") or fields.get("role"),
        "expires_at": fields.get("expiration_date"),
        "scope": next(filter(None, scopes), None),
        "type": fields.get("type") or metadata.get("type"),
        "pinned": metadata.get("pinned") is True,
    }
    record = read_row(reading, Format.MEM0, values)
    # OpenMemory's zip has every row twice.
    if reading.is_new(f"mem0 {record.id}"):
        yield record


def read_markdown(source: Source, reading: Reading) -> Iterator[Record]:
    longest = reading.limits.message_characters
    # A block opens with a rule and its id, so each piece ends in the rule of the next.
    for number, (block, length) in enumerate(source.pieces("\nid:", longest)):
        if not number:
            continue
        front, text, *_ = [*_RULE.split(f"id:{block}", 1), ""]
        fields: dict[str, Any] = {
            name.strip(): value.strip().strip("\"'")
            for name, _, value in (line.partition(":") for line in front.splitlines())
        }
        text = text.rstrip().removesuffix("---")
        fields["memory"] = text if length <= longest else reading.long(block, length)
        try:
            yield from item(reading, fields)
        except Bad as bad:
            row_id, place = name_of(fields["id"]) or "", f"memory {number}"
            yield Skipped(format=Format.MEM0, id=row_id, place=place, reason=bad.reason, detail=bad.detail)
