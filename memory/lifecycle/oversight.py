"""What an admin may see of one person and do to them: counts, a pause, a deletion by id. Never an edit."""

from calendar import monthrange
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from accounts.callers import Staff
from accounts.events import AccountEvent
from accounts.models import Principal, Profile, Role
from accounts.pauses import record_pause
from accounts.people import access_person
from accounts.principals import locked_profile
from audit import log as audit
from memory.lifecycle.erasure import erasures_of
from memory.lifecycle.forget import bury
from memory.models import Erasure, Memory, Status, Turn
from memory.models.memories import has_status
from memory.write.extraction import abandon_turns
from tenancy.errors import NotFound
from tenancy.scope import owner_scope

REASON = "admin"


class Summary(NamedTuple):
    """No count by category, and none of proposals or preserved copies, which would hint at one."""

    memories: int
    active_memories: int
    paused: bool
    paused_by_admin: bool


def summary_of(person: Principal) -> Summary:
    """Takes a person whom `people_of` or `access_person` gave."""
    with owner_scope(person.id):
        profile = Profile.objects.first() or Profile()
        counts = Memory.objects.aggregate(
            all=Count("id"), active=Count("id", filter=has_status(Status.ACTIVE))
        )
    return Summary(counts["all"], counts["active"], profile.is_paused, profile.paused_by_admin)


def _lock(staff: Staff, principal_id: UUID) -> Profile:
    staff.require(Role.ADMIN)
    access_person(staff, principal_id)
    profile = locked_profile()
    if profile is None:
        raise NotFound
    return profile


def set_admin_pause(staff: Staff, principal_id: UUID, *, paused: bool) -> None:
    """Beside the person's own pause, which it leaves as it is."""
    with owner_scope(principal_id):
        profile, now = _lock(staff, principal_id), timezone.now().timestamp()
        if paused == profile.paused_by_admin:
            return
        if paused:
            profile.admin_pauses.append([now, None])
            abandon_turns(Turn.objects.all(), Turn.Status.SKIPPED, actor=staff.actor, reason="paused")
        else:
            profile.admin_pauses[-1][1] = now
        profile.save()
        record_pause(profile, staff.organisation_id)
        event = AccountEvent.PAUSED if paused else AccountEvent.RESUMED
        audit.record(event, actor=staff.actor, principal=principal_id, reason=REASON)


def forget_as_admin(staff: Staff, principal_id: UUID, memory_id: UUID) -> None:
    with owner_scope(principal_id):
        _lock(staff, principal_id)
        memory = Memory.objects.filter(id=memory_id).first()
        if memory is None:
            raise NotFound("This person has no memory with that id.")
        bury(memory, actor=staff.actor, reason=REASON)


def open_erasures(staff: Staff) -> QuerySet[Erasure]:
    return erasures_of(staff).exclude(status=Erasure.Status.DONE)


class Deadline(NamedTuple):
    due_at: datetime
    overdue: bool


def deadline_of(erasure: Erasure) -> Deadline:
    """The same day of the next month, or that month's last. A retained erasure has had its answer."""
    asked = erasure.created_at
    month = asked.replace(day=1) + timedelta(days=31)
    due_at = month.replace(day=min(asked.day, monthrange(month.year, month.month)[1]))
    return Deadline(due_at, erasure.status == Erasure.Status.RUNNING and due_at < timezone.now())
