"""JSON as a series of items, each known by its keys and handed to its vendor's reader."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from memory.transfer.readers import chatgpt, claude, gemini, mem0
from memory.transfer.readers.jsonstream import ARRAY, OBJECT, Cursor, Event
from memory.transfer.readers.reading import Bad, Reading, name_of
from memory.transfer.readers.records import Fault, Format, Record, Skipped, Unreadable
from memory.transfer.readers.sources import Source
from memory.transfer.readers.trees import Tree

# Keys under which an object at the top of a file holds the items.
WRAPPERS = ("conversations", "results", "memories")
# Keys under which an item holds its messages: the format, the container, and what reads one of them.
_MESSAGES: dict[str, tuple[Format, str, Callable[[Reading, Tree, str | None, object], None]]] = {
    "mapping": (Format.CHATGPT, OBJECT, chatgpt.add_node),
    "chat_messages": (Format.CLAUDE, ARRAY, claude.add_message),
    "messages": (Format.CLAUDE, ARRAY, claude.add_message),
    "chunks": (Format.GEMINI, ARRAY, gemini.add_chunk),
}
_FINISH = {
    Format.CHATGPT: chatgpt.conversation,
    Format.CLAUDE: claude.conversation,
    Format.GEMINI: gemini.studio_chat,
}
# The only containers that are built. Others are passed over, however large.
_BUILT = claude.MEMORY_KEYS | {
    *("docs", "account", "project", "metadata", "systemInstruction", "memory_scope", "is_do_not_remember"),
    *("products", "details", "safeHtmlItem", "subtitles", "attachedFiles"),
}
_MOST_FIELDS = 200
# How many items of no known kind may come first in a file that is an export.
_MOST_STRANGERS = 1_000


class Kind(Enum):
    CHAT = auto()
    ACTIVITY = auto()
    OTHER_ACTIVITY = auto()
    MANIFEST = auto()
    PROJECT = auto()
    MEMORY = auto()
    MEM0 = auto()
    UNKNOWN = auto()


@dataclass(slots=True)
class _Item:
    fields: dict[str, Any] = field(default_factory=dict)
    tree: Tree | None = None
    fault: Bad | None = None

    def identify(self) -> tuple[Kind, Format | None]:
        keys = self.fields.keys()
        # Many programs keep "messages". Claude's design chats also have a uuid.
        if self.tree and ("messages" not in keys or "uuid" in keys):
            return Kind.CHAT, self.tree.format
        if "current_node" in keys or keys >= {"title", "create_time", "update_time"}:
            return Kind.CHAT, Format.CHATGPT
        if keys >= {"header", "time"} or keys >= {"header", "products"}:
            return (
                (Kind.ACTIVITY, Format.GEMINI)
                if gemini.is_gemini(self.fields)
                else (Kind.OTHER_ACTIVITY, None)
            )
        if "data_files" in keys:
            return Kind.MANIFEST, Format.CLAUDE
        if keys & claude.MEMORY_KEYS:
            return Kind.MEMORY, Format.CLAUDE
        if "uuid" in keys and keys & {"prompt_template", "docs"}:
            return Kind.PROJECT, Format.CLAUDE
        return (Kind.MEM0, Format.MEM0) if mem0.is_item(self.fields) else (Kind.UNKNOWN, None)


def first_known(source: Source, reading: Reading) -> tuple[Kind, Format]:
    strangers, others = 0, False
    for item in _items(Cursor(source, reading), reading, glance=True):
        kind, found = item.identify()
        if found:
            return kind, found
        others |= kind == Kind.OTHER_ACTIVITY
        if (strangers := strangers + (kind == Kind.UNKNOWN)) > _MOST_STRANGERS:
            break
    if others:
        raise no_gemini()
    if not strangers:
        raise Unreadable(
            "nothing_to_import", "The file's list is empty: it has no conversations or memories."
        )
    raise Unreadable(
        "unknown_format",
        "This JSON has no conversations from ChatGPT, Claude or Gemini, and no memories from mem0 or "
        "Memsteward.",
    )


def no_gemini() -> Unreadable:
    return Unreadable(
        "nothing_to_import",
        "This Takeout has no Gemini conversations. In Takeout, choose My Activity and within it Gemini Apps; "
        "the product named Gemini holds only Gems.",
    )


def read_items(source: Source, reading: Reading, format: Format) -> Iterator[Record]:
    activity = gemini.Activity(reading)
    noun = {Format.MEM0: "memory", Format.GEMINI: "record"}.get(format, "conversation")
    number = 0
    try:
        for number, item in enumerate(_items(Cursor(source, reading), reading), 1):
            try:
                yield from _records(item, reading, activity)
            except Bad as bad:
                item_id = chatgpt.id_of(item.fields) or name_of(item.fields.get("uuid")) or ""
                yield Skipped(
                    format=format, id=item_id, place=f"{noun} {number}", reason=bad.reason, detail=bad.detail
                )
    except Unreadable as error:
        yield from activity.finish()
        if number:
            error.message += f" Reading stopped after {noun} {number}."
        raise
    yield from activity.finish()


def _records(item: _Item, reading: Reading, activity: gemini.Activity) -> Iterator[Record]:
    kind, _ = item.identify()
    if kind in (Kind.OTHER_ACTIVITY, Kind.MANIFEST):
        return iter(())
    if item.fault:
        raise item.fault
    if kind == Kind.CHAT and item.tree:
        return _FINISH[item.tree.format](reading, item.tree, item.fields)
    if kind == Kind.ACTIVITY:
        return activity.add_record(item.fields)
    if reader := {Kind.PROJECT: claude.project, Kind.MEMORY: claude.memory, Kind.MEM0: mem0.item}.get(kind):
        return reader(reading, item.fields)
    raise Bad(Fault.MALFORMED, "It has no messages, and is no memory.")


def _items(cursor: Cursor, reading: Reading, *, glance: bool = False) -> Iterator[_Item]:
    """An array, one object, an object around an array, or any of these on each line."""
    for event in cursor.values():
        if event[0] == ARRAY:
            for element in cursor.values():
                yield from _item(cursor, reading, element, glance=glance, is_top=False)
        else:
            yield from _item(cursor, reading, event, glance=glance, is_top=True)


def _item(cursor: Cursor, reading: Reading, event: Event, *, glance: bool, is_top: bool) -> Iterator[_Item]:
    """At a glance, an item is given as soon as its kind is plain, and the cursor is of no further use."""
    item, wraps = _Item(), False
    if event[0] != OBJECT:
        cursor.skip(event)
    for key, value in _members(cursor) if event[0] == OBJECT else ():
        if is_top and key in WRAPPERS and value[0] == ARRAY:
            wraps = True
            for element in cursor.values():
                yield from _item(cursor, reading, element, glance=glance, is_top=False)
        elif key in _MESSAGES and item.tree is None:
            item.tree = Tree(reading, _MESSAGES[key][0])
            item.fields[key] = None
            if glance and key != "messages":
                yield item
            _read_messages(cursor, reading, item, key, value)
        elif key not in _MESSAGES and len(item.fields) < _MOST_FIELDS:
            _read_field(cursor, item, key, value)
        else:
            cursor.skip(value)
            item.fault = Bad(Fault.MALFORMED, "It has more parts than any export gives it.")
    if not wraps:
        yield item


def _members(cursor: Cursor) -> Iterator[tuple[str, Event]]:
    """AI Studio's chunks lie one level down, and are given as if they didn't."""
    for key, value in cursor.members():
        if key == "chunkedPrompt" and value[0] == OBJECT:
            yield from cursor.members()
        else:
            yield "other chunks" if key == "chunks" else key[:100], value


def _read_field(cursor: Cursor, item: _Item, key: str, value: Event) -> None:
    item.fields[key] = None
    if value[0] in (OBJECT, ARRAY) and (key not in _BUILT or item.fault):
        cursor.skip(value)
        return
    try:
        item.fields[key] = cursor.build(value)
    except Bad as bad:
        item.fault = bad


def _read_messages(cursor: Cursor, reading: Reading, item: _Item, key: str, value: Event) -> None:
    _, container, add = _MESSAGES[key]
    assert item.tree
    if value[0] != container:
        cursor.skip(value)
        item.fault = Bad(Fault.MALFORMED, f'Its messages are missing from "{key}".')
        return
    for node_id, event in (
        cursor.members() if container == OBJECT else ((None, each) for each in cursor.values())
    ):
        if item.fault:
            cursor.skip(event)
            continue
        try:
            add(reading, item.tree, name_of(node_id), cursor.build(event))
        except Bad as bad:
            item.fault = bad
