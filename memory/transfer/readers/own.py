"""Memsteward's own JSON export: its memories, each with its versions."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from memory.transfer.readers.jsonstream import ARRAY, OBJECT, Cursor, Event
from memory.transfer.readers.reading import Bad, Reading, digest, fields_of, name_of
from memory.transfer.readers.records import (
    Dropped,
    Fault,
    Format,
    LeftOut,
    OwnMemory,
    OwnVersion,
    Record,
    Skipped,
    Unreadable,
)
from memory.transfer.readers.rows import TYPES, choice_in, date_in, flag_in, text_in
from memory.transfer.readers.sources import Source

FORMAT, VERSION = "memsteward-export", 1
MARKDOWN_TITLE = "# Your Memsteward export"
_STATES = ("active", "superseded")
_VERSION_BYTES = 500
_SHARE = re.compile(r"0(?:\.[0-9]+)?|1(?:\.0+)?")


def is_own(source: Source, reading: Reading) -> bool:
    """Raises for an export that this release can't read."""
    cursor = Cursor(source, reading)
    if next(cursor.values(), ("", None))[0] != OBJECT:
        return False
    found: dict[str, Any] = {}
    for key, event in cursor.members():
        if key in ("format", "version"):
            found[key] = event[1]
        if len(found) == 2 or (not found and key in ("mapping", "chat_messages", "conversations", "results")):
            break
        cursor.skip(event)
    if found.get("format") != FORMAT:
        return False
    if str(found.get("version")) not in (f"{VERSION}", f"{VERSION}.0"):
        raise Unreadable(
            "newer_version",
            f"This export is not of format version {VERSION}. Import it with a newer Memsteward.",
        )
    return True


def read_own(source: Source, reading: Reading) -> Iterator[Record]:
    histories = _histories(source, reading)
    for number, (cursor, event) in enumerate(_section(source, reading, "memories"), 1):
        memory_id = None
        try:
            row = fields_of(cursor.build(event), "row")
            memory_id = name_of(row.get("id"))
            yield _memory(reading, row, histories.pop(memory_id, []))
        except Bad as bad:
            place = f"memory {number}"
            yield Skipped(
                format=Format.MEMSTEWARD,
                id=memory_id or "",
                place=place,
                reason=bad.reason,
                detail=bad.detail,
            )


def _section(source: Source, reading: Reading, name: str) -> Iterator[tuple[Cursor, Event]]:
    """A pass of its own, so that the order of the sections doesn't matter."""
    cursor = Cursor(source, reading)
    next(cursor.values())
    for key, event in cursor.members():
        if key == name and event[0] == ARRAY:
            yield from ((cursor, element) for element in cursor.values())
        else:
            cursor.skip(event)


def _histories(source: Source, reading: Reading) -> dict[str | None, list[OwnVersion | None]]:
    """None stands for a version that can't be read."""
    histories: dict[str | None, list[OwnVersion | None]] = defaultdict(list)
    room = reading.limits.conversation_bytes
    for cursor, event in _section(source, reading, "versions"):
        row, version = {}, None
        try:
            row = fields_of(cursor.build(event), "version")
            version = OwnVersion(number=_number(row), **_content(reading, row))
        except Bad:
            pass
        if memory_id := name_of(row.get("memory_id")):
            histories[memory_id].append(version)
            room -= _VERSION_BYTES + (sys.getsizeof(version.text) if version else 0)
        if room < 0:
            raise Unreadable("too_large", "This export has more history than can be imported at once.")
    return histories


def _number(row: dict[str, Any]) -> int:
    number = str(row.get("number")).removesuffix(".0")
    if not (number.isdecimal() and len(number) < 10 and int(number)):
        raise Bad(Fault.BAD_VALUE, "A version has no number.")
    return int(number)


def _content(reading: Reading, row: dict[str, Any]) -> dict[str, Any]:
    return {
        "text": text_in(row),
        "type": choice_in(row, "type", TYPES),
        "category": name_of(row.get("category")),
        "scope": name_of(row.get("scope")),
        "pinned": flag_in(row, "pinned"),
        "expires_at": date_in(reading, row, "expires_at"),
        "created_at": date_in(reading, row, "created_at"),
    }


def _memory(reading: Reading, row: dict[str, Any], history: list[OwnVersion | None]) -> OwnMemory | LeftOut:
    content = _content(reading, row)
    memory_id, tokens = (
        name_of(row.get("id")) or digest(content["text"], content["scope"]),
        reading.tokens(content["text"]),
    )
    state = choice_in({"state": row.get("state", "active")}, "state", _STATES)
    if row.get("forgotten_at") or state is None:
        return LeftOut(format=Format.MEMSTEWARD, id=memory_id, dropped={Dropped.DELETED: tokens})
    if None in history:
        raise Bad(Fault.MALFORMED, "One of its versions can't be read.")
    versions = {version.number: version for version in history if version}
    confidence = str(row.get("confidence"))
    return OwnMemory(
        format=Format.MEMSTEWARD,
        id=memory_id,
        counted=tokens,
        state=state,
        source=name_of(row.get("source")),
        confidence=float(confidence) if _SHARE.fullmatch(confidence) else None,
        vouched=flag_in(row, "vouched"),
        stated_at=date_in(reading, row, "stated_at"),
        updated_at=date_in(reading, row, "updated_at"),
        superseded_by=name_of(row.get("superseded_by")),
        superseded_at=date_in(reading, row, "superseded_at"),
        merged_into=name_of(row.get("merged_into_id")),
        versions=tuple(versions[number] for number in sorted(versions)),
        **content,
    )
