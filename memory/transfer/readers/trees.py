"""A conversation's messages, each reduced as it is read, and the live branch among them."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from memory.transfer.readers.reading import Bad, Long, Reading, digest
from memory.transfer.readers.records import (
    MB,
    Conversation,
    Dropped,
    Fault,
    Format,
    Note,
    Origin,
    Record,
    UserMessage,
)

_NODE_BYTES, _NOTE_BYTES = 520, 500
_UNDATED = datetime.min.replace(tzinfo=UTC)


class Content:
    """One message, sorted into the user's own words, notes, and counts of the rest."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.words: list[str] = []
        self.notes: list[Note] = []
        self.dropped: dict[Dropped, int] = {}

    def keep(self, value: object) -> None:
        if not isinstance(value, str):
            self.drop(Dropped.TOO_LONG if isinstance(value, Long) else Dropped.OTHER, value)
        elif value.strip():
            self.words.append(value.replace("\r\n", "\n"))

    def drop(self, kind: Dropped, value: object) -> None:
        if tokens := self.reading.tokens_in(value):
            self.dropped[kind] = self.dropped.get(kind, 0) + tokens

    def text(self) -> str:
        """Call it once, when all is sorted."""
        if sum(map(len, self.words)) + len(self.words) - 1 > self.reading.limits.message_characters:
            self.drop(Dropped.TOO_LONG, self.words)
            return ""
        return "\n".join(self.words)


class _Node(NamedTuple):
    parent: str | None
    at: datetime | None
    text: str
    counted: int
    dropped: tuple[tuple[Dropped, int], ...]
    notes: tuple[Note, ...]

    @property
    def received(self) -> int:
        return self.counted + sum(n for _, n in self.dropped) + sum(note.counted for note in self.notes)


class Tree:
    def __init__(self, reading: Reading, format: Format) -> None:
        self.format = format
        self.last: str | None = None
        self._reading = reading
        self._nodes: dict[str, _Node] = {}
        self._room = reading.limits.conversation_bytes

    def add(self, node_id: str | None, parent: str | None, at: datetime | None, content: Content) -> None:
        if node_id is None or node_id in self._nodes:
            node_id = f"#{len(self._nodes)}"
        text = content.text()
        self._room -= _NODE_BYTES + sys.getsizeof(text)
        self._room -= sum(_NOTE_BYTES + sys.getsizeof(note.text) for note in content.notes)
        if self._room < 0:
            self._nodes.clear()
            limit = self._reading.limits.conversation_bytes // MB
            raise Bad(Fault.TOO_LARGE, f"Its messages would take more than {limit} MB to hold.")
        # Most messages follow the one before, whose id need not be held twice.
        parent = self.last if parent == self.last else parent
        self._nodes[node_id] = _Node(
            parent, at, text, self._reading.tokens(text), tuple(content.dropped.items()), tuple(content.notes)
        )
        self.last = node_id

    def records(
        self,
        chat_id: str | None,
        *,
        started_at: datetime | None = None,
        leaf: str | None = None,
        scope: str | None = None,
        do_not_remember: bool = False,
    ) -> Iterator[Record]:
        """The conversation, then the notes that it is the first to hold."""
        chat_id = chat_id or self._id_from_content(started_at)
        dropped: Counter[Dropped] = Counter()
        messages, notes, at = [], [], started_at
        for node_id, node in [] if do_not_remember else self._take_branch(leaf):
            at = node.at or at
            for kind, tokens in node.dropped:
                dropped[kind] += tokens
            if node.text:
                messages.append(UserMessage(node_id, node.text, at, node.counted))
            for found in node.notes:
                # Custom instructions belong to the account. A memory saved in a project stays in it.
                within = scope if found.origin == Origin.SAVED_MEMORY else None
                note_id = digest(found.text, within)
                if self._reading.is_new(note_id):
                    notes.append(replace(found, id=note_id, scope=within, stated_at=found.stated_at or at))
                else:
                    dropped[Dropped.HIDDEN] += found.counted
        rest = Dropped.DO_NOT_REMEMBER if do_not_remember else Dropped.BRANCHES
        dropped[rest] += sum(node.received for node in self._nodes.values())
        self._nodes.clear()
        yield Conversation(
            format=self.format,
            id=chat_id,
            messages=tuple(messages),
            scope=scope,
            do_not_remember=do_not_remember,
            counted=sum(message.tokens for message in messages),
            dropped=dict(+dropped),
        )
        yield from notes

    def _id_from_content(self, started_at: datetime | None) -> str:
        """From its opening, which stays the same when the conversation goes on."""
        return digest(started_at, next(((n.at, n.text) for n in self._nodes.values() if n.text), None))

    def _take_branch(self, leaf: str | None) -> Iterator[tuple[str, _Node]]:
        """Root first. A node is removed as it is passed, so a loop ends the walk as a missing parent does."""
        node_id = leaf if leaf in self._nodes else self._newest_leaf()
        branch = []
        while node_id is not None and (node := self._nodes.pop(node_id, None)):
            branch.append((node_id, node))
            node_id = node.parent
        while branch:
            yield branch.pop()

    def _newest_leaf(self) -> str | None:
        """Below the newest message, since the messages after it may have no time."""
        by_age = sorted(self._nodes, key=lambda node_id: self._nodes[node_id].at or _UNDATED)
        newest_child = {self._nodes[node_id].parent: node_id for node_id in by_age}
        leaf = by_age[-1] if by_age else None
        while leaf in newest_child:
            leaf = newest_child.pop(leaf)
        return leaf
