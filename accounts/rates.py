"""The limit on requests a minute for one person, shared by all web processes through Redis."""

import math
import threading
import time
from collections import Counter
from uuid import UUID

from django.conf import settings

from tenancy import redis
from tenancy.errors import RateLimited

WINDOW_SECONDS = 60
_COUNT = f"""
local count = redis.call('INCR', KEYS[1])
redis.call('EXPIRE', KEYS[1], {WINDOW_SECONDS}, 'NX')
return {{count, redis.call('TTL', KEYS[1])}}"""


class _LocalWindow:
    """Stands in while Redis is down. Each process then counts for itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ends = 0.0
        self._counts: Counter[UUID] = Counter()

    def count(self, subject: UUID) -> tuple[int, float]:
        with self._lock:
            now = time.monotonic()
            if now >= self._ends:
                self._ends, self._counts = now + WINDOW_SECONDS, Counter()
            self._counts[subject] += 1
            return self._counts[subject], self._ends - now


_local = _LocalWindow()


def count_request(subject: UUID) -> None:
    count, seconds_left = _count(subject)
    if count > settings.REQUESTS_PER_MINUTE:
        raise RateLimited(
            f"The limit is {settings.REQUESTS_PER_MINUTE:,} requests a minute for one person.",
            retry_after=max(1, math.ceil(seconds_left)),
        )


def _count(subject: UUID) -> tuple[int, float]:
    if not redis.breaker.resting:
        with redis.breaker.tolerating_outage():
            key = f"memsteward:rate:{subject.hex}"
            count, seconds_left = redis.ask("EVAL", _COUNT, 1, key)
            return count, seconds_left
    return _local.count(subject)
