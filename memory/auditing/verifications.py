"""An auditor's checks of the chain, which a worker runs, and the checkpoints that they take away."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Role
from audit import log as audit
from audit.events import AuditEvent
from audit.models import Verification
from audit.sealing import seal, seal_due
from audit.statements import Statement, is_statement
from audit.verification import Report, verify
from memory.jobs.queue import JobKind, enqueue, extend_lease
from memory.models import Job
from tenancy.actor import Actor
from tenancy.errors import Invalid, Stale
from tenancy.lookups import first_or_not_found
from tenancy.signatures import is_signed_by, public_keys, read_key, sign

KEPT = 100
MAX_KEYS = 10
# Sealing a backlog comes first, and reports no progress.
LEASE_SECONDS = 10 * settings.JOB_LEASE_SECONDS


def verifications_of(staff: Staff) -> QuerySet[Verification]:
    staff.require(Role.AUDITOR)
    return Verification.objects.filter(organisation_id=staff.organisation_id)


def access_verification(staff: Staff, verification_id: UUID) -> Verification:
    return first_or_not_found(verifications_of(staff).filter(id=verification_id))


@transaction.atomic
def request_verification(
    staff: Staff, *, keys: list[str] | None = None, checkpoint: Any = None
) -> Verification:
    rows = verifications_of(staff)
    try:
        pinned = [read_key(key).public_bytes_raw().hex() for key in keys or ()]
    except ValueError:
        raise Invalid.field("keys", "A key is 64 hex digits.") from None
    if len(pinned) > MAX_KEYS:
        raise Invalid.field("keys", f"The limit is {MAX_KEYS} keys.")
    if checkpoint is not None and not is_statement(checkpoint):
        raise Invalid.field("checkpoint", "This is not a checkpoint, or it has been changed.")
    if checkpoint and checkpoint["organisation"] != staff.organisation_id.hex:
        raise Invalid.field("checkpoint", "This checkpoint is another organisation’s.")
    running = rows.filter(status=Verification.Status.RUNNING)
    for same in running.filter(keys=pinned):
        if same.checkpoint == checkpoint:
            return same
    if running.exists():
        raise Stale("Another verification is running. Wait for it to end.", code="in_progress")
    rows.filter(id__in=list(rows.order_by("-created_at").values_list("id", flat=True)[KEPT - 1 :])).delete()
    made = rows.create(organisation_id=staff.organisation_id, keys=pinned, checkpoint=checkpoint)
    audit.record(AuditEvent.VERIFICATION_REQUESTED, actor=staff.actor, subject=made.id)
    # The job is about no one, so the organisation stands in for its owner.
    enqueue(JobKind.VERIFY, made.id, organisation_id=made.organisation_id, principal_id=made.organisation_id)
    return made


def _unfinished(job: Job) -> QuerySet[Verification]:
    rows = Verification.objects.filter(organisation_id=job.organisation_id, id=job.subject_id)
    return rows.exclude(status=Verification.Status.DONE)


def run_verification(job: Job) -> None:
    row = _unfinished(job)
    asked = row.first()
    if asked is None:
        return

    def progress(percent: int) -> None:
        extend_lease(job, LEASE_SECONDS)
        row.update(percent=min(percent, 99))

    progress(0)
    report = verify(job.organisation_id, keys=asked.keys, exported=asked.checkpoint, progress=progress)
    document = asdict(report) | {
        "type": "audit_verification",
        "id": asked.public_id,
        "organisation": job.organisation_id.hex,
        "finished_at": timezone.now().isoformat(),
        "passed": report.passed,
        "findings": [finding._asdict() for finding in report.findings],
    }
    with transaction.atomic():
        if row.update(status=Verification.Status.DONE, percent=100, report=sign(document)):
            log_result(report, Actor.system(job.organisation_id), asked.id)
    seal_due([job.organisation_id])


def fail_verification(job: Job) -> None:
    _unfinished(job).update(status=Verification.Status.FAILED)


@transaction.atomic
def log_result(report: Report, actor: Actor, verification_id: UUID | None = None) -> None:
    reason = "passed" if report.passed else "failed"
    audit.record(
        AuditEvent.VERIFIED, actor=actor, subject=verification_id, reason=reason, events=report.events
    )


def report_of(verification: Verification) -> dict[str, Any] | None:
    """None unless this server signed it for this very verification."""
    report = verification.report
    signed = any(is_signed_by(report, read_key(key)) for key in public_keys())
    return report if signed and report.get("id") == verification.public_id else None


def outcome_of(verification: Verification) -> str:
    if verification.status != Verification.Status.DONE:
        return "running" if verification.status == Verification.Status.RUNNING else "unfinished"
    report = report_of(verification)
    return "unsigned" if report is None else "passed" if report["passed"] else "failed"


def export_checkpoint(staff: Staff) -> Statement:
    """The newest, after sealing what can be."""
    staff.require(Role.AUDITOR)
    statement = seal(staff.organisation_id)
    if statement is None:
        raise Stale("Nothing is sealed yet. Try again in a moment.", code="not_sealed")
    with transaction.atomic():
        audit.record(AuditEvent.CHECKPOINT_EXPORTED, actor=staff.actor, checkpoint=statement["number"])
    return statement
