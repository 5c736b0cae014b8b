"""What the readers of one upload share: its limits, its token counts, and what has been seen already."""

import hashlib
import unicodedata
from dataclasses import dataclass
from typing import Any

from memory.recall.budget import count_tokens
from memory.transfer.readers.dates import Dates
from memory.transfer.readers.records import Fault, Limits, Unreadable

LONGEST_NAME = 200
_SAMPLE_CHARACTERS = 20_000
_REMEMBERED_WORDS, _REMEMBERED_IDS = 100_000, 300_000
_LABELS = frozenset({"type", "content_type", "language", "id", "uuid", "start_timestamp", "stop_timestamp"})


class Bad(Exception):
    """One conversation or row can't be read. The rest of the file can."""

    def __init__(self, reason: Fault, detail: str) -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


@dataclass(frozen=True, slots=True)
class Long:
    """Stands for a text past the limit, which is not held in memory."""

    tokens: int


class _WordCosts(dict[str, int]):
    def __missing__(self, word: str) -> int:
        cost = count_tokens(" " + word)
        if len(word) <= 40:
            if len(self) >= _REMEMBERED_WORDS:
                self.clear()
            self[word] = cost
        return cost


class Reading:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.dates = Dates()
        self.project_names: dict[str, str] = {}
        self._costs = _WordCosts()
        self._seen: set[str] = set()
        self._people: dict[str, str] = {}

    def tokens(self, text: str) -> int:
        """Equal to `count_tokens`, whose pieces never reach across a space, but each word is costed once."""
        first, *rest = text.split(" ")
        return count_tokens(first) + sum(map(self._costs.__getitem__, rest))

    def tokens_in(self, value: object) -> int:
        """Of all the text in a JSON value, whatever its shape."""
        if isinstance(value, str):
            return self.tokens(value)
        if isinstance(value, dict):
            return sum(self.tokens_in(inner) for key, inner in value.items() if key not in _LABELS)
        if isinstance(value, list):
            return sum(map(self.tokens_in, value))
        return value.tokens if isinstance(value, Long) else 0

    def long(self, start: str, length: float) -> Long:
        """Estimated from its start: such text is mostly encoded data, which is slow to count."""
        sample = start[:_SAMPLE_CHARACTERS]
        return Long(round(self.tokens(sample) * length / len(sample)))

    def belongs_to(self, person: str | None, field: str) -> None:
        """All that an import brings goes to one person, so a second one in the file ends it."""
        if person is not None and self._people.setdefault(field, person) != person:
            raise Unreadable(
                "several_people",
                f"The file has records of more than one person: their {field} differs. An import gives all "
                "it reads to one person, so nothing was imported. Export or split it one person at a time.",
            )

    def is_new(self, id: str) -> bool:
        """In a file with very many notes some repeats get through, and the gate refuses those."""
        if id in self._seen:
            return False
        if len(self._seen) < _REMEMBERED_IDS:
            self._seen.add(id)
        return True


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]


def name_of(value: object) -> str | None:
    """An id or a scope as a short line of text, or None if the value is none."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    name = unicodedata.normalize("NFC", " ".join(str(value).replace("\0", "").split()))
    return (name if len(name) <= LONGEST_NAME else digest(name)) or None


def fields_of(value: object, what: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise Bad(Fault.MALFORMED, f"Its {what} should be a JSON object.")
    return value or {}


def list_of(value: object, what: str) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise Bad(Fault.MALFORMED, f"Its {what} should be a list.")
    return value or []
