"""Opening an incident, and asking for its next step. Admins act, and auditors may look."""

import time
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Role
from memory.incidents.events import IncidentEvent
from memory.incidents.progress import advance, book_shift, record_step
from memory.models import Incident
from memory.models.incidents import Verdict
from tenancy.errors import Refused, Stale
from tenancy.lookups import first_or_not_found

# The request does this much itself, so that a small incident takes effect before the answer.
AT_ONCE_SECONDS = 3.0

Status = Incident.Status
# From which states each step may be asked for. A purge waits until its count is known.
_MAY_FOLLOW: dict[str, tuple[str, ...]] = {
    Status.QUARANTINING: (Status.QUARANTINED,),
    Status.RESTORING: (Status.QUARANTINING, Status.QUARANTINED, Status.RESTORED),
    Status.PURGING: (Status.QUARANTINED, Status.PURGED),
}


def incidents_of(staff: Staff) -> QuerySet[Incident]:
    """Each with its numbers of `memories` and `people`, and of the people whose memories are `awaiting`."""
    staff.require(Role.ADMIN, Role.AUDITOR)
    return Incident.objects.filter(organisation_id=staff.organisation_id).annotate(
        memories=Sum("notices__memories", default=0),
        people=Count("notices"),
        awaiting=Count("notices", filter=Q(notices__verdict=Verdict.QUARANTINED)),
    )


def access_incident(staff: Staff, incident_id: UUID) -> Incident:
    return first_or_not_found(incidents_of(staff).filter(id=incident_id))


def open_incident(staff: Staff, draft: Incident, *, name: str) -> Incident:
    """Quarantines what the draft selects, and tells the owners."""
    staff.require(Role.ADMIN)
    with transaction.atomic():
        draft.name = name
        _begin(staff, draft, Status.QUARANTINING, IncidentEvent.OPENED)
    return _at_once(staff, draft)


def take_step(staff: Staff, incident_id: UUID, step: str) -> Incident:
    """`quarantining` again picks up what the source has written since."""
    staff.require(Role.ADMIN)
    with transaction.atomic():
        own = Incident.objects.filter(organisation_id=staff.organisation_id, id=incident_id)
        incident = first_or_not_found(own.select_for_update(no_key=True))
        if incident.status != step:
            if incident.status not in _MAY_FOLLOW[step]:
                raise Stale(f"This incident is {incident.status}.", code=f"incident_{incident.status}")
            if step == Status.QUARANTINING and incident.selection_lost:
                raise Refused("A restore lost this selection. Open a new incident.", code="selection_lost")
            _begin(staff, incident, step, IncidentEvent.STEP_ASKED)
    return _at_once(staff, incident)


def _begin(staff: Staff, incident: Incident, step: str, event: IncidentEvent) -> None:
    incident.status, incident.reached, incident.changed_at = step, None, timezone.now()
    incident.actor_kind, incident.actor_id = staff.actor.kind, staff.actor.id
    incident.save()
    record_step(incident, event, staff.actor, key=incident.key_id, imported=incident.import_id)
    book_shift(incident.organisation_id)


def _at_once(staff: Staff, incident: Incident) -> Incident:
    advance(incident, time.monotonic() + AT_ONCE_SECONDS)
    return access_incident(staff, incident.id)
