"""A query's vector and topics. The model is the slowest step of a recall, so it can be given a head start."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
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
    """One thread calls `work`, while another serves the request inside `awaited`."""

    def __init__(self, query: str) -> None:
        self.gist = gist_of(query)
        self._running, self._embedded = Event(), Event()
        self._meaning: Future[Meaning] = Future()

    def work(self) -> None:
        try:
            vector = builtin_embedder().embed_beside(self.gist, self._running.set)
            self._embedded.set()
            self._meaning.set_result(Meaning(vector, topics_of_request(vector)))
        except Exception as error:
            self._meaning.set_exception(error)
            self._running.set()
            self._embedded.set()

    def meaning(self) -> Meaning:
        # A core that has gone to sleep takes about as long to wake as the topics take to find.
        self._embedded.wait()
        return self._meaning.result()

    @contextmanager
    def awaited(self) -> Iterator[None]:
        # Until the model runs, the other thread needs the interpreter more than this one does.
        self._running.wait()
        token = _started.set(self)
        try:
            yield
        finally:
            _started.reset(token)


_started: ContextVar[HeadStart | None] = ContextVar("head_start", default=None)


def meaning_of(gist: str) -> Meaning:
    started = _started.get()
    if started is not None and started.gist == gist:
        return started.meaning()
    vector = builtin_embedder().embed(gist)
    return Meaning(vector, topics_of_request(vector))
