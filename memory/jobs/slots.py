"""Long jobs get only some of a worker's processes, so that one always stays free for turns and deletions."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from django.conf import settings

from memory.jobs.queue import JobKind

# These may take minutes. Every other kind is brief, or stops after a shift of a few seconds.
LONG = {JobKind.IMPORT, JobKind.EXPORT, JobKind.EXPORT_CASE, JobKind.VERIFY, JobKind.EMBED}
URGENT_QUEUES = {"turns", "deletions"}

# Opened before the worker forks. Each byte is a slot: a lock on it belongs to one process, and ends with it.
_slots = TemporaryFile()  # noqa: SIM115


def _slots_of(queue: str) -> range:
    """A worker has one process more than its concurrency. With only two, all long jobs share a slot."""
    others = settings.WORKER_CONCURRENCY // 2
    return range(1, 1 + others) if others and queue != "imports" else range(1)


@contextmanager
def long_slot(queue: str) -> Iterator[bool]:
    """Says whether this process got one."""
    slot = next((each for each in _slots_of(queue) if _take(each)), None)
    try:
        yield slot is not None
    finally:
        if slot is not None:
            fcntl.lockf(_slots, fcntl.LOCK_UN, 1, slot)


def _take(slot: int) -> bool:
    try:
        fcntl.lockf(_slots, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, slot)
    except (BlockingIOError, PermissionError):
        return False
    return True
