"""Counters and histograms. Each process counts in memory, and adds its counts to one hash in Redis."""

import os
import threading
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

import orjson

from tenancy import redis

_KEY = "memsteward:meters"
SUM = "sum"

# A meter's name, its labels' values, and a histogram's bucket or SUM.
Series = tuple[str, tuple[str, ...], float | str | None]

_lock = threading.Lock()
_unsent: defaultdict[Series, float] = defaultdict(float)
os.register_at_fork(after_in_child=_unsent.clear)


@dataclass(frozen=True)
class Counter:
    """Label it with codes from a closed list: never an id, and nothing that a request chose."""

    name: str
    meaning: str
    labels: tuple[str, ...]

    def add(self, *values: str) -> None:
        with _lock:
            _unsent[self.name, values, None] += 1


@dataclass(frozen=True)
class Histogram:
    name: str
    meaning: str
    labels: tuple[str, ...]
    bounds: tuple[float, ...]

    def observe(self, seconds: float, *values: str) -> None:
        place = bisect_left(self.bounds, seconds)
        with _lock:
            _unsent[self.name, values, self.bounds[place] if place < len(self.bounds) else None] += 1
            _unsent[self.name, values, SUM] += seconds


def flush() -> None:
    """What Redis doesn't take is kept for the next time."""
    if not _unsent or redis.breaker.resting:
        return
    with _lock:
        counts = dict(_unsent)
        _unsent.clear()
    with redis.breaker.tolerating_outage(), redis.client().pipeline() as batch:
        for series, amount in counts.items():
            batch.hincrbyfloat(_KEY, orjson.dumps(series), amount)
        batch.execute()
        return
    with _lock:
        for series, amount in counts.items():
            _unsent[series] += amount


def totals() -> dict[Series, float]:
    """Of all processes, since Redis was last emptied. Raises RedisError."""
    flush()
    stored = ((orjson.loads(field), amount) for field, amount in redis.client().hgetall(_KEY).items())
    return {(name, tuple(values), part): float(amount) for (name, values, part), amount in stored}
