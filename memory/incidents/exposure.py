"""The conversations that were given an incident's memories, from the records of recall."""

import re
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, Max, Min, OuterRef

from accounts.callers import Staff
from accounts.models import Principal
from audit import log as audit
from memory.incidents.events import IncidentEvent
from memory.incidents.manage import access_incident
from memory.models import Quarantine, Trace
from memory.models.conflicts import Among
from tenancy.errors import Invalid
from tenancy.scope import owner_scope

# So that a page answers soon even where few owners' memories were ever recalled.
OWNERS_A_PAGE = 200
_CURSOR = re.compile(r"([0-9a-f]{32})_([0-9]{1,9})")


class Exposure(NamedTuple):
    person: Principal
    # None for the recalls that named no conversation.
    conversation_id: str | None
    recalls: int
    first_at: datetime
    last_at: datetime


class Exposures(NamedTuple):
    items: list[Exposure]
    cursor: str | None


def exposures(staff: Staff, incident_id: UUID, *, size: int, cursor: str | None = None) -> Exposures:
    """Person by person, and each one's in the order in which they were first reached."""
    incident = access_incident(staff, incident_id)
    start, skip = _place(cursor)
    told = incident.notices.values("principal_id")
    owners = Principal.objects.filter(id__in=told, id__gte=start, erasing=False).order_by("id")
    items: list[Exposure] = []
    following = None
    for number, owner in enumerate(owners[: OWNERS_A_PAGE + 1]):
        offset, room = skip if owner.id == start else 0, size - len(items)
        if number == OWNERS_A_PAGE:
            following = f"{owner.id.hex}_0"
            break
        found = _of_owner(owner, incident.id, offset, room + 1)
        items += found[:room]
        if len(found) > room:
            following = f"{owner.id.hex}_{offset + room}"
            break
    with transaction.atomic():
        audit.record(
            IncidentEvent.CONVERSATIONS_READ, actor=staff.actor, subject=incident.id, shown=len(items)
        )
    return Exposures(items, following)


def _place(cursor: str | None) -> tuple[UUID, int]:
    if cursor is None:
        return UUID(int=0), 0
    if parts := _CURSOR.fullmatch(cursor):
        return UUID(parts[1]), int(parts[2])
    raise Invalid.field("cursor", "Use the link to the next page as it was given.")


def _of_owner(owner: Principal, incident_id: UUID, offset: int, limit: int) -> list[Exposure]:
    with owner_scope(owner.id):
        suspects = Quarantine.objects.filter(Among("memory_id", OuterRef("served")), incident_id=incident_id)
        rows = (
            Trace.objects.filter(Exists(suspects))
            .values_list("conversation_id")
            .annotate(recalls=Count("id"), first_at=Min("created_at"), last_at=Max("created_at"))
            .order_by("first_at", "conversation_id")
        )
        return [Exposure(owner, *row) for row in rows[offset : offset + limit]]
