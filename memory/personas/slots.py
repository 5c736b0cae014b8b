"""Long writes are embedded inside the request, so they may have only half of a process's threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import BoundedSemaphore

from django.conf import settings

from tenancy.errors import RateLimited

# About 7 KB of prose.
MANY_SECTIONS = 40
_SLOTS = BoundedSemaphore(max(settings.WEB_THREADS // 2, 1))
_held: ContextVar[bool] = ContextVar("held", default=False)


@contextmanager
def slot_for(sections: int) -> Iterator[None]:
    """It refuses, since waiting would take up a thread too. An import's files share the import's slot."""
    if sections < MANY_SECTIONS or _held.get():
        yield
        return
    if not _SLOTS.acquire(blocking=False):
        raise RateLimited("Too many long files are being written at once. Try again shortly.", retry_after=5)
    token = _held.set(True)
    try:
        yield
    finally:
        _held.reset(token)
        _SLOTS.release()
