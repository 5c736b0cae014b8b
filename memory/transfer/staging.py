"""An import's first step: read the upload once, count it, and keep only the user's words, oldest first.

Exports list the newest chat first, and a file can't be entered halfway. The parts that this step leaves can
be taken up at any item, so the slow second step can work in short shifts and resume at no cost.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage

from accounts.models import Profile
from memory.models import Import
from memory.transfer import uploads
from memory.transfer.items import Item, Itemiser
from memory.transfer.readers import read
from memory.transfer.readers.records import (
    Conversation,
    Dropped,
    LeftOut,
    Limits,
    Record,
    Skipped,
    Unreadable,
)

ITEMS_A_PART = 200
MOST_NAMED = 200


@dataclass(slots=True)
class Census:
    """What a file holds. Its fields are those of the same name on `Import`."""

    format: str = ""
    conversations: int = 0
    user_messages: int = 0
    notes: int = 0
    tokens_received: int = 0
    tokens_counted: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    skipped: list[dict[str, Any]] = field(default_factory=list)
    skipped_count: int = 0

    def count(self, record: Record, shown_id: str | None) -> bool:
        """False for a record that has nothing for the gate."""
        self.tokens_received += record.received
        self.dropped.update({kind.value: tokens for kind, tokens in record.dropped.items() if tokens})
        if isinstance(record, Skipped):
            self._skip(shown_id, record.place, record.reason, record.detail)
            return False
        self.format = self.format or record.format.value
        if isinstance(record, LeftOut):
            return False
        if not isinstance(record, Conversation):
            self.notes += 1
        elif record.do_not_remember:
            self._skip(
                shown_id, "a conversation", Dropped.DO_NOT_REMEMBER, "It is marked as not to be remembered."
            )
        else:
            self.conversations += 1
            self.user_messages += len(record.messages)
        self.tokens_counted += record.counted
        return True

    def _skip(self, record_id: str | None, place: str, reason: str, detail: str) -> None:
        """Never by its title, which is the vendor's summary of words that we don't keep."""
        self.skipped_count += 1
        if len(self.skipped) < MOST_NAMED:
            self.skipped.append({"id": record_id, "place": place, "reason": str(reason), "detail": detail})


def stage(imported: Import, profile: Profile, census: Census, report: Callable[[float], None]) -> int:
    """Returns the number of items. It writes no row, so after a crash it simply starts again."""
    itemiser = Itemiser(profile, imported.created_at)
    ranks, times, starts = array("b"), array("d"), array("q")
    with default_storage.open(uploads.upload_path(imported)) as upload, TemporaryFile() as unsorted:
        for record in read(upload, Limits(unpacked_bytes=settings.MAX_IMPORT_UNPACKED_BYTES)):
            report(record.progress)
            if not census.count(record, itemiser.shown_id(record.id)):
                continue
            assert not isinstance(record, Skipped | LeftOut)
            for item in itemiser.items(record):
                rank, time = item.order
                ranks.append(rank)
                times.append(time)
                starts.append(unsorted.tell())
                unsorted.write(item.line())
            if len(starts) > settings.MAX_IMPORT_ITEMS:
                limit = f"{settings.MAX_IMPORT_ITEMS:,}"
                raise Unreadable("too_large", f"One import can hold at most {limit} messages and notes.")
        if not (census.conversations or census.notes):
            raise Unreadable("nothing_to_import", _why_nothing(census))
        in_order = np.asarray(starts)[np.lexsort((times, ranks))]
        for number, first in enumerate(range(0, len(in_order), ITEMS_A_PART)):
            report(1)
            lines = _lines_at(unsorted, in_order[first : first + ITEMS_A_PART].tolist())
            uploads.save(uploads.part_path(imported, number), BytesIO(b"".join(lines)))
    return len(starts)


def _why_nothing(census: Census) -> str:
    if census.skipped_count:
        return "Every conversation or entry in the file was skipped, so there is nothing to import."
    return "The file holds no conversation, and no memory that is still in use."


def _lines_at(file: IO[bytes], starts: list[int]) -> Iterator[bytes]:
    for start in starts:
        file.seek(start)
        yield file.readline()


def rest_of_part(imported: Import) -> list[Item]:
    """The items from the first that is not done to the end of its part."""
    number, done = divmod(imported.items_done, ITEMS_A_PART)
    with default_storage.open(uploads.part_path(imported, number)) as part:
        return [Item.from_line(line) for line in part.read().splitlines()[done:]]


def drop_used(imported: Import) -> None:
    """The upload, and the last part that is through. Call it once that has been committed."""
    default_storage.delete(uploads.upload_path(imported))
    if number := imported.items_done // ITEMS_A_PART:
        default_storage.delete(uploads.part_path(imported, number - 1))
