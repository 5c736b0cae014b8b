"""A query's vector and topics. The model is the slowest step of a recall, so it can be given a head start."""

import re
from contextlib import suppress
from contextvars import ContextVar
from threading import Lock
from typing import NamedTuple

from memory.embedding.embedder import Vector, builtin_embedder
from memory.recall.topics import topics_of_request

# A long message says what it wants at its start or its end, around whatever was pasted.
EDGE_WORDS = 40
_EMOJI = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]+")


class Meaning(NamedTuple):
    vector: Vector
    topics: dict[str, float]


def gist_of(text: str) -> str:
    words = text.split()
    return text if len(words) <= 2 * EDGE_WORDS else " ".join(words[-EDGE_WORDS:] + words[:EDGE_WORDS])


def _without_emoji(gist: str) -> str:
    """The built-in model has one token for all that it can't read, so to it "👍" is a sentence in Thai."""
    return _EMOJI.sub(" ", gist)


class _Gate:
    """An event that one thread opens. A bare lock wakes the other sooner than `threading.Event` does."""

    def __init__(self) -> None:
        self._lock, self._open = Lock(), False
        self._lock.acquire()

    def open(self) -> None:
        if not self._open:
            self._open = True
            self._lock.release()

    def wait(self) -> None:
        with self._lock:
            pass


class HeadStart:
    """One thread calls `work`, while the one that serves the request calls `adopt`."""

    def __init__(self, query: str) -> None:
        self.gist = gist_of(query)
        self._meaning: Meaning | None = None
        self._running, self._embedded, self._done = _Gate(), _Gate(), _Gate()

    def work(self) -> None:
        """If it fails, the request's own thread tries again, and reports that failure."""
        with suppress(Exception):
            vector = builtin_embedder().embed_beside(_without_emoji(self.gist), self._running.open)
            self._embedded.open()
            self._meaning = Meaning(vector, topics_of_request(vector))
        for gate in (self._running, self._embedded, self._done):
            gate.open()

    def adopt(self) -> None:
        """For the rest of the present context, which must be the request's own."""
        # Until the model runs, the other thread needs the interpreter more than this one does.
        self._running.wait()
        _started.set(self)

    def meaning(self) -> Meaning | None:
        # A core that has gone to sleep takes about as long to wake as the topics take to find.
        self._embedded.wait()
        self._done.wait()
        return self._meaning


_started: ContextVar[HeadStart | None] = ContextVar("head_start", default=None)


def meaning_of(gist: str) -> Meaning:
    started = _started.get()
    if started is not None and started.gist == gist and (meaning := started.meaning()):
        return meaning
    vector = builtin_embedder().embed(_without_emoji(gist))
    return Meaning(vector, topics_of_request(vector))
