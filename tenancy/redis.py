"""Redis holds nothing that can't be lost, so no request waits for it when it is down."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Connection, Redis, RedisError
from redis import ConnectionError as RedisConnectionError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

REST_SECONDS = 2.0


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.REDIS_URL, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1)
    )


class _Line(threading.local):
    connection: Connection | None = None


_line = _Line()


def ask(*command: str | int) -> Any:
    """For what every request asks. The client's pool and hooks take longer than the command does."""
    if _line.connection is None or _line.connection.pid != os.getpid():
        pool = client().connection_pool
        _line.connection = pool.connection_class(**pool.connection_kwargs)
    try:
        _line.connection.send_command(*command)
        return _line.connection.read_response()
    except RedisConnectionError:
        # Redis may have restarted since this thread last asked. The failure has reset the connection.
        _line.connection.send_command(*command)
        return _line.connection.read_response()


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
