"""A query's vector and topics. The model is the slowest step of a recall, so it can be given a head start."""

from contextlib import suppress
from contextvars import ContextVar
from threading import Lock
from typing import NamedTuple

from memory.embedding.embedder import Vector, builtin_embedder
from memory.recall.topics import topics_of_request

# A long message says what it wants at its start or its end, around whatever was pasted.
EDGE_WORDS = 40


class Meaning(NamedTuple):
    vector: Vector
    topics: dict[str, float]


def gist_of(text: str) -> str:
    words = text.split()
    return text if len(words) <= 2 * EDGE_WORDS else " ".join(words[-EDGE_WORDS:] + words[:EDGE_WORDS])


class HeadStart:
    """One thread calls `work`, while the one that serves the request calls `adopt`."""

    def __init__(self, query: str) -> None:
        self.gist = gist_of(query)
        self._meaning: Meaning | None = None
        # Each step of the work opens one. Bare locks wake a thread sooner than events do.
        self._shut = [Lock(), Lock(), Lock()]
        for lock in self._shut:
            lock.acquire()
        self._running, *self._until_done = self._shut

    def work(self) -> None:
        """If it fails, the request's own thread tries again, and reports that failure."""
        with suppress(Exception):
            vector = builtin_embedder().embed_beside(self.gist, self._step)
            # A core that has gone to sleep takes about as long to wake as the topics take to find.
            self._step()
            self._meaning = Meaning(vector, topics_of_request(vector))
        while self._shut:
            self._step()

    def adopt(self) -> None:
        """For the rest of the present context, which must be the request's own."""
        # Until the model runs, the other thread needs the interpreter more than this one does.
        self._running.acquire()
        _started.set(self)

    def meaning(self) -> Meaning | None:
        while self._until_done:
            self._until_done.pop(0).acquire()
        return self._meaning

    def _step(self) -> None:
        self._shut.pop(0).release()


_started: ContextVar[HeadStart | None] = ContextVar("head_start", default=None)


def meaning_of(gist: str) -> Meaning:
    started = _started.get()
    if started is not None and started.gist == gist and (meaning := started.meaning()):
        return meaning
    vector = builtin_embedder().embed(gist)
    return Meaning(vector, topics_of_request(vector))
