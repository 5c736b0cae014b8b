"""Embeds the query of a lone recall while its key, settings and policy are still being read."""

from collections import deque
from contextlib import suppress
from http import HTTPStatus
from queue import SimpleQueue
from threading import Thread

import orjson

from memory.recall.meaning import HeadStart

KEYS_REMEMBERED, SMALL_BODY_BYTES = 256, 64_000


class IdleCore:
    """That is work for a request that may yet be refused, so only a key that was just served gets it."""

    def __init__(self) -> None:
        self.in_flight = 0
        self._served: deque[int] = deque(maxlen=KEYS_REMEMBERED)
        self._waiting: SimpleQueue[HeadStart] = SimpleQueue()
        self._busy = False
        Thread(target=self._work, name="head-start", daemon=True).start()

    def head_start(self, key: int, body: bytes) -> HeadStart | None:
        if self.in_flight or self._busy or key not in self._served or not (query := _query_in(body)):
            return None
        start = HeadStart(query)
        self._busy = True
        self._waiting.put(start)
        return start

    def answered(self, key: int, status: int) -> None:
        if status == HTTPStatus.OK and key not in self._served:
            self._served.append(key)
        elif status != HTTPStatus.OK and key in self._served:
            self._served.remove(key)

    def _work(self) -> None:
        while True:
            self._waiting.get().work()
            self._busy = False


def _query_in(body: bytes) -> str:
    """Empty for whatever the view is going to refuse."""
    with suppress(orjson.JSONDecodeError, TypeError, KeyError):
        query = orjson.loads(body)["query"] if len(body) <= SMALL_BODY_BYTES else ""
        return query.strip() if isinstance(query, str) else ""
    return ""
