"""What an owner is told of an incident. It never has the incident's name or selection."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import Caller, Right
from audit import log as audit
from memory.incidents.events import IncidentEvent
from memory.models import Notice
from tenancy.lookups import first_or_not_found
from tenancy.scope import owner_scope


def _own(caller: Caller) -> QuerySet[Notice]:
    notices = Notice.objects.filter(principal_id=caller.principal_id)
    # A notice counts the memories of every scope.
    return notices if caller.scope is None else notices.none()


def unread_notices(caller: Caller) -> QuerySet[Notice]:
    caller.require(Right.INSPECT)
    return _own(caller).filter(dismissed_at=None)


def dismiss(caller: Caller, notice_id: UUID) -> None:
    caller.require(Right.WRITE)
    with owner_scope(caller.principal_id):
        notice = first_or_not_found(_own(caller).filter(id=notice_id))
        if _own(caller).filter(id=notice.id, dismissed_at=None).update(dismissed_at=timezone.now()):
            audit.record(
                IncidentEvent.NOTICE_DISMISSED,
                actor=caller.actor,
                principal=caller.principal_id,
                subject=notice.incident_id,
            )
