"""Handing work to workers. The job row commits with the change; a message only says which queue has work."""

from collections.abc import Iterable
from datetime import timedelta
from enum import StrEnum
from functools import partial
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from memory.models import Job
from tenancy import redis

# Each message starts one process, which then keeps itself going.
MOST_WOKEN_BY_A_SWEEP = 64


class TryLater(Exception):
    """A handler's expected failure. The next try waits at least this long."""

    def __init__(self, code: str, seconds: int = 0) -> None:
        super().__init__(code)
        self.code, self.seconds = code, seconds


class Unfinished(Exception):
    """A handler has done one shift of long work. The job waits for its turn again, and loses no try."""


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
    transaction.on_commit(partial(_wake, QUEUES[job.kind]), robust=True)


def extend_lease(job: Job, seconds: int) -> bool:
    """Keep other workers off a job during a long step. False if one has already taken it over."""
    held = Job.objects.filter(principal_id=job.principal_id, id=job.id, attempts=job.attempts)
    return bool(held.update(run_after=timezone.now() + timedelta(seconds=seconds)))


def kinds_in(queue: str) -> list[str]:
    return [kind for kind, name in QUEUES.items() if name == queue]


def due(kinds: Iterable[str]) -> QuerySet[Job]:
    return Job.objects.filter(kind__in=list(kinds), parked_at=None, run_after__lte=timezone.now())


def _wake(queue: str) -> None:
    if not redis.breaker.resting:
        with redis.breaker.tolerating_outage():
            current_app.send_task("memory.run_next", args=(queue,), queue=queue, ignore_result=True)


def keep_awake(queue: str, kinds: Iterable[str], *, most: int = 1) -> None:
    """If jobs are due and no message is waiting, send some. So Redis doesn't fill up while no worker runs."""
    with redis.breaker.tolerating_outage():
        if not redis.breaker.resting and not redis.client().llen(queue):
            for _ in due(kinds).values_list("id")[:most]:
                _wake(queue)


def sweep() -> None:
    """Wake workers for what Redis lost, what a killed worker dropped, and what is due for another try."""
    for queue in set(QUEUES.values()):
        keep_awake(queue, kinds_in(queue), most=MOST_WOKEN_BY_A_SWEEP)
