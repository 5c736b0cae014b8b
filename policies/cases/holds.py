"""Which holds are on a person, and how long they keep what was written at a given time."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from policies.models import Case

# A hold has no end, so it keeps things a day at a time. Its release then needs to wake nobody.
LOOK_AGAIN = timedelta(days=1)


def _lock(function: str, organisation_id: UUID) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [f"holds {organisation_id}"])


def wait_for_deletions(organisation_id: UUID) -> None:
    """Before a hold is placed: whatever found no hold commits first, and whatever comes next sees it."""
    _lock("pg_advisory_xact_lock", organisation_id)


def holds_on(principal_id: UUID, organisation_id: UUID) -> list[Case]:
    """Those in their grace period too. No new one is placed until the caller's transaction ends."""
    _lock("pg_advisory_xact_lock_shared", organisation_id)
    cases = Case.objects.filter(organisation_id=organisation_id, custodians__contains=[principal_id])
    return [case for case in cases if case.preserves]


def holds_in(organisation_id: UUID) -> list[Case]:
    """The same, whoever they are on."""
    _lock("pg_advisory_xact_lock_shared", organisation_id)
    return [case for case in cases_ever_held().filter(organisation_id=organisation_id) if case.preserves]


def held_until(holds: Iterable[Case], written_at: datetime) -> datetime | None:
    ends = (case.grace_until or timezone.now() + LOOK_AGAIN for case in holds if case.covers(written_at))
    return max(ends, default=None)


def cases_ever_held() -> QuerySet[Case]:
    return Case.objects.filter(Q(hold=True) | Q(grace_until__isnull=False))
