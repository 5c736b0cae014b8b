"""How web processes know that some worker is alive, and that beat is."""

from tenancy import redis

EVERY_SECONDS = 2
_KEY = "memsteward:worker"
_SWEEP_KEY = "memsteward:sweep"
# A sweep is due every five seconds, but waits for a free process.
_SWEEP_SECONDS = 120


def beat() -> None:
    with redis.breaker.tolerating_outage():
        redis.client().set(_KEY, 1, ex=EVERY_SECONDS * 4)


def worker_is_alive() -> bool:
    return bool(redis.client().exists(_KEY))


def note_sweep() -> None:
    with redis.breaker.tolerating_outage():
        redis.client().set(_SWEEP_KEY, 1, ex=_SWEEP_SECONDS)


def beat_is_alive() -> bool:
    """Beat sends the sweep and a worker runs it, so this shows the whole way to work."""
    return bool(redis.client().exists(_SWEEP_KEY))
