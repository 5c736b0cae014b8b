"""What an import keeps of a file while it works: the user's messages and notes, with secrets masked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self

import orjson

from accounts.models import Profile
from memory.api.fields import MAX_NAME_CHARS
from memory.language.secrets import mask
from memory.transfer.readers.records import Conversation, Note, Origin, OwnMemory, OwnVersion
from memory.write.past import Past, PastVersion, time_of

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Where a source has no id, its reader makes one of these from the text.
_DIGEST = re.compile(r"[0-9a-f]{32}")


class Kind(StrEnum):
    MESSAGE = "message"
    # An entry of a list, a table or mem0.
    NOTE = "note"
    # A vendor's own saved memory or custom instruction.
    SUGGESTION = "suggestion"
    MEMORY = "memory"


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    kind: str
    text: str
    # The same whenever these words come from this place, in whichever export.
    fingerprint: str
    turn_id: str
    said_at: datetime
    # False if nothing shows that the person said it, or when.
    verified: bool
    conversation_id: str | None = None
    # The turn id of the message before it.
    follows: str | None = None
    scope: str | None = None
    type: str | None = None
    pinned: bool = False
    expires_at: datetime | None = None
    confidence: float | None = None
    past: Past | None = None

    @property
    def order(self) -> tuple[int, float]:
        """As it was said. Another installation's memories go in use first, then each after its successor."""
        if self.past is None or not self.past["superseded"]:
            return 0, self.said_at.timestamp()
        return 2 if self.past["merged"] else 1, -(
            time_of(self.past["superseded_at"]) or self.said_at
        ).timestamp()

    def line(self) -> bytes:
        return orjson.dumps({name: getattr(self, name) for name in self.__slots__}) + b"\n"

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        fields = orjson.loads(line)
        return cls(**fields | {name: time_of(fields[name]) for name in ("said_at", "expires_at")})


def _name(given: str | None) -> str | None:
    """As the API would take it. A scope is mended and never dropped, which would widen it."""
    if not given:
        return None
    return _CONTROL.sub(" ", mask(given))[:MAX_NAME_CHARS].strip() or "Imported"


@dataclass(frozen=True, slots=True)
class Itemiser:
    profile: Profile
    # Nothing in a file can be newer than its upload.
    uploaded_at: datetime

    def items(self, record: Conversation | Note | OwnMemory) -> Iterator[Item]:
        if isinstance(record, Conversation):
            yield from self._messages(record)
        else:
            yield self._note(record) if isinstance(record, Note) else self._memory(record)

    def shown_id(self, record_id: str) -> str | None:
        """The source's own id. A hash of text is stored only under the owner's key."""
        return (
            self._print(record_id)[:32]
            if _DIGEST.fullmatch(record_id)
            else record_id[:MAX_NAME_CHARS] or None
        )

    def _print(self, *parts: object) -> str:
        return self.profile.fingerprint(b"imported\0" + orjson.dumps(parts)).hex()

    def _turn_id(self, *parts: object) -> str:
        return f"import:{self._print(*parts)[:24]}"

    def _time(self, given: datetime | None) -> datetime:
        return min(given or self.uploaded_at, self.uploaded_at)

    def _written(self, given: datetime | None) -> str | None:
        return self._time(given).isoformat() if given else None

    def _messages(self, conversation: Conversation) -> Iterator[Item]:
        follows, latest = None, None
        for message in conversation.messages:
            text = mask(message.text)
            place = (conversation.format, conversation.id, message.id)
            # A clock that ran backwards must not put a correction before what it corrects.
            latest = max(filter(None, (latest, message.said_at)), default=None)
            item = Item(
                kind=Kind.MESSAGE,
                text=text,
                fingerprint=self._print(*place, text),
                turn_id=self._turn_id(*place),
                said_at=self._time(latest),
                verified=latest is not None,
                conversation_id=self.shown_id(conversation.id),
                follows=follows,
                scope=_name(conversation.scope),
            )
            follows = item.turn_id
            yield item

    def _note(self, note: Note) -> Item:
        text, by_vendor = mask(note.text), note.origin in (Origin.SAVED_MEMORY, Origin.CUSTOM_INSTRUCTION)
        place = (note.format, note.scope, text)
        return Item(
            kind=Kind.SUGGESTION if by_vendor else Kind.NOTE,
            text=text,
            # A list may say the same thing on two dates, and a vendor repeats its notes in every chat.
            fingerprint=self._print(*place, None if by_vendor else note.stated_at),
            turn_id=self._turn_id(*place),
            said_at=self._time(note.stated_at),
            verified=False,
            scope=_name(note.scope),
            type=note.type,
            pinned=note.pinned,
            expires_at=note.expires_at,
        )

    def _memory(self, memory: OwnMemory) -> Item:
        text, successor = mask(memory.text), memory.merged_into or memory.superseded_by
        stated_at = memory.stated_at or memory.created_at
        # The last version is the memory as it stands.
        earlier = (
            memory.versions[:-1]
            if memory.versions and memory.versions[-1].text == memory.text
            else memory.versions
        )
        return Item(
            kind=Kind.MEMORY,
            text=text,
            fingerprint=self._print(memory.format, memory.id, text),
            turn_id=self._turn_id(memory.format, memory.id),
            said_at=self._time(stated_at),
            verified=stated_at is not None and (memory.vouched or memory.source != "model_proposed"),
            scope=_name(memory.scope),
            type=memory.type,
            pinned=memory.pinned,
            expires_at=memory.expires_at,
            confidence=memory.confidence,
            past=Past(
                created_at=self._written(memory.created_at),
                updated_at=self._written(memory.updated_at),
                vouched=memory.vouched,
                superseded=memory.state == "superseded",
                superseded_at=self._written(memory.superseded_at),
                successor=self._turn_id(memory.format, successor) if successor else None,
                merged=memory.merged_into is not None,
                versions=[self._version(each) for each in earlier],
            ),
        )

    def _version(self, version: OwnVersion) -> PastVersion:
        return PastVersion(
            text=mask(version.text),
            type=version.type,
            scope=_name(version.scope),
            pinned=version.pinned,
            expires_at=version.expires_at.isoformat() if version.expires_at else None,
            created_at=self._written(version.created_at),
        )
