"""What reading a file gives. No text in a record has a NUL or a lone surrogate, and every time is in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

MB = 1 << 20


class Format(StrEnum):
    CHATGPT = "chatgpt"
    CLAUDE = "claude"
    GEMINI = "gemini"
    MEM0 = "mem0"
    MEMSTEWARD = "memsteward"
    CSV = "csv"
    LIST = "list"


class Dropped(StrEnum):
    """Kinds of text that are counted and go no further."""

    ASSISTANT = "assistant"
    THINKING = "thinking"
    TOOLS = "tools"
    ARTIFACTS = "artifacts"
    ATTACHMENTS = "attachments"
    # System prompts, injected blocks and whatever else the vendor put in a chat unseen.
    HIDDEN = "hidden"
    # Everything on a branch that was edited or regenerated away.
    BRANCHES = "branches"
    DO_NOT_REMEMBER = "do_not_remember"
    # Rows that their source had deleted, archived, paused or replaced.
    DELETED = "deleted"
    # A message too long for a person to have typed it.
    TOO_LONG = "too_long"
    # Content of a type that no reader knows.
    OTHER = "other"


class Origin(StrEnum):
    """Where a note comes from."""

    SAVED_MEMORY = "saved_memory"
    CUSTOM_INSTRUCTION = "custom_instruction"
    MEM0 = "mem0"
    ROW = "row"
    LINE = "line"


class Fault(StrEnum):
    """Why one part of a file was skipped."""

    MALFORMED = "malformed"
    TOO_LARGE = "too_large"
    BAD_DATE = "bad_date"
    BAD_VALUE = "bad_value"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True, slots=True)
class Limits:
    unpacked_bytes: int = 2048 * MB
    entries: int = 50_000
    # A zip is 1 deep, a zip in a zip 2.
    archive_depth: int = 3
    json_depth: int = 200
    # A longer message is dropped. A live turn's whole body is 1 MB at most.
    message_characters: int = 100_000
    # What one conversation may keep in memory: its tree and the user's words. A larger one is skipped.
    conversation_bytes: int = 160 * MB


class Unreadable(Exception):
    """The file can't be read, or no further. `message` is for people, and repeats no one's words.

    Codes: empty, unknown_format, nothing_to_import, claude_manifest, damaged, encrypted, encoding,
    ambiguous_date, no_text_column, newer_version, several_people, too_large, too_many_entries, too_deep.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code)
        self.code, self.message = code, message

    def __reduce__(self) -> tuple[type["Unreadable"], tuple[str, str]]:
        """So that it can cross from one process to another."""
        return type(self), (self.code, self.message)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Record:
    format: Format
    # The source's own id, or else one made from the content. The same in a later export.
    id: str
    # The share of the file that has been read, from 0 to 1. It never falls.
    progress: float = 0.0
    # Tokens of the text that this record passes on, and of what it left out. Counted as a live turn's are.
    counted: int = 0
    dropped: Mapping[Dropped, int] = field(default_factory=dict)

    @property
    def received(self) -> int:
        return self.counted + sum(self.dropped.values())


@dataclass(frozen=True, slots=True)
class UserMessage:
    # Unique within its conversation.
    id: str
    text: str
    # Failing a date of its own, that of the message before it or of its conversation, if there is one.
    said_at: datetime | None
    tokens: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversation(_Record):
    # The user's own words on the live branch, in the order said. Empty under `do_not_remember`.
    messages: tuple[UserMessage, ...] = ()
    scope: str | None = None
    do_not_remember: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Note(_Record):
    """One ready-made memory. It may be longer than a memory can be; the gate decides."""

    text: str
    origin: Origin
    stated_at: datetime | None = None
    expires_at: datetime | None = None
    scope: str | None = None
    pinned: bool = False
    # A value of `MemoryType`, if the source gives one.
    type: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnVersion:
    number: int
    text: str
    type: str | None
    category: str | None
    scope: str | None
    pinned: bool
    expires_at: datetime | None
    created_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnMemory(_Record):
    """A memory from Memsteward's JSON export. Anyone can write such a file, so it is a claim, not a proof."""

    text: str
    type: str | None
    category: str | None
    scope: str | None
    pinned: bool
    # active or superseded. Expiry is in `expires_at`.
    state: str
    source: str | None
    confidence: float | None
    vouched: bool
    stated_at: datetime | None
    created_at: datetime | None
    updated_at: datetime | None
    expires_at: datetime | None
    # Ids of other memories in the same file, which may come later.
    superseded_by: str | None
    superseded_at: datetime | None
    merged_into: str | None
    # Oldest first. The current state has one too.
    versions: tuple[OwnVersion, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut(_Record):
    """Text outside any conversation that is only counted: a project's documents, a deleted row."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Skipped(_Record):
    """A conversation, row or file that could not be read. Its `id` is empty if it has none."""

    reason: Fault
    # Such as "conversation 12" or "line 7".
    place: str
    # A sentence for people, without any of the file's text.
    detail: str


Record = Conversation | Note | OwnMemory | LeftOut | Skipped
