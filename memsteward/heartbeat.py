"""How web processes know that some worker is alive."""

from tenancy import redis

EVERY_SECONDS = 2
_KEY = "memsteward:worker"


def beat() -> None:
    with redis.breaker.tolerating_outage():
        redis.client().set(_KEY, 1, ex=EVERY_SECONDS * 4)


def worker_is_alive() -> bool:
    return bool(redis.client().exists(_KEY))
