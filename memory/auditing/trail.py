"""One memory's life as a timeline, from the log, its evidence and the traces that served it."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.callers import Staff
from accounts.models import Organisation, Role
from audit.events import AuditEvent
from audit.models import Event
from memory.auditing.log import cursor_number
from memory.auditing.names import Names, Who, Whom, find_person
from memory.auditing.quotes import ERASED, Quote, Reading, Wording
from memory.events import MemoryEvent
from memory.models import Evidence, Source, Trace
from policies.models import Case
from tenancy.errors import NotFound
from tenancy.ids import public_id
from tenancy.scope import owner_scope

GATE, USE = "gate.checked", "memory.used"
DELETED = "deleted"

_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_LAST_TICK = (datetime(9000, 1, 1, tzinfo=UTC) - _EPOCH) // _TICK
_ERASURE = (MemoryEvent.ERASURE_REQUESTED, MemoryEvent.ERASURE_RETAINED, MemoryEvent.ERASED)


class Step(NamedTuple):
    at: datetime
    action: str
    actor: Who
    reason: str
    details: dict[str, Any]
    # Null for a gate's check and a use, which come from the owner's rows and not from the sealed log.
    event_id: int | None = None
    quotes: tuple[Quote, ...] = ()


class Trail(NamedTuple):
    person: Whom
    status: str
    steps: list[Step]
    cursor: str | None
    case: Case | None
    cases: list[Case]


def trail_of(
    staff: Staff,
    memory_id: UUID,
    *,
    case_id: UUID | None = None,
    person: str = "",
    uses: bool = True,
    size: int,
    cursor: str | None = None,
) -> Trail:
    """Oldest first. `person` is needed only once retention has removed all of the memory's events."""
    staff.require(Role.AUDITOR)
    log = Event.objects.filter(organisation_id=staff.organisation_id)
    own = log.filter(subject_id=memory_id, action__startswith="memory.").exclude(action=MemoryEvent.RECALLED)
    first = own.exclude(principal_id=None).order_by("occurred_at").first()
    owner_id = first.principal_id if first else _named_owner(staff, person)
    assert owner_id is not None
    after = _EPOCH + min(cursor_number(cursor) or 0, _LAST_TICK) * _TICK
    with owner_scope(owner_id):
        reading = Reading(staff, owner_id, case_id)
        memory = reading.memories([memory_id]).get(memory_id)
        if not (first or memory):
            raise NotFound
        wanted = _about(memory_id, owner_id, log) | (_erasure(first, log) if first and not memory else Q())
        rows: list[Event | Evidence | Trace] = [*_next(log.filter(wanted), "occurred_at", after, size)]
        if memory:
            rows += _next(Evidence.objects.filter(memory=memory), "created_at", after, size)
        if uses and not reading.erasing:
            rows += _next(Trace.objects.filter(served__contains=[memory_id]), "created_at", after, size)
        rows.sort(key=_time)
        # The cursor is a time, so a page never ends between two steps of the same moment.
        shown = [row for row in rows if len(rows) <= size or _time(row) <= _time(rows[size - 1])]
        names = Names(staff.organisation_id, [owner_id, *map(attrgetter("actor_id"), shown)])
        steps = list(_steps(shown, memory_id, reading, names))
        reading.log("trail", memory_id)
    following = str((steps[-1].at - _EPOCH) // _TICK) if len(rows) > len(shown) else None
    status = memory.status if memory else DELETED
    return Trail(names.person(owner_id), status, steps, following, reading.case, reading.cases())


def _named_owner(staff: Staff, person: str) -> UUID:
    organisation = Organisation.objects.get(id=staff.organisation_id)
    owner_id = find_person(organisation, person)
    if not organisation.principals.filter(id=owner_id).exists():
        raise NotFound
    return owner_id


def _about(memory_id: UUID, owner_id: UUID, log: QuerySet[Event]) -> Q:
    """The memory, the proposals that became it, and the turns that either came from."""
    confirmed = log.filter(principal_id=owner_id, action=MemoryEvent.CONFIRMED, details__memory=memory_id.hex)
    subjects = {memory_id, *confirmed.values_list("subject_id", flat=True)}
    turns = log.filter(subject_id__in=subjects).values_list("details__turn", flat=True).distinct()
    return Q(subject_id__in=subjects | {UUID(turn) for turn in turns if turn}) & ~Q(
        action=AuditEvent.INSPECTED
    )


def _erasure(first: Event, log: QuerySet[Event]) -> Q:
    """An erasure logs nothing for each memory, so its own events end the trail."""
    later = log.filter(principal_id=first.principal_id, id__gt=first.id, action=MemoryEvent.ERASURE_REQUESTED)
    erasure = later.order_by("id").first()
    return Q(subject_id=erasure.subject_id, action__in=_ERASURE) if erasure else Q()


def _next(rows: QuerySet, time: str, after: datetime, size: int) -> list[Any]:
    return list(rows.filter(**{f"{time}__gt": after}).order_by(time, "id")[: size + 1])


def _time(row: Event | Evidence | Trace) -> datetime:
    return row.occurred_at if isinstance(row, Event) else row.created_at


def _steps(
    rows: list[Event | Evidence | Trace], memory_id: UUID, reading: Reading, names: Names
) -> Iterator[Step]:
    versions = reading.wordings([memory_id])[memory_id]
    for row in rows:
        actor = names.actor(row.actor_kind, row.actor_id)
        if isinstance(row, Event):
            quotes = tuple(reading.quote(memory_id, each) for each in _written_by(row, versions))
            yield Step(row.occurred_at, row.action, actor, row.reason, row.details, row.id, quotes)
        elif isinstance(row, Evidence):
            yield Step(
                row.created_at, GATE, actor, row.reason, _gate(row), None, _said(row, memory_id, reading)
            )
        else:
            place = {"conversation_id": row.conversation_id, "turn_id": row.turn_id}
            yield Step(row.created_at, USE, actor, "", {"trace_id": public_id(Trace.PREFIX, row.id), **place})


def _written_by(event: Event, versions: dict[int, Wording]) -> list[Wording | None]:
    if event.action == MemoryEvent.EDITED and "text" in event.details.get("fields", ()):
        return [versions.get(event.details["version"])]
    if event.action != MemoryEvent.CREATED:
        return []
    wording = versions.get(1)
    # A copy has only the quotes that were noted while its version stood.
    kept = [each._replace(text=quote) for each in versions.values() for quote in each.quotes or ()]
    return [wording, *(each for each in kept if each.text and each != wording)]


def _gate(evidence: Evidence) -> dict[str, Any]:
    names = (
        "outcome",
        "checks",
        "policy_version",
        "extractor",
        "source",
        "channel",
        "conversation_id",
        "turn_id",
    )
    return {name: getattr(evidence, name) for name in names}


def _said(evidence: Evidence, memory_id: UUID, reading: Reading) -> tuple[Quote, ...]:
    if evidence.quote:
        return (reading.quote(memory_id, Wording(evidence.quote, evidence.created_at, None)),)
    # What was read out of a chat always had one, so a deletion or a rewording has taken it.
    read = evidence.source in (Source.EXTRACTED, Source.IMPORTED) and evidence.turn_id is not None
    return (ERASED,) if read else ()
