"""What a case covers of one custodian: versions, pending proposals and preserved copies, as one list."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import TruncDate
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual

from accounts.models import Principal
from memory.lifecycle.retention.preserve import metadata_of, quotes_by_version
from memory.models import Memory, PreservedCopy, Proposal, Version
from memory.models.preserved import PROPOSAL
from memory.paging import cursor_at, page_of
from policies.models import Case
from tenancy.ids import public_id
from tenancy.scope import current_owner

EARLIER, PROPOSED, PRESERVED = "earlier", "proposed", "preserved"

Row = Version | Proposal | PreservedCopy
Key = tuple[UUID, int]


class Record(NamedTuple):
    """One version of a memory, or a proposal."""

    memory_id: UUID
    version: int
    written_at: datetime
    text: str
    quotes: list[str]
    type: str
    scope: str | None
    # The memory's status if this is its current version.
    state: str
    # What apps sent along with the memory.
    metadata: list[object]

    @property
    def memory(self) -> str:
        return public_id(Proposal.PREFIX if self.version == PROPOSAL else Memory.PREFIX, self.memory_id)


class Findings(NamedTuple):
    items: list[Record]
    cursor: str | None


def _key(row: Row) -> Key:
    return (row.id, PROPOSAL) if isinstance(row, Proposal) else (row.memory_id, row.number)


def _written_at(row: Row) -> datetime:
    return row.written_at if isinstance(row, PreservedCopy) else row.created_at


def _wanted(case: Case, written: str, query: str) -> Q:
    wanted, day = Q(*(Q(text__icontains=word) for word in query.split())), TruncDate(written, tzinfo=UTC)
    if case.starts_on:
        wanted &= Q(GreaterThanOrEqual(day, case.starts_on))
    if case.ends_on:
        wanted &= Q(LessThanOrEqual(day, case.ends_on))
    return wanted


class Covered:
    """Use it inside the custodian's scope, and drop it with the scope.

    Copies are always read last. A row is copied before it goes, so one that goes meanwhile is not missed.
    """

    def __init__(self, case: Case, query: str) -> None:
        self._erasing = Principal.objects.filter(id=current_owner(), erasing=True).exists()
        versions, proposals = Version.objects.all(), Proposal.stored.all()
        # What is on its way out stays hidden, unless this case is about to keep it.
        if self._erasing and not case.preserves:
            versions, proposals = versions.none(), proposals.none()
        elif not case.preserves:
            versions, proposals = versions.filter(memory__forgotten_at=None), Proposal.objects.all()
        self._copies = PreservedCopy.objects.filter(_wanted(case, "written_at", query))
        self._only_copied = self._copies.filter(
            ~Exists(versions.filter(memory_id=OuterRef("memory_id"), number=OuterRef("number"))),
            ~Exists(proposals.filter(id=OuterRef("memory_id"))),
        )
        self._versions = versions.filter(_wanted(case, "created_at", query))
        self._proposals = proposals.filter(_wanted(case, "created_at", query))

    def newest(self, size: int, cursor: str | None) -> Findings:
        versions = page_of(self._versions, size=size, cursor=cursor)
        proposals = page_of(self._proposals, size=size, cursor=cursor)
        copies = page_of(self._only_copied, size=size, cursor=cursor, by="written_at")
        found: list[Row] = [*versions.items, *proposals.items, *copies.items]
        shown = sorted(found, key=lambda row: (_written_at(row), row.id), reverse=True)[:size]
        more = versions.cursor or proposals.cursor or copies.cursor or len(found) > size
        return Findings(
            self._records(shown), cursor_at(_written_at(shown[-1]), shown[-1].id) if more else None
        )

    def following(self, after: Key, size: int) -> list[Record]:
        """By memory and version. A row and its copy share that key, so a deletion moves neither."""
        memory_id, number = after
        later = Q(memory_id__gte=memory_id) & ~Q(memory_id=memory_id, number__lte=number)
        found: list[Row] = [
            *self._versions.filter(later).order_by("memory_id", "number")[:size],
            *self._proposals.filter(id__gt=memory_id).order_by("id")[:size],
            *self._copies.filter(later).order_by("memory_id", "number")[:size],
        ]
        rows = {_key(row): row for row in reversed(found)}
        return self._records(rows[key] for key in sorted(rows)[:size])

    def _records(self, rows: Iterable[Row]) -> list[Record]:
        keyed = {_key(row): row for row in rows}
        ids = list({memory_id for memory_id, _ in keyed})
        quotes, metadata = quotes_by_version(ids), metadata_of(ids)
        owned = not self._erasing
        memories = Memory.objects.only("version", "state", "expires_at").in_bulk(ids if owned else [])
        pending = set(Proposal.objects.filter(id__in=ids if owned else []).values_list("id", flat=True))

        def state(memory_id: UUID, number: int, row: Row) -> str:
            if memory_id in pending:
                return PROPOSED
            if isinstance(row, PreservedCopy) or not (memory := memories.get(memory_id)):
                return PRESERVED
            return memory.status if memory.version == number else EARLIER

        return [
            Record(
                *key,
                _written_at(row),
                row.text,
                quotes[key],
                row.type,
                row.scope,
                state(*key, row),
                list(metadata[key[0]].values()),
            )
            for key, row in keyed.items()
        ]
