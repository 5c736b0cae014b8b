"""Which keys send borrowed text as the user's. Counted from the audit log, which holds no text."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Max, Q
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Credential, Role
from audit.models import Event
from memory.events import MemoryEvent
from memory.write.borrowed.screen import Borrowing

DAYS = 30
MAX_SENDERS = 200


class Sender(NamedTuple):
    key: Credential
    echoed: int
    copied: int
    fenced: int
    last_seen_at: datetime


def senders(staff: Staff) -> list[Sender]:
    """Those that echo most come first."""
    staff.require(Role.ADMIN)
    keys = Credential.objects.filter(organisation_id=staff.organisation_id)
    counts = list(
        Event.objects.filter(
            organisation_id=staff.organisation_id,
            action=MemoryEvent.TURN_BORROWED,
            occurred_at__gt=timezone.now() - timedelta(days=DAYS),
        )
        .values("actor_id")
        .annotate(
            echoed=Count("id", filter=Q(reason=Borrowing.ECHOED)),
            copied=Count("id", filter=Q(reason=Borrowing.COPIED)),
            fenced=Count("id", filter=Q(reason=Borrowing.FENCED)),
            last=Max("occurred_at"),
        )
        .order_by("-echoed", "-copied", "-fenced", "actor_id")
        .values_list("actor_id", "echoed", "copied", "fenced", "last")[:MAX_SENDERS]
    )
    known = keys.in_bulk([row[0] for row in counts if row[0]])
    return [Sender(known[row[0]], *row[1:]) for row in counts if row[0] in known]
