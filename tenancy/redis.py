"""Redis holds nothing that can't be lost, so no request waits for it when it is down."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

REST_SECONDS = 2.0


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.REDIS_URL, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1)
    )


class Breaker:
    """After a failure, leave Redis alone for a moment instead of timing out on every request."""

    def __init__(self) -> None:
        self._resting_until = 0.0

    @property
    def resting(self) -> bool:
        return time.monotonic() < self._resting_until

    @contextmanager
    def tolerating_outage(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OperationalError, OSError) as error:
            self._resting_until = time.monotonic() + REST_SECONDS
            logger.warning("Redis is unreachable (%s); carrying on without it", type(error).__name__)


breaker = Breaker()
