"""Entering a principal's data, and creating the principal on a first write."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller, is_persona_id
from accounts.events import AccountEvent
from accounts.models import Principal, Profile
from accounts.pauses import first_profile
from audit import log as audit
from tenancy.errors import Erasing, NotFound, Refused
from tenancy.scope import owner_scope


def locked_profile() -> Profile | None:
    """Take the current owner's write lock. It is held until the scope ends."""
    return Profile.objects.select_for_update().first()


@contextmanager
def changing(caller: Caller) -> Iterator[Profile]:
    """The scope for a write. One owner's writes run one at a time, so check-then-write is safe inside."""
    require_person(caller.user_id)
    with owner_scope(caller.principal_id):
        yield locked_profile() or _enrol(caller)


def _enrol(caller: Caller) -> Profile:
    if caller.user_id is None:
        raise NotFound
    # A parallel first write waits here on the primary key, then finds the rows that this one made.
    principal, created = Principal.objects.get_or_create(
        id=caller.principal_id,
        defaults={"organisation_id": caller.organisation_id, "external_id": caller.user_id},
    )
    if created:
        first_profile(principal.id).save(force_insert=True)
        audit.record(AccountEvent.PRINCIPAL_CREATED, actor=caller.actor, principal=principal.id)
    profile = locked_profile()
    if profile is None:
        raise Erasing
    return profile


def require_person(user_id: str | None) -> None:
    if user_id is not None and is_persona_id(user_id):
        raise Refused("That id is a persona's, and this is only for people.", code="persona")


def require_active(principal_id: UUID) -> None:
    """Before making anything that would let the person in."""
    if Principal.objects.filter(id=principal_id, deactivated_at__isnull=False).exists():
        raise Refused("This person has been deactivated.", code="deactivated")


def tidy_by(principal_id: UUID, deadline: datetime) -> None:
    """Have a worker remove this owner's short-lived rows no later than the deadline."""
    Principal.objects.filter(id=principal_id, tidy_at__gt=deadline).update(tidy_at=deadline)


def retention_due(principal_id: UUID) -> None:
    """Something that retention rules ask about has changed, so the date of their next visit is void."""
    # Even if they are due already: the update waits for a visit in flight, which may have read older facts.
    Principal.objects.filter(id=principal_id).update(retention_at=timezone.now())
