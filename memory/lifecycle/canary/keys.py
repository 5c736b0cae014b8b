"""Sweeping Redis: every key's name and value, whatever its type."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from memory.lifecycle.canary.needles import Hit, Needles
from tenancy import redis

REDIS = "Redis"

_VALUES: dict[bytes, Callable[[Any, bytes], Iterable[bytes]]] = {
    b"string": lambda client, key: [client.get(key) or b""],
    b"list": lambda client, key: client.lrange(key, 0, -1),
    b"set": lambda client, key: client.sscan_iter(key),
    b"zset": lambda client, key: (member for member, _ in client.zscan_iter(key)),
    b"hash": lambda client, key: chain.from_iterable(client.hscan_iter(key)),
    b"stream": lambda client, key: (
        part for _, fields in client.xrange(key) for pair in fields.items() for part in pair
    ),
}


def sweep_redis(needles: Needles) -> Iterator[Hit]:
    client: Any = redis.client()
    for key in client.scan_iter(count=1_000):
        read = _VALUES.get(client.type(key))
        values = read(client, key) if read else [client.dump(key) or b""]
        if words := frozenset().union(*map(needles.found_in, chain([key], values))):
            yield Hit(REDIS, key.decode(errors="replace"), words)
