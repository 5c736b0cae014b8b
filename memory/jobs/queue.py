"""Handing work to workers. The job row commits with the change; the message to Redis only wakes someone."""

from datetime import timedelta
from enum import StrEnum
from functools import partial
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.utils import timezone

from memory.models import Job
from tenancy import redis

RESEND_AFTER = timedelta(seconds=10)
SWEEP_BATCH = 500


class TryLater(Exception):
    """A handler's expected failure. The next try waits at least this long."""

    def __init__(self, code: str, seconds: int = 0) -> None:
        super().__init__(code)
        self.code, self.seconds = code, seconds


class Unfinished(Exception):
    """A handler has done one shift of long work. The job goes to the back of its queue, and loses no try."""


class JobKind(StrEnum):
    CURATE = "curate"
    EMBED = "embed"
    EXTRACT = "extract"
    IMPORT = "import"
    UNDO_IMPORT = "undo_import"
    PURGE = "purge"
    ERASE = "erase"
    EXPORT = "export"
    EXPORT_CASE = "export_case"
    INCIDENTS = "incidents"
    RETAIN = "retain"
    TIDY = "tidy"
    VERIFY = "verify"


QUEUES: dict[str, str] = {
    JobKind.CURATE: "upkeep",
    JobKind.EMBED: "upkeep",
    JobKind.EXTRACT: "turns",
    JobKind.IMPORT: "imports",
    JobKind.UNDO_IMPORT: "deletions",
    JobKind.PURGE: "deletions",
    JobKind.ERASE: "deletions",
    JobKind.EXPORT: "upkeep",
    JobKind.EXPORT_CASE: "upkeep",
    JobKind.INCIDENTS: "deletions",
    JobKind.RETAIN: "upkeep",
    JobKind.TIDY: "upkeep",
    JobKind.VERIFY: "upkeep",
}


def enqueue(kind: JobKind, subject_id: UUID, *, organisation_id: UUID, principal_id: UUID) -> None:
    job = Job(kind=kind, subject_id=subject_id, organisation_id=organisation_id, principal_id=principal_id)
    Job.objects.bulk_create([job], ignore_conflicts=True)
    wake_on_commit(job)


def wake_on_commit(job: Job) -> None:
    transaction.on_commit(partial(_wake, job), robust=True)


def extend_lease(job: Job, seconds: int) -> bool:
    """Keep other workers off a job during a long step. False if one has already taken it over."""
    held = Job.objects.filter(principal_id=job.principal_id, id=job.id, attempts=job.attempts)
    return bool(held.update(run_after=timezone.now() + timedelta(seconds=seconds)))


def _wake(job: Job) -> None:
    if not redis.breaker.resting:
        with redis.breaker.tolerating_outage():
            current_app.send_task(
                "memory.run_next_import" if job.kind == JobKind.IMPORT else "memory.run_job",
                args=() if job.kind == JobKind.IMPORT else (job.principal_id.hex, job.id.hex),
                queue=QUEUES[job.kind],
                ignore_result=True,
            )


def sweep() -> None:
    """Send again what Redis lost, what a killed worker dropped, and what is due for another try."""
    now = timezone.now()
    overdue = Job.objects.filter(parked_at=None, run_after__lte=now, sent_at__lte=now - RESEND_AFTER)
    jobs = list(overdue.order_by("run_after")[:SWEEP_BATCH])
    Job.objects.filter(id__in=[job.id for job in jobs]).update(sent_at=now)
    for job in jobs:
        _wake(job)
