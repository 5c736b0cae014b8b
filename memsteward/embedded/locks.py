"""File locks. The kernel releases them when their holder dies, so none can go stale."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[int]:
    """Yield the lock's descriptor. Without `wait`, a taken lock raises BlockingIOError."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        yield descriptor
    finally:
        os.close(descriptor)


def claim(stack: ExitStack, path: Path) -> bool:
    """Take a lock until the stack ends. It allows a second, as `is_held` has the lock for an instant."""
    for _ in range(30):
        with suppress(BlockingIOError):
            stack.enter_context(locked(path, wait=False))
            return True
        time.sleep(0.03)
    return False


def is_held(path: Path) -> bool:
    try:
        with locked(path, wait=False):
            return False
    except BlockingIOError:
        return True
