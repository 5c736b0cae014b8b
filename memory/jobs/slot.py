"""Imports get one of a worker's processes at most, so the others stay free for turns and deletions."""

import fcntl
from tempfile import TemporaryFile

from django.db.models import QuerySet
from django.utils import timezone

from memory.jobs import runner
from memory.jobs.queue import JobKind, wake_on_commit
from memory.models import Job

# Opened before the worker forks. A lock on it belongs to one process, and ends with that process.
_slot = TemporaryFile()  # noqa: SIM115


def _due() -> QuerySet[Job]:
    return Job.objects.filter(kind=JobKind.IMPORT, parked_at=None, run_after__lte=timezone.now())


def run_next_import() -> None:
    """One shift of the import that has waited longest, unless another process of this worker is at one."""
    try:
        fcntl.lockf(_slot, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return
    try:
        if job := _due().order_by("run_after").first():
            runner.run(job.principal_id, job.id)
    finally:
        fcntl.lockf(_slot, fcntl.LOCK_UN)
    # Only now, with the slot free: whatever woke a process in the meantime was turned away.
    if job := _due().first():
        wake_on_commit(job)
