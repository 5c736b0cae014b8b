"""Jobs that kept failing, as an organisation's staff see them."""

from enum import StrEnum
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Role
from audit import log as audit
from memory.jobs.queue import wake_on_commit
from memory.models import Job
from tenancy.errors import NotFound

PREFIX = "job"


class JobEvent(StrEnum):
    PARKED = "job.parked"
    RETRIED = "job.retried"


def _jobs_of(staff: Staff) -> QuerySet[Job]:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return Job.objects.filter(organisation_id=staff.organisation_id)


def parked_jobs(staff: Staff) -> QuerySet[Job]:
    return _jobs_of(staff).filter(parked_at__isnull=False)


def backlog(staff: Staff) -> list[dict]:
    """For each kind, how many jobs wait or run, and since when."""
    waiting = _jobs_of(staff).filter(parked_at=None).values("kind")
    return [
        dict(row) for row in waiting.annotate(count=Count("id"), since=Min("created_at")).order_by("kind")
    ]


@transaction.atomic
def retry(staff: Staff, job_id: UUID | None = None) -> int:
    """Give one parked job, or all of them, a full set of attempts."""
    staff.require(Role.ADMIN)
    parked = parked_jobs(staff) if job_id is None else parked_jobs(staff).filter(id=job_id)
    jobs, now = list(parked), timezone.now()
    if job_id is not None and not jobs:
        raise NotFound
    parked.filter(id__in=[job.id for job in jobs]).update(parked_at=None, attempts=0, run_after=now)
    for job in jobs:
        audit.record(
            JobEvent.RETRIED, actor=staff.actor, principal=job.principal_id, subject=job.id, kind=job.kind
        )
        wake_on_commit(job)
    return len(jobs)
