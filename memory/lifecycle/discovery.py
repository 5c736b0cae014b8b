"""The one way in which staff read memory text: as a member of a case, one custodian at a time, and logged."""

from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import TruncDate
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual

from accounts.callers import Staff
from accounts.models import Principal
from audit import log as audit
from memory.models import Memory, PreservedCopy, Version
from memory.paging import cursor_at, page_of
from policies.cases.grants import access_case
from policies.cases.manage import CaseEvent
from policies.models import Case
from tenancy.errors import Invalid
from tenancy.ids import public_id
from tenancy.scope import owner_scope

MAX_SEARCH_CHARS = 200
EARLIER, PRESERVED = "earlier", "preserved"


class Record(NamedTuple):
    """One version of a memory. Records sort as their pages do."""

    written_at: datetime
    id: UUID
    memory_id: UUID
    version: int
    text: str
    type: str
    scope: str | None
    # The memory's status if this is its current version.
    state: str

    @property
    def memory(self) -> str:
        return public_id(Memory.PREFIX, self.memory_id)


class Findings(NamedTuple):
    items: list[Record]
    cursor: str | None


def review(
    staff: Staff, case_id: UUID, *, custodian: str, query: str = "", size: int, cursor: str | None = None
) -> Findings:
    """Newest first. A text must hold every word of the query, which is kept nowhere."""
    case = access_case(staff, case_id)
    owner_id = _custodian_id(case, custodian)
    with owner_scope(owner_id):
        erasing = Principal.objects.filter(id=owner_id, erasing=True).exists()
        versions = Version.objects.all()
        if not case.preserves:
            # What is on its way out stays hidden, unless this case is about to keep it.
            versions = versions.none() if erasing else versions.filter(memory__forgotten_at=None)
        copies = PreservedCopy.objects.exclude(
            Exists(versions.filter(memory_id=OuterRef("memory_id"), number=OuterRef("number")))
        )
        live = page_of(versions.filter(_wanted(case, "created_at", query)), size=size, cursor=cursor)
        kept = page_of(
            copies.filter(_wanted(case, "written_at", query)), size=size, cursor=cursor, by="written_at"
        )
        memories = {} if erasing else Memory.objects.in_bulk({row.memory_id for row in live.items})
        found = [
            *(_record(row, row.created_at, _state(row, memories.get(row.memory_id))) for row in live.items),
            *(_record(row, row.written_at, PRESERVED) for row in kept.items),
        ]
        shown = sorted(found, reverse=True)[:size]
        audit.record(
            CaseEvent.READ,
            actor=staff.actor,
            subject=case.id,
            custodian=owner_id,
            searched=bool(query.split()),
            memories=sorted({record.memory_id for record in shown}),
        )
    more = live.cursor or kept.cursor or len(found) > size
    return Findings(shown, cursor_at(shown[-1].written_at, shown[-1].id) if more else None)


def _custodian_id(case: Case, given: str) -> UUID:
    """By `per_…` or by user id, which still finds someone who has been erased."""
    hashed = case.organisation.principal_id_of(given)
    for each in case.custodians:
        if each == hashed or public_id(Principal.PREFIX, each) == given:
            return each
    raise Invalid.field("custodian", "This person is not a custodian of the case.")


def _wanted(case: Case, written: str, query: str) -> Q:
    wanted, day = Q(*(Q(text__icontains=word) for word in query.split())), TruncDate(written, tzinfo=UTC)
    if case.starts_on:
        wanted &= Q(GreaterThanOrEqual(day, case.starts_on))
    if case.ends_on:
        wanted &= Q(LessThanOrEqual(day, case.ends_on))
    return wanted


def _state(version: Version, memory: Memory | None) -> str:
    if memory is None:
        return PRESERVED
    return memory.status if memory.version == version.number else EARLIER


def _record(row: Version | PreservedCopy, written_at: datetime, state: str) -> Record:
    return Record(written_at, row.id, row.memory_id, row.number, row.text, row.type, row.scope, state)
