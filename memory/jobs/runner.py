"""Running one job: claim it, do it, and delete it or arrange another try."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from audit import log as audit
from memory.auditing.verifications import fail_verification, run_verification
from memory.case_exports.build import build_case_export, fail_case_export
from memory.incidents.progress import continue_incidents
from memory.jobs.parked import PREFIX, JobEvent
from memory.jobs.queue import JobKind, TryLater, Unfinished, wake_on_commit
from memory.lifecycle.erasure import continue_erasure
from memory.lifecycle.exports import build_export, fail_export
from memory.lifecycle.forget import purge
from memory.lifecycle.retention.enforce import enforce
from memory.lifecycle.tidy import tidy
from memory.models import Job
from memory.recall.reindex import catch_up, leave_to_recall
from memory.transfer.job import give_up_import, run_import
from memory.transfer.undo import continue_undo
from memory.write.curate import curate
from memory.write.extraction import fail_turn, process_turn
from tenancy.actor import Actor
from tenancy.ids import public_id
from tenancy.log_context import logging_as

logger = logging.getLogger(__name__)

# Handlers are idempotent, so a job that outlasts its lease is only done twice.
LEASE = timedelta(seconds=settings.JOB_LEASE_SECONDS)
MAX_ATTEMPTS = 6


class Handler(NamedTuple):
    run: Callable[[Job], None]
    give_up: Callable[[Job], None] | None = None


HANDLERS: dict[str, Handler] = {
    JobKind.EMBED: Handler(catch_up, give_up=leave_to_recall),
    JobKind.CURATE: Handler(curate),
    JobKind.EXTRACT: Handler(process_turn, give_up=fail_turn),
    JobKind.IMPORT: Handler(run_import, give_up=give_up_import),
    JobKind.UNDO_IMPORT: Handler(continue_undo),
    JobKind.PURGE: Handler(purge),
    JobKind.ERASE: Handler(continue_erasure),
    JobKind.EXPORT: Handler(build_export, give_up=fail_export),
    JobKind.EXPORT_CASE: Handler(build_case_export, give_up=fail_case_export),
    JobKind.INCIDENTS: Handler(continue_incidents),
    JobKind.RETAIN: Handler(enforce),
    JobKind.TIDY: Handler(tidy),
    JobKind.VERIFY: Handler(run_verification, give_up=fail_verification),
}


def run(principal_id: UUID, job_id: UUID) -> None:
    with logging_as(job_id=public_id(PREFIX, job_id)):
        _claim_and_run(principal_id, job_id)


def _claim_and_run(principal_id: UUID, job_id: UUID) -> None:
    row, now = Job.objects.filter(principal_id=principal_id, id=job_id), timezone.now()
    if not row.filter(parked_at=None, run_after__lte=now).update(
        run_after=now + LEASE, attempts=F("attempts") + 1
    ):
        return
    job = row.first()
    if job is None:
        return
    if job.attempts > MAX_ATTEMPTS:
        # Counted when claimed, so a job that kills its worker ends up here too.
        _park(job)
        return
    try:
        HANDLERS[job.kind].run(job)
    except Unfinished:
        row.update(run_after=timezone.now(), attempts=0)
        wake_on_commit(job)
    except TryLater as later:
        logger.warning("Job %s (%s) failed on attempt %d: %s", job.id, job.kind, job.attempts, later.code)
        delay = timedelta(seconds=max(2**job.attempts, later.seconds) if job.attempts < MAX_ATTEMPTS else 0)
        row.update(run_after=timezone.now() + delay, last_error=later.code)
    except Exception as error:
        logger.exception("Job %s (%s) failed on attempt %d", job.id, job.kind, job.attempts)
        delay = timedelta(seconds=2**job.attempts)
        row.update(run_after=timezone.now() + delay, last_error=type(error).__name__[:100])
    else:
        row.delete()


def _park(job: Job) -> None:
    try:
        if give_up := HANDLERS[job.kind].give_up:
            give_up(job)
    except Exception:
        # Whatever breaks the job may break this too, and the job must still come to rest.
        logger.exception("Job %s (%s) failed to give up", job.id, job.kind)
    with transaction.atomic():
        Job.objects.filter(principal_id=job.principal_id, id=job.id).update(
            parked_at=timezone.now(), attempts=MAX_ATTEMPTS
        )
        actor = Actor.system(job.organisation_id)
        audit.record(JobEvent.PARKED, actor=actor, principal=job.principal_id, subject=job.id, kind=job.kind)
    logger.error("Job %s (%s) is parked after %d attempts", job.id, job.kind, MAX_ATTEMPTS)
