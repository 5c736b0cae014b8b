"""A shorter way into Django for recall. The general adapter crosses between threads for the body and for
each part of the answer, which a streamed download needs and a chat turn should not pay for."""

import asyncio
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from contextvars import copy_context
from http import HTTPStatus
from io import BytesIO
from typing import Any

import orjson
from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler
from django.template.response import SimpleTemplateResponse
from django.urls import resolve
from django.utils.module_loading import import_string

from memory.recall.meaning import HeadStart
from memsteward.bodies import Application, Message

RECALL = "/v1/memory/retrieve"
KEYS_REMEMBERED, SMALL_BODY_BYTES = 256, 64_000
# The rest of the middleware is for pages: sessions, forms, messages and static files.
MIDDLEWARE = (
    "django.middleware.security.SecurityMiddleware",
    "memsteward.middleware.refuse_nul",
    "memsteward.outage.fail_fast",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
)


class RecallHandler(WSGIHandler):
    """The ordinary view, with its route looked up once."""

    def load_middleware(self, is_async: bool = False) -> None:
        match = resolve(RECALL)

        def view(request: Any) -> Any:
            request.resolver_match = match
            response = match.func(request)
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

        chain = convert_exception_to_response(view)
        for name in reversed(MIDDLEWARE):
            chain = convert_exception_to_response(import_string(name)(chain))
        self._middleware_chain = chain


class IdleCore:
    """Embeds the query of a lone recall while its key, settings and policy are still being read.

    That is work for a request that may yet be refused, so only a key that was just served gets it.
    """

    def __init__(self) -> None:
        self.in_flight = 0
        self._thread = ThreadPoolExecutor(1, "head-start")
        self._latest: Future[None] | None = None
        self._served: deque[int] = deque(maxlen=KEYS_REMEMBERED)

    def head_start(self, key: int, body: bytes) -> HeadStart | None:
        busy = self.in_flight or not (self._latest is None or self._latest.done())
        if busy or key not in self._served or not (query := _query_in(body)):
            return None
        start = HeadStart(query)
        self._latest = self._thread.submit(start.work)
        return start

    def answered(self, key: int, status: int) -> None:
        if status == HTTPStatus.OK and key not in self._served:
            self._served.append(key)
        elif status != HTTPStatus.OK and key in self._served:
            self._served.remove(key)


def _query_in(body: bytes) -> str:
    """Empty for whatever the view is going to refuse."""
    with suppress(orjson.JSONDecodeError, TypeError, KeyError):
        query = orjson.loads(body)["query"] if len(body) <= SMALL_BODY_BYTES else ""
        return query.strip() if isinstance(query, str) else ""
    return ""


def with_direct_recall(adapter: WSGIMiddleware) -> Application:
    """It goes inside `with_whole_bodies`, which makes the body one message."""
    handler, core = RecallHandler(), IdleCore()

    def answer(scope: Any, body: bytes, ahead: HeadStart | None) -> tuple[Message, Message]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]

        with ahead.awaited() if ahead else nullcontext():
            response: Any = handler(build_environ(scope, BytesIO(body)), start_response)  # type: ignore[arg-type]
        try:
            return start, {"type": "http.response.body", "body": b"".join(response)}
        finally:
            response.close()

    async def application(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or scope["path"] != RECALL:
            return await adapter(scope, receive, send)
        body, key = (await receive())["body"], hash(dict(scope["headers"]).get(b"authorization"))
        ahead = core.head_start(key, body)
        core.in_flight += 1
        try:
            loop, with_request_id = asyncio.get_running_loop(), copy_context().run
            start, rest = await loop.run_in_executor(
                adapter.executor, with_request_id, answer, scope, body, ahead
            )
        finally:
            core.in_flight -= 1
        core.answered(key, start["status"])
        await send(start)
        await send(rest)
        return None

    return application
